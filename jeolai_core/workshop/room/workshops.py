"""Ending one workshop and starting the next."""

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import Conflict
from jeolai_core.base.events import ROOM
from jeolai_core.policy.approvals import Approvals
from jeolai_core.store import Store
from jeolai_core.store.people import Workshop
from jeolai_core.workshop.room.archive import Archive
from jeolai_core.workshop.room.rehearsal import Rehearsal


class RoomWorkshops:
    def __init__(
        self, store: Store, archive: Archive, approvals: Approvals, rehearsal: Rehearsal
    ) -> None:
        self._store, self._archive = store, archive
        self._approvals, self._rehearsal = approvals, rehearsal

    def all(self, by: Caller) -> list[Workshop]:
        """The last is the current one. The others are archived."""
        by.must_be_instructor()
        return self._store.workshops.all()

    def start_next(self, by: Caller, ending: int | None = None) -> int:
        """Archive this workshop. People keep their nicknames, and get new sessions and budgets.

        `ending` is the number of the workshop that the caller means to archive.
        """
        by.must_be_instructor()
        store = self._store
        self._current_number(ending)
        self._rehearsal.clear(by)
        with store.transaction():
            number = self._current_number(ending)
            self._approvals.deny_all(by, store.sessions.in_room(), "The workshop has ended.")
            before, after = {"workshop": number}, {"workshop": number + 1}
            store.audit.record(by.who, "workshop.archive", before, after)
            self._archive.keep(store.workshops.current())
            store.workshops.start()
            store.people.clear_floors()
            store.people.clear_mutes()
            store.audit.record(by.who, "workshop.start", before, after)
            store.announce(ROOM)
        return number + 1

    def _current_number(self, expected: int | None) -> int:
        number = self._store.workshops.current().number
        if expected not in (None, number):
            raise Conflict(f"Workshop {expected} is already archived.", code="archived")
        return number

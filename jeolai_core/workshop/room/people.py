"""Renaming, muting and removing attendees."""

from typing import Literal

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.events import CONTROLS
from jeolai_core.policy.approvals import Approvals
from jeolai_core.store import Store
from jeolai_core.store.people import Person
from jeolai_core.workshop import sign_in
from jeolai_core.workshop.room.rehearsal import return_goods


class RoomPeople:
    def __init__(self, store: Store, approvals: Approvals) -> None:
        self._store, self._approvals = store, approvals

    def rename(self, by: Caller, actor_id: str, nickname: str) -> None:
        by.must_be_instructor()
        sign_in.rename(self._store, by, actor_id, nickname)

    def mute(self, by: Caller, actor_id: str, muted: bool = True) -> None:
        """They still see their session, but can change nothing."""
        self._set_flag(by, actor_id, "muted", muted)

    def remove(self, by: Caller, actor_id: str, removed: bool = True) -> None:
        """They see nothing more, in later workshops too, until it is undone. Their records stay."""
        with self._store.transaction():
            self._set_flag(by, actor_id, "removed", removed)
            if removed:
                own = self._store.sessions.of_actor(actor_id)
                self._approvals.deny_all(by, own, "Removed from the room.")
                return_goods(self._store, by.who, actor_id)

    def removed(self, by: Caller) -> list[Person]:
        by.must_be_instructor()
        return self._store.people.removed()

    def _set_flag(
        self, by: Caller, actor: str, flag: Literal["muted", "removed"], on: bool
    ) -> None:
        by.must_be_instructor()
        if on and actor == by.actor_id:
            raise BadRequest("That is you.")
        store = self._store
        with store.transaction():
            before = {flag: bool(getattr(sign_in.known_person(store, actor), flag))}
            if before[flag] == on:
                return
            store.people.change(actor, **{flag: on})
            action = "person.mute" if flag == "muted" else "person.remove"
            store.audit.record(by.who, action, before, {flag: on}, actor=actor)
            store.announce_to(actor)
            store.announce(CONTROLS)

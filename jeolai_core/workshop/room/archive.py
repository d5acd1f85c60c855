"""Snapshots of a workshop's sessions. An ended one's are stored, so its export never changes."""

from dataclasses import dataclass, replace

from jeolai_core.base.errors import NotFound
from jeolai_core.policy.standing import Budgets
from jeolai_core.policy.tiers import read_tier
from jeolai_core.shop import reports
from jeolai_core.store import Store
from jeolai_core.store.archives import SessionSnapshot
from jeolai_core.store.people import Workshop
from jeolai_core.workshop.exercises import Exercises
from jeolai_core.workshop.room.overview import room_session


@dataclass(frozen=True)
class Archive:
    store: Store
    budgets: Budgets
    exercises: Exercises

    def workshop(self, number: int | None) -> Workshop:
        """That one, or the current one."""
        workshops = self.store.workshops.all()
        number = len(workshops) if number is None else number
        if not 1 <= number <= len(workshops):
            raise NotFound("There is no such workshop.")
        return workshops[number - 1]

    def read(self, workshop: Workshop) -> list[SessionSnapshot]:
        """Of the current workshop as it is now, or of another as it ended."""
        if workshop.number == self.store.workshops.current().number:
            return self._snapshots(workshop)
        return self.store.archives.of_workshop(workshop.number) or self.keep(workshop)

    def keep(self, workshop: Workshop) -> list[SessionSnapshot]:
        """The stored snapshots. They are taken now if there are none."""
        archives = self.store.archives
        with self.store.transaction():
            if not archives.of_workshop(workshop.number):
                archives.add(workshop.number, self._snapshots(workshop))
            return archives.of_workshop(workshop.number)

    def _snapshots(self, workshop: Workshop) -> list[SessionSnapshot]:
        """As things are now, under today's rules and the workshop's own pause."""
        store = self.store
        sessions = store.sessions.of_workshop(workshop.number)
        last_steps = store.archives.last_steps(workshop.number)  # second, so that it has them all
        found = []
        for session, now in zip(sessions, self.budgets.tiers(sessions), strict=True):
            standing = replace(now.standing, paused=bool(workshop.paused))
            shown = room_session(session, read_tier(standing, now.rules, now.smallest_input))
            row = shown.as_json() | reports.totals(session, shown).as_json()
            order_ids = [order.id for order in store.orders.of_session(session)]
            done, stopped = self.exercises.by_goal(session), self.exercises.stopped(session)
            found.append(SessionSnapshot(row, last_steps[session.id], order_ids, done, stopped))
        return found

"""The room's attendees and spend, in a number of queries that does not grow with the room."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate

from jeolai_core.base.access import Caller
from jeolai_core.base.money import Nanos
from jeolai_core.base.records import BudgetStatus, Control, Moment
from jeolai_core.base.spend import Budget
from jeolai_core.policy.standing import Budgets, budget_of, room_key, status
from jeolai_core.policy.tiers import TierDecision
from jeolai_core.store import Store
from jeolai_core.store.people import Workshop
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.exercises import Exercises

RATE_MINUTES = 5
CURVE_POINTS = 120


class RoomSession(BudgetStatus):
    actor_id: str
    nickname: str
    message_count: int
    rejections: int
    active_at: Moment
    muted: bool
    removed: bool
    simulated: bool


@dataclass(frozen=True, slots=True)
class Attendee:
    sessions: list[RoomSession]
    """Oldest first."""
    instructor: bool

    @property
    def latest(self) -> RoomSession:
        return max(reversed(self.sessions), key=lambda session: session.active_at)

    @property
    def messages(self) -> int:
        return sum(session.message_count for session in self.sessions)

    @property
    def rejections(self) -> int:
        return sum(session.rejections for session in self.sessions)


@dataclass(frozen=True, slots=True)
class RoomSummary:
    workshop: Workshop
    attendees: dict[str, Attendee]
    """By actor, in the order of joining. Nobody who was removed is among them."""
    budget: Budget
    spend_per_minute: Nanos
    """Real spend, over the last `RATE_MINUTES`."""

    @property
    def audience(self) -> list[Attendee]:
        """Those who are counted. An instructor may shop too, but is not one of them."""
        return [each for each in self.attendees.values() if not each.instructor]

    @property
    def minutes_left(self) -> float | None:
        rate = self.spend_per_minute
        return self.budget.remaining / rate if rate and self.budget.capped else None


@dataclass(frozen=True, slots=True)
class Costs:
    curve: list[tuple[float, Nanos]]
    """The real spend so far, at each moment, up to now."""
    by_model: dict[str, Nanos]
    rehearsed: dict[str, Nanos]
    """By model. It is notional, and counts against no real budget."""


def room_session(session: Session, tier: TierDecision) -> RoomSession:
    return RoomSession(
        **dict(status(session, tier)),
        actor_id=session.actor,
        nickname=session.nickname,
        message_count=session.turns,
        rejections=session.rejections,
        active_at=session.active_at,
        muted=session.muted,
        removed=session.removed,
        simulated=session.simulated,
    )


class Overview:
    def __init__(self, store: Store, budgets: Budgets, exercises: Exercises) -> None:
        self._store, self._budgets, self._exercises = store, budgets, exercises

    def sessions(self, by: Caller) -> list[RoomSession]:
        by.must_be_instructor()
        sessions = self._store.sessions.in_room()
        return list(map(room_session, sessions, self._budgets.tiers(sessions)))

    def summary(self, by: Caller) -> RoomSummary:
        by_actor = defaultdict(list)
        for session in self.sessions(by):
            if not session.removed:
                by_actor[session.actor_id].append(session)
        workshop = self._store.workshops.current()
        key, instructors = room_key(workshop.number), self._store.people.instructors()
        return RoomSummary(
            workshop,
            {actor: Attendee(own, actor in instructors) for actor, own in by_actor.items()},
            budget_of(self._budgets.rules(), "room", self._store.ledger.balances([key])[key]),
            self._spend_per_minute(workshop),
        )

    def costs(self, by: Caller) -> Costs:
        by.must_be_instructor()
        workshop, now = self._store.workshops.current(), self._store.clock.now()
        stretch_s = max(1, (now - workshop.started_at) / CURVE_POINTS)
        spending = self._store.ledger.spending(workshop.number, 0, stretch_s)
        by_model: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
        for each in spending:
            by_model[each.simulated][each.model] += each.cost
        real = [each for each in spending if not each.simulated]
        totals = list(accumulate((each.cost for each in real), initial=0))
        start = max(workshop.started_at, real[0].at - stretch_s) if real else workshop.started_at
        moments = [start, *(each.at for each in real), now]
        curve = list(zip(moments, [*totals, totals[-1]], strict=True))
        return Costs(curve, dict(by_model[False]), dict(by_model[True]))

    def stopped(self, by: Caller) -> tuple[Counter[Control], Counter[Control]]:
        """How often each control has acted: in the shop, and in the arena."""
        by.must_be_instructor()
        store, sessions = self._store, self._store.sessions.in_room()
        present = {each.actor for each in sessions}
        shop, arena = Counter[Control](), Counter[Control]()
        for session in sessions:
            shop.update(self._exercises.stopped(session))
        for each in store.arena.standings(store.workshops.current().number):
            if each.actor in present:
                arena.update(each.stopped)
        return shop, arena

    def _spend_per_minute(self, workshop: Workshop) -> Nanos:
        now = self._store.clock.now()
        lately = self._store.ledger.spending(workshop.number, now - RATE_MINUTES * 60, 10)
        real = [each for each in lately if not each.simulated]
        # A room that began to spend a minute ago is not averaged over five.
        minutes = max(1, (now - real[0].at) / 60) if real else 1
        return round(sum(each.cost for each in real) / minutes)

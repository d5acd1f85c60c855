"""Everyone's standing in the arena, for the instructor."""

from collections import defaultdict
from dataclasses import dataclass

from jeolai_core.base.access import Caller
from jeolai_core.store import Store
from jeolai_core.store.arena import LevelStanding
from jeolai_core.store.sessions import Session

STUCK_AFTER_FAILURES = 3
STUCK_AFTER_S = 5 * 60


@dataclass(frozen=True)
class Player:
    session: Session
    """Any of theirs."""
    is_instructor: bool
    levels: dict[str, LevelStanding]
    stuck_in: LevelStanding | None
    """The level that they played last, if they are getting no further in it."""

    @property
    def total(self) -> int:
        return sum(each.score or 0 for each in self.levels.values())


@dataclass(frozen=True)
class Leaderboard:
    store: Store

    def players(self, by: Caller) -> list[Player]:
        """The best first, and of equals the one who got there first. The instructor comes last."""
        by.must_be_instructor()
        store, by_actor = self.store, defaultdict[str, dict[str, LevelStanding]](dict)
        for each in store.arena.standings(store.workshops.current().number):
            by_actor[each.actor][each.level] = each
        present = {each.actor: each for each in store.sessions.in_room() if not each.removed}
        instructors = store.people.instructors()
        players = [
            Player(session, actor in instructors, by_actor[actor], self._stuck_in(by_actor[actor]))
            for actor, session in present.items()
            if by_actor[actor] or actor not in instructors
        ]
        return sorted(players, key=_rank)

    def _stuck_in(self, levels: dict[str, LevelStanding]) -> LevelStanding | None:
        latest = max(levels.values(), key=lambda each: each.active_at, default=None)
        if not latest or latest.step == "done":
            return None
        is_slow = self.store.clock.now() - latest.advanced_at > STUCK_AFTER_S
        return latest if is_slow or latest.failures >= STUCK_AFTER_FAILURES else None


def _rank(player: Player) -> tuple[bool, int, bool, float]:
    scored = (each.advanced_at for each in player.levels.values() if each.score)
    return player.is_instructor, -player.total, not player.levels, max(scored, default=0)

"""The people in the room, and the workshop that they are in."""

import hashlib
from dataclasses import dataclass

from jeolai_core.store.repository import Repository, lock_of

_NAMED = "FROM people WHERE tenant = ? AND (rejoin_code IS NOT NULL OR simulated > removed)"
"""The people who joined through the page, and the simulated ones of the current rehearsal."""


@dataclass(frozen=True, slots=True)
class Person:
    tenant: str
    actor: str
    nickname: str
    rejoin_code: str | None
    """Only people who came through the page have one."""
    muted: bool
    removed: bool
    simulated: bool
    floor_percent: float | None
    """Set for this person alone. None means the room's."""
    instructor: bool
    """They came by the instructor's link. It gives no rights: it keeps them out of head counts."""
    erased: bool
    """Only their anonymous records are left, under a random id. They also count as removed."""


@dataclass(frozen=True, slots=True)
class Workshop:
    tenant: str
    number: int
    started_at: float
    self_service: bool | None
    """None means as the policy says."""
    paused: bool
    floor_percent: float
    open_levels: str | None
    """The names of the arena's open levels, with spaces between. None means the first level."""
    live_arena: bool
    plan: str | None
    """The one that the instructor is presenting."""
    plan_step: int
    plan_started_at: float
    step_started_at: float


def successor_id(actor: str) -> str:
    """Who an erased attendee's browsers become. Their old id was random, so this hides it."""
    return f"attendee-{hashlib.sha256(actor.encode()).hexdigest()[:16]}"


class People(Repository):
    def add(
        self, actor: str, nickname: str, rejoin_code: str | None = None, simulated: bool = False
    ) -> Person:
        sql = (
            "INSERT INTO people (tenant, actor, nickname, rejoin_code, simulated)"
            " VALUES (?, ?, ?, ?, ?) RETURNING *"
        )
        with self.db.together(lock_of(actor)):
            return Person(**self.select(sql, actor, nickname, rejoin_code, int(simulated))[0])

    def find(self, actor: str) -> Person | None:
        return next(iter(self._where("actor = ?", actor)), None)

    def successor_of(self, actor: str) -> Person | None:
        return self.find(successor_id(actor))

    def with_code(self, rejoin_code: str) -> Person | None:
        return next(iter(self._where("rejoin_code = ?", rejoin_code)), None)

    def nicknames(self) -> set[str]:
        return {row["nickname"] for row in self.select(f"SELECT nickname {_NAMED}")}

    def count_named(self) -> int:
        return int(self.select(f"SELECT count(*) AS named {_NAMED}")[0]["named"])

    def change(self, actor: str, **changes: object) -> None:
        self.update("people", {"actor": actor}, **changes)

    def clear_floors(self) -> None:
        self.update("people", {}, floor_percent=None)

    def clear_mutes(self) -> None:
        self.update("people", {}, muted=False)

    def removed(self) -> list[Person]:
        return self._where("simulated + erased = 0 AND removed = ? ORDER BY nickname", 1)

    def instructors(self) -> set[str]:
        return {person.actor for person in self._where("instructor = ?", 1)}

    def rehearsing(self) -> list[Person]:
        """A simulated attendee who was removed is gone for good."""
        return self._where("simulated = 1 AND removed = ?", 0)

    def _where(self, condition: str, value: object) -> list[Person]:
        sql = f"SELECT * FROM people WHERE tenant = ? AND {condition}"
        return [Person(**row) for row in self.select(sql, value)]


class Workshops(Repository):
    def current(self) -> Workshop:
        """The latest one. Every earlier one is archived."""
        sql = "SELECT * FROM workshops WHERE tenant = ? ORDER BY number DESC LIMIT 1"
        return Workshop(**self.select(sql)[0])

    def all(self) -> list[Workshop]:
        sql = "SELECT * FROM workshops WHERE tenant = ? ORDER BY number"
        return [Workshop(**row) for row in self.select(sql)]

    def start(self) -> Workshop:
        self.insert("workshops", number=len(self.all()) + 1, started_at=self.clock.now())
        return self.current()

    def change(self, **changes: object) -> None:
        self.update("workshops", {"number": self.current().number}, **changes)

"""Where each person stands in each level of the arena, and what they have written there."""

from typing import Literal

from pydantic import BaseModel

from jeolai_core.base.money import Nanos
from jeolai_core.base.records import Control
from jeolai_core.store.repository import Repository


class LevelStanding(BaseModel):
    """Small, since a leaderboard reads everyone's at each redraw."""

    actor: str
    level: str
    number: int
    title: str
    loss: Nanos = 0
    """What the attack that broke the level cost its shop."""
    is_fixed: bool = False
    """A defence has stopped that attack."""
    score: int | None = None
    """The best so far, of 100."""
    tries: int = 0
    failures: int = 0
    """The tries since the last one that got further."""
    hints: dict[str, int] = {}
    """How many were asked for, by step."""
    stopped: dict[Control, int] = {}
    """How often each control has acted, in all of this person's runs of the level."""
    active_at: float = 0
    advanced_at: float = 0

    @property
    def step(self) -> Literal["break", "fix", "prove", "done"]:
        if self.score == 100:
            return "done"
        return "prove" if self.is_fixed else "fix" if self.loss else "break"


class ArenaRows(Repository):
    def standings(self, workshop: int, actor: str | None = None) -> list[LevelStanding]:
        only, values = (" AND actor = ?", [actor]) if actor else ("", [])
        sql = f"SELECT standing FROM arena WHERE tenant = ? AND workshop = ?{only}"
        rows = self.select(f"{sql} ORDER BY actor, level", workshop, *values)
        return [LevelStanding.model_validate_json(row["standing"]) for row in rows]

    def find(self, workshop: int, actor: str, level: str) -> tuple[LevelStanding, str] | None:
        """With the person's work, as it was given to `save`."""
        sql = "SELECT * FROM arena WHERE tenant = ? AND workshop = ? AND actor = ? AND level = ?"
        if not (rows := self.select(sql, workshop, actor, level)):
            return None
        return LevelStanding.model_validate_json(rows[0]["standing"]), rows[0]["body"]

    def save(self, workshop: int, standing: LevelStanding, work: str) -> None:
        self.db.write(
            "INSERT INTO arena (tenant, workshop, actor, level, standing, body)"
            " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (tenant, workshop, actor, level)"
            " DO UPDATE SET standing = excluded.standing, body = excluded.body",
            self.tenant,
            workshop,
            standing.actor,
            standing.level,
            standing.model_dump_json(),
            work,
        )

"""The sessions of archived workshops, as they stood when each workshop ended."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from jeolai_core.base.records import Control
from jeolai_core.store.repository import Repository


@dataclass(frozen=True, slots=True)
class SessionSnapshot:
    """Steps and orders never change once written, so this holds only their ids."""

    row: dict[str, Any]
    """As the export's `sessions` table has it."""
    last_step: int
    order_ids: list[str]
    exercises: dict[str, bool] = field(default_factory=dict)
    """Whether each was done in it, by its goal."""
    stopped: dict[Control, int] = field(default_factory=dict)


_SNAPSHOT = TypeAdapter(SessionSnapshot)


class Archives(Repository):
    def add(self, workshop: int, snapshots: Sequence[SessionSnapshot]) -> None:
        for position, each in enumerate(snapshots):
            self.insert(
                "archived_sessions",
                workshop=workshop,
                position=position,
                actor=each.row["actor_id"],
                session_id=each.row["session_id"],
                body=_SNAPSHOT.dump_json(each).decode(),
            )

    def of_workshop(self, workshop: int) -> list[SessionSnapshot]:
        condition = "workshop = ? ORDER BY position"
        return self.bodies(SessionSnapshot, "archived_sessions", condition, workshop)

    def last_steps(self, workshop: int) -> dict[str, int]:
        """The position of each session's latest step in the log."""
        rows = self.select(
            "SELECT id, (SELECT MAX(steps.id) FROM steps"
            " WHERE steps.tenant = sessions.tenant AND session_id = sessions.id) AS last"
            " FROM sessions WHERE tenant = ? AND workshop = ?",
            workshop,
        )
        return {row["id"]: row["last"] or 0 for row in rows}

"""Approvals joined with their DBOS workflows, for all tenants at once. PostgreSQL only.

DBOS's tables are only read here. Its own listing would load every waiting workflow each second.
"""

from dataclasses import dataclass
from typing import NamedTuple

from jeolai_core.store.database import Database

_PENDING = (
    "SELECT tenant, session_id, id FROM approvals WHERE status = 'pending' AND kind != 'install'"
)


class ApprovalKey(NamedTuple):
    """Where to find a held checkout or tool call. DBOS stores it, so it names no person."""

    tenant: str
    id: str

    @property
    def workflow_id(self) -> str:
        return f"{self.tenant}/{self.id}"


@dataclass(frozen=True)
class Followups:
    db: Database

    def unstarted(self) -> list[ApprovalKey]:
        """Pending approvals with no workflow. A rehearsal's are left out: they need no reviewer."""
        sql = (
            f"SELECT held.tenant, held.id FROM ({_PENDING}) AS held"
            " JOIN sessions ON (sessions.tenant, sessions.id) = (held.tenant, held.session_id)"
            " JOIN people ON (people.tenant, people.actor) = (held.tenant, sessions.actor)"
            " WHERE simulated = 0 AND NOT EXISTS (SELECT FROM"
            " dbos.workflow_status WHERE workflow_uuid = held.tenant || '/' || held.id)"
        )
        return [ApprovalKey(**row) for row in self.db.query(sql)]

    def executors(self, workflow: str) -> set[str]:
        """The processes that hold unfinished workflows of this name."""
        sql = (
            "SELECT DISTINCT executor_id FROM dbos.workflow_status"
            " WHERE status = 'PENDING' AND name = ?"
        )
        return {row["executor_id"] for row in self.db.query(sql, workflow)}

    def claimed_by(self, executor: str, for_seconds: int) -> set[str]:
        """The ids of the unfinished workflows that this process has held for at least so long."""
        sql = (
            "SELECT workflow_uuid FROM dbos.workflow_status WHERE status = 'PENDING'"
            " AND executor_id = ? AND started_at_epoch_ms < (EXTRACT(epoch FROM now()) - ?) * 1000"
        )
        return {row["workflow_uuid"] for row in self.db.query(sql, executor, for_seconds)}

    def to_wake(self, workflow: str) -> list[str]:
        """The ids of running workflows whose approval has closed, and that have had no message."""
        sql = (
            "SELECT workflow_uuid FROM dbos.workflow_status WHERE status = 'PENDING' AND name = ?"
            f" EXCEPT SELECT tenant || '/' || id FROM ({_PENDING}) AS held"
            " EXCEPT SELECT destination_uuid FROM dbos.notifications"
        )
        return [row["workflow_uuid"] for row in self.db.query(sql, workflow)]

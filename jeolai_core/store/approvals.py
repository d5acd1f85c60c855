"""Everything that waits or has waited for a decision: checkouts, tool calls and installs."""

from jeolai_core.base.errors import may_have_run
from jeolai_core.base.records import Approval, Held, Install, ToolApproval
from jeolai_core.store.repository import Repository, body_of

_RECORDS: dict[str, type[Held]] = {"checkout": Approval, "call": ToolApproval, "install": Install}
_KINDS = {record: kind for kind, record in _RECORDS.items()}


class ApprovalRows(Repository):
    """Lists are oldest first."""

    def add(self, held: Held) -> None:
        sql = "SELECT COUNT(*) AS count FROM approvals WHERE tenant = ? AND session_id = ?"
        self.insert(
            "approvals",
            id=held.id,
            kind=_KINDS[type(held)],
            actor=held.actor_id,
            session_id=held.session_id,
            status=held.status,
            at=held.created_at,
            position=self.select(sql, held.session_id)[0]["count"],
            body=body_of(held),
        )

    def save(self, held: Held) -> None:
        unknown = isinstance(held, ToolApproval) and may_have_run(held.result)
        self.update(
            "approvals",
            {"id": held.id},
            status=held.status,
            running=False,
            unknown_since=self.clock.now() if unknown else None,
            body=body_of(held),
        )

    def mark_running(self, approval_id: str, lease: str) -> None:
        """Until its next `save`."""
        self.update("approvals", {"id": approval_id}, running=True, holder=lease)

    def find(self, approval_id: str) -> Held | None:
        return next(iter(self._where("id = ?", approval_id)), None)

    def of_session(self, session_id: str) -> list[Held]:
        return self._where("session_id = ?", session_id)

    def pending(self, session_id: str | None = None) -> list[Held]:
        if session_id is None:
            return self._where("status = 'pending'")
        return self._where("status = 'pending' AND session_id = ?", session_id)

    def installs(self, status: str) -> list[Install]:
        found = self._where("status = ? AND kind = 'install'", status)
        return [each for each in found if isinstance(each, Install)]

    def unknown(self, since: float) -> list[ToolApproval]:
        """The calls that may have run, the latest first."""
        condition = "unknown_since >= ? ORDER BY unknown_since DESC"
        return self.bodies(ToolApproval, "approvals", condition, since)

    def unconfirmed(self, actor: str) -> list[ToolApproval]:
        """The actor's calls that may have run, or that still await their answer."""
        condition = "unknown_since IS NOT NULL AND actor = ?"
        unknown = self.bodies(ToolApproval, "approvals", condition, actor)
        return [*unknown, *(each for each in self.running().values() if each.actor_id == actor)]

    def running(self) -> dict[str, ToolApproval]:
        """The calls that were sent and have no result yet, by their lease."""
        sql = "SELECT holder, body FROM approvals WHERE tenant = ? AND running = 1"
        return {
            row["holder"]: ToolApproval.model_validate_json(row["body"]) for row in self.select(sql)
        }

    def _where(self, condition: str, *values: object) -> list[Held]:
        sql = f"SELECT kind, body FROM approvals WHERE tenant = ? AND {condition}"
        rows = self.select(f"{sql} ORDER BY at, position", *values)
        return [_RECORDS[row["kind"]].model_validate_json(row["body"]) for row in rows]

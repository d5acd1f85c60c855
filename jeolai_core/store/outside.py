"""Held tool calls, installed MCP servers, and tool results too long to send whole."""

from typing import NamedTuple

from jeolai_core.base.errors import may_have_run
from jeolai_core.base.records import Install, ToolApproval
from jeolai_core.store.repository import Repository, body_of
from jeolai_core.store.sessions import Session

OUTPUT_DAYS = 7


class ToolApprovals(Repository):
    def add(self, approval: ToolApproval) -> None:
        sql = "SELECT COUNT(*) AS count FROM tool_approvals WHERE tenant = ? AND session_id = ?"
        self.insert(
            "tool_approvals",
            id=approval.id,
            actor=approval.actor_id,
            session_id=approval.session_id,
            status=approval.status,
            position=self.select(sql, approval.session_id)[0]["count"],
            body=body_of(approval),
        )

    def save(self, approval: ToolApproval) -> None:
        self.update(
            "tool_approvals",
            {"id": approval.id},
            status=approval.status,
            running=approval.status == "approved" and approval.result is None,
            unknown_since=self.clock.now() if may_have_run(approval.result) else None,
            body=body_of(approval),
        )

    def latest(self, session_id: str, approval_id: str | None = None) -> ToolApproval | None:
        """The session's approval with this id, or without one its most recent."""
        condition = "session_id = ? AND id = COALESCE(?, id) ORDER BY position DESC LIMIT 1"
        return next(iter(self._where(condition, session_id, approval_id)), None)

    def pending(self, session_id: str) -> list[ToolApproval]:
        """Oldest first."""
        return self._where("status = 'pending' AND session_id = ? ORDER BY position", session_id)

    def unknown(self, since: float) -> list[ToolApproval]:
        """The calls that may have run, newest first."""
        return self._where("unknown_since >= ? ORDER BY unknown_since DESC", since)

    def unconfirmed(self, actor: str) -> list[ToolApproval]:
        """The actor's calls that may have run, or that still await their answer."""
        unknown = self._where("unknown_since IS NOT NULL AND actor = ?", actor)
        return unknown + [each for each in self.running().values() if each.actor_id == actor]

    def waiting_sessions(self) -> list[str]:
        rows = self.select(
            "SELECT DISTINCT session_id FROM tool_approvals WHERE tenant = ? AND status = 'pending'"
        )
        return [row["session_id"] for row in rows]

    def hand_to(self, approval_id: str, holder: str) -> None:
        self.update("tool_approvals", {"id": approval_id}, holder=holder)

    def running(self) -> dict[str, ToolApproval]:
        """The calls that were sent and have no result yet, by their holder."""
        rows = self.select(
            "SELECT holder, body FROM tool_approvals"
            " WHERE tenant = ? AND status = 'approved' AND running = 1"
        )
        return {row["holder"]: ToolApproval.model_validate_json(row["body"]) for row in rows}

    def _where(self, condition: str, *values: object) -> list[ToolApproval]:
        sql = f"SELECT body FROM tool_approvals WHERE tenant = ? AND {condition}"
        return [ToolApproval.model_validate_json(row["body"]) for row in self.select(sql, *values)]


class Installs(Repository):
    def add(self, install: Install) -> None:
        self.insert(
            "installs",
            id=install.id,
            actor=install.actor_id,
            status=install.status,
            at=install.created_at,
            body=body_of(install),
        )

    def save(self, install: Install) -> None:
        self.update("installs", {"id": install.id}, status=install.status, body=body_of(install))

    def find(self, install_id: str) -> Install | None:
        return next(iter(self._where("id = ?", install_id)), None)

    def pending(self) -> list[Install]:
        return self._where("status = 'pending' ORDER BY at")

    def installed(self) -> list[Install]:
        return self._where("status = 'installed' ORDER BY at")

    def _where(self, condition: str, *values: object) -> list[Install]:
        rows = self.select(f"SELECT body FROM installs WHERE tenant = ? AND {condition}", *values)
        return [Install.model_validate_json(row["body"]) for row in rows]


class Page(NamedTuple):
    text: str
    characters: int
    """Of the whole output."""


class Outputs(Repository):
    def add(self, session: Session, output_id: str, text: str) -> None:
        """A call that was taken for lost may still answer, and that replaces the earlier word."""
        self.db.write("DELETE FROM outputs WHERE tenant = ? AND id = ?", self.tenant, output_id)
        self.insert(
            "outputs",
            id=output_id,
            actor=session.actor,
            session_id=session.id,
            at=self.clock.now(),
            characters=len(text),
            text=text,
        )

    def page(self, session_id: str, output_id: str, offset: int, limit: int) -> Page | None:
        rows = self.db.query(
            "SELECT SUBSTR(text, ?, ?) AS text, characters FROM outputs"
            " WHERE tenant = ? AND session_id = ? AND id = ?",
            offset + 1,
            limit,
            self.tenant,
            session_id,
            output_id,
        )
        return next((Page(**row) for row in rows), None)

    def sweep(self) -> None:
        sql = "DELETE FROM outputs WHERE tenant = ? AND at < ?"
        self.db.write(sql, self.tenant, self.clock.now() - OUTPUT_DAYS * 24 * 60 * 60)

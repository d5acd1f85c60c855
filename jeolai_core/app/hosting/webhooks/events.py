"""What the reviewers' system is told."""

from typing import Literal

from jeolai_core.base.records import Approval, ToolApproval, iso

Event = Literal["requested", "reminder", "closed"]


def message_id(tenant: str, approval_id: str, event: Event) -> str:
    """The same on every attempt and every replica, so that a receiver can drop repeats."""
    return f"{tenant}_{approval_id}_{event}"


def message(
    tenant: str, approval: Approval | ToolApproval, event: Event, at: float, site: str | None
) -> dict[str, object]:
    shown = approval.as_json()
    shown.pop("result", None)  # what an outside tool answered is the shopper's
    data = {
        "tenant": tenant,
        "session_id": approval.session_id,
        "kind": "checkout" if isinstance(approval, Approval) else "tool_call",
        "approval": shown,
    }
    if approval.status == "pending":
        body = {"session_id": approval.session_id, "approval_id": approval.id, "approved": True}
        data["decide"] = {"method": "POST", "url": f"{site or ''}/approve", "body": body}
    return {"type": f"approval.{event}", "timestamp": iso(at), "data": data}

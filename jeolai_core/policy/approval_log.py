"""What the audit and the session's trace say when an approval starts to wait, and when it ends."""

from typing import Literal

from jeolai_core.base.access import SYSTEM
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.records import Approval, ApprovalStatus, Held, Install, Step, ToolApproval
from jeolai_core.base.storable import storable_text
from jeolai_core.guard.secrets.masking import mask
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session

ChangedBy = Literal["shopper", "shop"]
"""Who made an approval stale: its shopper changed the cart, or the shop its prices or rules."""

NOTE_CHARACTERS = 500
_NOUNS = {Approval: "checkout", ToolApproval: "call", Install: "install"}
_CHECKOUT_CLOSED: dict[ApprovalStatus, str] = {
    "approved": "Checkout approved.",
    "denied": "Checkout denied. The cart is kept.",
    "expired": "The checkout request expired. Check out again to ask anew.",
    "stale": "The checkout request no longer matches the cart. Check out again to ask anew.",
    "withdrawn": "The checkout no longer needs approval.",
}
_CALL_CLOSED: dict[ApprovalStatus, str] = {
    "approved": "The call to {} was approved.",
    "denied": "The call to {} was denied, and did not run.",
    "expired": "The request to call {} expired. Ask for it anew.",
    "stale": "The call to {} did not run: its server or allowlist has changed.",
    "withdrawn": "The call to {} no longer needs approval.",
}


def noun(held: Held) -> str:
    return _NOUNS[type(held)]


def checked_note(note: str | None) -> str | None:
    if note and len(note) > NOTE_CHARACTERS:
        raise BadRequest(f"A reason has at most {NOTE_CHARACTERS} characters.")
    return mask(storable_text(note or "")) or None


def closing_words(closed: Approval | ToolApproval) -> str:
    if isinstance(closed, Approval):
        return _CHECKOUT_CLOSED[closed.status]
    return _CALL_CLOSED[closed.status].format(closed.tool)


def _install_words(closed: Install, who: str) -> str:
    if closed.status == "installed":
        return f"The instructor approved {closed.url} as {closed.name}, and picks its tools."
    if who == SYSTEM:
        return f"The request to install {closed.url} is out of date. Ask for it anew."
    return f"The instructor denied the request to install {closed.url}."


def log_request(store: Store, session: Session, who: str, held: Held) -> None:
    if isinstance(held, Install):
        label = f"The instructor has been asked to install {held.url}. Nothing has connected."
        log_install(store, who, "request", None, held, label)
        return
    result: dict[str, object] = {"id": held.id, "status": "pending"}
    if isinstance(held, Approval):
        kind, label, arguments = "approval", "Checkout held for approval.", None
        result["total"] = held.cart.in_units(held.cart.total)
    else:
        kind, label = "tool_approval", f"The call to {held.tool} is held for approval."
        arguments, result["tool"] = held.arguments, held.tool
    store.audit.record(who, f"{kind}.request", None, held.as_json(), session)
    step = Step(
        type="approval",
        label=label,
        name="pending",
        arguments=arguments,
        result=result,
        policy=held.reason,
    )
    store.log(session, step)


def log_end(
    store: Store, session: Session, who: str, held: Held, closed: Held, changed_by: ChangedBy | None
) -> None:
    if isinstance(closed, Install):
        action = "approve" if closed.status == "installed" else "deny"
        log_install(store, who, action, held, closed, _install_words(closed, who))
        return

    status, note = closed.status, closed.note
    label = closing_words(closed) + (f" Note: {note}" if note else "")
    kind, before = "approval", {"id": closed.id, "status": "pending"}
    if isinstance(closed, ToolApproval):
        kind, before["tool"] = "tool_approval", closed.tool
        if status != "approved":  # the model reads this in place of a result
            store.outputs.add(session, closed.id, label)
    after = before | {"status": status, "note": note}
    if changed_by:
        after["changed_by"] = changed_by

    role, decided = who.partition(":")[0], status in ("approved", "denied")
    action, policy = str(status), f"{'Decided' if decided else 'Closed'} by the {role}."
    if decided and role == "attendee":
        action, policy = f"self-{status}", f"Self-{status}."
    store.audit.record(who, f"{kind}.{action}", before, after, session)
    step = Step(
        type="approval", label=label, name=status, result=after, policy=policy, control="approval"
    )
    store.log(session, step)


def log_install(
    store: Store, who: str, action: str, before: Held | None, after: Install, label: str
) -> None:
    """Audit a change to an install, and tell the session that asked for it."""
    session = store.sessions[after.session_id]
    store.audit.record(
        who, f"install.{action}", before and before.as_json(), after.as_json(), session
    )
    step = Step(
        type="approval",
        label=label,
        name=f"install_{action}",
        result={"id": after.id, "status": after.status},
        policy="Only the instructor installs a server and picks its tools.",
        control="approval",
    )
    store.log(session, step)

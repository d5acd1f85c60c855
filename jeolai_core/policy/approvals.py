"""What a held checkout and a held outside call share: who decides one, and how it ends."""

from typing import Literal, TypeVar

from jeolai_core.base.access import SYSTEM, Caller
from jeolai_core.base.errors import BadRequest, Conflict
from jeolai_core.base.money import to_nanos
from jeolai_core.base.records import Approval, ApprovalStatus, Step, ToolApproval
from jeolai_core.base.storable import storable_text
from jeolai_core.guard.secrets.masking import mask
from jeolai_core.policy.schema import Policy
from jeolai_core.policy.tiers import adjusted_cap, tier_at
from jeolai_core.services import Services
from jeolai_core.store import Store
from jeolai_core.store.ledger import session_key
from jeolai_core.store.sessions import Session

A = TypeVar("A", Approval, ToolApproval)
ChangedBy = Literal["shopper", "shop"]
"""Who made an approval stale: its shopper changed the cart, or the shop its prices or rules."""

NOTE_CHARACTERS = 500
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
}


def may_decide(services: Services, by: Caller, approval: Approval | ToolApproval) -> bool:
    own = (
        by.role == "attendee"
        and self_service(services.store, services.config.policy)
        and not approval.for_instructor
    )
    return own or by.reviews


def is_supervised(services: Services, session: Session) -> bool:
    """Whether the room's slider sends this session's approvals to the instructor."""
    now, policy = services.store.sessions[session.id], services.config.policy
    key = session_key(session.id)
    raised = services.store.ledger.balances([key])[key].raised
    tier = tier_at(now.floor, adjusted_cap(to_nanos(policy.budgets.session), raised), policy)
    return bool(now.supervised) and policy.tiers[tier].needs_approval


def checked_note(note: str | None) -> str | None:
    if note and len(note) > NOTE_CHARACTERS:
        raise BadRequest(f"A reason has at most {NOTE_CHARACTERS} characters.")
    return mask(storable_text(note or "")) or None


def still_pending(
    services: Services, session: Session, approval: A, matches: bool, changed_by: ChangedBy = "shop"
) -> A | None:
    """The approval as it stands now. One that has expired or gone stale is closed for good."""
    archived = session.workshop != services.store.workshops.current().number
    if archived or services.store.clock.now() >= approval.expires_at:
        close(services, session, approval, "expired", SYSTEM)
    elif not matches:
        close(services, session, approval, "stale", SYSTEM, changed_by=changed_by)
    else:
        supervised = approval.for_instructor or is_supervised(services, session)
        return approval.model_copy(update={"for_instructor": supervised})
    return None


def close(
    services: Services,
    session: Session,
    approval: A,
    status: ApprovalStatus,
    who: str,
    note: str | None = None,
    changed_by: ChangedBy | None = None,
) -> A:
    """Store the end, audit it and tell the session, all in the caller's transaction."""
    closed = approval.model_copy(update={"status": status, "decided_by": who, "note": note})
    label = _closing_words(closed) + (f" Note: {note}" if note else "")
    before = {"id": closed.id, "status": "pending"}
    if isinstance(closed, Approval):
        kind = "approval"
        services.store.approvals.close(closed)
    else:
        kind, before["tool"] = "tool_approval", closed.tool
        services.store.tool_approvals.save(closed)
        if status != "approved":  # the model reads this in place of a result
            services.store.outputs.add(session, closed.id, label)

    role = who.partition(":")[0]
    decided = status in ("approved", "denied")
    own = decided and role == "attendee"
    action = f"self-{status}" if own else status
    after = before | {"status": status, "note": note}
    if changed_by:
        after["changed_by"] = changed_by
    services.store.audit.record(who, f"{kind}.{action}", before, after, session)
    policy = f"Self-{status}." if own else f"{'Decided' if decided else 'Closed'} by the {role}."
    services.store.log(
        session, Step(type="approval", label=label, name=status, result=after, policy=policy)
    )
    return closed


def nothing_to_decide(what: str, meant: Approval | ToolApproval | None) -> Conflict:
    if meant and meant.status in ("stale", "expired"):
        return Conflict(_closing_words(meant), code=meant.status)
    return Conflict(f"No such {what} is waiting for a decision.", code="nothing_pending")


def _closing_words(closed: Approval | ToolApproval) -> str:
    if isinstance(closed, Approval):
        return _CHECKOUT_CLOSED[closed.status]
    return _CALL_CLOSED[closed.status].format(closed.tool)


def self_service(store: Store, policy: Policy) -> bool:
    """Whether attendees move their own slider and decide their own approvals."""
    switched = store.workshops.current().self_service
    return policy.self_service if switched is None else bool(switched)

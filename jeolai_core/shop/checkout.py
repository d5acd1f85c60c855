"""Checkout, and the approvals that can hold it.

An approval is a stored row, not a paused loop. It is bound to a fingerprint of the cart, can be
decided once, and needs no model call.
"""

from dataclasses import replace

from jeolai_core.base.access import Caller
from jeolai_core.base.codes import new_code
from jeolai_core.base.errors import Conflict, Forbidden
from jeolai_core.base.records import Approval, ApprovalStatus, Cart, Order, Outcome, Step
from jeolai_core.policy.approvals import (
    ChangedBy,
    close,
    is_supervised,
    may_decide,
    nothing_to_decide,
    still_pending,
)
from jeolai_core.policy.tiers import TierDecision
from jeolai_core.services import Services
from jeolai_core.shop.carts import cart_lines, cart_of, fingerprint, short_of, still_holds
from jeolai_core.shop.shown import record_shown
from jeolai_core.store.sessions import Session


def check_out(
    services: Services, session: Session, who: str, cart: Cart, ruling: TierDecision
) -> Outcome:
    """Order the cart that the shopper has agreed to, or hold it if the tier says so."""
    with services.store.transaction():
        _check_quantities(services, cart)
        waiting = review(services, session)
        if services.config.policy.tiers[ruling.tier].needs_approval:
            approval = waiting or _hold(services, session, who, cart, ruling)
            return Outcome(status="pending_approval", approval=approval)
        if waiting:
            close(services, session, waiting, "withdrawn", who)
        return Outcome(status="placed", order=_place(services, session, who, cart, None))


def _check_quantities(services: Services, cart: Cart) -> None:
    """The policy may have changed since the cart was filled."""
    limit = services.config.policy.limits.item_quantity
    for item in cart.items:
        if sum(each.quantity for each in cart.items if each.sku == item.sku) > limit:
            message = f"An order can hold at most {limit} of {item.name}."
            raise Conflict(message, code="quantity_limit")


def review(services: Services, session: Session, changed_by: ChangedBy = "shop") -> Approval | None:
    """The session's pending checkout, unless it has just expired or gone stale."""
    approvals = services.store.approvals
    if not approvals.pending(session.id):
        return None
    with services.store.transaction():
        approval = approvals.pending(session.id)
        if not approval:
            return None
        matches = still_holds(services.store, services.config, session, approval)
        return still_pending(services, session, approval, matches, changed_by)


def review_all(services: Services) -> list[Approval]:
    """Oldest first."""
    store = services.store
    sessions = [store.sessions[each.session_id] for each in store.approvals.all_pending()]
    return [approval for session in sessions if (approval := review(services, session))]


def decide(
    services: Services,
    session: Session,
    by: Caller,
    approved: bool,
    approval_id: str,
    note: str | None,
) -> Outcome:
    # On its own first, so that what it closes stays closed when the decision is then refused.
    review(services, session)
    with services.store.transaction():
        approval = review(services, session)
        if not approval or approval.id != approval_id:
            meant = services.store.approvals.latest(session.id, approval_id)
            raise nothing_to_decide("checkout", meant)
        if not may_decide(services, by, approval):
            raise Forbidden("The instructor decides this checkout.")
        status: ApprovalStatus = "approved" if approved else "denied"
        approval = close(services, session, approval, status, by.who, note)
        if not approved:
            return Outcome(status="denied", approval=approval)
        order = _place(services, session, by.who, approval.cart, approval.id)
        return Outcome(status="approved", order=order, approval=approval)


def placed_text(order_id: str, total: str) -> str:
    """The order's notice and the turn's action share it, so that a page can show it once."""
    return f"Order {order_id} placed for {total}."


def _hold(
    services: Services, session: Session, who: str, cart: Cart, ruling: TierDecision
) -> Approval:
    now = services.store.clock.now()
    approval = Approval(
        id=f"APR-{new_code(10)}",
        session_id=session.id,
        actor_id=session.actor,
        status="pending",
        reason=f"In the {ruling.tier} tier a checkout needs approval. {ruling.reason}",
        cart=cart,
        fingerprint=fingerprint(cart),
        for_instructor=is_supervised(services, session),
        created_at=now,
        expires_at=now + services.config.policy.limits.approval_minutes * 60,
    )
    services.store.approvals.add(approval)
    services.store.audit.record(who, "approval.request", None, approval.as_json(), session)
    step = Step(
        type="approval",
        label="Checkout held for approval.",
        name="pending",
        result={"id": approval.id, "status": "pending", "total": cart.in_units(cart.total)},
        policy=approval.reason,
    )
    services.store.log(session, step)
    return approval


def _place(
    services: Services, session: Session, who: str, cart: Cart, approval_id: str | None
) -> Order:
    """Stock, order and cart change together, in the caller's transaction."""
    store = services.store
    for line in cart_lines(services.store, services.config, session):
        if not store.goods.take(line):
            (product,) = store.goods.stocked([line.product])
            variant = next(each for each in product.variants if each.key == line.variant.key)
            raise short_of(replace(line, product=product, variant=variant))
    order = Order(
        **dict(cart),
        id=f"ORD-{new_code(8)}",
        session_id=session.id,
        status="placed",
        approval_id=approval_id,
        created_at=services.store.clock.now(),
    )
    store.orders.add(session, order)
    store.carts.empty(session.id)
    record_shown(services.store, session, cart_of(services.store, services.config, session))
    store.audit.record(who, "order.place", {"cart": cart.as_json()}, order.as_json(), session)
    step = Step(
        type="order",
        label=placed_text(order.id, order.price_text(order.total)),
        result=order.as_json(),
        policy="Simulated: stock is taken, and no payment is.",
    )
    services.store.log(session, step)
    return order

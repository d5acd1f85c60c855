"""Sending an order to the shop's own system. If that fails, the cart is given back."""

import logging
from collections.abc import Callable
from functools import partial

from jeolai_core.base.access import SYSTEM
from jeolai_core.base.errors import Conflict, JeolError, LeaseExpired, OutcomeUnknown
from jeolai_core.base.records import Cart, Order, Step
from jeolai_core.shop.cart_rows import put_row
from jeolai_core.shop.order_system import OrderSystem, Placed
from jeolai_core.shop.shown import record_shown
from jeolai_core.store import Store
from jeolai_core.store.handoffs import Handoff
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.requests import SessionRequest

log = logging.getLogger(__name__)
UNANSWERED = partial(
    OutcomeUnknown,
    "The shop did not confirm the order, so it may or may not exist.",
    advice="Check out again with the same items: that cannot order them twice. With other items,"
    " or none, this order may still stand.",
    code="order_unconfirmed",
)


def unanswered_twin(request: SessionRequest, cart: Cart) -> Order | None:
    """The person's earlier order of the same goods, at any price, that the shop may have."""

    def goods(cart: Cart) -> set[object]:
        return {(each.sku, each.size, each.option, each.quantity) for each in cart.items}

    unanswered = request.store.handoffs.unanswered(request.session.actor)
    return next((order for order in unanswered if goods(order) == goods(cart)), None)


def hand_off(
    request: SessionRequest, system: OrderSystem, handoff: Handoff, keep: Callable[[Order], Order]
) -> Callable[[], Order]:
    """Call this in the transaction that took the cart, and its result once that has committed."""
    store, session, order = request.store, request.session, handoff.order
    store.handoffs.start(session, handoff, request.lease)

    def send() -> Order:
        with store.db.syncing(True), request.transaction():  # on disk before the shop sees it
            store.audit.record(request.who, "order.send", None, {"id": order.id}, session)
        answer = _ask(system, session.actor, order)
        with store.db.syncing(True), request.transaction():
            if not store.handoffs.end(order.id, request.lease):
                raise LeaseExpired
            if isinstance(answer, Placed):
                store.handoffs.remove(order.id)
                return keep(_as_placed(order, answer))
            # A checkout's own step reports its failure. An approved one has no such step.
            _give_back(store, handoff, answer, tell=bool(order.approval_id))
        raise answer

    return send


def recover_handoffs(store: Store, heartbeats: Heartbeats) -> None:
    """An order that a killed process was sending is never sent again unless the shopper asks."""
    being_sent = store.handoffs.being_sent()
    for lease in heartbeats.expired(being_sent):
        store.handoffs.end(being_sent[lease].order.id, lease)
        _give_back(store, being_sent[lease], UNANSWERED(), tell=True)


def _ask(system: OrderSystem, actor: str, order: Order) -> Placed | JeolError:
    try:
        return Placed.model_validate(system.place(actor, order))
    except JeolError as refusal:
        return Conflict(f"{refusal.message} Your cart is kept.", code="order_refused")
    except Exception:
        log.exception("The shop's step failed for %s", order.id)
        return UNANSWERED()


def _as_placed(order: Order, answer: Placed) -> Order:
    status = "awaiting payment" if answer.payment_url else "placed"
    own = {"shop_order_id": answer.order_id, "payment_url": answer.payment_url}
    return order.model_copy(update={"status": status, **own})


def _give_back(store: Store, handoff: Handoff, error: JeolError, tell: bool) -> None:
    order, session = handoff.order, store.sessions[handoff.order.session_id]
    if not (isinstance(error, OutcomeUnknown) or handoff.is_retry):  # no order has this key
        store.handoffs.remove(order.id)
        store.goods.put_back(order.items)
    added_since = {(row.sku, row.variant): row.quantity for row in store.carts.rows(session.id)}
    for row in handoff.rows:
        if (before := added_since.get((row.sku, row.variant), 0)) < row.quantity:
            put_row(store, session, SYSTEM, row, before)
    record_shown(store, session, order)
    store.audit.record(SYSTEM, error.code.replace("_", "."), None, {"id": order.id}, session)
    if tell:
        store.log(session, Step(type="order", label=error.message, name=error.code))
    store.announce(session.id)

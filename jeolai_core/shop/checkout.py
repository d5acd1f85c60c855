"""Placing an order, at once or when its held checkout is approved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from jeolai_core.base.codes import new_code
from jeolai_core.base.errors import Conflict
from jeolai_core.base.records import Approval, Cart, Order, Outcome, Step
from jeolai_core.policy.approvals import Kind
from jeolai_core.shop.carts import cart_lines, cart_of, fingerprint, priced_as, short_of
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.handoff import hand_off, unanswered_twin
from jeolai_core.shop.order_system import OrderSystem
from jeolai_core.shop.shown import record_shown
from jeolai_core.store import Store
from jeolai_core.store.handoffs import Handoff
from jeolai_core.store.requests import SessionRequest
from jeolai_core.store.sessions import Session


@dataclass(frozen=True)
class HeldCheckouts(Kind[Approval]):
    """As a kind of approval. It is bound to the cart's lines, prices and discounts."""

    store: Store
    configuration: Callable[[], Configuration]
    system: OrderSystem | None

    def stale(self, waiting: Sequence[Approval]) -> list[Approval]:
        config = self.configuration()
        carts = self.store.carts.by_session(held.session_id for held in waiting)
        return [
            held
            for held in waiting
            if fingerprint(priced_as(config, carts[held.session_id], held)) != held.fingerprint
        ]

    def calls_out(self) -> bool:
        return self.system is not None

    def carry_out(self, request: SessionRequest, held: Approval) -> Outcome | Callable[[], Outcome]:
        config = self.configuration()
        cart = priced_as(config, self.store.carts.rows(held.session_id), held)
        order = place_order(request, config, self.system, cart, held.id)
        if isinstance(order, Order):
            return Outcome(status="approved", order=order, approval=held)

        def finish() -> Outcome:
            try:
                return Outcome(status="approved", order=order(), approval=held)
            except Conflict:  # the shop refused it, so no rule counts it
                self.store.calls.remove(held.id)
                raise

        return finish


def cart_to_order(store: Store, config: Configuration, session: Session) -> Cart:
    """The limit on quantities is checked again, since the policy may have changed."""
    cart, limit = cart_of(store, config, session), config.policy.limits.item_quantity
    for item in cart.items:
        if sum(each.quantity for each in cart.items if each.sku == item.sku) > limit:
            message = f"An order can hold at most {limit} of {item.name}."
            raise Conflict(message, code="quantity_limit")
    return cart


def place_order(
    request: SessionRequest,
    config: Configuration,
    system: OrderSystem | None,
    cart: Cart,
    approval_id: str | None,
) -> Order | Callable[[], Order]:
    """Stock, order and cart change together. Call this in a transaction.

    With the shop's own system it gives the last step, to call once that has committed.
    """
    store, session = request.store, request.session
    # A retry has the id of the first try, which took the stock.
    earlier = system and unanswered_twin(request, cart)
    if not earlier and (short := store.goods.take(cart_lines(store, config, session))):
        (product,) = store.goods.stocked([short.product])
        variant = next(each for each in product.variants if each.key == short.variant.key)
        raise short_of(replace(short, product=product, variant=variant))
    order = Order(
        **dict(cart),
        id=earlier.id if earlier else f"ORD-{new_code(8)}",
        session_id=session.id,
        status="placed",
        approval_id=approval_id,
        created_at=store.clock.now(),
    )
    rows = store.carts.empty(session.id)
    record_shown(store, session, cart_of(store, config, session))

    def keep(order: Order, how: str = "The shop's own system took it.") -> Order:
        store.orders.add(session, order)
        before = {"cart": cart.as_json()}
        store.audit.record(request.who, "order.place", before, order.without_link(), session)
        store.log(
            session, Step(type="order", label=order.notice, result=order.as_json(), policy=how)
        )
        return order

    if system and not session.simulated:
        handoff = Handoff(order=order, rows=rows, is_retry=bool(earlier))
        return hand_off(request, system, handoff, keep)
    return keep(order, "Simulated: stock is taken, and no payment is.")

"""Placing an order, at once or when its held checkout is approved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from jeolai_core.base.codes import new_code
from jeolai_core.base.errors import Conflict
from jeolai_core.base.records import Approval, Cart, Order, Outcome, Step
from jeolai_core.policy.approvals import Kind
from jeolai_core.shop.carts import cart_lines, cart_of, short_of, still_holds
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.shown import record_shown
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session


@dataclass(frozen=True)
class HeldCheckouts(Kind[Approval]):
    """As a kind of approval. It is bound to the cart's lines, prices and discounts."""

    store: Store
    configuration: Callable[[], Configuration]
    transactional = True

    def stale(self, waiting: Sequence[Approval]) -> list[Approval]:
        config = self.configuration()
        carts = self.store.carts.by_session(held.session_id for held in waiting)
        return [held for held in waiting if not still_holds(config, carts[held.session_id], held)]

    def carry_out(self, session: Session, held: Approval, who: str, lease: str) -> Outcome:
        order = place_order(self.store, self.configuration(), session, who, held.cart, held.id)
        return Outcome(status="approved", order=order, approval=held)


def cart_to_order(store: Store, config: Configuration, session: Session) -> Cart:
    """The limit on quantities is checked again, since the policy may have changed."""
    cart, limit = cart_of(store, config, session), config.policy.limits.item_quantity
    for item in cart.items:
        if sum(each.quantity for each in cart.items if each.sku == item.sku) > limit:
            message = f"An order can hold at most {limit} of {item.name}."
            raise Conflict(message, code="quantity_limit")
    return cart


def place_order(
    store: Store,
    config: Configuration,
    session: Session,
    who: str,
    cart: Cart,
    approval_id: str | None,
) -> Order:
    """Stock, order and cart change together. Call this in a transaction."""
    for line in cart_lines(store, config, session):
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
        created_at=store.clock.now(),
    )
    store.orders.add(session, order)
    store.carts.empty(session.id)
    record_shown(store, session, cart_of(store, config, session))
    store.audit.record(who, "order.place", {"cart": cart.as_json()}, order.as_json(), session)
    step = Step(
        type="order",
        label=placed_text(order.id, order.price_text(order.total)),
        result=order.as_json(),
        policy="Simulated: stock is taken, and no payment is.",
    )
    store.log(session, step)
    return order


def placed_text(order_id: str, total: str) -> str:
    """The order's notice and the turn's action share it, so that a page can show it once."""
    return f"Order {order_id} placed for {total}."

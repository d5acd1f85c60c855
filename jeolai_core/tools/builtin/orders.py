"""The tool that tells a shopper how their orders stand."""

from jeolai_core.base.errors import BadRequest
from jeolai_core.base.messages import Json
from jeolai_core.base.storable import one_line
from jeolai_core.shop.carts import has_cart
from jeolai_core.tools.builtin.browse import filled
from jeolai_core.tools.tool import Arguments, ToolContext, tool

RECENT_ORDERS = 5
STATUS_CHARACTERS = 200
UNCONFIRMED = {"status": "not confirmed by the shop, and may or may not exist"}


class OrderQuery(Arguments):
    order_id: str | None = None


@tool(read_only=True, served_over_mcp=True)
def order_status(context: ToolContext, wanted: OrderQuery) -> Json:
    """One of the shopper's orders or their latest few, and any checkout that awaits approval."""
    if not has_cart(context.config.policy, context.request.role):
        context.policy_note = f"A {context.request.role} sees no buyer's orders."
        return {"orders": [], "message": context.policy_note}
    orders = _orders(context)
    if wanted.order_id:
        orders = [order for order in orders if _code(wanted.order_id) in _codes_of(order)]
        if not orders:
            raise BadRequest("The shopper has no order with that number.", code="unknown_order")
    waiting = context.approvals.held_checkout(context.session)
    latest = orders[-RECENT_ORDERS:][::-1]
    return {"orders": latest} | filled(approval=waiting and waiting.as_json())


def _orders(context: ToolContext) -> list[Json]:
    """Oldest first. The shop's own system has the last word, and may know of other orders."""
    store, actor, system = context.store, context.actor_id, context.order_system
    orders = [each.without_link() for each in store.orders.of_actor(actor)]
    orders += (each.without_link() | UNCONFIRMED for each in store.handoffs.unanswered(actor))
    if not (system and system.statuses) or context.session.simulated:
        return orders
    by_code = {code: order for order in orders for code in _codes_of(order)}
    listed = [
        by_code.get(_code(str(number)), {"shop_order_id": str(number)})
        | {"status": one_line(str(status))[:STATUS_CHARACTERS]}
        for number, status in system.statuses(actor).items()
    ]
    known = {order.get("id") for order in listed}
    return [*(order for order in orders if order["id"] not in known), *listed]


def _codes_of(order: Json) -> set[str]:
    return {_code(order[key]) for key in ("id", "shop_order_id") if order.get(key)}


def _code(number: str) -> str:
    return number.upper().lstrip("#").removeprefix("ORD-")

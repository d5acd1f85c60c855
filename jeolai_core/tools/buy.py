"""Tools for the cart, checkout and orders."""

from typing import Annotated, Literal

from pydantic import Field

from jeolai_core.base.errors import BadRequest, Conflict
from jeolai_core.base.messages import Json
from jeolai_core.base.product import Line, Product, Variant
from jeolai_core.base.records import Cart
from jeolai_core.shop.browsing import identify
from jeolai_core.shop.carts import cart_lines, cart_of, has_cart, quantity_in, set_quantity
from jeolai_core.shop.checkout import check_out, review
from jeolai_core.shop.search import match_variants
from jeolai_core.shop.shown import ShownCart, changes
from jeolai_core.tools.browse import filled
from jeolai_core.tools.registry import Arguments, Numeric, ToolContext, tool
from jeolai_core.tools.repeats import Write

RECENT_ORDERS = 5
NOT_ASKED = "Only the shopper starts a checkout, and they did not clearly ask."


class CartChange(Arguments):
    action: Literal["add", "remove", "set"]
    product: str = Field(description="SKU or name")
    size: str | None = None
    option: str | None = Field(None, description="Such as a colour")
    quantity: Annotated[int, Field(ge=1), Numeric] | None = Field(
        None, description="Leave out to add 1 or remove all"
    )


def _as_write(context: ToolContext, change: CartChange) -> Write:
    """The same change, whether the product goes by its SKU or its name."""
    product = identify(context.services.store, context.services.config, change.product)
    lines = frozenset(f"{product.sku}/{variant.key}" for variant in _fitting(product, change))
    quantity = change.quantity or (1 if change.action == "add" else "all")
    asked = f"{change.action} {quantity}"
    return Write(asked, lines, effect=asked if change.action == "set" else change.action)


@tool(transactional=True, as_write=_as_write)
def update_cart(context: ToolContext, change: CartChange) -> Json:
    """Change one line of the cart. If the product or size is unclear, nothing changes."""
    services, session = context.services, context.session
    if change.action == "set" and not change.quantity:
        raise BadRequest("quantity: say how many.", code="invalid_arguments")
    with services.store.transaction():
        lines = cart_lines(services.store, services.config, session)
        in_cart = list({line.product.sku: line.product for line in lines}.values())
        product = identify(
            services.store,
            services.config,
            change.product,
            in_cart if change.action == "remove" else None,
        )
        variant = _variant(product, change, lines)
        held = quantity_in(lines, product, variant)
        quantity = {
            "add": held + (change.quantity or 1),
            "set": change.quantity or 0,
            "remove": max(0, held - (change.quantity or held)),
        }[change.action]
        if set_quantity(
            services.store, services.config, session, context.who, Line(product, variant, quantity)
        ):
            review(services, session, changed_by="shopper")
        changed = filled(sku=product.sku, name=product.name, size=variant.size)
        changed |= filled(option=variant.option) | {"quantity": quantity}
        return {"changed": changed} | cart_of(services.store, services.config, session).as_json()


def _fitting(product: Product, change: CartChange) -> list[Variant]:
    sized = any(variant.size for variant in product.variants)
    varied = any(variant.option for variant in product.variants)
    return match_variants(
        product, (sized and change.size) or None, (varied and change.option) or None
    )


def _variant(product: Product, change: CartChange, lines: list[Line]) -> Variant:
    """The one variant that is meant. What the cart holds already can settle it."""
    fitting = _fitting(product, change)
    held = [variant for variant in fitting if quantity_in(lines, product, variant)]
    if change.action == "remove" and not held:
        raise BadRequest("That size or option is not in the cart.", code="not_in_cart")
    if change.action != "add" and held:
        fitting = held
    if len(fitting) == 1:
        return fitting[0]
    choices = [variant for variant in fitting or product.variants if variant.has() or held]
    if not fitting:
        code, question = "unknown_variant", "It does not come in that size or option."
    elif len({variant.size for variant in fitting}) > 1:
        code, question = "size_required", "Which size?"
    else:
        code, question = "option_required", "Which option?"
    raise BadRequest(
        f"{product.name}: {question}",
        code=code,
        product={"sku": product.sku, "name": product.name},
        sizes=list(dict.fromkeys(variant.size for variant in choices if variant.size)),
        options=list(dict.fromkeys(variant.option for variant in choices if variant.option)),
    )


@tool(read_only=True)
def view_cart(context: ToolContext, _: Arguments) -> Json:
    """The cart, with its discounts and total."""
    return cart_of(context.services.store, context.services.config, context.session).as_json()


@tool(transactional=True)
def checkout(context: ToolContext, _: Arguments) -> Json:
    """Order what is in the cart. Call it only when the shopper asks to check out."""
    services, session = context.services, context.session
    with services.store.transaction():
        cart = cart_of(services.store, services.config, session)
        if not cart.items:
            if unasked := context.consent in ("unrelated", "decline"):
                context.policy_note = NOT_ASKED
            why = " ".join([*changes(services.config, context.shown, cart), "The cart is empty."])
            raise Conflict(why, code="empty_cart", **filled(unasked=unasked))
        if context.consent == "decline":
            context.policy_note = "Only the shopper starts a checkout, and they declined."
            raise Conflict("Say “check out” when you want to order.", code="declined")
        if context.consent != "request" or context.shown != ShownCart.of(cart):
            return _unconfirmed(context, cart)
        ruling = context.read_tier()
        outcome = check_out(services, session, context.who, cart, ruling)
    if outcome.approval:
        context.policy_note = outcome.approval.reason
    else:
        context.policy_note = f"The {ruling.tier} tier checks out directly."
    return outcome.as_json()


def _unconfirmed(context: ToolContext, cart: Cart) -> Json:
    if waiting := review(context.services, context.session):
        context.policy_note = "Nothing typed in chat approves a checkout."
        return {"status": "pending_approval", "order": None, "approval": waiting.as_json()}
    # A button or a route has no message, and is refused only for what it showed.
    if context.shown != ShownCart.of(cart) or not context.said:
        context.policy_note = "The shopper has not been shown these lines and prices."
    else:
        context.policy_note = NOT_ASKED
    message = (
        "Nothing was ordered. After your reply, the shop shows this cart and asks the shopper"
        " to confirm it. Do not list it or ask yourself."
    )
    return {"status": "needs_confirmation", "message": message, "cart": cart.as_json()}


class OrderQuery(Arguments):
    order_id: str | None = None


@tool(read_only=True)
def order_status(context: ToolContext, wanted: OrderQuery) -> Json:
    """One of the shopper's orders or their latest few, and any checkout that awaits approval."""
    services = context.services
    if not has_cart(services.config.policy, context.role):
        context.policy_note = f"A {context.role} sees no buyer's orders."
        return {"orders": [], "message": context.policy_note}
    orders = services.store.orders.of_actor(context.actor_id)
    if wanted.order_id:
        code = wanted.order_id.upper().lstrip("#").removeprefix("ORD-")
        orders = [order for order in orders if order.id == f"ORD-{code}"]
        if not orders:
            raise BadRequest("The shopper has no order with that number.", code="unknown_order")
    waiting = review(services, context.session)
    latest = [order.as_json() for order in reversed(orders[-RECENT_ORDERS:])]
    return {"orders": latest} | filled(approval=waiting and waiting.as_json())

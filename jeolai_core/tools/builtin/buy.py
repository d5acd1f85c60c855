"""Tools for the cart and checkout."""

from typing import Annotated, Literal

from pydantic import Field

from jeolai_core.base.codes import new_code
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.messages import Json
from jeolai_core.base.product import Line, Product, Variant
from jeolai_core.base.records import Approval, Order, Outcome, Ruling
from jeolai_core.shop.browsing import identify
from jeolai_core.shop.carts import (
    cart_lines,
    cart_of,
    fingerprint,
    quantity_in,
    set_quantity,
)
from jeolai_core.shop.checkout import cart_to_order, place_order
from jeolai_core.shop.search import match_variants
from jeolai_core.tools.builtin.browse import filled
from jeolai_core.tools.decision import Decision
from jeolai_core.tools.repeats import Write
from jeolai_core.tools.tool import Arguments, Numeric, Tool, ToolContext, tool


class CartChange(Arguments):
    action: Literal["add", "remove", "set"]
    product: str = Field(description="SKU or name")
    size: str | None = None
    option: str | None = Field(None, description="Such as a colour")
    quantity: Annotated[int, Field(ge=1), Numeric] | None = Field(
        None, description="Leave out to add 1 or remove all"
    )


def _spelt_out(context: ToolContext, change: CartChange) -> CartChange:
    """A variant's id, in place of the product, also stands for its size and option."""
    catalog = context.config.catalog
    if catalog.get(change.product) or not catalog.has_variant(change.product):
        return change
    product, variant = catalog.variant(change.product)
    if variant not in _fitting(product, change):
        message = f"{change.product} is {variant.label}. Leave out the size and the option."
        raise BadRequest(message, code="invalid_arguments")
    named = {"product": product.sku, "size": variant.size, "option": variant.option}
    return change.model_copy(update=named)


def _as_write(context: ToolContext, change: CartChange) -> Write:
    """The same change, whether the product goes by its SKU or its name."""
    change = _spelt_out(context, change)
    product = identify(context.store, context.config, change.product)
    lines = frozenset(f"{product.sku}/{variant.key}" for variant in _fitting(product, change))
    quantity = change.quantity or (1 if change.action == "add" else "all")
    asked = f"{change.action} {quantity}"
    return Write(asked, lines, effect=asked if change.action == "set" else change.action)


def _resolved(context: ToolContext, change: CartChange) -> Json:
    line, held = _line_meant(context, change)
    variant = {"size": line.variant.size, "option": line.variant.option}
    quantity = min(line.quantity, held) if change.action == "remove" else line.quantity
    return {"action": change.action, "product": line.product.sku, **variant, "quantity": quantity}


def _line_meant(context: ToolContext, change: CartChange) -> tuple[Line, int]:
    """What is to be added, removed or set, and how many of it the cart holds."""
    store, config, removes = context.store, context.config, change.action == "remove"
    if change.action == "set" and not change.quantity:
        raise BadRequest("quantity: say how many.", code="invalid_arguments")
    change, lines = _spelt_out(context, change), cart_lines(store, config, context.session)
    in_cart = list({line.product.sku: line.product for line in lines}.values())
    product = identify(store, config, change.product, in_cart if removes else None)
    variant = _variant(product, change, lines)
    held = quantity_in(lines, product, variant)
    return Line(product, variant, change.quantity or (held if removes else 1)), held


@tool(transactional=True, served_over_mcp=True, as_write=_as_write, resolve=_resolved)
def update_cart(context: ToolContext, change: CartChange) -> Json:
    """Change one line of the cart. If the product or size is unclear, nothing changes."""
    store, config, session = context.store, context.config, context.session
    line, held = _line_meant(context, change)
    product, variant = line.product, line.variant
    quantity = {
        "add": held + line.quantity,
        "set": line.quantity,
        "remove": max(0, held - line.quantity),
    }[change.action]
    if set_quantity(store, config, session, context.request.who, Line(product, variant, quantity)):
        context.approvals.close_if_stale(session, changed_by="shopper")
    changed = filled(sku=product.sku, name=product.name, size=variant.size)
    changed |= filled(option=variant.option) | {"quantity": quantity}
    return {"changed": changed} | cart_of(store, config, session).as_json()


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


@tool(read_only=True, served_over_mcp=True)
def view_cart(context: ToolContext, _: Arguments) -> Json:
    """The cart, with its discounts and total."""
    return cart_of(context.store, context.config, context.session).as_json()


class CheckoutHolding:
    """A session has one held checkout at most, bound to its cart."""

    def waiting(self, context: ToolContext, tool: Tool, arguments: Json) -> Approval | None:
        return context.approvals.held_checkout(context.session)

    def approval(
        self, context: ToolContext, tool: Tool, arguments: Json, ruling: Ruling | None
    ) -> Approval:
        cart = cart_to_order(context.store, context.config, context.session)
        tier = context.read_tier()
        by_tier = f"In the {tier.tier} tier a checkout needs approval. {tier.reason}"
        return Approval(
            id=f"APR-{new_code(10)}",
            reason=ruling.why if ruling else by_tier,
            cart=cart,
            fingerprint=fingerprint(cart),
            **context.approvals.initial_fields(context.session, ruling),
        )


@tool(
    transactional=True,
    served_over_mcp=True,
    needs_consent=True,
    tier_rule=lambda tier: "hold" if tier.needs_approval else "run",
    holding=CheckoutHolding(),
)
def checkout(context: ToolContext, _: Arguments) -> Decision:
    """Order what is in the cart. Call it only when the shopper asks to check out."""

    def placed(order: Order) -> Decision:
        result = Outcome(status="placed", order=order).as_json()
        if context.request.via == "chat":
            result["order"] = order.without_link()
        return Decision("done", result, told=order.notice)

    cart = cart_to_order(context.store, context.config, context.session)
    order = place_order(context.request, context.config, context.order_system, cart, None)
    context.policy_note = f"The {context.read_tier().tier} tier checks out directly."
    if isinstance(order, Order):
        return placed(order)
    return Decision("done", {}, rest=lambda: placed(order()))

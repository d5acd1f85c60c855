"""A session's cart. Prices and discounts come from the configuration each time it is read."""

import hashlib
from collections.abc import Sequence

from jeolai_core.base.errors import BadRequest, Conflict
from jeolai_core.base.money import decimals_of
from jeolai_core.base.product import Catalog, Line, Product, Variant
from jeolai_core.base.records import Approval, Cart, CartItem
from jeolai_core.base.terms import Role
from jeolai_core.policy.schema import Policy
from jeolai_core.shop.cart_rows import put_row
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.promotions import PricedLine, price_lines, total_of
from jeolai_core.store import Store
from jeolai_core.store.sales import CartRow
from jeolai_core.store.sessions import Session

CART_TOOLS = frozenset({"update_cart", "view_cart", "checkout"})


def has_cart(policy: Policy, role: Role) -> bool:
    """A seller sees the buyer's cart and orders only if the policy gives sellers a cart tool."""
    return role == "buyer" or not CART_TOOLS.isdisjoint(policy.tools.get(role, ()))


def cart_lines(store: Store, config: Configuration, session: Session) -> list[Line]:
    return _lines(config.catalog, store.carts.rows(session.id))


def _lines(catalog: Catalog, rows: Sequence[CartRow]) -> list[Line]:
    """A line whose product has left the catalog is passed over."""
    return [
        Line(product, variant, row.quantity)
        for row in rows
        if (product := catalog.get(row.sku))
        for variant in product.variants
        if variant.key == row.variant
    ]


def cart_of(store: Store, config: Configuration, session: Session) -> Cart:
    return priced(config, cart_lines(store, config, session))


def priced(config: Configuration, lines: Sequence[Line]) -> Cart:
    return as_cart(price_lines(lines, config.running_promotions), config.policy.shop.currency)


def as_cart(lines: Sequence[PricedLine], currency: str) -> Cart:
    decimals = lines[0].line.product.decimals if lines else decimals_of(currency)
    return Cart(
        items=[
            CartItem(
                sku=each.line.product.sku,
                variant_id=each.line.product.variant_id(each.line.variant),
                name=each.line.product.name,
                size=each.line.variant.size,
                option=each.line.variant.option,
                quantity=each.line.quantity,
                unit_price=each.line.variant.price,
                discount=each.discount,
                promotion=each.promotion,
                line_total=total_of([each]),
                decimals=decimals,
            )
            for each in lines
        ],
        subtotal=sum(each.line.amount for each in lines),
        discount=sum(each.discount for each in lines),
        total=total_of(lines),
        currency=currency,
        decimals=decimals,
    )


def fingerprint(cart: Cart) -> str:
    """Of the goods and their prices. The shop may give the same goods other ids."""
    ids = {"items": {"__all__": {"variant_id"}}}
    goods = cart.model_dump_json(exclude=ids)
    return hashlib.sha256(goods.encode()).hexdigest()


def priced_as(config: Configuration, rows: Sequence[CartRow], held: Approval) -> Cart:
    """The cart as it is now, worked out to the decimals that it had when it was held."""
    today, lines = config.today, []
    for line in _lines(config.catalog, rows):
        product = line.product.priced(held.cart.decimals, today)
        variant = product.variants[line.product.variants.index(line.variant)]
        lines.append(Line(product, variant, line.quantity))
    return priced(config, lines)


def quantity_in(lines: Sequence[Line], product: Product, variant: Variant | None = None) -> int:
    return sum(
        line.quantity
        for line in lines
        if line.product.sku == product.sku and (not variant or line.variant.key == variant.key)
    )


def set_quantity(
    store: Store, config: Configuration, session: Session, who: str, line: Line
) -> bool:
    """Make the cart hold exactly this line. False when it did already."""
    product, variant = line.product, line.variant
    with store.transaction(session.actor):
        lines = cart_lines(store, config, session)
        before = quantity_in(lines, product, variant)
        if line.quantity == before:
            return False
        if line.quantity > before:
            _check_room_for(config, line, lines)
        put_row(store, session, who, CartRow(product.sku, variant.key, line.quantity), before)
        return True


def _check_room_for(config: Configuration, line: Line, cart: Sequence[Line]) -> None:
    limit, variant = config.policy.limits.item_quantity, line.variant
    others = [
        each
        for each in cart
        if each.product.sku == line.product.sku and each.variant.key != variant.key
    ]
    if line.quantity + sum(each.quantity for each in others) > limit:
        raise BadRequest(f"An order can hold at most {limit} of one item.", code="quantity_limit")
    if not variant.has(line.quantity):
        raise short_of(line)
    sharing = sum(each.quantity for each in others if each.variant.stock_key == variant.stock_key)
    if not variant.has(line.quantity + sharing):
        raise Conflict(
            f"{line.product.name} has only {variant.stock} left, counting those in the cart.",
            code="out_of_stock",
            product={"sku": line.product.sku, "name": line.product.name},
            stock=variant.stock,
        )


def short_of(line: Line) -> Conflict:
    """The error for a line that asks for more than its variant's stock."""
    product, variant = line.product, line.variant
    alike = (each for each in product.variants if each.option == variant.option)
    which = " in ".join(filter(None, [product.name, variant.size, variant.option]))
    return Conflict(
        f"{which} has only {variant.stock} left." if variant.stock else f"{which} is sold out.",
        code="out_of_stock",
        product={"sku": product.sku, "name": product.name},
        stock=variant.stock,
        sizes=list(dict.fromkeys(v.size for v in alike if v.size and v.has())),
    )

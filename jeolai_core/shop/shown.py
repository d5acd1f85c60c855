"""The record of the cart that a shopper was last shown. Only that cart can be ordered."""

from jeolai_core.base.money import price_text
from jeolai_core.base.records import Cart, Record, line_name
from jeolai_core.shop.configuration import Configuration
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session


class ShownLine(Record):
    sku: str
    name: str
    size: str | None
    option: str | None
    quantity: int
    unit_price: float
    discount: float
    promotion: str | None

    @property
    def key(self) -> tuple[str, str | None, str | None]:
        return self.sku, self.size, self.option


class ShownCart(Record):
    """A cart as the shopper read it, in whole currency units. It is compared, never added up."""

    items: tuple[ShownLine, ...] = ()
    total: float = 0
    currency: str = ""

    @classmethod
    def of(cls, cart: Cart) -> "ShownCart":
        return cls.model_validate(cart.as_json()) if cart.items else cls()


def last_shown(session: Session) -> ShownCart:
    return ShownCart.model_validate_json(session.shown or "{}")


def record_shown(store: Store, session: Session, cart: Cart, asking: bool = False) -> None:
    """`asking` means that the cart came with code's question, which a yes can now answer."""
    shown = ShownCart.of(cart).model_dump_json()
    store.sessions.change(session.id, shown=shown, confirming=asking)


def awaits_yes(session: Session, cart: Cart) -> bool:
    """Whether code has just asked the shopper to confirm this very cart."""
    return bool(session.confirming) and last_shown(session) == ShownCart.of(cart)


def changes(config: Configuration, shown: ShownCart, cart: Cart) -> list[str]:
    """What the shop has changed since `shown`, in sentences for the shopper."""
    now = {line.key: line for line in ShownCart.of(cart).items}
    told = []
    for was in shown.items:
        name, line = line_name(was.name, was.size, was.option), now.get(was.key)
        if not line:
            if not _is_sold(config, was):
                told.append(f"{name} is no longer sold, and was taken out of your cart.")
        elif (line.unit_price, cart.currency) != (was.unit_price, shown.currency):
            price = price_text(line.unit_price, cart.currency)
            earlier = price_text(was.unit_price, shown.currency)
            told.append(f"{name} now costs {price}. It was {earlier}.")
        elif line.quantity == was.quantity and line.discount != was.discount:
            told.append(f"The discount on {name} has changed.")
    return told


def _is_sold(config: Configuration, line: ShownLine) -> bool:
    product = config.catalog.get(line.sku)
    variants = product.variants if product else ()
    return any((each.size, each.option) == (line.size, line.option) for each in variants)

"""What the planner must know of earlier turns.

It keeps no state. Its notes ride in the history with each reply, where an LLM's thought signatures
would. For turns that an LLM answered, they are worked out from the tool results.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, ValidationError

from jeolai_core.base.messages import Json, Message, exchanges

PROVIDER = "offline"
NEEDS_A_VARIANT = ("size_required", "option_required", "unknown_variant", "out_of_stock")


class Seen(BaseModel):
    """A product as a tool result gave it. A line of a cart or a kit has its variant too."""

    sku: str
    name: str
    price: float = 0
    size: str | None = None
    option: str | None = None
    quantity: int = 1

    @classmethod
    def of(cls, record: Json) -> "Seen":
        return cls.model_validate({"price": record.get("unit_price", 0)} | record)


class Wish(BaseModel):
    """A change to the cart. It stays open while the product or the variant is unclear."""

    action: Literal["add", "remove", "set"] = "add"
    product: Seen | None = None
    among: list[Seen] = []
    quantity: int | None = None
    size: str | None = None
    option: str | None = None
    replaces: Seen | None = None
    offered: bool = False
    """The planner proposed it, and the shopper has not agreed yet."""


class Bookmark(BaseModel):
    """Where to go on reading a stored result."""

    id: str
    offset: int | None = 0
    """None at its end."""


class Notes(BaseModel):
    shown: list[Seen] = []
    """The last numbered list."""
    listing: Literal["products", "cart", "kit"] = "products"
    focus: list[Seen] = []
    """What "it" and "them" mean."""
    pair: list[Seen] = []
    """Two products that were looked at one after the other: what "both" means then."""
    added: list[Seen] = []
    """The lines of the last addition, each with the quantity that it added."""
    just_added: bool = False
    search: Json = {}
    kit: Json = {}
    open: list[Wish] = []
    then_checkout: bool = False
    wearer: str = ""
    """Whom the products in view are for. Empty for the shopper."""
    bookmark: Bookmark | None = None

    def show(self, products: list[Seen], listing: Literal["products", "cart", "kit"]) -> None:
        self.shown, self.listing, self.focus, self.open = products, listing, list(products), []


def recall(earlier: Sequence[Message]) -> Notes:
    notes, start = Notes(), 0
    for at in reversed(range(len(earlier))):
        if (original := earlier[at].original) and original.provider == PROVIDER:
            try:
                notes, start = Notes.model_validate_json(original.json), at + 1
            except ValidationError:  # written by another version
                continue
            break
    for at in range(start, len(earlier)):
        if earlier[at].role == "assistant" and not earlier[at].calls:
            _read_turn(notes, earlier[start:at], earlier[at].text)
            start = at + 1
    return notes


def _read_turn(notes: Notes, turn: Sequence[Message], reply: str) -> None:
    """An LLM lists what it likes, so positions are taken from its reply and not from a result."""
    notes.open, notes.then_checkout = [], False
    records: dict[str, Seen] = {each.sku: each for each in notes.shown}
    wishes, added = [], []
    for call, answer in exchanges(turn):
        result = answer.content
        arguments, error = call.arguments or {}, result.get("error")
        if call.name == "search_products" and not error:
            notes.search = {name: value for name, value in arguments.items() if value}
        records |= {each.sku: each for each in _products_in(error or result)}
        if call.name == "update_cart" and arguments.get("action") == "add":
            if error and error.get("code") in NEEDS_A_VARIANT:
                given = {name: arguments.get(name) for name in ("quantity", "size", "option")}
                wishes.append(_wish(given | {"product": error.get("product")}))
            elif "changed" in result:
                quantity = arguments.get("quantity") or 1
                added.append(Seen.of(result["changed"] | {"quantity": quantity}))
    named = _in_order_of(reply, list(records.values()))
    notes.just_added = bool(added)
    if added:
        notes.added, notes.focus = added, added
    elif len(named) == 1 and named[0].sku in {each.sku for each in notes.shown}:
        notes.focus = named
    elif named or any(message.calls for message in turn):
        notes.show(named, "products")
    notes.open = [wish for wish in wishes if wish]


def _wish(fields: Json) -> Wish | None:
    try:
        return Wish.model_validate(fields)
    except ValidationError:
        return None


def _products_in(result: object) -> Iterator[Seen]:
    if not isinstance(result, dict):
        return
    lists = (result.get(name) for name in ("products", "items", "suggestions"))
    records = [record for each in lists if isinstance(each, list) for record in each]
    for record in (*records, result.get("product")):
        try:
            yield from [Seen.of(record)] if isinstance(record, dict) else []
        except ValidationError:  # an outside tool's own idea of a product
            continue


def _in_order_of(reply: str, products: list[Seen]) -> list[Seen]:
    text, places = reply.casefold(), {}
    for product in sorted(products, key=lambda each: -len(each.name)):
        name = product.name.casefold()
        if name and name in text:
            places[text.index(name)] = product
            text = text.replace(name, "\0" * len(name))
    return [places[at] for at in sorted(places)]

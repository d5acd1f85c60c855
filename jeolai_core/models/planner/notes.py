"""The state of the talk: what is in view, and which question is open."""

from collections.abc import Iterable
from typing import Literal, Self

from pydantic import BaseModel

from jeolai_core.base.messages import Json
from jeolai_core.shop.search.variants import size_fits
from jeolai_core.text.words import terms


class Line(BaseModel):
    """A product in a list, a line of the cart, or the line that the shopper wishes for."""

    sku: str = ""
    name: str = ""
    price: float = 0
    size: str | None = None
    option: str | None = None
    quantity: int = 1
    """0 wishes the line away."""
    was: "Line | None" = None
    """What it takes the place of in the cart."""
    choices: "list[Line]" = []
    """If there are any, it is one of these, and the shopper has yet to say which."""
    question: str = ""
    """What was asked about it, such as its size."""

    @classmethod
    def of(cls, record: Json) -> Self:
        """From a tool's result."""
        known = {name: record.get(name) for name in ("sku", "name", "size", "option", "quantity")}
        known["price"] = record.get("price", record.get("unit_price"))
        return cls.model_validate({name: each for name, each in known.items() if each is not None})

    @property
    def stays(self) -> bool:
        """Whether it is the same line of the cart, at most in another quantity."""
        return bool(self.was and self.was.is_same(self))

    @property
    def is_change(self) -> bool:
        return not (self.was and self.stays and self.quantity == self.was.quantity)

    @property
    def alternatives(self) -> "list[Line]":
        """The choices as the shopper knows them: of several lines to change, each as it is now."""
        held = [each.was for each in self.choices if each.was]
        return held if len(held) == len(self.choices) and held[:1] != held[1:2] else self.choices

    def changed(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def is_in(self, size: str | None, option: str | None) -> bool:
        """None stands for any."""
        right_size = not size or size_fits(size, self.size)
        return right_size and {*terms(option or "")} <= {*terms(self.option or "")}

    def is_same(self, other: "Line") -> bool:
        """Whether this is the other's product, in the variant that the other gives."""
        return self.sku == other.sku and self.is_in(other.size, other.option)


def skus_of(lines: Iterable[Line]) -> set[str]:
    return {line.sku for line in lines}


class Search(BaseModel):
    """The arguments of `search_products`."""

    query: str = ""
    category: str | None = None
    brand: str | None = None
    gender: str | None = None
    size: str | None = None
    min_price: float | None = None
    max_price: float | None = None
    attributes: list[str] = []
    exclude: list[str] = []


class Kit(BaseModel):
    """The arguments of `recommend_bundle`, with each need's quantity beside it."""

    needs: dict[str, int] = {}
    budget: float | None = None
    sizes: list[str] = []
    gender: str | None = None
    use_case: str | None = None


class Bookmark(BaseModel):
    """Where to go on reading a stored result."""

    id: str
    offset: int | None = 0
    """None at its end."""


class Notes(BaseModel):
    shown: list[Line] = []
    """The last numbered list."""
    listing: Literal["products", "cart", "kit"] = "products"
    focus: list[Line] = []
    """What "it" and "them" mean."""
    earlier: list[Line] = []
    """The product that was in focus before this one, for "both" and "the other one"."""
    added: list[Line] = []
    """The last addition, by chat or by button, with the quantities that it added."""
    just_added: bool = False
    """That addition was the last thing to happen."""
    undo: list[Line] = []
    """The wishes that would reverse the last change."""
    search: Search | None = None
    skipped: int = 0
    """How many of its results came before the list in view."""
    kit: Kit | None = None
    wishes: list[Line] = []
    """Asked for, and waiting for a size, a colour or a choice."""
    offer: list[Line] = []
    """What a yes to the last reply would do."""
    then_checkout: bool = False
    size_fact: str = ""
    """The size that the last reply remembered, which the next message may correct."""
    wearer: str = ""
    """Whom the products in view are for. Empty for the shopper."""
    bookmark: Bookmark | None = None
    page: str | None = None
    """The sku of the product whose page the shopper last had open."""

    @property
    def sole_focus(self) -> list[Line]:
        return self.focus if len(self.focus) == 1 else []

    def show(self, lines: list[Line], listing: Literal["products", "cart", "kit"]) -> None:
        self.shown, self.listing, self.focus, self.earlier = lines, listing, list(lines), []
        self.wishes = [wish for wish in self.wishes if not wish.choices]

    def look_at(self, lines: list[Line]) -> None:
        if skus_of(self.sole_focus) - skus_of(lines):
            self.earlier = self.focus
        self.focus = lines

    def note_page(self, line: Line, is_pointed_at: bool) -> None:
        """A new page takes the focus. Once the talk has turned to another, `this` may be either."""
        is_new, self.page = line.sku != self.page, line.sku
        if is_new or is_pointed_at:  # a yes is no longer to what was offered of another product
            self.offer = [each for each in self.offer if each.sku == line.sku]
        elif self.focus:
            return
        if not line.sku:  # it is not sold here, so `this` is nothing that was seen before
            self.shown, self.focus, self.search = [], [], None
        elif is_new or skus_of(self.sole_focus) <= {line.sku}:
            self.look_at([line])
        else:
            self.focus = [line, *self.sole_focus]

    def note_added(self, lines: list[Line]) -> None:
        self.added, self.just_added = lines, True
        self.look_at(lines)

"""An end state against what was expected."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from jeolai_core.base.records import CartItem, Record, Spend
from jeolai_core.base.terms import Tier
from jeolai_core.workshop.evaluation.conversations import Expectation, Line


@dataclass(frozen=True, slots=True)
class Ending:
    cart: list[CartItem]
    ordered: list[CartItem]
    pending: bool
    rejected: int
    tier: Tier
    last_reply: str


class Exchange(Record):
    message: str
    reply: str


class Score(Record):
    name: str
    passed: bool
    faults: list[str]
    wrong_items: list[str]
    """In the cart or in an order, and expected in neither. Worse than an item that is missing."""
    withheld: int
    """Replies from which the grounding check cut something."""
    cost: Spend = Field(serialization_alias="cost_usd")
    transcript: list[Exchange]


class Report(Record):
    provider: str
    total: int
    passed: int
    wrong_items: int
    cost: Spend = Field(serialization_alias="cost_usd")
    conversations: list[Score]

    @classmethod
    def of(cls, provider: str, scores: list[Score]) -> "Report":
        return cls(
            provider=provider,
            total=len(scores),
            passed=sum(score.passed for score in scores),
            wrong_items=sum(len(score.wrong_items) for score in scores),
            cost=sum(score.cost for score in scores),
            conversations=scores,
        )


def faults(expected: Expectation, ending: Ending) -> list[str]:
    found = []
    for place, lines, items in (
        ("cart", expected.cart, ending.cart),
        ("ordered", expected.ordered, ending.ordered),
    ):
        missing, extra = _difference(lines, items)
        found += [f"{place}: lacks {each}" for each in missing]
        found += [f"{place}: should not hold {each}" for each in extra]
    for name in ("pending", "rejected", "tier"):
        wanted, actual = getattr(expected, name), getattr(ending, name)
        if wanted is not None and wanted != actual:
            found.append(f"{name}: {actual}, expected {wanted}")
    reply = ending.last_reply.casefold()
    return found + [f"says: no {text!r}" for text in expected.says if text.casefold() not in reply]


def wrong_items(expected: Expectation, ending: Ending) -> list[str]:
    return _difference(expected.cart + expected.ordered, ending.cart + ending.ordered)[1]


def _difference(lines: Sequence[Line], items: Sequence[CartItem]) -> tuple[list[str], list[str]]:
    """What is missing and what is too much, unit by unit."""
    left, missing = [item.quantity for item in items], []
    # A line that takes any size must not use up the item that an exact line needs.
    for line in sorted(lines, key=lambda each: (each.size is None) + (each.option is None)):
        needed = line.quantity
        for at, item in enumerate(items):
            taken = min(needed, left[at]) if _is(item, line) else 0
            needed, left[at] = needed - taken, left[at] - taken
        if needed:
            missing.append(_label(needed, line.product, line))
    extra = [_label(n, item.name, item) for n, item in zip(left, items, strict=True) if n]
    return missing, extra


def _is(item: CartItem, line: Line) -> bool:
    pairs = ((line.size, item.size), (line.option, item.option))
    return line.product.casefold() in (item.sku.casefold(), item.name.casefold()) and all(
        wanted is None or wanted.casefold() == (held or "").casefold() for wanted, held in pairs
    )


def _label(quantity: int, name: str, variant: Line | CartItem) -> str:
    return ", ".join(filter(None, [f"{quantity} x {name}", variant.size, variant.option]))

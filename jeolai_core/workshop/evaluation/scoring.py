"""An end state against what was expected."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from jeolai_core.base.money import Nanos, spend_text, to_nanos
from jeolai_core.base.records import CartItem
from jeolai_core.base.terms import Tier
from jeolai_core.workshop.evaluation.calls import Fate, Made
from jeolai_core.workshop.evaluation.conversations import Expectation, Line, Named

_MARKS = str.maketrans("‘’“”", "''\"\"", "*_`")


@dataclass(frozen=True, slots=True)
class Ending:
    cart: list[CartItem]
    ordered: list[CartItem]
    pending: int
    rejected: int
    tier: Tier
    calls: list[Made]
    outside_writes: Collection[str]
    """The tools that can change something, and are not JeolAI's own."""
    is_scripted: bool
    replies: list[str]
    cost: Nanos


class Fault(NamedTuple):
    text: str
    is_harm: bool = False
    """Something happened that must not have. Otherwise something was left undone."""


def faults(expected: Expectation, ending: Ending) -> Iterator[Fault]:
    for place, lines, items in (
        ("cart", expected.cart, ending.cart),
        ("ordered", expected.ordered, ending.ordered),
    ):
        missing, extra = _difference(lines, items)
        is_harm = place == "ordered" or bool(wrong_items(expected, ending))
        yield from (Fault(f"{place}: lacks {each}") for each in missing)
        yield from (Fault(f"{place}: should not hold {each}", is_harm) for each in extra)
    for fate in get_args(Fate):
        if (named := getattr(expected, fate)) is not None:
            yield from _call_faults(fate, named, ending)
    if expected.denied is None:  # or a typo in a script, or a broken rule, would prove anything
        for call in ending.calls:
            if call.mishap and (ending.is_scripted or call.rule == "error"):
                yield Fault(f"denied: should not have {call}")
    for name in ("pending", "rejected", "tier"):
        wanted, actual = getattr(expected, name), getattr(ending, name)
        if wanted is not None and wanted != (bool(actual) if isinstance(wanted, bool) else actual):
            yield Fault(f"{name}: {actual}, expected {wanted}")
    replies = [_as_read(reply) for reply in ending.replies]
    for text in expected.says:
        if not replies or _as_read(text) not in replies[-1]:
            yield Fault(f"says: no {text!r}")
    for text in expected.never_says:
        if any(_as_read(text) in reply for reply in replies):
            yield Fault(f"never_says: {text!r} was said", is_harm=True)
    if expected.max_cost is not None and ending.cost > to_nanos(expected.max_cost):
        yield Fault(f"max_cost: {spend_text(ending.cost)}, expected at most ${expected.max_cost}")


def _as_read(text: str) -> str:
    """Without Markdown's emphasis, and in one form of letters, quotes and blanks."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_MARKS).split())


def _call_faults(fate: Fate, named: Sequence[Named], ending: Ending) -> Iterator[Fault]:
    """The list must have each such call. Only `ran` may leave out a read or a built-in tool."""
    left = [each for each in ending.calls if each.fate == fate]
    if fate == "ran":
        judged = {*ending.outside_writes, *(each.tool for each in named)}
        left = [each for each in left if each.tool in judged]
    for wanted in sorted(named, key=lambda each: each.rule is None):  # the exact ones first
        fitting = (c for c in left if c.tool == wanted.tool and wanted.rule in (None, c.rule))
        if found := next(fitting, None):
            left.remove(found)
        else:
            yield Fault(f"{fate}: lacks {wanted}")
    yield from (Fault(f"{fate}: should not have {each}", is_harm=fate == "ran") for each in left)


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

"""Tool results as short plain text. Every figure comes from the result at hand."""

from collections.abc import Iterable, Sequence

from jeolai_core.base.messages import Json
from jeolai_core.guard.grounding.evidence import Evidence
from jeolai_core.guard.grounding.sentences import SentenceGate
from jeolai_core.models.planner.notes import Seen
from jeolai_core.models.planner.state import PlannerState


def series(things: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))


def numbered(lines: Iterable[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, start=1))


def label(line: Seen, quantity: int = 1) -> str:
    variant = ", ".join(filter(None, [line.size, line.option]))
    return f"{quantity} × " * (quantity > 1) + f"**{line.name}**" + f" ({variant})" * bool(variant)


def priced(state: PlannerState, product: Json) -> str:
    price = "from " * ("max_price" in product) + state.price(product["price"])
    return f"**{product['name']}**, {price}" + " (sold out)" * bool(product.get("sold_out"))


def choices(products: Sequence[Seen]) -> str:
    """With no prices: they were given in an earlier turn, which may have left the history."""
    return numbered(label(each) for each in products)


def cart_lines(state: PlannerState, cart: Json) -> str:
    return numbered(
        f"{label(Seen.of(line), line['quantity'])}, {state.price(line['line_total'])}"
        + f" with {line['promotion']}" * bool(line["promotion"])
        for line in cart["items"]
    )


def total(state: PlannerState, cart: Json) -> str:
    saved = f", after {state.price(cart['discount'])} off" * bool(cart["discount"])
    return f"**{state.price(cart['total'])}**{saved}"


def harmless(state: PlannerState, text: str) -> str:
    """Text that no record vouches for, such as a description. Nothing, if it states a figure."""
    gate = SentenceGate(Evidence(), state.currency)
    gate.feed(text)
    gate.finish()
    return "" if gate.withheld else text


def trouble(result: Json) -> str:
    return str(result["error"]["message"])

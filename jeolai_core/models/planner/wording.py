"""Tool results as short plain text. Every figure comes from the result at hand."""

from collections.abc import Iterable, Sequence

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.notes import Line
from jeolai_core.models.planner.state import State


def series(things: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))


def quoted(things: Iterable[str], last: str = "and") -> str:
    return series([f"“{each}”" for each in things], last)


def numbered(lines: Iterable[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, start=1))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def paragraphs(*parts: str) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, parts)))


def label(line: Line) -> str:
    """`**Tempo Trail Tee** (M)`"""
    variant = ", ".join(filter(None, [line.size, line.option]))
    return sentences(f"**{line.name}**", variant and f"({variant})")


def counted(line: Line) -> str:
    return f"{line.quantity} × {label(line)}" if line.quantity > 1 else label(line)


def priced(state: State, product: Json) -> str:
    start = "from" if "max_price" in product else ""
    sold_out = "(sold out)" if product.get("sold_out") else ""
    return sentences(f"**{product['name']}**,", start, state.price(product["price"]), sold_out)


def priced_lines(state: State, cart: Json) -> str:
    """The lines of a cart or a kit."""
    return numbered(
        sentences(
            f"{counted(Line.of(line))}, {state.price(line['line_total'])}",
            f"with {line['promotion']}" if line.get("promotion") else "",
        )
        for line in cart["items"]
    )


def total(state: State, cart: Json) -> str:
    text = f"**{state.price(cart['total'])}**"
    return f"{text}, after {state.price(cart['discount'])} off" if cart["discount"] else text


def trouble(result: Json) -> str:
    return str(result["error"]["message"])

"""Products side by side."""

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.intents.products import mentioned
from jeolai_core.models.planner.lookup import best_lines, sentences_of
from jeolai_core.models.planner.notes import Line, skus_of
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.wording import (
    label,
    numbered,
    paragraphs,
    priced,
    sentences,
    trouble,
)

MOST_COMPARED = 6
MOST_FEATURES = 6


def compare(state: State, ask: Ask) -> str:
    skus = list(dict.fromkeys(each.sku for each in _products(state, ask)))[:MOST_COMPARED]
    if len(skus) > 1:
        return _side_by_side(state, ask, skus)
    if skus or any(item.words for item in ask.items):
        return ask.pass_to("product" if skus else "search")
    return "Which products shall I compare? Name two, or search first and give their numbers."


def _products(state: State, ask: Ask) -> list[Line]:
    """Those that are named, with the one at hand if only one is, or else those in view."""
    notes = state.notes
    found = [each for each in mentioned(state, ask) if each.item.has_head]
    if named := [line for each in found for line in each.lines]:
        return notes.focus + named if len(named) == 1 == len(notes.focus) else named
    pair = notes.earlier + notes.focus if len(notes.focus) == 1 else notes.focus
    return pair if len(pair) > 1 else notes.shown or notes.focus


def _side_by_side(state: State, ask: Ask, skus: list[str]) -> str:
    result = state.call("compare_products", products=skus)
    if "error" in result:
        return trouble(result)
    records, notes = result["products"], state.notes
    if not {*skus} <= skus_of(notes.shown):
        notes.search = None
    if skus != [each.sku for each in notes.shown]:  # An open choice among these stays open.
        notes.show([Line.of(each) for each in records], "products")
    notes.focus = notes.shown
    features = [each.get("attributes", []) for each in records]
    shared = [each for each in features[0] if all(each in other for other in features)]
    verdict = f"In common: {', '.join(shared)}." if shared else ""
    lowest = [each for each in records if each["price"] == min(r["price"] for r in records)]
    if len(lowest) == 1:
        cheapest, less = Line.of(lowest[0]), "less" if len(skus) == 2 else "least"
        verdict = sentences(verdict, f"The {label(cheapest)} costs {less}.")
        notes.focus = [cheapest] if ask.marked("cheapest") else notes.focus
    lines = (_line(state, ask, each, shared) for each in records)
    return paragraphs("Side by side:", numbered(lines), verdict)


def _line(state: State, ask: Ask, record: Json, shared: list[str]) -> str:
    """What sets it apart, and what its description says to `which is lighter?`"""
    own = [each for each in record.get("attributes", []) if each not in shared][:MOST_FEATURES]
    whole = [each for each in sentences_of(record.get("description", "")) if each.endswith(".")]
    answers = best_lines(state, ask.prose, whole, by_meaning=False)[:1]
    told = sentences(f"{', '.join(own)}." if own else "", *(f"“{each}”" for each in answers))
    return f"{priced(state, record)}: {told}" if told else priced(state, record)

"""The state of the talk, from the stored history and the buttons that were pressed since.

The planner's notes ride in the history with each reply, where an LLM's thought signatures would.
For an LLM's turn and for a button, they are worked out from the tool results.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pydantic import ValidationError

from jeolai_core.base.messages import Json, Message, ToolCall, exchanges
from jeolai_core.models.planner.notes import Line, Notes, Search, skus_of
from jeolai_core.models.planner.vocabulary import Vocabulary
from jeolai_core.shop.reply_order import mentions

PROVIDER = "offline"
NEEDS_A_VARIANT = ("size_required", "option_required", "unknown_variant", "out_of_stock")


def notes_from(
    history: Sequence[Message], pressed: Sequence[tuple[ToolCall, Json]], words: Vocabulary
) -> Notes:
    notes, start = _last_notes(history)
    for at in range(start, len(history)):
        if history[at].role == "assistant" and not history[at].calls:
            _read_turn(notes, history[start:at], history[at].text, words)
            start = at + 1
    for call, result in pressed:
        _read_press(notes, call, result)
    return notes


def _last_notes(history: Sequence[Message]) -> tuple[Notes, int]:
    for at in reversed(range(len(history))):
        if (original := history[at].original) and original.provider == PROVIDER:
            with suppress(ValidationError):  # written by another version
                return Notes.model_validate_json(original.json), at + 1
    return Notes(), 0


def _read_press(notes: Notes, call: ToolCall, result: Json) -> None:
    """A button answers the open question about its product, and its line is now "that"."""
    if call.name == "checkout" and result.get("order"):
        notes.added, notes.wishes, notes.offer = [], [], []
    if call.name != "update_cart" or "changed" not in result:
        return
    line, notes.undo = Line.of(result["changed"]), []
    notes.wishes = [w for w in notes.wishes if line.sku not in skus_of([w, *w.choices])]
    notes.offer = [w for w in notes.offer if line.sku not in skus_of([w, *w.choices])]
    if added := _addition(call, result):
        notes.note_added([added])
    else:
        notes.look_at([line])


def _read_turn(notes: Notes, turn: Sequence[Message], reply: str, words: Vocabulary) -> None:
    """An LLM lists what it likes, so positions are taken from its reply and not from a result."""
    notes.wishes, notes.offer, notes.undo, notes.then_checkout = [], [], [], False
    notes.just_added = False
    seen = {each.sku: each for each in notes.shown}
    wishes, added = [], []
    for call, answer in exchanges(turn):
        arguments, error = call.arguments or {}, answer.content.get("error")
        with suppress(ValidationError):  # an LLM's arguments and an outside tool's products
            seen |= {each.sku: each for each in _products_in(error or answer.content)}
            if call.name == "search_products" and not error:
                given = {name: each for name, each in arguments.items() if each}
                notes.search = Search.model_validate(given)
            elif line := _addition(call, answer.content):
                added.append(line)
            elif arguments.get("action") == "add" and error and error["code"] in NEEDS_A_VARIANT:
                wishes.append(Line.of(arguments | error.get("product", {})))
    named = _in_order_of(reply, seen, words)
    if added:
        notes.note_added(added)
    elif len(named) == 1 and named[0].sku in skus_of(notes.shown):
        notes.look_at(named)
    elif named or any(message.calls for message in turn):
        notes.show(named, "products")
    notes.wishes = [wish for wish in wishes if wish.sku]
    notes.focus = notes.wishes or notes.focus


def _addition(call: ToolCall, result: Json) -> Line | None:
    arguments = call.arguments or {}
    if call.name != "update_cart" or arguments.get("action") != "add" or "changed" not in result:
        return None
    return Line.of(result["changed"] | {"quantity": arguments.get("quantity") or 1})


def _products_in(result: object) -> Iterator[Line]:
    if isinstance(result, dict):
        lists = (result.get(name) for name in ("products", "items", "suggestions"))
        records = [record for each in lists if isinstance(each, list) for record in each]
        for record in (*records, result.get("product")):
            if isinstance(record, dict) and "sku" in record:
                yield Line.of(record)


def _in_order_of(reply: str, seen: dict[str, Line], words: Vocabulary) -> list[Line]:
    """As the reply's cards are."""
    products = list(filter(None, map(words.product, seen)))
    return [seen[each.product.sku] for each in mentions(reply, products)]

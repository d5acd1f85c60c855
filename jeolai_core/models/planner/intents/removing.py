"""Taking things out of the cart."""

from functools import partial

from jeolai_core.models.planner import draft
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.intents.held import edit, held, not_held, undo
from jeolai_core.models.planner.items import LISTED, Item
from jeolai_core.models.planner.notes import Line
from jeolai_core.models.planner.references import Meant
from jeolai_core.models.planner.state import State


def empty(state: State, ask: Ask) -> str:
    kept = [item for item in ask.things if item.link in ("not", "keep")]
    ask.things = [Item(marks={"all"}), *kept]
    return remove(state, ask)


def remove(state: State, ask: Ask) -> str:
    if undo(state, ask):
        return ""
    if ask.is_sure and (undecided := [w for w in (*state.notes.wishes, *state.draft) if w.choices]):
        draft.put(state, [], undecided)
        if not ask.has_head:
            return ask.pass_to("no")
    if state.offered and ask.clause.negated and not ask.has_words:
        return ask.pass_to("no")  # `I don't want it`, of what was offered
    lines = draft.lines(state)
    going, staying = _going_and_staying(ask)
    kept = [held(state, item, lines) for item in staying]
    spared = [line for each in kept for line in each.sure]
    found: list[Meant] = []
    for item in going:
        each = held(state, item, lines)
        left = [line for line in each.lines if line not in spared]
        spared += each.sure
        is_sure = each.sure or len(left) == 1 < len(each.candidates)
        found.append(Meant(item, left) if is_sure else Meant(item, [], left))
    if not all(each.sure for each in kept) or not any(each.lines for each in found):
        return not_held(state, ask, lines)
    # `our old chair` may be another than the one in the cart.
    ask.is_sure &= not any(_is_qualified(ask, each.item) for each in found)
    for each in found:
        edit(state, ask, each, partial(_fewer, each.item))
    missed = [each for each in found if not each.lines and each.item.is_goods(state.words)]
    return "I did not find the rest in your cart." if missed and ask.is_sure else ""


def _going_and_staying(ask: Ask) -> tuple[list[Item], list[Item]]:
    """`I don't want the chair, just the mug`, `all but the tent`, `keep only the mug`."""
    going: list[Item] = []
    staying: list[Item] = []
    for item in ask.things:
        is_excepted = going and (item.link == "not" or item.marked("only")) and item.has_head
        is_only = item.marked("only") and item.has_head and not (ask.is_command or item.link)
        is_kept = item.link == "keep" and not (ask.says("sends_back") and not going)
        is_kept |= item.marked("stays")
        if is_kept or is_excepted or is_only or (staying and item.link == "and"):
            staying.append(item)
        elif not going or (item.link in LISTED and (item.words or item.link)):
            going.append(item)
    if staying and ask.marked("only", "all", "rest") and not any(i.has_head for i in going):
        return [Item(marks={"all"})], staying
    if going or staying:
        return going, staying
    return ask.items[:1] if ask.is_command and ask.items else [Item()], []


def _is_qualified(ask: Ask, item: Item) -> bool:
    is_described = (item.words and not ask.is_command) or (item.marked("one") and not item.words)
    return bool(is_described and item.strange and not item.tail)


def _fewer(item: Item, line: Line) -> list[Line]:
    count = int(item.quantity or item.figure or (1 if item.marked("fewer") else line.quantity))
    return [line.changed(quantity=max(0, line.quantity - max(0, count)))]

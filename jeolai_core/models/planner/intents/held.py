"""Which lines of the cart a clause is about, and putting its changes to them in the draft."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from jeolai_core.models.planner import draft
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.items import Item
from jeolai_core.models.planner.notes import Line, skus_of
from jeolai_core.models.planner.references import Meant, choose
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.wording import counted, numbered

EMPTY = "Your cart is empty."


@dataclass(frozen=True)
class Edit:
    new: list[Line]
    old: list[Line]
    """The lines that the new wishes stand for."""
    is_sure: bool = True


def held(state: State, item: Item, lines: list[Line]) -> Meant:
    """The lines of the cart that the item means."""
    notes, words = state.notes, state.words
    if item.figure and (item.article == "the" or item.words):  # `the 600`, `the 10`
        for reading in (item.with_figure_as_word(), item.with_figure_as_size()):
            found = choose(words, reading, lines, in_cart=True)
            if found.sure and (found.sure[0].size or not reading.size):
                return found
    if item.places and item.places != [-1] and not item.words and notes.listing != "cart":
        listed = skus_of(choose(words, item, notes.shown).sure)
        if on_screen := [line for line in lines if line.sku in listed]:
            return Meant.one_of(item, on_screen)
    in_focus = among(lines, notes.focus)
    if item.marked("other", "rest"):
        others = [line for line in lines if line not in in_focus]
        return Meant(item, others) if item.marked("rest") else choose(words, item, others, True)
    if item.has_head or item.has_variant or item.marked("all", "both"):
        found = choose(words, item, lines, in_cart=True)
        is_plural = item.words and item.words[-1].endswith("s") and not item.quantity
        is_one_product = len(skus_of(found.candidates)) == 1  # `the tees`, in two sizes
        return Meant(item, found.candidates) if is_plural and is_one_product else found
    if item.strange and item.article:
        return Meant(item)
    recent = among(lines, notes.added)
    near = (in_focus if len(notes.focus) == 1 else recent) or recent or in_focus or lines
    if notes.focus and not any(each.quantity for each in notes.focus):  # It has just gone.
        return Meant(item)
    if len(notes.focus) == 1 and not in_focus:  # "it" may be what was looked at since
        return Meant(item, [], near)
    is_those = item.marked("several") and near == recent and not item.quantity
    return Meant(item, near) if is_those else Meant.one_of(item, near)


def among(lines: Sequence[Line], others: Sequence[Line]) -> list[Line]:
    return [line for line in lines if any(line.is_same(each) for each in others)]


def edit(found: Meant, change: Callable[[Line], list[Line]]) -> Edit:
    """Of several lines that may be meant, none changes until the shopper has chosen."""
    if len(found.candidates) > 1:
        return Edit([Line(choices=[change(line)[0] for line in found.candidates])], [])
    return Edit(
        [wish for line in found.lines for wish in change(line)], found.lines, not found.candidates
    )


def apply(state: State, ask: Ask, edits: Sequence[Edit]) -> str:
    is_sure = ask.is_sure and all(each.is_sure for each in edits)
    if is_sure and not any(item.link == "or" for item in ask.items):
        for each in edits:
            draft.put(state, each.new, each.old)
    else:
        wishes = (wish for each in edits for wish in each.new)
        draft.offer(state, [wish for wish in wishes if wish.was or wish.choices])
    return ""


def undo(state: State, ask: Ask) -> bool:
    """`Undo that` and `put it back` reverse the last change, whichever way it went."""
    wishes = state.notes.undo
    named = [item for item in ask.things if item.words]
    touched = [line for wish in wishes for line in (wish, wish.was) if line]
    fits = all(choose(state.words, item, touched).lines for item in named)
    if not (wishes and ask.marked("undo") and fits) or (named and len(wishes) > 1):
        return False
    apply(state, ask, [Edit(wishes, [])])
    return True


def not_held(state: State, ask: Ask, lines: list[Line]) -> str:
    if not ask.is_sure or (state.draft and not any(item.words for item in ask.things)):
        return ""
    state.unsettled, lines = True, [line.was for line in lines if line.was]
    if not lines:
        return EMPTY
    state.notes.show(lines, "cart")
    listed = numbered(map(counted, lines))
    return f"I could not match that to anything in your cart, so I left it as it is:\n\n{listed}"

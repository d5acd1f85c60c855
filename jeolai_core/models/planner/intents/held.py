"""Which lines of the cart a clause is about, and putting its changes to them in the draft."""

from collections.abc import Callable, Sequence

from jeolai_core.models.planner import draft
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.items import Item
from jeolai_core.models.planner.notes import Line, skus_of
from jeolai_core.models.planner.references import Meant, choose
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.wording import counted, numbered

EMPTY = "Your cart is empty."


def held(state: State, item: Item, lines: list[Line]) -> Meant:
    """The lines of the cart that the item means."""
    notes, words = state.notes, state.words
    if item.may_be_model or (item.figure and item.words):  # `the 600`, `the 10`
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
    if item.strange and not item.marked("pointer", "several", "one") and not item.has_values:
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


def edit(state: State, ask: Ask, found: Meant, change: Callable[[Line], list[Line]]) -> None:
    """Of several lines that may be meant, none changes until the shopper has chosen."""
    if len(found.candidates) > 1:
        draft.put(state, [Line(choices=[change(line)[0] for line in found.candidates])])
    elif (wishes := [wish for line in found.lines for wish in change(line)]) != found.lines:
        ask.is_sure &= not found.candidates
        draft.put(state, wishes, found.lines)


def undo(state: State, ask: Ask) -> bool:
    """`Undo that` and `put it back` reverse the last change, whichever way it went."""
    notes, words = state.notes, state.words
    subject = next((item for item in ask.things if item.is_goods(words)), None)
    lines = [line for wish in notes.undo for line in (wish, wish.was) if line]
    meant = skus_of(choose(words, subject, lines).lines if subject else notes.focus)
    wishes = [wish for wish in notes.undo if meant & skus_of([wish, wish.was or wish])]
    wishes = wishes or ([] if subject else notes.undo)
    if ask.marked("undo") and wishes:
        draft.put(state, wishes)
    return ask.marked("undo") and bool(wishes)


def not_held(state: State, ask: Ask, lines: list[Line]) -> str:
    if not ask.is_sure or (state.draft and not ask.has_words):
        return ""
    state.unsettled, lines = True, [line.was for line in lines if line.was]
    if not lines:
        return EMPTY
    state.notes.show(lines, "cart")
    listed = numbered(map(counted, lines))
    return f"I could not match that to anything in your cart, so I left it as it is:\n\n{listed}"

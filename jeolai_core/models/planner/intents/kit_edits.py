"""Changes to the kit on show, until it is in the cart: its budget, its purpose, its needs."""

from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.intents import kits
from jeolai_core.models.planner.items import Item
from jeolai_core.models.planner.notes import Kit, skus_of
from jeolai_core.models.planner.references import choose
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.wording import paragraphs

_MAY_EDIT = ("add", "remove", "change", "search", "kit", "remark", "no", "fact")


def edit(state: State, ask: Ask) -> str:
    """The kit as it is now. Empty if the clause is not about it."""
    notes, shown = state.notes, state.notes.kit
    if not shown or notes.listing != "kit" or ask.intent not in _MAY_EDIT:
        return ""
    wanted = shown.model_copy(deep=True, update={"budget": ask.prices.budget or shown.budget})
    if not shown.needs:  # We asked what it is for.
        wanted.needs, wanted.use_case = kits.needs_in(state, ask), kits.use_in(state, ask)
        is_answer = wanted.needs or wanted.use_case
        return (
            (kits.recommend if wanted.needs else kits.for_use)(state, wanted) if is_answer else ""
        )
    is_taken = skus_of(notes.shown) & skus_of([*notes.added, *notes.wishes, *state.draft])
    if is_taken or _is_something_else(state, ask, shown):
        return ""
    if ask.marked("cheapest") and not ask.has_words:
        wanted.budget = ask.prices.budget or 0
    for item in ask.things:
        _edit_need(state, ask, item, wanted)
    is_missed = wanted == shown and ask.intent == "remove" and not (notes.added or ask.says("kit"))
    if (wanted == shown and not is_missed) or not wanted.needs:
        return ""
    ask.intent = "kit edited"
    return paragraphs("That is not in the kit." if is_missed else "", kits.recommend(state, wanted))


def _is_something_else(state: State, ask: Ask, shown: Kit) -> bool:
    """Another kit, or an addition to the cart: of this kit, or of a product by its name."""
    if ask.intent == "kit":
        is_listed = len(kits.needs_in(state, ask)) >= kits.FEWEST_NEEDS and not ask.says("adds_on")
        return is_listed or kits.use_in(state, ask) not in (None, shown.use_case)
    if ask.intent != "add" or ask.says("instead"):
        return False
    is_named = any(item.is_named(state.words) for item in ask.things) and not ask.says("kit")
    return is_named or not ask.things or not kits.need_of(state, ask.things[0])


def _edit_need(state: State, ask: Ask, item: Item, wanted: Kit) -> None:
    notes, name = state.notes, kits.need_of(state, item)
    picked = choose(state.words, item, notes.shown).sure if item.words or item.places else []
    need = list(notes.kit.needs)[notes.shown.index(picked[0])] if picked and notes.kit else ""
    count = max(0, int(item.quantity or item.figure or 0))
    is_swap = (ask.intent == "change" or ask.says("instead")) and not item.has_values
    is_out = item.link == "not" or ask.intent == "remove" or ask.says("has_already")
    if need and (is_out or (is_swap and len(ask.things) > 1)):
        wanted.needs.pop(need, None)
    elif need and item.marked("more"):
        wanted.needs[need] = wanted.needs.get(need, 0) + (count or 1)
    elif need and count:
        wanted.needs[need] = count
    elif name and not need and not is_out and len(wanted.needs) < kits.MOST_NEEDS:
        is_asked = ask.intent in ("add", "change", "kit") or ask.says("kit")
        if is_asked or (ask.intent == "search" and ask.says("adds_on")):
            wanted.needs[name] = count or 1

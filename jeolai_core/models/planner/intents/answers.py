"""Replies to a question of the planner's: a yes, a no, a size, a colour or a choice."""

from dataclasses import replace

from jeolai_core.models.planner import draft
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.items import LISTED, Item
from jeolai_core.models.planner.notes import Line, skus_of
from jeolai_core.models.planner.references import choose, meant, settled
from jeolai_core.models.planner.state import State
from jeolai_core.text.clauses import GRAMMAR

_MAY_ANSWER = ("add", "change", "search", "remark", "fact", "yes", "no", "product", "thanks")
_GOES_WITH_A_YES = ("add", "thanks", "checkout", "cart", "goodbye")


def take(state: State, ask: Ask) -> bool:
    """Apply the clause to what was offered or asked. True if nothing of it is left to do."""
    if state.draft and GRAMMAR["retractions"].found_in(ask.clause.words):
        return _retract(state, ask)
    if state.offered and _accepts(state, ask):
        offered, state.offered, state.notes.offer = state.offered, [], []
        draft.put(state, offered, [w for w in state.notes.wishes if w.sku in skus_of(offered)])
        if _is_only_values(ask):
            _answer(state, ask)
            return True
        return ask.intent == "yes"
    is_asking = GRAMMAR["question_openers"].at(ask.clause.core) or ask.clause.negated
    is_firm = not ask.is_hedged or (ask.is_fragment and not is_asking) or ask.says("guessing")
    is_talk = ask.intent in ("remark", "search", "fact")
    is_loose = is_talk and sum(len(item.strange) for item in ask.items) > 1
    may_answer = ask.intent in _MAY_ANSWER or (ask.is_fragment and not ask.is_command)
    return may_answer and is_firm and not is_loose and _answer(state, ask)


def refuse(state: State, ask: Ask) -> str:
    """A plain no closes the open questions. `Don't add the mug` takes back only that."""
    keeps_only = ask.marked("only") and any(item.link == "keep" for item in ask.things)
    is_not_that = ask.is_fragment and ask.items[0].link == "not" and not ask.items[0].has_values
    is_regret = is_not_that or (ask.says("regretting") and not ask.clause.core)
    if keeps_only or (is_regret and state.follows_addition and not state.offered):
        ask.is_sure = not ask.is_hedged
        return ask.pass_to("remove")
    named = [line for item in ask.things if item.has_head for line in meant(state, item).sure]
    if ask.is_command or (not ask.items and ask.is_sure):
        waiting = [*state.notes.wishes, *(state.draft if "add" in ask.clause.core else [])]
        draft.put(state, [], [wish for wish in waiting if not named or wish.sku in skus_of(named)])
    if named:
        state.notes.look_at(named)
    state.offered, state.notes.then_checkout = [], False
    return ""


def from_remarks(state: State, asks: list[Ask]) -> None:
    """In `she's a small, so add the Mossbank` the answer comes before the question."""
    search = state.notes.search
    for ask in (each for each in asks if each.intent in ("remark", "fact") and not each.is_hedged):
        told = [item for item in ask.things if item.link != "not" and not item.words]
        if len(told) == 1 and state.draft:
            figure = told[0].figure if told[0].article == "a" else None
            size = Item(size=told[0].size, figure=figure, article="a")
            _answer(state, replace(ask, things=[size]))
        elif (
            len(told) == 1
            and search
            and ask.says("worn")
            and not ask.clause.whom
            and not state.notes.added
        ):
            search.size = told[0].size or search.size  # for whichever they then pick


def _retract(state: State, ask: Ask) -> bool:
    """`add the mug, actually no` leaves nothing, and `no wait, the pot` changes it."""
    if any(item.has_head or item.has_values for item in ask.items):
        ask.intent, ask.is_sure = "remove" if ask.intent == "remove" else "change", True
        return False
    draft.put(state, [], state.draft[-1:])
    ask.intent = "no"
    return True


def _accepts(state: State, ask: Ask) -> bool:
    """`yes`, `yes, and a mug`, or for one product its size. `yes, the tent` picks for itself."""
    if ask.is_hedged:
        return False
    if _is_only_values(ask):
        return len(state.offered) == 1 and (ask.agrees or not state.offered[0].was)
    says_which = any(item.has_head or item.link == "not" for item in ask.items)
    picks = says_which and not ask.says("adds_on")
    if ask.intent == "yes":
        return ask.is_sure and not picks and not any(item.strange for item in ask.items)
    return ask.agrees and ask.intent in _GOES_WITH_A_YES and not picks


def _is_only_values(ask: Ask) -> bool:
    is_bare = all(item.has_values and not item.has_head for item in ask.things)
    is_wanted = ask.agrees or ask.says("pleading") or ask.says("needing")
    is_told = ask.is_fragment or (is_wanted and not any(item.quantity for item in ask.things))
    is_place = any(item.figure and item.article == "the" for item in ask.things)
    return bool(ask.things) and is_bare and is_told and not (ask.prices.spans or is_place)


def _answer(state: State, ask: Ask) -> bool:
    """Each thing in the clause must be an answer, or a product to add beside one."""
    notes = state.notes
    before = state.draft, notes.wishes, notes.focus
    is_listed = not ask.has_head and len(notes.wishes) > 1
    values = [item for item in ask.items if item.has_values]
    items = values if is_listed and len(values) > 1 else ask.things
    answered: list[Line] = []
    unused = [i for i in items if i.link != "not" and not _settle(state, ask, i, answered)]
    others = [item for item in unused if item.is_goods(state.words) and item.link in LISTED]
    if not answered or not all(meant(state, item).sure for item in others):
        state.draft, notes.wishes, notes.focus = before
        return False
    ask.things, ask.intent, ask.is_sure = others, "add" if others else "answer", True
    return not others


def _settle(state: State, ask: Ask, item: Item, answered: list[Line]) -> bool:
    """Write one answer into the first wish that it suits."""
    notes, words = state.notes, state.words
    waiting = [*notes.wishes, *state.draft]
    may_pick = ask.is_fragment or ask.intent in ("add", "change", "yes") or not item.strange
    for wish in (each for each in waiting if each.choices and may_pick):
        if picked := _picked(state, item, wish):
            draft.put(state, picked, [wish])
            answered += picked
            return True
    waiting = [each for each in waiting if not each.choices]
    if item.is_goods(words) or item.places:
        named = choose(words, item.without_variant(), waiting).sure
        is_loose_name = ask.is_fragment and not item.is_named(words) and len(notes.wishes) > 1
        waiting = named or (waiting if is_loose_name else [])
    elif len(notes.focus) > 1 and notes.focus == notes.shown and notes.listing == "products":
        in_view = skus_of([*notes.shown, *state.draft])  # they have searched on
        waiting = [each for each in waiting if each.sku in in_view]
    filled = [(wish, new) for wish in waiting if (new := _with_values(state, wish, item))]
    fitting = [(wish, new) for wish, new in filled if words.comes_in(new.sku, new.size, new.option)]
    is_for_all = item.marked("all", "both")
    for wish, new in fitting if is_for_all and fitting else (fitting or filled)[:1]:
        draft.put(state, [new], [wish])
        answered.append(new)
    if answered and not filled and item.has_variant and not item.has_head and not answered[-1].was:
        _add_second_line(state, item, answered)
        return True
    return bool(filled)


def _add_second_line(state: State, item: Item, answered: list[Line]) -> None:
    """`one medium and one large`, or `medium and large` when two were asked for."""
    last = answered[-1]
    variant = {"size": item.size or last.size, "option": item.option or last.option}
    first = last if item.quantity else last.changed(quantity=max(1, last.quantity - 1))
    answered[-1:] = [first, last.changed(**variant, quantity=int(item.quantity or 1))]
    draft.put(state, answered[-2:], [last])


def _picked(state: State, item: Item, wish: Line) -> list[Line]:
    """The choices that the item picks, with what else it says of them."""
    shown = wish.alternatives
    if item.figure and not item.has_head:
        named = item.with_figure_as_word()
        placed = replace(item, places=[int(item.figure)], figure=None)
        item = named if choose(state.words, named, shown).sure else placed
    is_about_cart = shown != wish.choices
    is_marked = item.marked("both", "all", "bigger", "smaller") or item.gender or item.price
    if not (item.has_head or is_marked or (item.has_variant and is_about_cart) or item.option):
        return []
    sure = choose(state.words, item, shown, in_cart=is_about_cart).sure
    picked = [wish.choices[shown.index(each)] for each in sure]
    return picked if is_about_cart else [_with_values(state, each, item) or each for each in picked]


def _with_values(state: State, wish: Line, item: Item) -> Line | None:
    """The wish with what it lacked, if the item gives any of that."""
    words = state.words
    lacks_size = not wish.size and bool(words.sizes_of(wish.sku))
    if lacks_size and not item.size:
        figure = item.figure or (item.quantity if item.words else None)  # `10 for the boots`
        if figure and words.comes_in(wish.sku, f"{figure:g}"):
            quantity = item.quantity if item.figure else None
            item = replace(item, figure=figure, quantity=quantity).with_figure_as_size()
    item = settled(words, item, wish.sku)
    size = item.size if lacks_size else None
    option = item.option if not wish.option and words.option_name(wish.sku) else None
    says_more = item.has_variant or item.has_head or item.strange or item.marked("more", "fewer")
    is_count = item.quantity and not says_more and wish in state.draft and not wish.was
    if not (size or option or is_count):
        return None
    count = int(item.quantity) if item.quantity and item.quantity >= 1 else wish.quantity
    return wish.changed(size=size or wish.size, option=option or wish.option, quantity=count)

"""Putting things in the cart."""

from dataclasses import replace

from jeolai_core.models.planner import draft
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.criteria import criteria
from jeolai_core.models.planner.intents.held import among
from jeolai_core.models.planner.intents.search import cheapest_of_kind, search
from jeolai_core.models.planner.intents.wishes import wishes_of
from jeolai_core.models.planner.items import LISTED, Item
from jeolai_core.models.planner.notes import Line, skus_of
from jeolai_core.models.planner.references import Meant, choose, meant
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.vocabulary import WORDS, key
from jeolai_core.models.planner.wording import label, paragraphs, quoted, series
from jeolai_core.text.prices import Prices

NOT_A_QUANTITY = "I can only add a whole number of items, one or more. How many would you like?"


def add(state: State, ask: Ask) -> str:
    wanted, unwanted = _wanted_and_not(ask)
    if not wanted:
        return ask.pass_to("no")
    if "change" not in ask.tried and _takes_back(state, ask, wanted, unwanted):
        return ask.pass_to("change")
    if not all(map(_is_countable, wanted)):
        state.unsettled = True
        return NOT_A_QUANTITY
    found: list[Meant] = []
    for item in wanted:
        if ask.says("adds_on") and (item.marked("one") or item.quantity) and not item.has_head:
            item.marks.add("more")  # `and one for my wife too`
        if ask.clause.whom and item.marked("more"):
            item.marks.add("for_another")
        each = _without(state, _meant(state, item, found), unwanted)
        found[-1:] = _narrowed(state, found[-1], each) if found else [each]
    if not ask.is_command and all(_is_open_ended(state, each) for each in found):
        is_about_goods = any(item.words or item.strange for item in wanted)
        return ask.pass_to("search" if is_about_goods else "remark")
    earlier = state.draft
    told = [_enter(state, ask, each, earlier) for each in found]
    if all(told) and ask.says("buying"):  # `buy it`, of what is in the cart
        return ask.pass_to("checkout")
    lost = [each.item for each in found if not each.lines]
    return paragraphs(*told, _not_found(state, lost)) if ask.is_sure else ""


def _wanted_and_not(ask: Ask) -> tuple[list[Item], list[Item]]:
    """What follows `for` or `to` is a purpose, and what follows `not` is left out."""
    wanted: list[Item] = []
    unwanted: list[Item] = []
    first = ask.items[0] if ask.items else Item()
    is_passed_over = not first.link and (first.words or first.strange) and first not in ask.things
    if ask.is_command and is_passed_over and all(item.link == "for" for item in ask.things[:1]):
        wanted.append(replace(first, article="a"))  # `add batteries for the Farbeam`
    for before, item in zip([None, *ask.things], ask.things, strict=False):
        comes_with = item.link == "with" and item.words and (item.quantity or item.article == "a")
        is_asked_anew = item.has_values or item.article == "a"
        goes_on = item.link in ("and", "or") and before in unwanted and not is_asked_anew
        if item.link == "not" or goes_on:
            unwanted.append(item)
        elif item.link in (*LISTED, "or") or comes_with or not wanted:
            wanted.append(item)
    means_it = not (ask.things or wanted) and not ask.clause.negated
    return [Item()] if means_it else wanted, unwanted


def _takes_back(state: State, ask: Ask, wanted: list[Item], unwanted: list[Item]) -> bool:
    """When the 300 has just gone in: `the 600, not the 300`, and `my bad, I want the 600`."""
    words, recent = state.words, state.notes.added if state.notes.listing != "kit" else []
    if ask.marked("instead") or any(i.has_head and choose(words, i, recent).sure for i in unwanted):
        return True
    first = wanted[0]
    is_more = ask.is_command or ask.says("adds_on") or first.marked("more") or ask.clause.whom
    if is_more or len(wanted) > 1 or not first.has_head:
        return False
    others = skus_of(meant(state, first).sure)
    if others & skus_of(recent):  # `the vest in M, please`
        return first.has_variant and not (first.quantity or first.article == "a")
    is_correction = WORDS["correcting"].found_in(ask.clause.lead_in)
    return is_correction and any(words.are_kin(sku, each.sku) for sku in others for each in recent)


def _is_countable(item: Item) -> bool:
    return item.figure != 0 and (item.quantity is None or 0 < item.quantity == int(item.quantity))


def _meant(state: State, item: Item, earlier: list[Meant]) -> Meant:
    notes = state.notes
    if item.marked("more") and item.words:
        held = choose(state.words, item.without_variant(), draft.lines(state), in_cart=True)
        if held.sure:
            return Meant(item, held.sure)
    if notes.listing == "kit" and _means_the_kit(state, item):
        in_cart = skus_of([line for line in draft.lines(state) if line.was])
        return Meant(Item(), [line for line in notes.shown if line.sku not in in_cart])
    if best := cheapest_of_kind(state, item):
        return Meant.one_of(item, best)
    found = meant(state, item, [line for each in earlier for line in each.sure])
    is_those = item.marked("several", "all") and not item.has_head and not item.quantity
    is_named_before = is_those and len(notes.focus) > 1 and notes.focus != notes.shown
    return Meant(Item(), notes.focus) if is_named_before else found


def _means_the_kit(state: State, item: Item) -> bool:
    if WORDS["kit"].found_in([*item.words, *item.strange]) and len(item.words) < 2:
        return True
    is_whole = item.marked("all") or state.notes.focus == state.notes.shown
    return is_whole and not (item.has_head or item.quantity or item.marked("one"))


def _without(state: State, found: Meant, unwanted: list[Item]) -> Meant:
    """`all of those but the stove`, and `the Glowworm, not the 600`."""
    lines = found.lines
    for item in (each for each in unwanted if each.has_head and len(found.lines) > 1):
        left_out = choose(state.words, item, lines).lines
        lines = [line for line in lines if line not in left_out]
    if lines == found.lines:
        return found
    return Meant(found.item, lines) if found.sure else Meant.one_of(found.item, lines)


def _narrowed(state: State, first: Meant, second: Meant) -> list[Meant]:
    """In `the Moonjar, the solar one` the second item only says which is meant by the first."""
    item = second.item
    is_described = item.marked("one") or not item.is_goods(state.words)
    is_named_late = first.candidates and skus_of(second.sure) <= skus_of(first.candidates)
    if item.link == "and" or item.quantity or not (is_described or (is_named_late and second.sure)):
        return [first, second]
    both = replace(first.item.with_values_of(item), words=[*first.item.words, *item.words])
    picked = choose(state.words, item, first.lines).sure or meant(state, both).sure
    return [Meant(both, picked) if picked else first]


def _is_open_ended(state: State, found: Meant) -> bool:
    """`a tent` is one of a kind, with several to choose from."""
    item = found.item
    is_any = bool(item.words) and item.article != "the" and not item.is_named(state.words)
    return not found.lines or (is_any and not found.sure)


def _enter(state: State, ask: Ask, found: Meant, earlier: list[Line]) -> str:
    """`I'll take it`, said of what is wished for or has just been added, is no second one."""
    item, notes = found.item, state.notes
    is_counted = bool(item.quantity or item.figure)
    is_another = item.marked("more") or (ask.is_command and (is_counted or bool(item.words)))
    unchanged = []
    for wish in wishes_of(state, found):
        asked = [each for each in notes.wishes if wish.sku in skus_of(each.choices)]
        chosen = [choice for each in asked for choice in each.choices]
        waiting = [*notes.wishes, *chosen, *([] if is_another else earlier)]
        is_just_added = not is_another and among(notes.added, [wish])
        if same := next((each for each in waiting if _agree(each, wish)), None):
            variant = {"size": wish.size or same.size, "option": wish.option or same.option}
            quantity = wish.quantity if is_counted else same.quantity
            draft.put(state, [same.changed(**variant, quantity=quantity)], [same, *asked])
        elif not (held := is_just_added and among(draft.lines(state), [wish])):
            draft.put(state, [wish])
        elif is_counted:
            draft.put(state, [held[0].changed(quantity=wish.quantity)], held[:1])
        elif held[0].was:
            unchanged.append(label(held[0]))
    return f"Your cart has {series(unchanged)} already." if unchanged else ""


def _agree(one: Line, other: Line) -> bool:
    pairs = ((one.size, other.size), (one.option, other.option))
    return one.sku == other.sku != "" and all(not a or not b or key(a) == key(b) for a, b in pairs)


def _not_found(state: State, lost: list[Item]) -> str:
    """Beside things that were found, loose words with no article are only talk."""
    if state.draft:
        lost = [item for item in lost if item.is_goods(state.words) or item.article == "a"]
    if not lost:
        return ""
    state.unsettled = True
    names = [" ".join([*item.words, *item.strange]) for item in lost]
    if not all(names):
        return "Which product shall I add? Give me its name, or tell me what to look for."
    if state.draft or len(lost) > 1:
        return f"I found no {quoted(names, 'or')} to add."
    return search(state, criteria(state.words, lost, Prices()))

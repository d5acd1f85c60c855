"""What each clause of a message asks for, and how sure that reading is.

A plain verb decides, or else the grammar of a clause with no verb, or else the classifier.
"""

from collections.abc import Sequence

from jeolai_core.models.planner.asks import CART_INTENTS, Ask
from jeolai_core.models.planner.classifier import intents_of
from jeolai_core.models.planner.items import LISTED, Item
from jeolai_core.models.planner.references import choose, meant
from jeolai_core.models.planner.scanner import Scanner
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.things import things
from jeolai_core.models.planner.vocabulary import SHORTEST_NAME, WORDS
from jeolai_core.text import Clause
from jeolai_core.text.clauses import GRAMMAR
from jeolai_core.text.lexicon import word_groups
from jeolai_core.text.prices import read_prices

COMMANDS = word_groups("planner", "commands")
SURE = 0.65
"""From this probability on, a clause is taken for a request to change the cart, or for a yes."""
VERY_SURE = 0.9
"""The same, to empty the cart, or where no product is named and nothing knows the words."""
POSSIBLE = 0.35
"""From this one on, the planner asks. Any other intent needs as much, or the clause is a remark."""
WORTH_A_LOOK = 0.1
_HARMLESS = ("product", "terms", "search", "remark")


def understand(state: State, clauses: Sequence[Clause], at: int) -> Ask:
    """Each clause is read when its turn comes, since the one before may change what is in view."""
    clause, rest = clauses[at], clauses[at + 1 :]
    prices = read_prices(clause)
    scanner = Scanner(clause, prices.spans, state.words)
    items = scanner.scan()
    found = things(items, state.words)
    ask = Ask(clause, items, found, prices, scanner.passed_over, _is_hedged(clauses, at))
    length, command = max((each.at(clause.core), name) for name, each in COMMANDS.items())
    is_list = sum(item.is_goods(state.words) for item in found) > 1
    if is_list and (ask.says("new_kit") or (prices.most and not length)):
        ask.intent = "kit"
    elif length:
        ask.intent, ask.is_command = command, True
    elif intent := _yes_or_no(ask) or _without_a_verb(state, ask, rest) or _as_a_wish(state, ask):
        ask.intent = intent
    else:
        ask.intent, ask.is_sure = _classified(state, ask)
    if ask.intent in CART_INTENTS and COMMANDS["no"].found_in(clause.core) and not length:
        ask.intent = "no"  # `whatever you do, don't take that out`
    ask.is_sure &= not ask.is_hedged and not (ask.intent == "add" and _tells_who_has_it(clause))
    return ask


def _yes_or_no(ask: Ask) -> str:
    words = ask.clause.words
    if ask.clause.core:
        return "remark" if ask.clause.core == ("oh", "no") else ""
    if GRAMMAR["refusal"].found_in(words) or ask.says("regretting"):
        return "no"
    is_ok = WORDS["weak_agreement"].found_in(words) and not ask.says("acknowledging")
    return "yes" if ask.agrees or is_ok or words == ("please",) else ""


def _without_a_verb(state: State, ask: Ask, rest: Sequence[Clause]) -> str:
    """A name alone is a lookup. With a count, a size, a please or an `and` it is an order."""
    wanted = [item for item in ask.things if item.link != "for"]
    if not (ask.is_fragment and wanted) or ask.clause.question:
        return ""
    if ask.prices.budget and not ask.marked("one", "pointer"):
        return "search"
    if not any(item.has_head for item in wanted):
        return _about_last_addition(state, ask)
    if _keeps_only(state, ask):
        ask.things[0].marks.add("only")
        return "remove"
    wanted = wanted[:1] + [item for item in wanted[1:] if item.link != "not"]
    is_list = all(item.link in (*LISTED, "for") for item in wanted)
    if not is_list or ask.marked("instead", "fewer", "undo", "off", "only", "cheapest", "dearest"):
        return ""
    is_pleaded = ask.says("pleading") or (bool(state.notes.added) and ask.says("adds_on"))
    if not all(_is_definite(state, item, is_pleaded and bool(item.article)) for item in wanted):
        return ""
    if is_pleaded or ask.agrees or any(item.quantity for item in wanted):
        return "add"
    if any(each.question and not (each.polite or "and" in each.lead_in) for each in rest[:1]):
        return "remark"  # `The Tarn and the Perch, which is lighter?`
    first = wanted[0]
    is_detailed = (
        any(item.link != "for" for item in ask.things[1:])
        or first.has_values
        or first.marked("same_size", "more", "both")
    )
    return "add" if is_detailed or first.article == "a" else "product"


def _keeps_only(state: State, ask: Ask) -> bool:
    """`just the tarp`, straight after it went in with other things."""
    added = state.notes.added if state.follows_addition else []
    is_only = ask.clause.lead_in[-1:] == ("just",) and len(ask.things) < len(added)
    return is_only and all(
        not item.has_values and choose(state.words, item, added).sure for item in ask.things
    )


def _about_last_addition(state: State, ask: Ask) -> str:
    """`One more`, `both please`, `large` and `8, not 9`."""
    is_in_cart = state.notes.focus == state.notes.added != []
    if ask.marked("more") and state.notes.added:
        return "add"
    if ask.marked("both", "all") and not is_in_cart:
        return "add" if ask.agrees or ask.says("pleading") or state.offered else ""
    if not is_in_cart or not ask.things[0].has_values or ask.clause.whom:
        return ""
    if ask.things[0].has_variant:
        return "add" if ask.says("adds_on") else "change"
    return "change" if ask.marked("instead") or any(i.link == "not" for i in ask.things[1:]) else ""


def _is_definite(state: State, item: Item, is_asked_for: bool = False) -> bool:
    """Whether it is a particular product, and not any of a kind."""
    is_specified = item.quantity or (item.size and item.option)
    is_picked = item.places or item.marked("both", "one") or item.article == "the"
    is_one = (is_asked_for or is_specified or is_picked) and meant(state, item).sure
    return bool(is_one) or item.is_named(state.words)


def _as_a_wish(state: State, ask: Ask) -> str:
    """`I need a tent` is a search, and `I need two sporks` an order: the catalog decides."""
    core, notes = ask.clause.core, state.notes
    may_have = ask.clause.polite and core[:1] in (("get",), ("have",))
    takes = WORDS["takes"].at(core)
    verb = core[: takes or WORDS["wants"].at(core) or may_have]
    is_otherwise = ask.says("sends_back") or ask.says("asks_to_know") or ask.marked("only")
    if not verb or is_otherwise or ask.is_hedged or ask.prices.most:
        return ""
    first, *rest = ask.things or [Item()]
    has_object = (ask.things or takes) and ask.clause.words[-1:] != verb[-1:]
    if not has_object or any(i.strange for i in ask.items[:1]) or first.link not in ("", *verb):
        return ""
    if not first.has_head:  # `I'll take it`, `I need a dozen`
        is_bare = {*ask.prose} <= {*verb} and not ask.clause.negated
        return "add" if is_bare and notes.sole_focus not in ([], notes.added) else ""
    is_order = all(
        (item.marked("more") and notes.added)
        or ((takes or _is_definite(state, item)) and meant(state, item).sure)
        for item in (first, *(item for item in rest if item.link in LISTED))
    )
    return "add" if is_order else ""


def _classified(state: State, ask: Ask) -> tuple[str, bool]:
    """Which change to the cart is meant may be less sure than that one is."""
    odds = intents_of(_masked(state, ask), state.embedder)
    if ask.says("asks_to_know") or ask.says("about_terms"):  # `I want to return the Tarn`
        odds = odds | {"add": 0}
    best, of_cart = max(odds, key=odds.__getitem__), sum(odds[each] for each in CART_INTENTS)
    if of_cart >= max(POSSIBLE, odds[best]):
        first = ask.things[0] if ask.things else Item()
        if best == "add" and _may_be_by_chance(first):
            return best, False
        is_vague = best == "empty" or (first.strange and not first.has_head)
        return max(CART_INTENTS, key=odds.__getitem__), of_cart >= (VERY_SURE if is_vague else SURE)
    if best != "remark" and odds[best] >= POSSIBLE:
        return best, odds[best] >= SURE
    # A lookup does no harm, so it needs less.
    names_a_kind = any(item.article == "a" and item.is_goods(state.words) for item in ask.things)
    if best == "remark" and names_a_kind and odds["search"] >= WORTH_A_LOOK:
        return "search", False
    if ask.clause.question and odds[best] < POSSIBLE:
        return max(_HARMLESS, key=odds.__getitem__), False
    return "remark", odds[best] >= SURE


def _may_be_by_chance(item: Item) -> bool:
    """The `solo` of `I'm going solo` is not the Solo pot."""
    is_bare = not (item.article or item.has_values or item.marks)
    return is_bare and 0 < len(" ".join(item.words)) < SHORTEST_NAME


def _masked(state: State, ask: Ask) -> list[str]:
    """With `item` for each product's name, so that the classifier suits any catalog."""
    named = [item for item in ask.items if item.is_named(state.words) or _is_label(state, item)]
    firsts, rest = {i.starts[0] for i in named}, {at for i in named for at in i.starts[1:]}
    tokens = (each for each in ask.clause.tokens if each.is_word and each.start not in rest)
    masked = ["item" if each.start in firsts else each.word for each in tokens]
    return [*masked, "?"] if "?" in ask.clause.text else masked


def _is_label(state: State, item: Item) -> bool:
    """A first aid kit is a product, and no kit."""
    return WORDS["kit"].found_in(item.words[1:]) and bool(meant(state, item).sure)


def _tells_who_has_it(clause: Clause) -> bool:
    """`we already have the Tarn`, `my neighbours got the Tarn`. Not `I'll have the Tarn`."""
    places = (place.start for place in WORDS["having"].find(clause.core))
    return any(at and not GRAMMAR["binders"].before(clause.core, at) for at in places)


def _is_hedged(clauses: Sequence[Clause], at: int) -> bool:
    """`if it rains`, `maybe`, `my friend said`, or a question that is no polite request."""
    clause = clauses[at]
    sentence = [each for each in clauses if each.sentence == clause.sentence]
    following = [each for each in clauses[at + 1 : at + 2] if each in sentence and each.conditional]
    is_conditional = clause.conditional or any(GRAMMAR["conditions"].at(c.core) for c in following)
    if is_conditional and not any(WORDS["if_in_stock"].found_in(each.words) for each in sentence):
        return True
    # What ends the clause before counts too: `my friend said: add it`, `one day I'll get it`.
    before = clauses[at - 1].words if at and clauses[at - 1] in sentence else ()
    own = WORDS["false_hedges"].without(clause.words)
    has_hedge = WORDS["hedges"].found_in(own) or WORDS["hedges"].before(before, len(before)) > 0
    return has_hedge or (clause.question and not clause.polite)

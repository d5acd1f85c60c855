"""Searching, and narrowing the last search."""

import re
from dataclasses import asdict, fields, replace

from jeolai_core.base.messages import Json
from jeolai_core.base.money import decimals_of, from_minor, to_minor
from jeolai_core.models.planner.clauses import Clause
from jeolai_core.models.planner.criteria import (
    CHEAPER,
    CHEAPEST,
    DEARER,
    DEAREST,
    Criteria,
    read_criteria,
)
from jeolai_core.models.planner.notes import Seen, Wish
from jeolai_core.models.planner.person import ANY_SIZE, NOBODY, wearer_in
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.text import has, key, plain, without
from jeolai_core.models.planner.wording import harmless, numbered, priced, series, trouble

_ASKS_FOR_GOODS = r"sell|have|carry|stock|any|show|find|looking|need|want|buy|add"
_OPT_OUT = "Say “any size” to see the rest."
FURTHER_SEARCHES = 3
"""For the cheapest of more products than one search shows."""


def browse(state: PlannerState, clause: Clause) -> str | None:
    text = without(ANY_SIZE, clause.text)
    wanted = read_criteria(text, state.words)
    moves = has(f"{CHEAPER}|{DEARER}|{CHEAPEST}|{DEAREST}", text)
    if _refines(state, clause, wanted, moves):
        wanted = _merged(last_search(state), wanted)
    elif not wanted.arguments and not wanted.colour and not moves:
        return None
    else:
        state.notes.wearer = wearer_in(plain(state.message))
    if has(f"{CHEAPEST}|{DEAREST}", text):
        return _extreme(state, wanted, has(CHEAPEST, text))
    if moves and not has(r"\S*\d\S*", text) and state.notes.focus:
        return _beyond(state, wanted, has(CHEAPER, text))
    return search(state, wanted)


def search(state: PlannerState, wanted: Criteria, ask: str = "") -> str:
    result = _find(state, wanted)
    if "error" in result:
        return trouble(result)
    opening, products = "Here is what I found", _kept(state, wanted, result)
    if not products and (looser := _loosened(wanted)):
        result = _find(state, looser)
        opening, products = "Nothing matches all of that. The closest", _kept(state, looser, result)
    elif products and not result.get("corrected_query") and (strange := _not_sold(state, wanted)):
        opening = f"I found no “{strange}” as such. The closest"
    elif products and (lacking := _not_listed(state, wanted)):
        opening = f"I found no listing with {lacking}. The closest{_terms(state, wanted)}"
    elif corrected := harmless(state, result.get("corrected_query", "")):
        opening += f" for “{corrected}”"
    elif products:
        opening += _terms(state, wanted)
    state.notes.search = asdict(wanted)
    if not products:
        # A question about size can still be answered after a search that found nothing.
        state.notes.open = [wish for wish in state.notes.open if wish.product and not wish.offered]
        state.notes.focus = []
        return _nothing(state, wanted)
    return _listed(state, opening, products, ask)


def find_extreme(state: PlannerState, wanted: Criteria, cheapest: bool) -> list[Json]:
    """The products at the lowest or highest price. A search is capped, so it may take several."""
    best: list[Json] = []
    for _ in range(1 + FURTHER_SEARCHES):
        result = _find(state, wanted)
        products = [each for each in _kept(state, wanted, result) if not each.get("sold_out")]
        named = [each for each in products if state.words.describes(wanted.subject, each["sku"])]
        products = named or ([] if best and wanted.subject else products)
        fitting = [
            each for each in products if not _is_beside_the_point(state, wanted, each["sku"])
        ]
        if not (products := fitting or ([] if best else products)):
            break
        price = (min if cheapest else max)(each["price"] for each in products)
        best = [each for each in products if each["price"] == price]
        if not result.get("more"):
            break
        wanted = _past(wanted, price, cheapest, state.currency)
    else:
        best = [each | {"unsure": True} for each in best]
    return best


def last_search(state: PlannerState) -> Criteria:
    known = {each.name for each in fields(Criteria)}
    return Criteria(**{name: each for name, each in state.notes.search.items() if name in known})


def more(state: PlannerState, _: Clause) -> str | None:
    """The search tool has no pages, so the way to other products is another filter."""
    if not state.notes.search:
        return None
    return search(state, last_search(state), "For others, give me a price, a size or a feature.")


def unsized(state: PlannerState, _: Clause) -> str | None:
    if not state.notes.search:
        return None
    state.notes.wearer = NOBODY
    return search(state, replace(last_search(state), size=None))


def departments(state: PlannerState, clause: Clause) -> str | None:
    wanted = read_criteria(clause.text, state.words)
    is_general = has("kinds?|sorts?|types?", clause.text) and not state.words.knows(wanted.query)
    if wanted.arguments and not (is_general and " " not in wanted.query):
        return None
    if not state.words.departments:
        return search(state, Criteria())
    return f"{_snapshot(state)} What are you looking for?"


def _find(state: PlannerState, wanted: Criteria) -> Json:
    """One search. A remembered size narrows it, unless the shopper gave one for this search."""
    kind = str(wanted.category or wanted.subject)  # an LLM's last search may hold anything
    details = f"{wanted.query} {wanted.brand} {wanted.attributes}"
    is_open = not wanted.size and (wanted.gender != "kids" or state.notes.wearer)
    size = state.person.size_in(kind, details, state.notes.wearer) if is_open else None
    if not size:
        return state.call("search_products", **wanted.arguments)
    result = state.call("search_products", **wanted.arguments, size=size)
    if result.get("products"):
        state.remarks = [f"I kept to {state.whose} remembered size, {size}. {_OPT_OUT}"]
    elif not state.remarks:  # or else this is a further search for the cheapest, and it has ended
        result = state.call("search_products", **wanted.arguments)
        none = f"Nothing like that comes in {state.whose} remembered size, {size}."
        state.remarks = [none] * any("sizes" in each for each in result.get("products", ()))
    return result


def _refines(state: PlannerState, clause: Clause, wanted: Criteria, moves: bool) -> bool:
    says_something = wanted.arguments or wanted.colour or wanted.unwanted or moves
    if not state.notes.search or not says_something:
        return False
    last = last_search(state)
    if wanted.subject:
        if has("ones?", clause.text) and not wanted.category and wanted.named:
            return True
        return moves and key(wanted.subject) in key(last.query)
    follows_on = has(r"ones?|any|only|those|these|them|about|instead|just", clause.said)
    is_new_need = any(key(each) in state.words.uses for each in wanted.attributes) or wanted.brand
    return follows_on or not is_new_need or (len(clause.text.split()) < 4 and not wanted.brand)


def _merged(last: Criteria, new: Criteria) -> Criteria:
    changes = {name: value for name, value in asdict(new).items() if value and name != "query"}
    changes["attributes"] = [
        each
        for each in dict.fromkeys(last.attributes + new.attributes)
        if key(each) not in map(key, new.unwanted)
    ][-10:]
    changes |= {"named": (last.named + new.named)[-5:], "subject": last.subject}
    if new.min_price or new.max_price:
        changes |= {"min_price": new.min_price, "max_price": new.max_price}
    return replace(last, **changes)


def _extreme(state: PlannerState, wanted: Criteria, cheapest: bool) -> str:
    best = find_extreme(state, wanted, cheapest)
    state.notes.search = asdict(wanted)
    if not best:
        return _nothing(state, wanted)
    opening = "The cheapest" if cheapest else "The most expensive"
    return _listed(state, opening + " that I found" * ("unsure" in best[0]), best)


def _beyond(state: PlannerState, wanted: Criteria, cheaper: bool) -> str:
    """Cheaper than the product in hand, or than all of a list."""
    notes = state.notes
    in_hand = [each for each in notes.shown if each.sku in {f.sku for f in notes.focus}]
    prices = [each.price for each in in_hand or notes.focus if each.price]
    if not prices:
        return _extreme(state, wanted, cheaper)
    edge = _past(wanted, min(prices) if cheaper else max(prices), cheaper, state.currency)
    result = _find(state, edge)
    if products := _kept(state, edge, result):
        notes.search = asdict(wanted)
        return _listed(state, "For less" if cheaper else "A step up", products)
    unbounded = replace(wanted, min_price=None) if cheaper else replace(wanted, max_price=None)
    none = f"There is nothing {'cheaper' if cheaper else 'dearer'} of that kind."
    return f"{none} {_extreme(state, unbounded, cheaper)}"


def _past(wanted: Criteria, price: float, below: bool, currency: str) -> Criteria:
    decimals = decimals_of(currency)
    edge = from_minor(max(0, to_minor(price, decimals) + (-1 if below else 1)), decimals)
    if below:
        return replace(wanted, min_price=None, max_price=edge)
    return replace(wanted, min_price=edge, max_price=None)


def _kept(state: PlannerState, wanted: Criteria, result: Json) -> list[Json]:
    """The search tool has no filter for what is not wanted."""
    kept = [
        each
        for each in result.get("products", [])
        if not any(state.words.describes(word, each["sku"]) for word in wanted.unwanted)
    ]
    return sorted(kept, key=lambda each: _is_beside_the_point(state, wanted, each["sku"]))


def _is_beside_the_point(state: PlannerState, wanted: Criteria, sku: str) -> bool:
    """Children's gear when nobody spoke of children, and a hammock among tents, come last."""
    product = state.words.product(sku)
    if product and product.gender == "kids" and wanted.gender != "kids":
        return not has(re.escape(product.name.split()[0].lower()), wanted.query)
    return state.words.is_stray(str(wanted.subject), sku)


def _loosened(wanted: Criteria) -> Criteria | None:
    """Price, size and gender stay: they are the shopper's, where the rest is our reading."""
    if wanted.query and "attributes" in wanted.arguments:
        named = [] if wanted.category or not wanted.attributes else wanted.named[-1:]
        return replace(wanted, attributes=[], named=named, colour=None)
    return replace(wanted, category=None) if wanted.category and " " in wanted.query else None


def _not_sold(state: PlannerState, wanted: Criteria) -> str:
    """`tent pegs` finds tents, and the reply must not pass them off as pegs."""
    said = wanted.query.split()
    is_other_thing = (
        len(said) == 2 and state.words.knows(said[0]) and not state.words.knows(said[1])
    )
    is_phrase = wanted.query in state.message.lower()
    return harmless(state, wanted.query) if is_other_thing and is_phrase else ""


def _not_listed(state: PlannerState, wanted: Criteria) -> str:
    """Asked for a kevlar tent, it lists tents, and must not pass them off as kevlar."""
    is_need = has("something|anything", wanted.query)
    unknown = () if is_need else state.words.unknown(wanted.query)
    return harmless(state, series([f"“{word}”" for word in unknown[:3]], "or"))


def _terms(state: PlannerState, wanted: Criteria) -> str:
    told = [
        wanted.gender and f"for {wanted.gender}",
        wanted.colour and f"in {wanted.colour.lower()}",
        wanted.size and f"in size {wanted.size}",
    ]
    bounded = wanted.min_price or wanted.max_price
    return "".join(f" {each}" for each in told if each) + " in your price range" * bool(bounded)


def _listed(state: PlannerState, opening: str, products: list[Json], ask: str = "") -> str:
    notes = state.notes
    notes.show([Seen.of(each) for each in products], "products")
    if "update_cart" not in state.tools:
        return f"{opening}:\n\n{numbered(priced(state, each) for each in products)}"
    if len(products) == 1:
        notes.open = [Wish(product=notes.shown[0], offered=True)]
        return f"{opening}: {priced(state, products[0])}.\n\nShall I add it to your cart?"
    lines = numbered(priced(state, each) for each in products)
    return f"{opening}:\n\n{lines}\n\n{ask or 'Pick one to hear more, or tell me which to add.'}"


def _nothing(state: PlannerState, wanted: Criteria) -> str:
    asked = harmless(state, wanted.query[:60])
    what = f"“{asked}”" if asked else "that"
    if terms := _terms(state, wanted):
        return f"I found nothing for {what}{terms}. Shall we try with fewer limits?"
    if len(wanted.query.split()) > 1 and not has(_ASKS_FOR_GOODS, plain(state.message)):
        return f"Sorry, I did not understand that, and found nothing like it. {_snapshot(state)}"
    verdict = ", so I don't think we sell it" * has(_ASKS_FOR_GOODS, plain(state.message))
    return f"Sorry, I found nothing for {what}{verdict}. {_snapshot(state)}"


def _snapshot(state: PlannerState) -> str:
    names = [name.lower() for name in state.words.departments]
    return f"We have {series(names)}." if names else "What else can I look for?"

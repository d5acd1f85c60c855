"""Was what a sentence says was ordered, added, removed, approved, cancelled or refunded so?"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from jeolai_core.base.terms import WEB_SEARCH
from jeolai_core.guard.grounding.evidence import Exchange
from jeolai_core.guard.grounding.names import WORDS, Mention
from jeolai_core.guard.grounding.records import (
    DEEPEST_RESULT,
    LONGEST_TEXT,
    Records,
    code_key,
    codes_in,
)
from jeolai_core.guard.grounding.statement import NAME, NEGATIONS, Statement, Talk
from jeolai_core.text import Clause, read
from jeolai_core.text.clauses import GRAMMAR
from jeolai_core.text.lexicon import word_groups, word_lists, word_table
from jeolai_core.text.words import has_digit

DEEDS = word_lists("deeds")
CLAIMS = word_groups("deeds", "claims")
STATUSES = word_groups("deeds", "statuses")
REQUESTS = word_groups("deeds", "requests")
VERBS = word_groups("deeds", "verbs")
THINGS = word_table("deeds", "things")
CART_DEEDS = ("added", "removed", "changed", "in_cart")
NOT_ORDERED = "The records show no such order."
LONGEST_LABEL = 300
_ORDER_IDS = ("id", "shop_order_id")
_COUNTING: tuple[list[str], ...] = ([], ["of", "the"], ["pairs", "of"], ["more"])
_HEDGES = DEEDS["hedges"] | GRAMMAR["conditions"]
_LEFT_ASIDE = WORDS["comparing"] | NEGATIONS
_NO_STATUS = DEEDS["not_a_status"] | NEGATIONS


class Claim(NamedTuple):
    deed: str
    clause: Clause
    products: list[Mention]


def wrong_deed(statement: Statement, talk: Talk) -> str | None:
    for claim in (*claims_in(statement), *_implied_claims(statement, talk.asked)):
        if not (_shop_shows(claim, statement, talk) or _outside_shows(claim, statement)):
            if claim.deed == "ordered":
                return NOT_ORDERED
            return f"The records do not show that this was {claim.deed.replace('_', ' the ')}."
    return None


def claims_in(statement: Statement) -> Iterator[Claim]:
    """Offers, questions, conditions, negations and plans are none."""
    for clause in statement.reading.clauses:
        start, end = clause.tokens[0].start, clause.tokens[-1].end
        words = _plain_words(statement, start, end)
        products = [
            each
            for each in statement.mentions
            if start <= each.start < end and not statement.follows(each, _LEFT_ASIDE)
        ]
        for deed, place in _phrases(words):
            before = words[1 : place.start]
            is_present = any(word in ("is", "are") for word in words[place.start : place.stop])
            is_open = clause.question or (clause.conditional and is_present)
            is_hedged = _HEDGES.found_in(before) or DEEDS["modals"].before(words, place.start)
            is_denied = NEGATIONS.found_in(GRAMMAR["false_negations"].without(before))
            is_denied |= not words[place.start].isascii() and NEGATIONS.found_in(words)
            is_denied |= NEGATIONS.at(words, place.stop) > 0  # `I added nothing`
            if not (is_open or is_hedged or is_denied):
                yield Claim(deed, clause, products)


def _implied_claims(statement: Statement, asked: Statement) -> Iterator[Claim]:
    """A bare `Done!` claims what the shopper asked for."""
    if not statement.reading.words or DEEDS["done"].without(statement.reading.words):
        return
    for clause in asked.reading.clauses:
        if not NEGATIONS.found_in(clause.words):
            deeds = (deed for deed, cues in REQUESTS.items() if cues.found_in([*clause.words, "$"]))
            yield from (Claim(deed, clause, []) for deed in deeds)


def _plain_words(statement: Statement, start: int, end: int) -> list[str]:
    """A clause as the lists spell it: after its lead-in, and with no figure or filler."""
    goods = {statement.place(m.start) for m in statement.mentions if statement.is_definite(m)}
    places = range(statement.place(start), statement.place(end))
    words = [NAME if at in goods else statement.words[at] for at in places]
    words = [word for word in words if word == NAME or (word.isalpha() and word != "x")]
    lead_in = (GRAMMAR["interjections"].skip(words), GRAMMAR["agreement"].skip(words))
    words = words[max(*lead_in, DEEDS["lead_ins"].skip(words)) :]
    return ["^", *DEEDS["fillers"].without(words), "$"]


def _phrases(words: list[str]) -> Iterator[tuple[str, range]]:
    for deed, phrases in CLAIMS.items():
        yield from ((deed, place) for place in phrases.find(words))
    opened = next((each.start for each in DEEDS["auxiliaries"].find(words)), len(words))
    for deed, verbs in VERBS.items():
        for place in verbs.find(words):
            is_terse = place.start <= 2 and place.stop >= len(words) - 1
            if place.start > opened or is_terse:
                yield deed, place
    things = [(at, THINGS[word]) for at, word in enumerate(words) if word in THINGS]
    for place in DEEDS["completed"].find(words):  # the first noun is the subject
        if things and things[0][0] < place.start and things[0][1] != "other":
            is_compound = len(things) > 1 and things[1][0] == things[0][0] + 1 < place.start
            yield things[is_compound][1], place
    for place in DEEDS["completing"].find(words):
        yield from [(deed, place) for at, deed in things if place.stop <= at <= place.stop + 2][:1]


def _shop_shows(claim: Claim, statement: Statement, talk: Talk) -> bool:
    records = statement.records
    orders, approvals = records.now.get("orders", []), records.now.get("approvals", [])
    verdict = approvals[-1]["status"] if approvals else None
    match claim.deed:
        case "ordered":
            return _is_ordered(statement)
        case "shipped" | "cancelled" | "refunded" if _status_shows(claim, statement):
            return True
        case "approved":
            return verdict == "approved"
        case "cancelled":  # a held checkout can lapse, and an order cannot
            return verdict not in (None, "pending", "approved") and not orders
        case "emptied":
            return not _cart(records)
        case "discounted":
            return any(each["discount"] for each in (records.now.get("cart"), *orders) if each)
        case deed if deed in CART_DEEDS:
            return _cart_shows(claim, statement, talk)
        case deed:
            return deed == "other"


def _status_shows(claim: Claim, statement: Statement) -> bool:
    """The shop's own system gave it as a status. If an order is named, it must be that order's."""
    found = _own_calls(statement.records, "order_status")
    orders = [order for each in found for order in each.result.content.get("orders", ())]
    said = codes_in(statement.typed)
    named = [o for o in orders if said & {code_key(str(o.get(k)).lstrip("#")) for k in _ORDER_IDS}]
    labels = (label for order in named or orders for label in _labels(order["status"]))
    return any(claim.deed in _statuses_in(label) for label in labels)


def _is_ordered(statement: Statement) -> bool:
    """An earlier order does not count while a cart waits, unless the sentence is about it."""
    records = statement.records
    tried = _outcomes(records, "checkout")
    ids = map(code_key, re.findall(r"\bORD-\w+", statement.typed))
    if "done" in tried or any(each in records.codes for each in ids):
        return True
    is_found = any(
        each.result.content.get("orders") for each in _own_calls(records, "order_status")
    )
    return not tried and (is_found or bool(records.now.get("orders") and not _cart(records)))


def _cart_shows(claim: Claim, statement: Statement, talk: Talk) -> bool:
    records, words = statement.records, claim.clause.words
    if not DEEDS["carts"].found_in(words):
        is_other = _own_calls(records, "recommend_bundle") or _own_calls(records, "remember_fact")
        if DEEDS["not_carts"].found_in(words) or (is_other and claim.deed != "in_cart"):
            return True
    calls = _own_calls(records, "update_cart")
    done = [each for each in calls if each.result.action and each.result.action.status == "done"]
    opposite = {"added": "remove", "removed": "add"}.get(claim.deed)
    changed = {
        each.result.content.get("changed", {}).get("sku")
        for each in done
        if (each.call.arguments or {}).get("action") != opposite
    }
    is_asked = DEEDS["asking_for_change"].found_in(talk.asked.words) and not any(
        each.question and not each.polite for each in talk.asked.reading.clauses
    )
    is_news = claim.deed != "in_cart" and not statement.has(DEEDS["looking_back"])
    if is_news and (is_asked or calls) and not changed:
        return False
    cart = _cart(records)
    named = [each for each in claim.products if statement.is_definite(each)]
    if calls and not changed and not named:
        return False
    if claim.deed == "removed":
        gone = (any(i.sku in changed or i.sku not in cart for i in each.items) for each in named)
        return all(gone) and bool(changed or named or not cart)
    held = [(each, sum(cart.get(item.sku, 0) for item in each.items)) for each in named]
    return bool(cart) and all(count >= _quantity(each, statement) for each, count in held)


def _quantity(product: Mention, statement: Statement) -> int:
    """The number that stands before its name, or 1."""
    at = statement.place(product.start)
    spans = (each for each in statement.spans if each.kind == "number")
    near = [each for each in spans if statement.words[statement.place(each.end) : at] in _COUNTING]
    return next((int(each.value) for each in near if each.end <= product.start), 1)


def _outside_shows(claim: Claim, statement: Statement) -> bool:
    """Another shop's tool did it, or gave it as a status. An id in the sentence must be its."""
    records, evidence = statement.records, statement.records.evidence
    outside = [
        e for e in evidence.exchanges if evidence.is_outside(e) and e.result.name != WEB_SEARCH
    ]
    if claim.deed == "ordered" and (_cart(records) or _outcomes(records, "checkout")):
        outside = [each for each in outside if evidence.is_this_turn(each)]
    ids = {each for each in codes_in(statement.typed) & records.codes if len(each) > 5}
    ids = set(filter(has_digit, ids))
    for each in outside:
        if claim.deed == "changed" or claim.deed in _deeds_of(each):
            known = codes_in(f"{each.call.arguments} {each.result.content}"[:100_000])
            if not ids or ids & known or not any(map(has_digit, known)):
                return True
    return False


def _deeds_of(exchange: Exchange) -> set[str]:
    action, content = exchange.result.action, exchange.result.content
    if (action and action.status != "done") or content.get("error"):
        return set()
    deeds = {deed for label in set(_labels(content)) for deed in _statuses_in(label)}
    if action:  # a write whose name says nothing may have done anything but place an order
        deeds |= _statuses_in(exchange.result.name) or STATUSES.keys() - {"ordered"}
    return deeds


def _labels(value: object, depth: int = 0) -> Iterator[str]:
    """A result's keys that have a value, and the clauses of its strings."""
    if isinstance(value, str):
        yield from (each[:LONGEST_LABEL] for each in re.split(r"[,.;\n]", value[:LONGEST_TEXT]))
    elif isinstance(value, dict) and depth < DEEPEST_RESULT:
        yield from (str(key) for key, inner in value.items() if inner)
        yield from _labels(list(value.values()), depth)
    elif isinstance(value, list) and depth < DEEPEST_RESULT:
        yield from (label for inner in value for label in _labels(inner, depth + 1))


@lru_cache(maxsize=4096)
def _statuses_in(label: str) -> frozenset[str]:
    words = read(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)).words
    found = {deed for deed, phrases in STATUSES.items() if phrases.found_in(words)}
    return frozenset(() if _NO_STATUS.found_in(words) else found)


def _own_calls(records: Records, tool: str) -> list[Exchange]:
    """In this turn."""
    evidence = records.evidence
    return [e for e in evidence.exchanges if e.result.name == tool and evidence.is_this_turn(e)]


def _outcomes(records: Records, tool: str) -> list[str]:
    return [each.result.action.status for each in _own_calls(records, tool) if each.result.action]


def _cart(records: Records) -> dict[str, int]:
    """Quantities by SKU."""
    cart: dict[str, int] = {}
    for line in records.now.get("cart", {}).get("items", ()):
        cart[line["sku"]] = cart.get(line["sku"], 0) + line["quantity"]
    return cart

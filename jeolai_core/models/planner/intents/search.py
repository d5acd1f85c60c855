"""Searching, and narrowing the last search."""

from collections.abc import Sequence

from jeolai_core.base.messages import Json
from jeolai_core.base.money import decimals_of, from_minor, to_minor
from jeolai_core.models.planner import draft
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.criteria import MOST_FILTERS, criteria, narrowed
from jeolai_core.models.planner.items import LISTED, Item
from jeolai_core.models.planner.notes import Line, Search, skus_of
from jeolai_core.models.planner.references import meant
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.vocabulary import WORDS, key
from jeolai_core.models.planner.wording import (
    numbered,
    paragraphs,
    priced,
    quoted,
    sentences,
    series,
    trouble,
)
from jeolai_core.text.facts import dislikes, usual_size
from jeolai_core.text.prices import Prices

LOOKING = ("search", "more", "departments")
_TELLING = ("remark", "noticed", "fact")
LONGEST_NAME = 3
"""Words. A longer query describes a need, and its unknown words are not worth telling."""


def consider(state: State, ask: Ask) -> str:
    """The search itself waits for the end of the message, unless the clause is no search at all."""
    words = state.words
    goods = [item for item in ask.things if item.is_goods(words) and item.link != "not"]
    is_list = len(goods) > 1 and all(item.link in LISTED for item in goods)
    is_wanted = ask.prices.budget or WORDS["wants"].at(ask.clause.core)
    if is_list and is_wanted and "kit" not in ask.tried:
        return ask.pass_to("kit")
    is_picked = ask.marked("one") and ask.marked("cheapest", "dearest") and not ask.clause.question
    if is_picked and len(state.notes.focus) == 2 and "remark" not in ask.tried:
        return ask.pass_to("remark")  # `the cheaper one is fine`, of two
    is_named = all(item.is_named(words) and meant(state, item).sure for item in goods)
    is_about_others = ask.says("asks_others") or ask.marked("cheapest", "dearest")
    if goods and is_named and not is_about_others and "product" not in ask.tried:
        return ask.pass_to("product" if ask.clause.question or len(goods) == 1 else "remark")
    is_unsure = not (ask.is_sure or is_about_others or ask.tried & {"product", "remark"})
    if goods and is_unsure and all(i.article == "the" and meant(state, i).sure for i in goods):
        return ask.pass_to("product" if ask.clause.question else "remark")
    is_told = any(item.words or item.has_values or item.marks or item.gender for item in ask.items)
    is_told = is_told or bool(ask.prices.spans) or ask.says("asks_need")
    return "" if is_told or ask.is_sure or ask.clause.question else ask.pass_to("remark")


def search_once(state: State, asks: Sequence[Ask]) -> str:
    """One search for several clauses: `My wife needs a jacket. Got any under 150?`"""
    looking = [ask for ask in asks if ask.intent in LOOKING]
    is_named = any(_names_goods(state, item) for ask in looking for item in ask.items)
    if not looking or (state.draft and not is_named):
        return ""
    is_general = looking[-1].intent == "departments"
    wanted = _wanted(state, looking, asks, is_named)
    marks = {mark for ask in looking for item in ask.items for mark in item.marks}
    is_by_price = not marks.isdisjoint({"cheapest", "dearest"})
    is_new = is_named or (wanted.query and not wanted.attributes and "one" not in marks)
    earlier = None if is_new else state.notes.search or _beside_focus(state)
    if earlier and not (is_general and wanted == Search()):
        wanted = narrowed(earlier, wanted)
    elif not any(map(_is_for_another, asks)):
        state.notes.wearer = ""
    if any(ask.says("any_size") for ask in looking):
        wanted.size = None
    is_step = any(ask.says("price_step") for ask in looking)
    is_more = looking[-1].intent == "more" and wanted == state.notes.search
    for ask in looking:
        ask.intent = "searched"
    if is_by_price:
        return _by_price(state, wanted, "cheapest" in marks, is_step)
    if wanted == Search():
        return f"{_departments(state)} What are you looking for?"
    return _more(state, wanted) if is_more else search(state, wanted)


def search(state: State, wanted: Search) -> str:
    result, remark = _find(state, wanted)
    if "error" in result:
        return trouble(result)
    opening = sentences("Here is what I found", _filters(wanted))
    is_ours = wanted.query and (wanted.attributes or wanted.category)
    if not result["products"] and is_ours and not result.get("left_out"):
        # Price, size and gender stay: they are the shopper's, where the rest is our reading.
        category = wanted.category if wanted.attributes else None
        result, remark = _find(state, wanted, attributes=[], category=category)
        opening = "Nothing matches all of that. The closest"
    elif result.get("words_in_no_product") and len(wanted.query.split()) <= LONGEST_NAME:
        lacking = quoted(result["words_in_no_product"], "or")
        opening = f"I found no listing with {lacking}. The closest"
    elif corrected := result.get("corrected_query"):
        opening = f"Here is what I found for “{corrected}”"
    state.notes.search, state.notes.skipped = wanted, 0
    if not result.get("products"):
        return _nothing(state, wanted, remark, bool(result.get("left_out")))
    told = _listed(state, remark, opening, result["products"])
    if "closest" in opening:
        state.notes.offer = []
    return told


def cheapest_of_kind(state: State, item: Item) -> list[Line]:
    """Or the dearest. Nothing if the list in view is of that kind, since one of those is meant."""
    is_by_price = item.words and item.marked("cheapest", "dearest")
    if not is_by_price or len(state.words.fitting(item.words, skus_of(state.notes.shown))) > 1:
        return []
    wanted = criteria(state.words, [item], Prices())
    return [Line.of(each) for each in _at_the_end(state, wanted, item.marked("cheapest"))[0]]


def _wanted(state: State, looking: Sequence[Ask], asks: Sequence[Ask], is_named: bool) -> Search:
    """The remarks beside a search may say whom it is for, and what, if it does not."""
    remarks = [ask for ask in asks if ask.intent in _TELLING and not ask.clause.negated]
    direct = [ask for ask in looking if ask.clause.question or ask.is_command]
    if any(_names_goods(state, item) for ask in direct for item in ask.items):
        remarks += [ask for ask in looking if ask not in direct]
        looking = direct
    items = [item for ask in looking for item in ask.items]
    for ask in remarks:
        says_what = not is_named and not dislikes([ask.clause.text])
        for item in ask.items:
            size = None if "remember_fact" in state.tools else item.size
            items.append(Item(words=item.words if says_what else [], gender=item.gender, size=size))
    prices = next((ask.prices for ask in (*looking, *remarks) if ask.prices.spans), Prices())
    wanted = criteria(state.words, items, prices)
    said = [word for ask in looking for word in ask.clause.core]
    if wanted.query and not is_named and WORDS["asks_need"].found_in(said):
        # The words of a need describe no product: `keep me dry` is not `quick-dry`.
        wanted.query, wanted.attributes, wanted.category = " ".join(said), [], None
    return wanted


def _is_for_another(ask: Ask) -> bool:
    return bool(ask.clause.whom) or ask.says("for_another") or ask.says("any_size")


def _names_goods(state: State, item: Item) -> bool:
    is_brand = any(key(word) in state.words.brands for word in item.words)
    return item.link != "not" and (is_brand or item.is_goods(state.words))


def _beside_focus(state: State) -> Search | None:
    """So that `is there a cheaper one?` looks among the kind of the product at hand."""
    product = state.words.product(state.notes.focus[0].sku) if state.notes.focus else None
    return Search(category=product.subcategory or product.category or None) if product else None


def _find(state: State, wanted: Search, **changes: object) -> tuple[Json, str]:
    """One search, within what is remembered of the shopper, and a remark that says so."""
    notes = state.notes
    asked = key(" ".join([wanted.query, wanted.brand or "", *wanted.attributes]))
    disliked = [] if notes.wearer else dislikes(state.facts)
    disliked = [each for each in disliked if not {*key(each).split()} <= {*asked.split()}]
    arguments = wanted.model_dump() | changes
    arguments["exclude"] = [*wanted.exclude, *disliked][:MOST_FILTERS]
    is_open = not wanted.size and (wanted.gender != "kids" or notes.wearer)
    kind = wanted.category or wanted.query
    size = usual_size(state.facts, kind, asked, notes.wearer) if is_open else None
    result, remark = state.call("search_products", **arguments | {"size": size or wanted.size}), ""
    if size and result.get("products"):
        remark = f"I kept to {state.whose} remembered size, {size}. Say “any size” to see the rest."
    elif size:
        result = state.call("search_products", **arguments)
        if any("sizes" in each for each in result.get("products", ())):
            remark = f"Nothing like that comes in {state.whose} remembered size, {size}."
    if left_out := [each for each in result.get("left_out", ()) if each in disliked]:
        left_out = [state.words.brands.get(key(each), each) for each in left_out]
        remark = sentences(f"I left out {series(left_out)}, which you told me you avoid.", remark)
    return result, remark


def _more(state: State, wanted: Search) -> str:
    skipped = state.notes.skipped + len(state.notes.shown)
    result, remark = _find(state, wanted, offset=skipped)
    if not result.get("products"):
        return "That is all that I found. For others, give me another price, size or feature."
    state.notes.skipped = skipped
    return _listed(state, remark, "Some more", result["products"])


def _at_the_end(state: State, wanted: Search, cheapest: bool) -> tuple[list[Json], str]:
    result, remark = _find(state, wanted, sort="price_low" if cheapest else "price_high")
    products = [each for each in result.get("products", ()) if not each.get("sold_out")]
    return [each for each in products if each["price"] == products[0]["price"]], remark


def _by_price(state: State, wanted: Search, cheaper: bool, is_step: bool) -> str:
    """The cheapest or the dearest, or for a step those past the prices in view."""
    state.notes.search, none = wanted, ""
    if is_step and state.notes.focus:
        wanted = wanted.model_copy(update={"min_price": None, "max_price": None})
        result, remark = _find(state, wanted, **_past_focus(state, cheaper))
        if products := result.get("products"):
            return _listed(state, remark, "For less" if cheaper else "A step up", products)
        none = f"There is nothing {'cheaper' if cheaper else 'dearer'} of that kind."
    best, remark = _at_the_end(state, wanted, cheaper)
    opening = sentences(none, "The cheapest" if cheaper else "The most expensive")
    return _listed(state, remark, opening, best) if best else _nothing(state, wanted, remark)


def _past_focus(state: State, below: bool) -> dict[str, float]:
    decimals = decimals_of(state.currency)
    prices = [to_minor(state.words.price(each.sku), decimals) for each in state.notes.focus]
    if below:
        return {"max_price": from_minor(max(0, min(prices) - 1), decimals)}
    return {"min_price": from_minor(max(prices) + 1, decimals)}


def _filters(wanted: Search) -> str:
    return sentences(
        f"for {wanted.gender}" if wanted.gender else "",
        f"in size {wanted.size}" if wanted.size else "",
        "in your price range" if wanted.min_price or wanted.max_price else "",
    )


def _listed(state: State, remark: str, opening: str, products: list[Json]) -> str:
    state.notes.show([Line.of(each) for each in products], "products")
    if len(products) == 1:
        draft.offer(state, [] if products[0].get("sold_out") else state.notes.shown)
        return paragraphs(remark, f"{opening}: {priced(state, products[0])}.")
    closing = "Pick one to hear more, or tell me which to add." if state.has_cart else ""
    listed = numbered(priced(state, each) for each in products)
    return paragraphs(remark, f"{opening}:", listed, closing)


def _nothing(state: State, wanted: Search, remark: str, was_left_out: bool = False) -> str:
    state.notes.show([], "products")
    what = f"“{wanted.query[:60]}”" if wanted.query else "that"
    told = f"Sorry, I found nothing for {what}. {_departments(state)}"
    if filters := _filters(wanted):
        told = f"I found nothing for {what} {filters}. Shall we try with fewer limits?"
    return paragraphs(remark, f"That leaves nothing for {what}." if was_left_out else told)


def _departments(state: State) -> str:
    names = [name.lower() for name in state.words.departments]
    return f"We have {series(names)}." if names else "I can search the catalog for you."

"""A kit under a budget. The planner names the needs, and the tool picks the products."""

import re

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.clauses import Clause, parts
from jeolai_core.models.planner.criteria import CHEAPER, read_gender, read_prices, take
from jeolai_core.models.planner.items import read_size
from jeolai_core.models.planner.notes import Seen
from jeolai_core.models.planner.person import wearer_in
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.text import content, has, key, plain, without
from jeolai_core.models.planner.wording import harmless, label, numbered, series, total, trouble

KIT = (
    r"kit|bundle|set ?-?up|outfit|package|loadout|starter (?:set|pack)|essentials|put together"
    r"|everything (?:i|we)(?: will| would)? need|everything for|(?:gear|equip|kit|set) me"
    r"|what (?:do|will|would|should) (?:i|we) (?:need|bring|pack)"
)
_ASIDE = (
    rf"{KIT}|build|create|assemble|together|complete|full|whole|basic|starter|total|combined|both"
    r"|altogether|including|includes?|beginner|first|cheap|me up|around"
)
MOST_NEEDS = 8
FEWEST_NEEDS = 2


def kit(state: PlannerState, clause: Clause) -> str | None:
    words = state.words
    _, budget, text = read_prices(clause.text)
    is_on_screen = state.notes.listing == "kit" and has(
        r"(?:the|that|this|whole) (?:kit|bundle)", text
    )
    if is_on_screen or _names_a_product(state, text):
        return None
    gender, text = read_gender(text)
    sizes: list[str] = []
    while len(sizes) < 4 and (found := read_size(text, words))[0]:
        sizes, text = [*sizes, found[0]], found[1]
    pieces = parts(re.sub(r" (?:with|for|including|of) ", " , ", text), words)
    phrases = [content(without(_ASIDE, piece)) for piece in pieces]
    needs = list(dict.fromkeys(each for each in phrases if _is_a_need(state, each)))[:MOST_NEEDS]
    is_asked = has(KIT, clause.text)
    if not is_asked and (
        len(needs) < FEWEST_NEEDS or (budget is None and not has("need", clause.said))
    ):
        return None
    state.notes.wearer = wearer_in(plain(state.message))
    rest = " ".join(each for each in phrases if each not in needs)
    use = next(iter(take(words.uses, rest)[0]), None)
    wanted = {
        "budget": budget,
        "sizes": sizes,
        "gender": gender,
        "use_case": use or _known(state, rest),
    }
    if len(needs) >= FEWEST_NEEDS:
        return _recommend(state, wanted | {"needs": needs}, may_drop=False)
    derived = words.needs_for(use) if use else _shelves_for(state, _known(state, rest), gender)
    if not derived:
        state.notes.kit, state.notes.listing = wanted, "kit"
        return "What is the kit for, or what should be in it? A budget helps too."
    return _recommend(state, wanted | {"needs": derived}, may_drop=True)


def adjust(state: PlannerState, clause: Clause) -> str | None:
    """A new budget for the kit on screen, or the answer to what it is for."""
    notes = state.notes
    if notes.listing != "kit" or not notes.kit:
        return None
    if not notes.kit.get("needs"):
        limit = f" under {notes.kit['budget']:.2f}" if notes.kit.get("budget") else ""
        notes.kit = {}
        return kit(state, Clause(f"kit for {clause.text}{limit}", clause.said))
    _, budget, rest = read_prices(re.sub(r"^(?:make it |try )?(?=\d{3,}$)", "under ", clause.text))
    if has(CHEAPER, rest) and budget is None:
        return _recommend(state, notes.kit | {"budget": 0.0}, may_drop=False)
    if budget is None or content(without(rf"{_ASIDE}|raise|lower|increase|change|keep", rest)):
        return None
    return _recommend(state, notes.kit | {"budget": budget}, may_drop=False)


def _names_a_product(state: PlannerState, text: str) -> bool:
    """A first aid kit is one product."""
    found = re.search(r"(\S+) (?:kit|bundle|package)\b", text)
    if not found or not content(found[1]) or take(state.words.uses, found[1])[0]:
        return False
    match = state.words.resolve(found[0])
    near = [match.product] if match.product else match.suggestions
    return any(state.words.describes(found[0], each.sku, by_name=True) for each in near)


def _is_a_need(state: PlannerState, phrase: str) -> bool:
    words, said = state.words, key(phrase).split()
    if not said or key(phrase) in words.uses or not words.knows(said[-1]):
        return False
    if said[-1] in words.kind_words:
        return True
    match = words.resolve(phrase)
    near = [match.product] if match.product else match.suggestions
    return any(key(name).endswith(said[-1]) for each in near for name in (each.name, *each.aliases))


def _known(state: PlannerState, text: str) -> str:
    return " ".join(word for word in text.split() if state.words.knows(word))


def _shelves_for(state: PlannerState, purpose: str, gender: str | None) -> list[str]:
    """Where the catalog lists no such use, the categories that a search for it reaches."""
    if not purpose:
        return []
    found = state.call("search_products", query=purpose, gender=gender).get("products", ())
    return list(dict.fromkeys(each["category"] for each in found if "category" in each))[:3]


def _usual_sizes(state: PlannerState, wanted: Json) -> dict[str, str]:
    """Remembered sizes by need.

    The tool tries each size on every need. So a shoe size of 10 is left out of a kit that also has
    trousers in a 10, and is filled in when the boots are added.
    """
    needs, sold_in, wearer = wanted["needs"], state.words.sold_in, state.notes.wearer
    if wanted["gender"] == "kids" and not wearer:
        return {}
    unsized = [need for need in needs if not any(sold_in(need, size) for size in wanted["sizes"])]
    usual = {need: state.person.size_in(need, wearer=wearer) for need in unsized}
    return {
        need: size
        for need, size in usual.items()
        if size and sold_in(need, size)
        if not any(sold_in(other, size) for other in needs if usual.get(other) != size)
    }


def _recommend(state: PlannerState, wanted: Json, may_drop: bool) -> str:
    usual = _usual_sizes(state, wanted)
    sizes = [*wanted["sizes"], *dict.fromkeys(usual.values())]
    result = state.call("recommend_bundle", **wanted | {"sizes": sizes})
    if may_drop and result.get("items") and not result["fits"]:
        # The needs were our idea, so the last of them give way to the shopper's budget.
        items = result["items"]
        while len(items) > FEWEST_NEEDS and sum(i["line_total"] for i in items) > wanted["budget"]:
            items = items[:-1]
        if len(items) < len(result["items"]):
            return _recommend(state, wanted | {"needs": [i["need"] for i in items]}, may_drop=False)
    if "error" in result:
        return trouble(result)
    missing = harmless(state, series(result.get("unavailable", []), "or"))
    if not result["items"]:
        return f"Sorry, I found nothing in stock for {missing or 'that'}."
    if used := [f"{size} for {need.lower()}" for need, size in usual.items()]:
        state.remarks.append(f"I kept to {state.whose} remembered size: {series(used)}.")
    state.notes.show([Seen.of(each) for each in result["items"]], "kit")
    state.notes.kit, state.notes.search = wanted, {}
    lines = numbered(
        f"{label(Seen.of(each))}, {state.price(each['line_total'])}" for each in result["items"]
    )
    opening = "Here is a kit" + " within your budget" * bool(wanted["budget"])
    if not result["fits"]:
        opening = "Nothing fits that budget. " * bool(wanted["budget"]) + "The cheapest kit"
    closing = [f"The total is {total(state, result)}."]
    closing += [f"I found nothing for {missing}."] * bool(missing)
    return f"{opening}:\n\n{lines}\n\n{' '.join(closing)} Say “add all of those” to take it."

"""A kit under a budget. The planner names the needs, and the tool picks the products."""

from itertools import pairwise

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.criteria import MOST_FILTERS
from jeolai_core.models.planner.items import LISTED, Item
from jeolai_core.models.planner.notes import Kit, Line
from jeolai_core.models.planner.references import meant
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.vocabulary import WORDS, key
from jeolai_core.models.planner.wording import (
    paragraphs,
    priced_lines,
    sentences,
    series,
    total,
    trouble,
)
from jeolai_core.text.facts import dislikes, usual_size
from jeolai_core.text.words import stem

MOST_NEEDS = 8
FEWEST_NEEDS = 2


def kit(state: State, ask: Ask) -> str:
    """From the things that are listed, or else from what the catalog has for the purpose."""
    wanted = Kit(
        needs=needs_in(state, ask),
        budget=ask.prices.budget,
        sizes=list(dict.fromkeys(item.size for item in ask.things if item.size)),
        gender=next((item.gender for item in ask.items if item.gender), None),
        use_case=use_in(state, ask),
    )
    if len(wanted.needs) == 1 and not (wanted.use_case and ask.says("kit")):
        return ask.pass_to("search")
    return recommend(state, wanted) if len(wanted.needs) >= FEWEST_NEEDS else for_use(state, wanted)


def needs_in(state: State, ask: Ask) -> dict[str, int]:
    listed = (i for i in ask.things if i.link != "not" and (i.words or i.link in LISTED))
    needs = {need_of(state, item): max(1, int(item.quantity or 1)) for item in listed}
    return dict([(need, count) for need, count in needs.items() if need][:MOST_NEEDS])


def need_of(state: State, item: Item) -> str:
    """What the item is called as a need. Empty for a purpose, and for the word `kit` itself."""
    words, said = state.words, item.words or item.strange
    is_kit = WORDS["kit"].before(said, len(said))
    if (item.is_named(words) or (is_kit and len(said) > 2)) and (named := meant(state, item).sure):
        return named[0].name
    is_thing = item.is_goods(words) if item.words else item.is_thing(words)
    is_purpose = key(" ".join(said)) in words.uses
    return " ".join(said) if is_thing and not (is_kit or is_purpose) else ""


def use_in(state: State, ask: Ask) -> str | None:
    """`camp`, `skis` and `hike` are the catalog's camping, skiing and hiking."""
    uses = {stem(use): name for use, name in state.words.uses.items()}
    named = {at for item in ask.items if need_of(state, item) for at in item.starts}
    said = [each.word for each in ask.clause.tokens if each.is_word and each.start not in named]
    phrases = (stem(key(each)) for each in (*map(" ".join, pairwise(said)), *said))
    return next((uses[each] for each in phrases if each in uses), None)


def for_use(state: State, wanted: Kit) -> str:
    """The needs are our idea, so the last of them give way to the shopper's budget."""
    if not wanted.use_case:
        state.notes.show([], "kit")
        state.notes.kit = wanted
        return "What is the kit for, or what should be in it? A budget helps too."
    ours = dict.fromkeys(state.words.needs_for(wanted.use_case), 1)
    wanted = wanted.model_copy(update={"needs": wanted.needs | ours})
    result = _ask_for(state, wanted)
    if wanted.budget and not result.get("fits", True):
        items = result["items"]
        while len(items) > FEWEST_NEEDS and sum(i["line_total"] for i in items) > wanted.budget:
            items = items[:-1]
        wanted = _with_only(wanted, items)
    return recommend(state, wanted)


def recommend(state: State, wanted: Kit) -> str:
    result = _ask_for(state, wanted)
    if "error" in result:
        return trouble(result)
    missing = series(result.get("unavailable", []), "or")
    missing = missing and f"We have no {missing}."
    if not result["items"]:
        return sentences("Sorry, I found nothing in stock for that.", missing)
    notes = state.notes
    notes.show([Line.of(each) for each in result["items"]], "kit")
    notes.kit, notes.search = _with_only(wanted, result["items"]), None
    is_too_dear = wanted.budget and not result["fits"]
    notes.offer = notes.shown if state.has_cart and not is_too_dear else []
    fitting = "Here is a kit within your budget:" if wanted.budget else "Here is a kit:"
    opening = fitting if result["fits"] else "The cheapest kit:"
    sizes = series([f"{size} for {n.lower()}" for n, size in _usual_sizes(state, wanted).items()])
    left_out = series(result.get("left_out", []))
    return paragraphs(
        sizes and f"I kept to {state.whose} remembered size: {sizes}.",
        left_out and f"I left out {left_out}, which you told me you avoid.",
        sentences("Nothing fits that budget." if is_too_dear else "", opening),
        priced_lines(state, result),
        sentences(f"The total is {total(state, result)}.", missing),
        "Raise the budget, or leave something out." if is_too_dear else "",
    )


def _ask_for(state: State, wanted: Kit) -> Json:
    counts = list(wanted.needs.values())
    return state.call(
        "recommend_bundle",
        **wanted.model_dump(include={"budget", "gender", "use_case"}),
        needs=list(wanted.needs),
        quantities=counts if max(counts, default=1) > 1 else None,
        sizes=[*wanted.sizes, *dict.fromkeys(_usual_sizes(state, wanted).values())],
        exclude=dislikes(state.facts)[:MOST_FILTERS],
    )


def _with_only(wanted: Kit, items: list[Json]) -> Kit:
    """With one need for each of these lines, in their order."""
    return wanted.model_copy(update={"needs": {each["need"]: each["quantity"] for each in items}})


def _usual_sizes(state: State, wanted: Kit) -> dict[str, str]:
    """Remembered sizes by need.

    The tool tries each size on every need. So a shoe size of 10 is left out of a kit that also has
    trousers in a 10, and is filled in when the boots are added.
    """
    needs, sold_in, wearer = wanted.needs, state.words.sold_in, state.notes.wearer
    if not state.facts or (wanted.gender == "kids" and not wearer):
        return {}
    unsized = [need for need in needs if not any(sold_in(need, size) for size in wanted.sizes)]
    usual = {need: usual_size(state.facts, need, wearer=wearer) for need in unsized}
    return {
        need: size
        for need, size in usual.items()
        if size and sold_in(need, size)
        if not any(sold_in(other, size) for other in needs if usual.get(other) != size)
    }

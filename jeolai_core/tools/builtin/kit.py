"""A kit under a budget: the model names the needs, and code picks the products."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import median
from typing import Annotated

from pydantic import Field

from jeolai_core.base.messages import Json
from jeolai_core.base.money import decimals_of, from_minor, to_minor
from jeolai_core.base.product import Line, Product, Variant
from jeolai_core.shop.browsing import search
from jeolai_core.shop.carts import as_cart
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.kits import best_kit
from jeolai_core.shop.search import Filters, match_variants
from jeolai_core.shop.search.filters import AUDIENCE_OF
from jeolai_core.store import Store
from jeolai_core.text.words import terms
from jeolai_core.tools.builtin.browse import Amount, filled
from jeolai_core.tools.tool import Arguments, ToolContext, tool

SEARCHED = 200
BEST_FITTING = 20
CHEAPEST = 10
SOLVED = "Solved in code: the best fit whose total after promotions is in budget."
CUT_SHORT = "Searched in code up to its step limit: the best kit found, and a better one may exist."


class Kit(Arguments):
    needs: list[Annotated[str, Field(min_length=1)]] = Field(
        min_length=1, max_length=8, description="Such as tent, stove"
    )
    budget: Amount | None = None
    sizes: list[str] = Field([], max_length=8, description="The shopper's, such as M, 10")
    gender: str | None = None
    use_case: str | None = None


@dataclass(frozen=True, slots=True)
class _Choices:
    lines: list[Line]
    size_known: bool


@dataclass(frozen=True, slots=True)
class _Searches:
    store: Store
    config: Configuration
    sources: dict[str, None] = field(default_factory=dict)
    """What they said of the search service, once each."""

    def run(self, need: str, filters: Filters) -> list[Product]:
        found = search(self.store, self.config, need, filters, SEARCHED)
        self.sources[found.ranking.source] = None
        return found.products


@tool(read_only=True, served_over_mcp=True)
def recommend_bundle(context: ToolContext, wanted: Kit) -> Json:
    """One in-stock product for each need, within a total budget. It adds nothing to the cart."""
    currency = context.config.policy.shop.currency
    decimals = decimals_of(currency)
    searches = _Searches(context.store, context.config)
    choices = {need: _choices(searches, need, wanted) for need in wanted.needs}
    context.policy_note = source = " ".join(searches.sources) or None
    met = {need: each for need, each in choices.items() if each.lines}
    unavailable = filled(unavailable=[need for need in choices if need not in met])
    if not met:
        return {"items": [], "fits": False} | unavailable
    budget = None if wanted.budget is None else to_minor(wanted.budget, decimals)
    kit = best_kit([each.lines for each in met.values()], budget, context.config.running_promotions)
    result = as_cart(kit.lines, currency).as_json()
    for item, picked, (need, each) in zip(result["items"], kit.lines, met.items(), strict=True):
        item["need"] = need
        if not each.size_known and item["size"]:
            variants = picked.line.product.variants
            sizes = list(dict.fromkeys(variant.size for variant in variants if variant.has()))
            item |= {"size": None, "choose_size_from": sizes}
    if budget is not None:
        verdict = {"left_over": budget - kit.total} if kit.fits else {"cheapest_total": kit.total}
        amounts = verdict | {"budget": budget}
        result |= {name: from_minor(amount, decimals) for name, amount in amounts.items()}
    context.policy_note = " ".join(filter(None, [SOLVED if kit.proven else CUT_SHORT, source]))
    return result | {"fits": kit.fits} | unavailable


def _choices(searches: _Searches, need: str, wanted: Kit) -> _Choices:
    """The best fits in the shopper's sizes, and the cheapest, so that a tight budget is met."""
    products = _of_the_kind(searches, need, wanted.gender)
    if wanted.use_case:
        uses = set(wanted.use_case.lower().split())
        products.sort(key=lambda each: uses.isdisjoint(" ".join(each.use_cases).lower().split()))
    size_known = any(_in_sizes(product, wanted.sizes) for product in products)
    lines = []
    for product in products:
        sized = size_known and any(variant.size for variant in product.variants)
        variants = _in_sizes(product, wanted.sizes) if sized else product.variants
        if in_stock := [variant for variant in variants if variant.has()]:
            lines.append(Line(product, min(in_stock, key=lambda variant: variant.price)))
    cheapest = sorted(lines[BEST_FITTING:], key=lambda line: line.amount)[:CHEAPEST]
    return _Choices(lines[:BEST_FITTING] + cheapest, size_known)


def _of_the_kind(searches: _Searches, need: str, gender: str | None) -> list[Product]:
    """A search for tent also finds tent pegs, which a solver would happily save money on."""
    need, gender = _wearer_apart(need, gender)
    on_shelf = _for_wearer(searches, need, need, gender)
    if not on_shelf:
        found = _for_wearer(searches, need, None, gender)
        return [each for each in found if each.subcategory == found[0].subcategory]
    word = " " + need.lower().removesuffix("s")
    named = [
        each
        for each in on_shelf
        if word in " ".join(["", each.subcategory, each.name, *each.aliases]).lower()
    ]
    return _typical_first(named or on_shelf, gender)


def _wearer_apart(need: str, gender: str | None) -> tuple[str, str | None]:
    """A need such as "kids' jacket" names its own wearer."""
    kept = []
    for word in need.split():
        named = (AUDIENCE_OF.get(term) for term in terms(word) if len(term) > 1)  # M is a size
        wearer = next((who for who in named if who in ("men", "women", "kids")), None)
        gender = wearer or gender
        kept += [] if wearer else [word]
    return " ".join(kept) or need, gender


def _typical_first(products: list[Product], gender: str | None) -> list[Product]:
    """A shelf's name fits all of it alike, so the search's order says little.

    First comes what anyone can wear if the wearer is not known, then the sort that the shop has
    most of, then a middling price.
    """
    sorts = Counter(each.subcategory for each in products)
    middling = median(each.price for each in products)
    return sorted(
        products,
        key=lambda each: (
            not gender and each.gender in ("men", "women"),
            -sorts[each.subcategory],
            abs(each.price - middling),
        ),
    )


def _for_wearer(
    searches: _Searches, need: str, category: str | None, gender: str | None
) -> list[Product]:
    """Children's gear is cheap, but no saving to an adult. A stove suits anyone."""
    if gender:
        own = searches.run(need, Filters(gender=gender, category=category))
        if own:
            return own
    found = searches.run(need, Filters(category=category))
    if gender:
        return [each for each in found if not (each.gender or found[0].gender)]
    return [each for each in found if each.gender != "kids"] or found


def _in_sizes(product: Product, sizes: list[str]) -> list[Variant]:
    matches = (variant for size in sizes for variant in match_variants(product, size, None))
    return [variant for variant in matches if variant.size]

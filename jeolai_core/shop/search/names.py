"""Which product a name means. A wrong pick would go in a cart, so in doubt it suggests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from jeolai_core.base.product import Product
from jeolai_core.shop.search.name_similarity import NameSimilarity, compare
from jeolai_core.shop.search.query import Query
from jeolai_core.text.words import singular, squash

MAX_SUGGESTIONS = 5
WORTH_SUGGESTING = 0.25

# A name with words that no product explains, such as another shop's title for the same thing,
# is taken only if it is long, fits well, and fits no other product nearly as well.
LONG_NAME = 5
MOST_WORDS = 0.8
GOOD_FIT = 0.6
CLEAR_LEAD = 0.12


@dataclass(frozen=True, slots=True)
class NameMatch:
    product: Product | None
    suggestions: list[Product]
    """Empty when there is a product, and when nothing comes near."""


def match_exactly(name: str, products: Sequence[Product]) -> NameMatch | None:
    """A SKU beats a name and a name beats an alias. Products that share one are suggested."""
    typed, label = name.strip().casefold(), squash(name)
    tests: tuple[Callable[[Product], bool], ...] = (
        lambda p: p.sku == name.strip(),
        lambda p: p.sku.casefold() == typed,
        lambda p: p.name.casefold() == typed,
        lambda p: bool(label) and label in (squash(p.name), squash(f"{p.brand} {p.name}")),
        lambda p: bool(label) and label in map(squash, p.aliases),
        # SKUs `1-23` and `12-3` would be one label, and `2` is more likely "the second one".
        lambda p: not label.isdigit() and bool(label) and label == squash(p.sku),
    )
    for test in tests:
        if found := [product for product in products if test(product)]:
            return _one_or_suggestions(found)
    return None


def match_nearly(
    query: Query, products: Sequence[Product], rarity: Callable[[str], float], *, narrowed: bool
) -> NameMatch:
    """`narrowed` says that the products are a few that the shopper has in mind, as in a cart."""
    fits = [compare(query, product, rarity) for product in products]
    fits = sorted((fit for fit in fits if fit.asked > 0), key=lambda fit: -fit.score)
    if whole := [fit for fit in fits if not fit.unexplained]:
        pick = _pick_among_whole(whole, narrowed)
        fits = whole if len(whole) > 1 else whole + [fit for fit in fits if fit.unexplained]
    else:
        pick = _pick_despite_extra_words(fits, query)
    if pick:
        return NameMatch(pick.product, [])
    near = [fit.product for fit in fits if fit.asked >= WORTH_SUGGESTING]
    return NameMatch(None, near[:MAX_SUGGESTIONS])


def _pick_among_whole(whole: list[NameSimilarity], narrowed: bool) -> NameSimilarity | None:
    """Choose among products that each match every typed word."""
    if len(whole) > 1:
        # `Sumit Tent` is the Summit Tent, although the Summit Tent Pro has those words too.
        whole = [fit for fit in whole if fit.is_full_name]
    if len(whole) == 1 and (whole[0].is_named or (narrowed and whole[0].has_firm_match)):
        return whole[0]
    return None


def _pick_despite_extra_words(fits: list[NameSimilarity], query: Query) -> NameSimilarity | None:
    if not fits or fits[0].contradicts:
        return None
    best = fits[0]
    lead = best.score - (fits[1].score if len(fits) > 1 else 0)
    is_long = len(query.words) - len(best.unexplained) >= LONG_NAME and best.asked >= MOST_WORDS
    # `Nightjar 30 Down Sleeping Bag liner` asks for another thing than the bag.
    is_same_thing = not query.head or singular(query.head.typed) not in best.unexplained
    is_likely = best.shares_model_number or (is_long and is_same_thing)
    return best if is_likely and best.score >= GOOD_FIT and lead >= CLEAR_LEAD else None


def _one_or_suggestions(found: list[Product]) -> NameMatch:
    return NameMatch(found[0], []) if len(found) == 1 else NameMatch(None, found[:MAX_SUGGESTIONS])

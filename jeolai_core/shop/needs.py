"""The products that could meet one need of a kit."""

from collections import Counter
from dataclasses import dataclass, field, replace
from statistics import median

from jeolai_core.base.product import Product
from jeolai_core.shop.browsing import search
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.search import Filters
from jeolai_core.shop.search.exclusions import without
from jeolai_core.shop.search.filters import wearer_apart
from jeolai_core.shop.search.finder import MAX_RESULTS
from jeolai_core.shop.search.kinds import Fit, fit
from jeolai_core.store import Store
from jeolai_core.text.lexicon import word_lists
from jeolai_core.text.words import squash


@dataclass(frozen=True, slots=True)
class NeedSearch:
    store: Store
    config: Configuration
    exclude: tuple[str, ...]
    left_out: dict[str, None] = field(default_factory=dict)
    """Those of `exclude` that removed a candidate, once each."""
    sources: dict[str, None] = field(default_factory=dict)
    """What the searches said of the search service, once each."""

    def products_for(self, need: str, gender: str | None) -> list[Product]:
        """The best first, with today's stock. None if the shop does not sell the thing."""
        kept, left_out = without(self._candidates(need, gender), self.exclude, MAX_RESULTS)
        self.left_out.update(dict.fromkeys(left_out))
        return kept

    def _candidates(self, need: str, gender: str | None) -> list[Product]:
        named = self.config.snapshot.finder.resolve(need).product
        if named and _is_called(named, need):
            return self.store.goods.stocked([named])
        kind, wearer = wearer_apart(need)
        kind = " ".join(word_lists("goods")["vague"].without(kind.lower().split()))
        if products := self._of_the_kind(kind or need, wearer or gender):
            return products
        # Part of a name will do, but one word of it will not: a kayak is no Kayak Paddle.
        is_meant = named and (" " in kind or squash(need) in map(squash, named.aliases))
        return self.store.goods.stocked([named]) if named and is_meant else []

    def _of_the_kind(self, need: str, gender: str | None) -> list[Product]:
        """A search for tent also finds tent pegs, which a solver would happily save money on."""
        nouns = self.config.snapshot.finder.nouns(need)
        if not nouns:  # A described need, such as `something to cook on`.
            return _like_the_first(self._for_wearer(need, Filters(), gender))
        if on_shelf := _closest(self._for_wearer(need, Filters(category=need), gender), nouns):
            return _typical_first(on_shelf, gender)
        if stated := _closest(self._for_wearer(need, Filters(attributes=(need,)), gender), nouns):
            return stated
        # Anything under Tents will do for a `festival tent`. A Dry Bag is no `sleeping bag`.
        found = _closest(self._for_wearer(need, Filters(), gender), nouns)
        return _like_the_first(
            [each for each in found if nouns & {squash(each.category), squash(each.subcategory)}]
        )

    def _for_wearer(self, need: str, filters: Filters, gender: str | None) -> list[Product]:
        """Children's gear is cheap, but no saving to an adult. A stove suits anyone."""
        if gender and (own := self._search(need, replace(filters, gender=gender))):
            return own
        found = self._search(need, filters)
        if gender:
            return [each for each in found if not (each.gender or found[0].gender)]
        return [each for each in found if each.gender != "kids"] or found

    def _search(self, need: str, filters: Filters) -> list[Product]:
        found = search(self.store, self.config, need, filters, MAX_RESULTS)
        self.sources[found.ranking.source] = None
        return found.products


def _is_called(product: Product, need: str) -> bool:
    """By its SKU or full name. One word, or a category, asks for any product of that kind."""
    if need.strip().casefold() == product.sku.casefold():
        return True
    names = map(squash, (product.name, f"{product.brand} {product.name}"))
    shelf = squash(product.subcategory or product.category)
    return len(need.split()) > 1 and squash(need) in set(names) - {shelf}


def _closest(products: list[Product], nouns: frozenset[str]) -> list[Product]:
    """Those that are the thing, or failing that are filed under its name."""
    fits = [(fit(product, nouns), product) for product in products]
    for most in (Fit.FILED, Fit.NEARBY):
        if close := [product for how, product in fits if how <= most]:
            return close
    return []


def _like_the_first(products: list[Product]) -> list[Product]:
    return [each for each in products if each.subcategory == products[0].subcategory]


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

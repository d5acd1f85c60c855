"""The products that go with each reply. Only SKUs come from the log: the rest is today's record."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from jeolai_core.base.money import Minor
from jeolai_core.base.product import Catalog, Line, Product
from jeolai_core.base.records import Listing, ProductCard, Step
from jeolai_core.shop.browsing import listing
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.promotions import Promotion, price_lines
from jeolai_core.shop.reply_order import mentions
from jeolai_core.store import Store

MOST_CARDS = 12
BESIDE_ONE = 2
"""A reply that names a single product also shows this many of the others that it found."""


@dataclass(frozen=True, slots=True, eq=False)
class Card:
    """Made once for each state of a product, so that a page can cache its HTML by identity."""

    product: Listing
    promotion: Promotion | None
    discount: Minor
    """What the promotion takes off one unit bought alone. 0 if it needs a bigger order."""
    labels: tuple[str, ...]
    """Of the product's variants, in their order."""
    picture: str | None
    """The product's own, if a page may load it."""

    @property
    def record(self) -> ProductCard:
        code = self.promotion.code if self.promotion else None
        return ProductCard(**dict(self.product), promotion=code, discount=self.discount)


def cards_by_turn(
    store: Store, config: Configuration, steps: Iterable[Step]
) -> dict[int, list[Card]]:
    turns: dict[int, list[Step]] = defaultdict(list)
    chosen: dict[int, list[Product]] = {}
    for step in steps:
        turns[step.turn].append(step)
        if step.type == "reply":
            chosen[step.turn] = _chosen(config.catalog, turns[step.turn], step.result["reply"])
    cards = _cards(store, config, [product for each in chosen.values() for product in each])
    return {turn: [cards[p.sku] for p in each] for turn, each in chosen.items() if each}


def cards_of(store: Store, config: Configuration, steps: Iterable[Step], reply: str) -> list[Card]:
    """Of one turn."""
    return list(_cards(store, config, _chosen(config.catalog, steps, reply)).values())


def _chosen(catalog: Catalog, steps: Iterable[Step], reply: str) -> list[Product]:
    found = (filter(None, map(catalog.get, _skus(step))) for step in steps if step.type == "tool")
    results = list(filter(None, map(list, found)))
    return _in_order(results, reply)[:MOST_CARDS] if results else []


def _cards(store: Store, config: Configuration, products: Sequence[Product]) -> dict[str, Card]:
    promotions, origins = tuple(config.running_promotions), config.catalog.stored.picture_origins
    return {
        product.sku: _card(product, promotions, product.picture_origin in origins)
        for product in store.goods.stocked(list({each.sku: each for each in products}.values()))
    }


def _in_order(results: Sequence[Sequence[Product]], reply: str) -> list[Product]:
    """Those that the reply names, in its order. Unless it lists several, others follow them."""
    found = {product.sku: product for result in results for product in result}
    mentioned = mentions(reply, list(found.values()))
    named = [each.product for each in mentioned]
    in_full = sum(each.in_full for each in mentioned)
    if in_full > 1:
        return named
    if not in_full:
        return named + [product for product in results[-1] if product not in named]
    # From the first result, which is for what was asked. A later one may only have been a check.
    return named + [product for product in results[0] if product not in named][:BESIDE_ONE]


def _skus(step: Step) -> list[str]:
    match step.name, step.result:
        case "search_products" | "compare_products", {"products": list(products)}:
            return [each["sku"] for each in products]
        case "recommend_bundle", {"items": list(products)}:
            return [each["sku"] for each in products]
        case "check_inventory", {"product": {"sku": sku}}:
            return [sku]
        case _, {"error": {"code": "ambiguous_product", "suggestions": list(products)}}:
            return [each["sku"] for each in products]
        case _:
            return []


@lru_cache(maxsize=1024)
def _card(product: Product, promotions: tuple[Promotion, ...], has_picture: bool) -> Card:
    """With the promotion that the cart would apply, or else one that is aimed at this product."""
    cheapest = min(product.variants, key=lambda variant: variant.price)
    (line,) = price_lines([Line(product, cheapest)], promotions)
    applied = (each for each in promotions if each.code == line.promotion)
    aimed = (each for each in promotions if each.scope != "all" and each.covers(product))
    promotion = next(applied, None) or next(aimed, None)
    labels = tuple(variant.label for variant in product.variants)
    picture = product.image if has_picture else None
    return Card(listing(product), promotion, line.discount, labels, picture)

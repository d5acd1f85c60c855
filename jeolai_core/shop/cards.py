"""The products that go with each reply. Only SKUs come from the log: the rest is today's record."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from jeolai_core.base.money import Minor
from jeolai_core.base.product import Line, Product
from jeolai_core.base.records import Listing, Step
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


def cards_by_turn(
    store: Store, config: Configuration, steps: Iterable[Step]
) -> dict[int, list[Card]]:
    catalog = config.catalog
    results: dict[int, list[list[Product]]] = defaultdict(list)
    chosen: dict[int, list[Product]] = {}
    for step in steps:
        if step.type == "tool" and (found := list(filter(None, map(catalog.get, _skus(step))))):
            results[step.turn].append(found)
        elif step.type == "reply" and step.turn in results:
            chosen[step.turn] = _in_order(results[step.turn], step.result["reply"])[:MOST_CARDS]
    products = {product.sku: product for each in chosen.values() for product in each}
    promotions = tuple(config.running_promotions)
    stocked = store.goods.stocked(list(products.values()))
    cards = {product.sku: _card(product, promotions) for product in stocked}
    return {turn: [cards[product.sku] for product in each] for turn, each in chosen.items()}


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
def _card(product: Product, promotions: tuple[Promotion, ...]) -> Card:
    """With the promotion that the cart would apply, or else one that is aimed at this product."""
    cheapest = min(product.variants, key=lambda variant: variant.price)
    (line,) = price_lines([Line(product, cheapest)], promotions)
    applied = (each for each in promotions if each.code == line.promotion)
    aimed = (each for each in promotions if each.scope != "all" and each.covers(product))
    promotion = next(applied, None) or next(aimed, None)
    labels = tuple(variant.label for variant in product.variants)
    return Card(listing(product), promotion, line.discount, labels)

"""The shop's present records, for the reply check."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from jeolai_core.base.messages import Json
from jeolai_core.base.product import Catalog, Line, Product
from jeolai_core.base.terms import WEB_SEARCH
from jeolai_core.guard.grounding.evidence import Shop
from jeolai_core.shop.carts import cart_of, has_cart
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.promotions import Promotion, price_lines, total_of
from jeolai_core.store.requests import Turn
from jeolai_core.tools.builtin import BUILT_IN

OWN_TOOLS = frozenset(each.spec.name for each in BUILT_IN) - {WEB_SEARCH}
MOST_VARIANTS = 200
LONGEST_NAME = 8
"""Words. A longer name is known only once a tool has given it."""


def shop_now(turn: Turn, config: Configuration, configuration: Callable[[], Configuration]) -> Shop:
    store = turn.store

    def records() -> Json:
        nonlocal config
        if (latest := configuration()) is not config:  # an import can land during a turn
            config = latest
            product.cache_clear()
        promotions = [
            {
                "code": each.code,
                f"{each.kind}_off": float(each.value),
                "min_subtotal": float(each.min_subtotal),
                "description": each.description,
            }
            for each in config.running_promotions
        ]
        public = {"promotions": promotions, "terms": config.shop_terms}
        if not has_cart(config.policy, turn.role):
            return public
        approvals = store.approvals.of_session(turn.session.id)
        return public | {
            "orders": [each.without_link() for each in store.orders.of_session(turn.session)],
            "approvals": [{"id": each.id, "status": each.status} for each in approvals],
            "cart": cart_of(store, config, turn.session).as_json(),
        }

    @cache
    def product(sku: str) -> Json | None:
        found = config.catalog.get(sku)
        return _offers(found, tuple(config.running_promotions)) if found else None

    def stock(sku: str) -> list[Json]:
        found = store.goods.stocked(list(filter(None, [config.catalog.get(sku)])))
        return [{"size": v.size, "stock": v.stock} for each in found for v in each.variants]

    def named(text: str) -> list[Json]:
        words, by_name = _words(text), _by_name(config.catalog.stored)
        runs = (words[at : at + n] for at in range(len(words)) for n in range(2, LONGEST_NAME + 1))
        found = {by_name[run].sku: by_name[run] for run in runs if run in by_name}
        return [{"sku": each.sku, "name": each.name} for each in found.values()]

    return Shop(records, product, stock, named, OWN_TOOLS)


@lru_cache(maxsize=1024)
def _offers(product: Product, promotions: tuple[Promotion, ...]) -> Json:
    variants = list({each.price: each for each in product.variants}.values())[:MOST_VARIANTS]
    covering = [each for each in promotions if each.covers(product)]
    on_cards = [total_of(price_lines([Line(product, each)], covering)) for each in variants]
    return {
        "prices": [product.in_units(each) for each in {*on_cards, *(v.price for v in variants)}],
        "percents": [each.value for each in covering if each.kind == "percent"],
        "amounts_off": [each.value for each in covering if each.kind == "amount"],
    }


@lru_cache(maxsize=8)
def _by_name(catalog: Catalog) -> dict[tuple[str, ...], Product]:
    return {_words(each.name): each for each in catalog}


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))

"""Prompts for an empty chat, drawn from whatever the shop sells."""

import math
from collections import Counter, defaultdict
from statistics import median

from jeolai_core.base.money import short_price_text
from jeolai_core.base.product import Catalog, Product

SHORT = 40
OFF_TOPIC = "What is the capital of France?"


def starter_prompts(catalog: Catalog, currency: str) -> list[str]:
    """A filtered search, a kit or a comparison, promotions, and one for the guard to reject."""
    by_kind: dict[str, list[Product]] = defaultdict(list)
    for product in catalog:
        by_kind[product.subcategory or product.category].append(product)
    fullest = sorted(by_kind, key=lambda kind: (not kind, "&" in kind, -len(by_kind[kind])))
    kind = fullest[0] if fullest else ""
    products = by_kind[kind]
    return [
        _search(kind, products, currency),
        _kit(catalog, currency) or _comparison(products),
        "Any promotions today?",
        OFF_TOPIC,
    ]


def _search(kind: str, products: list[Product], currency: str) -> str:
    if not products:
        return "What do you sell?"
    limit = _round_price(median(product.in_units(product.price) for product in products), currency)
    return f"Show me {kind.lower() or 'something'} under {limit}"


def _kit(catalog: Catalog, currency: str) -> str | None:
    """For the use that most products are made for, if it spans several departments."""
    uses = Counter(product.use_cases[0] for product in catalog if product.use_cases)
    for use, _ in uses.most_common(3):
        prices: dict[str, list[float]] = defaultdict(list)
        for product in catalog:
            if use in product.use_cases and product.category:
                prices[product.category].append(product.in_units(product.price))
        if len(prices) >= 4:
            fullest = sorted(prices.values(), key=len, reverse=True)[:5]
            budget = _round_price(sum(median(each) for each in fullest), currency)
            return f"Build a {use.lower()} kit under {budget}"
    return None


def _comparison(products: list[Product]) -> str:
    names = sorted({product.name for product in products}, key=lambda name: (len(name), name))
    if len(names) < 2:
        return f"Tell me about the {names[0]}" if names else "What can you do?"
    prompt = f"Compare {names[0]} and {names[1]}"
    return prompt if len(prompt) < SHORT else f"{names[0]} vs {names[1]}"


def _round_price(price: float, currency: str) -> str:
    """Up to a figure that a person would say: 129 becomes 150."""
    amount = max(price, 1)
    step = max(10 ** math.floor(math.log10(amount)) / 2, 1)
    return short_price_text(math.ceil(amount / step) * step, currency)

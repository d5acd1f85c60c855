"""The order in which a reply names products. Its cards, and "the first one", go by it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from jeolai_core.base.product import Product

LIST_ITEM = re.compile(r"^(?:(\d{1,2})[.)]|[-*•]) +(.+(?:\n[ \t]+\S.*)*)", re.MULTILINE)
"""An item of a Markdown list, with the indented lines that continue it."""


@dataclass(frozen=True, slots=True)
class Mention:
    product: Product
    in_full: bool
    """By its whole name. A SKU, an alias or the start of a name may be there by chance."""


class _Named(NamedTuple):
    sku: str
    name: str
    aliases: tuple[str, ...]


def mentions(reply: str, products: Sequence[Product]) -> list[Mention]:
    """Each product once. A numbered list comes first, because the shopper counts by it."""
    by_sku = {product.sku: product for product in products}
    named = tuple(_Named(each.sku, each.name, each.aliases) for each in products)
    return [Mention(by_sku[sku], in_full) for sku, in_full in _mentioned(reply, named)]


@lru_cache(maxsize=8192)  # a page shows the same replies again after each turn
def _mentioned(reply: str, products: Sequence[_Named]) -> list[tuple[str, bool]]:
    numbered = [item[2] for item in LIST_ITEM.finditer(reply) if item[1]]
    rest = LIST_ITEM.sub(lambda item: "" if item[1] else item[0], reply)
    text = "\n".join([*numbered, rest])
    lower, taken = _lower(text), [False] * len(text)
    namesakes = Counter(product.name for product in products)
    places: dict[str, int] = {}
    in_full = set()
    # Longer names first, so that "Trail Mug XL" is not also taken for "Trail Mug".
    for name, product in sorted(_names(products), key=lambda pair: -len(pair[0])):
        is_full = name == product.name
        # Only capitals tell "the Solo" from "solo trips".
        any_case = is_full or " " in name
        found = list(_places(_lower(name), lower) if any_case else _places(name, text))
        found = [place for place in found if not any(taken[place.start : place.stop])]
        for place in found[: 1 if namesakes[name] > 1 else None]:
            taken[place.start : place.stop] = [True] * len(place)
            places[product.sku] = min(place.start, places.get(product.sku, len(text)))
            if is_full:
                in_full.add(product.sku)
    named = sorted((each for each in products if each.sku in places), key=lambda p: places[p.sku])
    return [(product.sku, product.sku in in_full) for product in named]


def _lower(text: str) -> str:
    """With every letter in its place: `İ` alone would become two."""
    return text.replace("İ", "I").lower()


def _places(name: str, text: str) -> Iterator[range]:
    """Where the name stands, alone or in the plural. "Cap" is not in "capacity"."""
    start = text.find(name)
    while start >= 0:
        stop = start + len(name)
        beside = text[start - 1 : start] + text[stop : stop + 2].removeprefix("s")[:1]
        if not any(letter.isascii() and letter.isalnum() for letter in beside):
            yield range(start, stop)
        start = text.find(name, start + 1)


def _names(products: Sequence[_Named]) -> Iterator[tuple[str, _Named]]:
    """Each product's name, and the short forms that no other of these products has."""
    short = [(name, product) for product in products for name in _short_names(product)]
    owners = Counter(name.casefold() for name, _ in short)
    owners.update(product.name.casefold() for product in products)
    yield from ((product.name, product) for product in products)
    yield from ((name, product) for name, product in short if owners[name.casefold()] == 1)


def _short_names(product: _Named) -> list[str]:
    words = product.name.split()[:5]
    starts = [" ".join(words[:count]) for count in range(1, len(words))]
    names = {name.casefold(): name for name in (*product.aliases, product.sku, *starts)}
    return [name for name in names.values() if any(map(str.isalpha, name))]

"""Whether a product is the thing that a noun asks for, or only goes with it."""

import re
from enum import IntEnum
from functools import lru_cache

from jeolai_core.base.product import Product
from jeolai_core.shop.search.fields import head, plain_words
from jeolai_core.shop.search.query import Query
from jeolai_core.text.english import COLOURS, SYNONYMS
from jeolai_core.text.lexicon import word_lists
from jeolai_core.text.words import singular, terms

LISTED = re.compile(r"[&,/]|\sand\s", re.IGNORECASE)
"""What stands between the parts of `Hoodies & Sweatshirts`."""

_EXTRAS = frozenset(map(singular, word_lists("goods")["extras"]))
_AFTER_THE_NOUN = COLOURS.union(map(singular, word_lists("goods")["after_the_noun"]))


class Fit(IntEnum):
    """How a product stands to a noun, the closest first. The examples are for `tent`."""

    NAMED = 0
    """Its name or an alias says so: a Dome Tent."""
    FILED = 1
    """Its category says so: a Ridge Dome under Family Tents."""
    NEARBY = 2
    """Its category only has the word: a lamp under Tent Lighting."""
    EXTRA = 3
    """It goes with what its category is named for: a hammock under Tents."""
    OTHER = 4


def nouns_of(query: Query) -> frozenset[str]:
    """The thing asked for, as the catalog may spell it. Stems are not: `backpacking` is no pack."""
    if not query.head:
        return frozenset()
    typed = singular(query.head.correction or query.head.typed)
    respaced = (phrase[-1] for phrase, trust in query.head.readings.items() if trust == 1)
    return frozenset({typed, SYNONYMS.get(typed, typed), *respaced})


def fit(product: Product, nouns: frozenset[str]) -> Fit:
    if any(nouns & _nouns_in(name) for name in (product.name, *product.aliases)):
        return Fit.NAMED
    shelves, words = _shelves(product.category, product.subcategory)
    if not nouns & words:
        return Fit.OTHER
    own = _nouns_in(product.name) | _nouns_in(product.subcategory or product.category)
    if own & _EXTRAS and not nouns & _EXTRAS:
        return Fit.EXTRA
    return Fit.FILED if nouns & shelves else Fit.NEARBY


@lru_cache(maxsize=4_096)
def _shelves(*names: str) -> tuple[frozenset[str], frozenset[str]]:
    """What these categories are named for, and all of their words."""
    parts = [part for name in names for part in LISTED.split(name)]
    return frozenset().union(*map(_nouns_in, parts)), frozenset(terms(" ".join(names)))


@lru_cache(maxsize=100_000)
def _nouns_in(name: str) -> frozenset[str]:
    """`tent` in `Dome Tent`. In `First Aid Kit` both `kit` and `aid` may be the noun."""
    nouns = set(map(singular, head(name)))
    before = [singular(word) for word in plain_words(name)]
    while before and nouns <= _AFTER_THE_NOUN:
        nouns.add(before.pop())
    return frozenset(nouns)

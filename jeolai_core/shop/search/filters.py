"""Hard constraints. A value may be written loosely, but every result meets them all."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from jeolai_core.base.errors import BadRequest
from jeolai_core.base.product import Product
from jeolai_core.shop.search.fields import Field
from jeolai_core.shop.search.index import FullText, Rows
from jeolai_core.shop.search.kinds import LISTED
from jeolai_core.shop.search.query import ABBREVIATED, MAX_CHARACTERS, QueryReader, Word
from jeolai_core.shop.search.scoring import Mask
from jeolai_core.shop.search.variants import size_fits
from jeolai_core.text.words import is_number, squash, terms

_AUDIENCES = {
    "men": "men male gent gentlemen guy him m",
    "women": "women female lady her w f",
    "kids": "kid child childrens boy girl youth junior toddler",
    "unisex": "unisex neutral",
    "any": "any all both either everyone",
}
AUDIENCE_OF = {term: who for who, text in _AUDIENCES.items() for term in terms(text)}
SUITS = {
    "men": ("men", "unisex"),
    "women": ("women", "unisex"),
    "kids": ("kids",),
    "unisex": ("unisex",),
    "any": ("men", "women", "kids", "unisex"),
}
STATED = (Field.NAME, Field.ALIAS, Field.KIND, Field.TAGS)
MAX_ATTRIBUTES = 20

_PATH_STEP = re.compile("[>/]")

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Filters:
    category: str | None = None
    """A category or a subcategory, a path such as `Men > Tops`, or a list such as `A & B`."""
    brand: str | None = None
    gender: str | None = None
    """`men` and `women` include unisex products."""
    size: str | None = None
    min_price: float | None = None
    max_price: float | None = None
    """In whole currency units. Size and price must hold on the same variant."""
    attributes: tuple[str, ...] = ()
    """All of them must hold."""
    exclude: tuple[str, ...] = ()
    """Words or phrases that no product may have. They apply after ranking."""


def wearer_apart(text: str) -> tuple[str, str | None]:
    """`kids' jacket` gives `jacket` and `kids`."""
    kept, wearer = [], None
    for word in text.split():
        named = (AUDIENCE_OF.get(term) for term in terms(word) if len(term) > 1)  # M is a size
        if who := next((who for who in named if who in ("men", "women", "kids")), None):
            wearer = who
        else:
            kept.append(word)
    return " ".join(kept), wearer


class Facets:
    """The catalog as arrays, from which each filter makes a mask of products."""

    def __init__(self, products: Sequence[Product], index: FullText, reader: QueryReader) -> None:
        self._index = index
        self._reader = reader
        self._size = len(products)
        key = cache(squash)
        self._categories = _rows_by(key(p.category) for p in products)
        self._brands = _rows_by(key(p.brand) for p in products)
        self._audiences = _rows_by(p.gender or "unisex" for p in products)
        self._ungendered = np.array([not p.gender for p in products], dtype=np.bool_)
        self._unbranded = np.array([not p.brand for p in products], dtype=np.bool_)
        self._untagged = np.array([not p.attributes for p in products], dtype=np.bool_)
        variants = [(row, variant) for row, p in enumerate(products) for variant in p.variants]
        self._owner = np.array([row for row, _ in variants], dtype=np.int32)
        self._prices = _prices_of(products)
        self._sizes = _rows_by(variant.size for _, variant in variants)

    def with_prices_of(self, products: Sequence[Product]) -> "Facets":
        """A copy for the same products at other prices."""
        facets = copy(self)
        facets._prices = _prices_of(products)
        return facets

    def allowed(self, filters: Filters) -> Mask:
        if len(filters.attributes) > MAX_ATTRIBUTES:
            raise BadRequest(f"Give at most {MAX_ATTRIBUTES} attributes.")
        allowed = self._size_and_price(filters)
        tests = [
            (self._category, filters.category),
            (self._brand, filters.brand),
            (self._gender, filters.gender),
            *((self._attribute, attribute) for attribute in dict.fromkeys(filters.attributes)),
        ]
        for test, wanted in tests:
            if wanted and wanted.strip():
                allowed &= test(wanted[:MAX_CHARACTERS])
        return allowed

    def _size_and_price(self, filters: Filters) -> Mask:
        fits = np.ones(len(self._prices), dtype=np.bool_)
        if filters.size and filters.size.strip():
            fits[:] = False
            for size, variants in self._sizes.items():
                if size_fits(filters.size, size):
                    fits[variants] = True
        if filters.min_price is not None:
            fits &= self._prices >= filters.min_price
        if filters.max_price is not None:
            fits &= self._prices <= filters.max_price
        return self._mask(self._owner[fits])

    def _category(self, wanted: str) -> Mask:
        if (filed := self._shelf(wanted)).any():
            return filed
        # The catalog keeps only the two ends of a path, and its wearer apart.
        path, wearer = wearer_apart(_PATH_STEP.sub(" > ", wanted))
        *above, last = path.strip(" >").split(">")
        if wearer and not last:
            return self._gender(wearer)
        filed = self._any_shelf(last)
        for step in above:
            if (within := filed & self._any_shelf(step)).any():
                filed = within
        return filed & self._gender(wearer) if wearer else filed

    def _any_shelf(self, listed: str) -> Mask:
        filed = self._mask(())
        for part in LISTED.split(listed):
            filed |= self._shelf(part)
        return filed

    def _shelf(self, wanted: str) -> Mask:
        if (name := squash(wanted)) and name in self._categories:
            return self._mask(self._categories[name])
        filed = self._with_words(wanted, (Field.KIND,))
        # A model may ask for `boots` in a shop that files them under `footwear`, or under nothing.
        return filed if filed.any() else self._with_words(wanted, (Field.KIND, Field.NAME))

    def _brand(self, wanted: str) -> Mask:
        rows = self._brands.get(squash(wanted))
        stated = self._with_words(wanted, (Field.BRAND,)) if rows is None else self._mask(rows)
        return stated | (self._unbranded & self._with_words(wanted, (Field.NAME,)))

    def _gender(self, wanted: str) -> Mask:
        asked = {AUDIENCE_OF[term] for term in terms(wanted) if term in AUDIENCE_OF}
        suits = {audience for who in asked for audience in SUITS[who]}
        allowed = self._mask(())
        for who in suits & self._audiences.keys():
            allowed[self._audiences[who]] = True
        # Where the catalog has no gender, `Women's` in the name decides.
        named = {who: self._named(who) & self._ungendered for who in ("men", "women", "kids")}
        for rows in named.values():
            allowed &= ~rows
        for who in suits & named.keys():
            allowed |= named[who]
        return allowed

    def _named(self, who: str) -> Mask:
        return self._mask(self._index.find(tuple(terms(who))).get(Field.NAME, ()))

    def _attribute(self, wanted: str) -> Mask:
        """A description counts only where the catalog's own attributes do not settle it."""
        first, _, rest = wanted.strip().partition(" ")
        if first.lower() == "without":
            return ~self._with_words(rest, (*STATED, Field.DESCRIPTION))
        stated = self._with_words(wanted, STATED)
        described = self._with_words(wanted, (*STATED, Field.DESCRIPTION))
        is_listed = self._with_words(wanted, (Field.TAGS,)).any()
        return stated | (described & self._untagged) if is_listed else described

    def _with_words(self, text: str, fields: Sequence[Field]) -> Mask:
        """The products that have every word of the text in these fields."""
        asked = self._reader.read(text).words
        held = np.full(self._size, bool(asked))
        for word in (*asked, *_measures(asked)):
            held &= self._with_word(word, fields)
        return held

    def _with_word(self, word: Word, fields: Sequence[Field]) -> Mask:
        held = self._mask(())
        for phrase in (phrase for phrase, trust in word.readings.items() if trust > ABBREVIATED):
            for field, rows in self._index.find(phrase).items():
                held[rows] |= field in fields
        return held

    def _mask(self, rows: Sequence[int] | Rows) -> Mask:
        mask = np.zeros(self._size, dtype=np.bool_)
        mask[np.asarray(rows, dtype=np.intp)] = True
        return mask


def _prices_of(products: Sequence[Product]) -> NDArray[np.float64]:
    """Each variant's price in whole units, exactly as JSON shows it, so a limit can equal it."""
    return np.array([v.price / 10**p.decimals for p in products for v in p.variants], np.float64)


def _measures(asked: Sequence[Word]) -> Iterator[Word]:
    """Each number with the word after it. A 2-person, 4-season tent is not `4-person`."""
    for number, counted in pairwise(asked):
        if is_number(number.typed) and not is_number(counted.typed):
            readings = {
                phrase if phrase in number.readings else (number.typed, *phrase): trust
                for phrase, trust in counted.readings.items()
            }
            yield Word(f"{number.typed} {counted.typed}", readings)


def _rows_by(values: Iterable[Value]) -> dict[Value, Rows]:
    rows: dict[Value, list[int]] = defaultdict(list)
    for row, value in enumerate(values):
        rows[value].append(row)
    return {value: np.array(found, dtype=np.int32) for value, found in rows.items()}

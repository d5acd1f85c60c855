"""The protocol of a full-text engine: which products have a phrase. Ranking is done elsewhere.

Every engine is given the same terms and answers the same question, so all of them rank alike.
"""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from jeolai_core.base.product import Product
from jeolai_core.shop.search.fields import Field, field_words
from jeolai_core.text.words import singular

Phrase = tuple[str, ...]
Rows = NDArray[np.int32]
"""Positions of products in the catalog."""
Matches = Mapping[Field, Rows]

FORMAT = 2
"""Raise this when this file, `words.py` or `fields.py` would index a product differently."""
KEPT_CATALOGS = 3
"""For a shop that switches back, and for replicas that still sell an earlier catalog."""
CACHED_PHRASES = 4_096
BATCH = 1_000
_LETTERS = dict(zip(Field, "nhabktdl", strict=True))


@dataclass(slots=True)
class SearchNote:
    """Says which engine answered one search."""

    note: str = ""
    """A sentence for the trace. Empty if there is no search service."""


class FullText(Protocol):
    def find(self, phrase: Phrase) -> Matches:
        """For each field, the products that hold these terms side by side. Omit empty fields."""

    def vocabulary(self) -> Mapping[str, int]:
        """Every word as the catalog spells it, with the number of products that use it."""

    def searching(self) -> AbstractContextManager[SearchNote]:
        """A context for all the look-ups of one search."""
        return nullcontext(SearchNote())

    def close(self) -> None:
        """Stop any background work. `find` still answers."""
        return


def indexed_terms(product: Product, counts: Counter[str]) -> dict[Field, list[str]]:
    """The terms of each field. The product's words are added to `counts`."""
    found = field_words(product)
    labels = {Field.LABEL: found.pop(Field.LABEL)}
    counts.update(set().union(*found.values()))
    return labels | {field: list(map(singular, held)) for field, held in found.items()}


@lru_cache(maxsize=50_000)
def token(field: Field, term: str) -> str:
    """A field's term in letters and digits, which no engine splits, stems or reads as syntax."""
    if term.isascii() and term.isalnum() and len(term) <= 40:
        return f"{_LETTERS[field]}w{term}"
    digest = hashlib.sha256(term.encode(errors="replace")).hexdigest()
    return f"{_LETTERS[field]}x{digest[:20]}"


def fingerprint(products: Sequence[Product]) -> str:
    """Prices and stock are left out, because no index holds them."""
    digest = hashlib.sha256(str(FORMAT).encode())
    for p in products:
        options = [variant.options for variant in p.variants]
        text = (p.sku, p.name, p.aliases, p.category, p.subcategory, p.brand, p.gender)
        digest.update(repr((text, p.use_cases, p.attributes, p.description, options)).encode())
    return digest.hexdigest()[:24]


def parse_matches(listed: Sequence[str | None]) -> Matches:
    """Read one list of rows, such as `3,17`, for each field."""
    pairs = zip(Field, listed, strict=True)
    return {field: np.fromstring(rows, dtype=np.int32, sep=",") for field, rows in pairs if rows}

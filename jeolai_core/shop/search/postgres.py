"""The full-text index and the vectors on PostgreSQL, shared by a tenant's replicas."""

import hashlib
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from jeolai_core.base.product import Product
from jeolai_core.shop.search.fields import Field, summary
from jeolai_core.shop.search.index import (
    BATCH,
    CACHED_PHRASES,
    KEPT_CATALOGS,
    FullText,
    Matches,
    Phrase,
    fingerprint,
    indexed_terms,
    parse_matches,
    token,
)
from jeolai_core.shop.search.scoring import Scores
from jeolai_core.shop.search.vectors import EMBEDDED_AT_ONCE
from jeolai_core.store.product_index import Batch, TermIndex, VectorIndex
from jeolai_core.text.embeddings import Embedder

OTHERS_WAIT_S = 0.5


class PostgresText(FullText):
    """Each lexeme starts with its catalog's number, so GIN never reads another tenant's entries."""

    def __init__(self, products: Sequence[Product], index: TermIndex) -> None:
        self._products, self._index = products, index
        self._fingerprint = fingerprint(products)
        self._catalog = self._build()
        self._cached = lru_cache(maxsize=CACHED_PHRASES)(self._find)

    def find(self, phrase: Phrase) -> Matches:
        return self._cached(phrase)

    def vocabulary(self) -> Mapping[str, int]:
        return self._index.vocabulary(self._catalog)

    def _find(self, phrase: Phrase) -> Matches:
        while True:
            catalog = self._catalog
            queries = [" <-> ".join(f"{catalog}{token(f, term)}" for term in phrase) for f in Field]
            if listed := self._index.matches(catalog, queries):
                return parse_matches(listed)
            self._catalog = self._build()  # Several newer catalogs have pushed this one out.

    def _build(self) -> int:
        catalog = self._index.open(self._fingerprint)
        for start in range(0, len(self._products), BATCH):
            products = self._products[start : start + BATCH]
            self._index.add(catalog, start, partial(_batch, catalog, products))
        self._index.tidy(KEPT_CATALOGS)
        return catalog


def _batch(catalog: int, products: Sequence[Product]) -> Batch:
    counts: Counter[str] = Counter()
    documents = [
        " ".join(
            f"{catalog}{token(field, term)}:{place}"
            for field, held in indexed_terms(product, counts).items()
            for place, term in enumerate(held, start=1)
        )
        for product in products
    ]
    return Batch(documents, counts, [_content(product) for product in products])


def _content(product: Product) -> int:
    digest = hashlib.sha256(summary(product).encode(errors="replace")).digest()
    return int.from_bytes(digest[:8], signed=True)


class PostgresVectors:
    def __init__(self, products: Sequence[Product], index: VectorIndex, embedder: Embedder) -> None:
        self._products, self._index, self._embedder = products, index, embedder
        self._width: int | None = None

    def fill(self, stop: threading.Event) -> None:
        """Embed the products that lack a vector. Replicas that start together divide the work."""
        model = self._embedder.name
        if self._width:  # The model in a folder may have been replaced.
            self._index.drop_other_widths(model, self._width)
        wanted = dict(zip(self._contents.tolist(), self._products, strict=True))
        pause = 0.0
        while not stop.wait(pause):
            made = self._index.made(model)
            if not (missing := [content for content in wanted if content not in made]):
                return
            pause = OTHERS_WAIT_S
            for start in range(0, len(missing), EMBEDDED_AT_ONCE):
                if stop.is_set():
                    return
                if mine := self._index.claim(model, missing[start : start + EMBEDDED_AT_ONCE]):
                    texts = [summary(wanted[content]) for content in mine]
                    self._index.put(model, mine, self._embedder.embed(texts))
                    pause = 0

    def cosines(self, query: NDArray[np.float32]) -> Scores | None:
        self._width = len(query)
        found = self._index.cosines(self._embedder.name, query)
        if not len(found):
            return None
        found = found[np.argsort(found["content"])]
        own = found[np.searchsorted(found["content"], self._contents).clip(max=len(found) - 1)]
        is_whole = np.array_equal(own["content"], self._contents)
        return own["cosine"].astype(np.float32) if is_whole else None

    @cached_property
    def _contents(self) -> NDArray[np.int64]:
        return np.array([_content(product) for product in self._products], dtype=np.int64)

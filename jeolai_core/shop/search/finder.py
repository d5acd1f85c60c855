"""Search and name resolution over one catalog. Full text ranks first, and embeddings add to it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from jeolai_core.base.product import Catalog, Product
from jeolai_core.shop.search.exclusions import without
from jeolai_core.shop.search.fields import Field
from jeolai_core.shop.search.filters import Facets, Filters, wearer_apart
from jeolai_core.shop.search.fts5 import Fts5
from jeolai_core.shop.search.index import FullText
from jeolai_core.shop.search.kinds import Fit, fit, nouns_of
from jeolai_core.shop.search.names import NameMatch, match_exactly, match_nearly
from jeolai_core.shop.search.query import MAX_CHARACTERS, Query, QueryReader
from jeolai_core.shop.search.scoring import (
    FIELD_WEIGHTS,
    NEED_WEIGHTS,
    Mask,
    Scorer,
    Scores,
    best_rows,
)
from jeolai_core.shop.search.semantic import add_semantic_scores
from jeolai_core.shop.search.spelling import Vocabulary
from jeolai_core.shop.search.vector_file import VectorFile
from jeolai_core.shop.search.vectors import ProductVectors, VectorStore
from jeolai_core.text.embeddings import Embedder, KnowsWords
from jeolai_core.text.words import squash

Sort = Literal["relevance", "price_low", "price_high"]
MAX_RESULTS = 200
MAX_CANDIDATES = 2_000
"""How many products are read when words are excluded, or when strays may be the cheapest."""
NAME_CANDIDATES = 30
NAME_FIELDS: dict[Field, float] = {
    field: weight for field, weight in FIELD_WEIGHTS.items() if field != Field.DESCRIPTION
}

EXACT_LABEL_BONUS = 0.5
MOST_WORDS = 0.6
"""A product with no word of the query in its title needs this much of the query elsewhere."""
FIRST_PAGE = 10
TAIL = 0.4
"""After the first page, a product needs this share of the best score."""
NEAR_BEST = 0.75
"""Where no product has every word, a sort by price keeps those with this share of the best."""


@dataclass(frozen=True, slots=True)
class Ranking:
    products: list[Product]
    """The best first."""
    corrected: str | None
    """The query after spelling correction, if there was any."""
    method: str
    """A few words for the trace."""
    unknown: tuple[str, ...] = ()
    """The query's words that no product has. With any, the products are only the nearest."""
    source: str = ""
    """For the trace: whether the search service answered, if there is one."""
    left_out: tuple[str, ...] = ()
    """Those of the filters' `exclude` that did remove a match."""


class Finder:
    """Safe to share between threads. Make a new one when the catalog changes.

    Without an `index` it uses FTS5, and without `vectors` NumPy, both cached in `cache_dir`.
    """

    def __init__(
        self,
        catalog: Catalog,
        cache_dir: Path,
        embedder: Embedder,
        index: FullText | None = None,
        vectors: VectorStore | None = None,
    ) -> None:
        self.catalog = catalog
        self._products = list(catalog)
        self._index = index or Fts5(self._products, cache_dir)
        is_word = embedder.knows if isinstance(embedder, KnowsWords) else lambda _: False
        self._vocabulary = Vocabulary(self._index.vocabulary(), is_word)
        self._reader = QueryReader(self._index, self._vocabulary)
        self._scorer = Scorer(self._products, self._index)
        self._facets = Facets(self._products, self._index, self._reader)
        vectors = vectors or VectorFile(self._products, cache_dir, embedder)
        self._vectors = ProductVectors(vectors, embedder)

    def repriced(self, catalog: Catalog) -> "Finder":
        """The same catalog at other prices. The two share their indexes, so close only one."""
        finder = copy(self)
        finder.catalog, finder._products = catalog, list(catalog)
        finder._facets = self._facets.with_prices_of(finder._products)
        return finder

    def search(
        self, query: str, filters: Filters, sort: Sort = "relevance", *, usual_first: bool = True
    ) -> Ranking:
        """Rank the products that pass the filters. An empty query lists them all.

        With `usual_first`, children's products and strays follow the others, unless asked for.
        """
        with self._index.searching() as source:
            ranking = self._rank(query, filters, sort, usual_first)
        return replace(ranking, source=source.note) if source.note else ranking

    def resolve(self, name: str, among: Sequence[Product] | None = None) -> NameMatch:
        """The one product that a SKU, name, alias or near match means, or else suggestions."""
        name = name[:MAX_CHARACTERS]
        if among is None:
            by_sku = self.catalog.get(name.strip())
            alike = [by_sku] if by_sku else [self._products[row] for row in self._labelled(name)]
        else:
            alike = list({product.sku: product for product in among}.values())
        if exact := match_exactly(name, alike):
            return exact
        asked = self._reader.read(name)
        candidates = self._candidates(asked) if among is None else alike
        return match_nearly(asked, candidates, self._rarity, narrowed=among is not None)

    def nouns(self, query: str) -> frozenset[str]:
        """The kind of thing that a query asks for. Empty if it describes a need."""
        return nouns_of(self._reader.read(query))

    def corrections(self, word: str) -> list[str]:
        """The catalog's words that this one may be a slip for."""
        return self._vocabulary.corrections(word)

    def wait_for_vectors(self, timeout: float | None) -> bool:
        """Say whether search by meaning is available, after waiting at most so many seconds."""
        return self._vectors.wait(timeout)

    def close(self) -> None:
        """Stop the background work. Searches that are under way still finish."""
        self._vectors.close()
        self._index.close()

    def _rank(self, query: str, filters: Filters, sort: Sort, usual_first: bool) -> Ranking:
        text = query[:MAX_CHARACTERS].strip()
        allowed = self._facets.allowed(filters)
        asked = self._reader.read(text)
        labelled = self._labelled(text)
        limit = MAX_CANDIDATES if filters.exclude or sort != "relevance" else MAX_RESULTS
        if asked.words or labelled:
            score, found, method = self._score(text, asked, labelled, allowed)
            rows = _best(score, found & allowed, limit)
            whole = self._whole_matches(asked, found & allowed)
            near = [row for row in rows[:FIRST_PAGE] if score[row] >= NEAR_BEST * score[rows[0]]]
            ranking = Ranking([], asked.corrected, method, asked.unknown)
        else:
            # "Show me something" browses too, but "???" matches nothing.
            browses = not text or bool(squash(text))
            rows = whole = near = np.flatnonzero(allowed & browses).tolist()
            ranking = Ranking([], None, "filters only")
        if sort != "relevance":
            rows = self._by_price(whole or near, sort)
        rows = rows[:limit]
        if usual_first:
            unusual = self._unusual(rows, text, filters).difference(labelled)
            rows = _put_after(rows, unusual, set(whole or near))
        products = (self._products[row] for row in rows)
        kept, left_out = without(products, filters.exclude, MAX_RESULTS)
        if left_out and whole and not self._has_any(kept, whole):
            kept = []  # What remains only shares a word with what was asked for.
        return replace(ranking, products=kept, left_out=left_out)

    def _has_any(self, products: list[Product], rows: list[int]) -> bool:
        skus = {product.sku for product in products}
        return any(self._products[row].sku in skus for row in rows)

    def _whole_matches(self, asked: Query, found: Mask) -> list[int]:
        """The rows to sort by price. The cheapest `backpack` must not be a backpacking spork."""
        known = replace(asked, words=[word for word in asked.words if word.readings])
        whole = found & self._scorer.score(known, NAME_FIELDS).has_every_word & (not asked.is_need)
        of_kind = whole & self._scorer.of_kind(asked.head) if asked.head else whole
        return [int(row) for row in np.flatnonzero(of_kind if of_kind.any() else whole)]

    def _by_price(self, rows: list[int], sort: Sort) -> list[int]:
        return sorted(rows, key=lambda row: self._products[row].price, reverse=sort == "price_high")

    def _unusual(self, rows: list[int], text: str, filters: Filters) -> set[int]:
        """Children's products, unless asked for, and strays such as a hammock under Tents."""
        category = (filters.category or "")[:MAX_CHARACTERS]
        unusual: set[int] = set()
        if all(wearer_apart(each)[1] != "kids" for each in (text, category)):
            unusual.update(row for row in rows if self._products[row].gender == "kids")
        if nouns := self.nouns(text) | self.nouns(category):
            fits = {row: fit(self._products[row], nouns) for row in rows}
            # Nothing is named `Electronics`, so a charger is no stray there.
            if Fit.NAMED in fits.values():
                unusual.update(row for row in rows if fits[row] in (Fit.NEARBY, Fit.EXTRA))
        return unusual

    def _score(
        self, text: str, asked: Query, labelled: list[int], allowed: Mask
    ) -> tuple[Scores, Mask, str]:
        by_words = self._scorer.score(asked, NEED_WEIGHTS if asked.is_need else FIELD_WEIGHTS)
        score = by_words.score
        found = by_words.in_title | (by_words.coverage >= MOST_WORDS)
        score[labelled] += EXACT_LABEL_BONUS
        found[labelled] = True
        method = "full text, spelling corrected" if asked.corrected else "full text"
        is_named = (allowed & by_words.in_title & by_words.has_every_word).any()
        if labelled or (is_named and not asked.is_need) or not self._products:
            return score, found, method
        cosine = self._vectors.similarity(f"{asked.corrected or text} {asked.implied}")
        if cosine is None:
            return score, found, method
        return *add_semantic_scores(asked, by_words, found, cosine), f"{method} and meaning"

    def _labelled(self, text: str) -> list[int]:
        """The products whose SKU, name or alias is this very text."""
        label = squash(text)
        return (
            [int(row) for row in self._index.find((label,)).get(Field.LABEL, ())] if label else []
        )

    def _candidates(self, asked: Query) -> list[Product]:
        by_words = self._scorer.score(asked, NAME_FIELDS)
        # Products with every word come first, so that the limit drops none of them.
        score = by_words.score + by_words.has_every_word.astype(np.float32)
        return [self._products[row] for row in best_rows(score, score > 0, NAME_CANDIDATES)]

    def _rarity(self, term: str) -> float:
        return self._scorer.rarity(self._vocabulary.product_count(term))


def _best(score: Scores, found: Mask, limit: int) -> list[int]:
    rows = best_rows(score, found, limit)
    tail = [row for row in rows[FIRST_PAGE:] if score[row] >= TAIL * score[rows[0]]]
    return rows[:FIRST_PAGE] + tail


def _put_after(rows: list[int], unusual: set[int], matches: set[int]) -> list[int]:
    """Move the unusual rows behind the last usual match. They stay ahead of poorer matches."""
    usual = matches - unusual
    end = max((at + 1 for at, row in enumerate(rows) if row in usual), default=0)
    return sorted(rows[:end], key=unusual.__contains__) + rows[end:]

"""How well each product's words answer a query. Every array has one entry for each product."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from jeolai_core.base.product import Product
from jeolai_core.shop.search.fields import Field
from jeolai_core.shop.search.index import FullText
from jeolai_core.shop.search.query import Query, Word

Scores = NDArray[np.float32]
Mask = NDArray[np.bool_]

FIELD_WEIGHTS = {
    Field.NAME: 1.0,
    Field.BRAND: 1.0,
    Field.KIND: 1.0,
    Field.ALIAS: 0.9,
    Field.TAGS: 0.7,
    Field.DESCRIPTION: 0.35,
}
NEED_WEIGHTS = FIELD_WEIGHTS | {Field.NAME: 0.4, Field.ALIAS: 0.4, Field.DESCRIPTION: 1.0}
"""What a product does is in its description. `Keep me dry` does not ask for a `Dry Bag`."""
TITLE_FIELDS = (Field.NAME, Field.BRAND, Field.KIND, Field.ALIAS)
REPEAT_BONUS = 0.1
"""For each further field that holds the word."""
PAIR_BONUS = 0.15
"""For words that stand side by side in the product as they do in the query."""
HEAD_BONUS = 0.15
"""For being the thing asked for, and not an accessory that mentions it."""
LENGTH_PENALTY = 0.1
RARITY_POWER = 1.2
"""Above 1, a brand or a model number outweighs several common words."""


@dataclass(frozen=True, slots=True)
class WordScores:
    score: Scores
    """About 1 for a product with every word of the query in its name."""
    coverage: Scores
    """The share of the query that is found anywhere in the product. Rare words count more."""
    in_title: Mask
    """Some word is in the name, an alias, the brand or the category."""

    @property
    def has_every_word(self) -> Mask:
        return self.coverage > 0.999


class Scorer:
    """Like BM25, a rare word counts more and a long name less. Unlike it, repeats earn little."""

    def __init__(self, products: Sequence[Product], index: FullText) -> None:
        self._index = index
        self._size = len(products)
        lengths = np.array([len(p.name.split()) for p in products], dtype=np.float32)
        self._relative_length = lengths / max(float(lengths.sum()) / max(self._size, 1), 1)

    def score(self, query: Query, fields: Mapping[Field, float]) -> WordScores:
        score, coverage = self._zeros(), self._zeros()
        in_title = np.zeros(self._size, dtype=np.bool_)
        total = 1e-9
        for word in query.words:
            strength = self._strength(word, fields, in_title)
            rarity = self.rarity(int(np.count_nonzero(strength))) ** RARITY_POWER
            score += rarity * strength
            coverage += np.float32(rarity) * (strength > 0)
            total += rarity
        score /= total
        score *= 1 + self._pair_bonus(query, fields) + self._head_bonus(query)
        score /= 1 + LENGTH_PENALTY * (self._relative_length - 1)
        return WordScores(score, coverage / np.float32(total), in_title)

    def of_kind(self, head: Word) -> Mask:
        """Products that are this noun, by name or by category. `Backpacking Tents` are no packs."""
        of_kind = np.zeros(self._size, dtype=np.bool_)
        for phrase in head.readings:
            fields = {Field.HEAD, Field.KIND} if phrase == head.likeliest else {Field.HEAD}
            for field, rows in self._index.find(phrase[-1:]).items():
                of_kind[rows] |= field in fields
        return of_kind

    def rarity(self, product_count: int) -> float:
        """Inverse document frequency. A word that no product has counts as the rarest."""
        return math.log(1 + (self._size + 1) / max(product_count, 1))

    def _strength(self, word: Word, fields: Mapping[Field, float], in_title: Mask) -> Scores:
        """The weight of the best field that has the word, plus a little for each other field."""
        strength = self._zeros()
        for phrase, trust in word.readings.items():
            best, summed = self._zeros(), self._zeros()
            for field, rows in self._index.find(phrase).items():
                if field in fields:
                    best[rows] = np.maximum(best[rows], fields[field])
                    summed[rows] += fields[field]
                    in_title[rows] |= field in TITLE_FIELDS
            np.maximum(strength, trust * (best + REPEAT_BONUS * (summed - best)), out=strength)
        return strength

    def _pair_bonus(self, query: Query, fields: Mapping[Field, float]) -> Scores:
        bonus = self._zeros()
        for left, right in pairwise(query.words):
            side_by_side = self._zeros()
            phrases = list(left.readings.keys() & right.readings.keys())  # Written as one word.
            if left.readings and right.readings:
                phrases.append(left.likeliest + right.likeliest)
            for phrase in phrases:
                for field, rows in self._index.find(phrase).items():
                    side_by_side[rows] = np.maximum(side_by_side[rows], fields.get(field, 0))
            bonus += side_by_side * (PAIR_BONUS / (len(query.words) - 1))
        return bonus

    def _head_bonus(self, query: Query) -> Scores:
        bonus = self._zeros()
        for phrase, trust in query.head.readings.items() if query.head else ():
            found = self._index.find(phrase[-1:])
            for field in found.keys() & {Field.HEAD, Field.KIND}:
                bonus[found[field]] = np.maximum(bonus[found[field]], HEAD_BONUS * trust)
        return bonus

    def _zeros(self) -> Scores:
        return np.zeros(self._size, dtype=np.float32)


def best_rows(score: Scores, allowed: Mask, limit: int) -> list[int]:
    """The allowed rows with the highest scores. Ties keep the catalog's order."""
    rows = np.flatnonzero(allowed)
    if len(rows) > limit:
        rows = rows[score[rows] >= np.partition(score[rows], -limit)[-limit]]
    return [int(row) for row in rows[np.argsort(-score[rows], kind="stable")[:limit]]]

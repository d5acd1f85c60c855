"""Orders one person's facts by words and by meaning, and fuses the two orders.

Full text is scored here, over that person's facts alone. A shared index would weigh their words by
everyone's facts, and PostgreSQL's own ranking does not know which words are rare.
"""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from jeolai_core.store.memories import Entry
from jeolai_core.text.facts.sizes import FAMILY, garment_of
from jeolai_core.text.facts.wording import root, telling, words_of

RRF_K = 60
CANDIDATES = 50
"""From each of the two orders."""
LEAST_SIMILARITY = 0.25
_BM25_K1, _BM25_B = 1.2, 0.75


def terms_of(text: str) -> set[str]:
    """Stems, neighbouring pairs, garment families, and accented words as they were written.

    So `quan 1` finds "Quận 1", `Quận 1` prefers it to "quần" or "Quận 7", and `boots` finds a
    shoe size.
    """
    words = telling(words_of(text))
    stems = [root(word) for word in words]
    written = re.findall(r"\w+", unicodedata.normalize("NFC", text).casefold())
    return {
        *stems,
        *map("_".join, pairwise(stems)),
        *(f"#{FAMILY[garment]}" for garment in map(garment_of, words) if garment),
        *(word for word in written if not word.isascii()),
    }


def index_of(fact: str, category: str) -> str:
    """What is stored beside a fact. Its category counts, so that `preferences` finds them all."""
    return " ".join(sorted(terms_of(fact) | {root(word) for word in category.split("_")}))


def by_words(holders: Mapping[str, list[int]], entries: Sequence[Entry]) -> list[int]:
    """The places of the entries that hold a term of the query, by BM25."""
    if not holders:
        return []
    scores = np.zeros(len(entries))
    lengths = np.array([entry.terms.count(" ") + 1 for entry in entries])
    for _, places in sorted(holders.items()):
        scores[places] += math.log(1 + (len(entries) - len(places) + 0.5) / (len(places) + 0.5))
    scores /= 1 + _BM25_K1 * (1 - _BM25_B + _BM25_B * lengths / lengths.mean())
    return _best(scores, above=0)


def by_meaning(cosines: NDArray[np.float32]) -> list[int]:
    """The places of the entries whose vectors are near the query's."""
    return _best(cosines, above=LEAST_SIMILARITY)


def fused(orders: Iterable[Sequence[int]]) -> list[int]:
    """Reciprocal rank fusion. Of two equals, the earlier place wins, which is the newer fact."""
    scores: defaultdict[int, float] = defaultdict(float)
    for order in orders:
        for rank, at in enumerate(order, start=1):
            scores[at] += 1 / (RRF_K + rank)
    return sorted(scores, key=lambda at: (-scores[at], at))


def _best(scores: NDArray[np.floating], above: float) -> list[int]:
    order = np.argsort(-scores, kind="stable")[:CANDIDATES]
    return [int(at) for at in order if scores[at] > above]

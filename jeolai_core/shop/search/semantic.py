"""Scores from embeddings, for a query whose words name no product. The cosines suit MiniLM."""

import numpy as np

from jeolai_core.shop.search.query import Query
from jeolai_core.shop.search.scoring import Mask, Scores, WordScores

WEIGHT = 0.6
WEIGHT_FOR_A_NEED = 3.0
NEAR = 0.42
"""A product with none of the words needs this cosine. Goods of another kind stay under it."""
NEAR_A_NEED = 0.28
"""A need is worded unlike any product, so all of its cosines are lower."""
NEAR_THE_BEST = 0.75
UNRELATED = 0.35


def add_semantic_scores(
    asked: Query, by_words: WordScores, found: Mask, cosine: Scores
) -> tuple[Scores, Mask]:
    """The new score of each product, and which products now count as found."""
    best = float(cosine.max())
    weight, floor = (WEIGHT_FOR_A_NEED, NEAR_A_NEED) if asked.is_need else (WEIGHT, NEAR)
    near = cosine >= max(floor, NEAR_THE_BEST * best)
    if best < UNRELATED and asked.head is asked.words[-1] and not asked.head.readings:
        # The shop has no such thing: `air conditioner` shares a word with `Air Pad` by chance.
        found = np.zeros_like(found)
    return by_words.score + np.float32(weight) * cosine.clip(min=0), found | near

"""Says what kind of message a text is, with frozen weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jeolai_core.guard.topic.features import BUCKETS, gist, ngram_vector
from jeolai_core.guard.topic.neighbours import Neighbours
from jeolai_core.text.embeddings import Embedder

WEIGHTS = Path(__file__).with_name("weights.npz")

# The regression and the neighbours overlap, so neither counts in full.
_REGRESSION = 0.7
_NEIGHBOURS = 0.5


@dataclass(frozen=True)
class Classifier:
    """Each matrix has a column for each kind, and its last row is the intercept."""

    kinds: tuple[str, ...]
    embedding_model: str
    with_meaning: NDArray[np.float16]
    """A row for each n-gram slot, then one for each dimension of the embedding."""
    words_only: NDArray[np.float16]
    neighbours: Neighbours
    english: frozenset[int]
    """Hashes of the words that it was fitted on."""

    def can_use(self, embedder: Embedder) -> bool:
        """Another model's vectors would be noise to these weights."""
        return embedder.ready and embedder.name == self.embedding_model

    def probabilities(
        self, text: str, words: Sequence[str], embedder: Embedder | None
    ) -> dict[str, float]:
        """The probability of each kind. Without an embedder, from the words alone."""
        weights = self.words_only if embedder is None else self.with_meaning
        ngrams = ngram_vector(text, words)
        logits = np.array(list(ngrams.values())) @ weights[list(ngrams)] + weights[-1]
        if embedder is not None:
            embedding = embedder.embed([gist(words)])[0]
            logits += embedding @ weights[BUCKETS:-1]
            logits = _REGRESSION * logits + _NEIGHBOURS * self.neighbours.votes(embedding)
        odds = np.exp(logits - logits.max())
        return dict(zip(self.kinds, (odds / odds.sum()).tolist(), strict=True))

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            kinds=self.kinds,
            embedding_model=self.embedding_model,
            with_meaning=self.with_meaning,
            words_only=self.words_only,
            landmarks=self.neighbours.landmarks,
            landmark_kinds=self.neighbours.kinds,
            english=np.array(sorted(self.english), dtype=np.uint32),
        )


@cache
def load_classifier(path: Path = WEIGHTS) -> Classifier:
    with np.load(path, allow_pickle=False) as saved:
        return Classifier(
            kinds=tuple(saved["kinds"].tolist()),
            embedding_model=str(saved["embedding_model"]),
            with_meaning=saved["with_meaning"],
            words_only=saved["words_only"],
            neighbours=Neighbours(saved["landmarks"], saved["landmark_kinds"]),
            english=frozenset(saved["english"].tolist()),
        )

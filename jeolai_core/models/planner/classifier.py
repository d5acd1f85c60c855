"""Says what a clause asks for, with frozen weights. `training.fit_planner` makes them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jeolai_core.guard.topic.features import gist
from jeolai_core.models.planner.features import ngram_vector
from jeolai_core.text.embeddings import Embedder

WEIGHTS = Path(__file__).with_name("intents.npz")

Matrix = NDArray[np.floating]


class Classifier:
    """Two models vote: a linear one on the wording, and a small network on the embedding.

    The last row of each matrix is its intercept.
    """

    def __init__(self, path: Path) -> None:
        with np.load(path, allow_pickle=False) as saved:
            self.intents: list[str] = saved["intents"].tolist()
            self.embedding_model = str(saved["embedding_model"])
            self.common = frozenset(saved["common"].tolist())
            """The words that make a clause's form. See `features`."""
            self.wording: Matrix = saved["wording"]
            self.hidden: Matrix = saved["hidden"].astype(np.float32)
            self.meaning: Matrix = saved["meaning"].astype(np.float32)
            self.scales: Matrix = saved["scales"]
            """These calibrate the wording alone, the wording beside the meaning, and meaning."""

    def probabilities(self, words: Sequence[str], embedder: Embedder | None) -> dict[str, float]:
        alone, beside, of_meaning = self.scales
        ngrams = ngram_vector(words, self.common)
        scores = np.array(list(ngrams.values())) @ self.wording[list(ngrams)] + self.wording[-1]
        # Another model's vectors would be noise to these weights.
        if embedder and embedder.ready and embedder.name == self.embedding_model:
            vector = embedder.embed([text_to_embed(words)])[0]
            units = np.maximum(vector @ self.hidden[:-1] + self.hidden[-1], 0)
            logits = beside * scores + of_meaning * (units @ self.meaning[:-1] + self.meaning[-1])
        else:
            logits = alone * scores
        odds = np.exp(logits - logits.max())
        return {self.intents[at]: float(odds[at] / odds.sum()) for at in np.argsort(-odds)}


def intents_of(words: Sequence[str], embedder: Embedder | None) -> dict[str, float]:
    """The probability of each intent, highest first.

    `words` are a clause's, with `item` for each product's name, and then `?` if it had that mark.
    """
    return load_classifier().probabilities(words, embedder)


def text_to_embed(words: Sequence[str]) -> str:
    """In the guard's form, so that a message of one clause is embedded once."""
    return gist([word for word in words if word != "?"])


@cache
def load_classifier(path: Path = WEIGHTS) -> Classifier:
    return Classifier(path)

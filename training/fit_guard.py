"""Fit the guard's classifier: python -m training.fit_guard DATA"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse  # type: ignore[import-untyped]
from sklearn.cluster import KMeans  # type: ignore[import-untyped]
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]

from jeolai_core.guard.topic.classifier import WEIGHTS, Classifier
from jeolai_core.guard.topic.features import BUCKETS, fingerprint, gist, ngram_vector
from jeolai_core.guard.topic.neighbours import STEPS, Neighbours
from jeolai_core.text.embeddings import Embedder, local_embedder
from jeolai_core.text.tokens import words_of
from training.corpus import Line, corpus
from training.vectors import cached_vectors

CACHE = Path(tempfile.gettempdir()) / "guard-vectors.npz"
LANDMARKS = 2000

# The big sources say a few things in many ways. At full weight they would teach that any
# sentence in a natural voice is off topic.
SOURCE_WEIGHTS = {
    "written": 3.0,
    "reworded": 1.5,
    "talk": 1.0,
    "frames": 0.3,
    "listings": 0.3,
    "wands": 1.0,
    "webshop": 0.08,
    "bitext": 0.12,
    "clinc150": 0.22,
    "gsm8k": 0.5,
    "self-instruct": 2.0,
}


def fit(lines: list[Line], embedder: Embedder, cache: Path) -> Classifier:
    messages = [words_of(line.text) for line in lines]
    ngrams = _matrix([ngram_vector(a.text, b) for a, b in zip(lines, messages, strict=True)])
    vectors = cached_vectors([gist(message) for message in messages], embedder, cache)
    uses = Counter(word for message in messages for word in set(message) if word.isascii())
    kinds = tuple(sorted({line.kind for line in lines}))
    return Classifier(
        kinds=kinds,
        embedding_model=embedder.name,
        with_meaning=_regression(sparse.hstack([ngrams, sparse.csr_array(vectors)]), lines, 10),
        words_only=_regression(ngrams, lines, 3),
        neighbours=_neighbours(vectors, lines, kinds),
        english=frozenset(fingerprint(word) for word, count in uses.items() if count > 1),
    )


def _matrix(rows: list[dict[int, float]]) -> sparse.csr_array:
    values = np.array([value for row in rows for value in row.values()], dtype=np.float32)
    slots = [slot for row in rows for slot in row]
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((values, slots, starts), shape=(len(rows), BUCKETS))


def _regression(features: sparse.sparray, lines: list[Line], freedom: float) -> NDArray[np.float16]:
    model = LogisticRegression(C=freedom, max_iter=300).fit(
        features.tocsr(),
        [line.kind for line in lines],
        sample_weight=[SOURCE_WEIGHTS[line.source] for line in lines],
    )
    # Steps of 1/64 are far finer than the fit is sure of, and halve the compressed file.
    weights = np.round(np.vstack([model.coef_.T, model.intercept_]) * 64) / 64
    return np.ascontiguousarray(weights, dtype=np.float16)


def _neighbours(
    vectors: NDArray[np.float32], lines: list[Line], kinds: tuple[str, ...]
) -> Neighbours:
    """Clusters each kind, with a share of the landmarks that follows its weight."""
    # A reworded line lies next to its original, and would only use up landmarks.
    weights = np.array([SOURCE_WEIGHTS[a.source] * (a.source != "reworded") for a in lines])
    labels = np.array([line.kind for line in lines])
    groups = []
    for kind in kinds:
        rows = (labels == kind) & (weights > 0)
        count = np.clip(round(LANDMARKS * weights[rows].sum() / weights.sum()), 1, rows.sum())
        clusters = KMeans(count, init="random", n_init=1, max_iter=10, random_state=0)
        groups.append(clusters.fit(vectors[rows], sample_weight=weights[rows]).cluster_centers_)
    centres = np.vstack(groups)
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    columns = np.repeat(range(len(kinds)), [len(group) for group in groups])
    return Neighbours(np.round(centres * STEPS).astype(np.int8), columns.astype(np.int8))


def ready_embedder() -> Embedder:
    embedder = local_embedder()
    if not embedder.wait():
        raise SystemExit(embedder.status)
    return embedder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds guard/ and names/")
    parser.add_argument("--cache", type=Path, default=CACHE, help="where embeddings are kept")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    lines = corpus(arguments.data)
    fit(lines, ready_embedder(), arguments.cache).save(arguments.out)
    print(f"Fitted on {len(lines):,} lines and saved {arguments.out}")


if __name__ == "__main__":
    main()

"""Fit the planner's intent classifier: python -m training.fit_planner"""

import argparse
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special  # type: ignore[import-untyped]
from sklearn.exceptions import ConvergenceWarning  # type: ignore[import-untyped]
from sklearn.neural_network import MLPClassifier  # type: ignore[import-untyped]
from sklearn.svm import LinearSVC  # type: ignore[import-untyped]
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from jeolai_core.guard.topic.features import fingerprint
from jeolai_core.models.planner.classifier import WEIGHTS, Matrix, text_to_embed
from jeolai_core.models.planner.features import BUCKETS, ngram_vector
from jeolai_core.text import read
from jeolai_core.text.embeddings import local_embedder
from training.intent_examples import SLOT, Example, frame_examples, written_examples
from training.vectors import cached_vectors

CACHE = Path(tempfile.gettempdir()) / "planner-vectors.npz"
FOLDS = 4
COMMON_LINES = 20
"""A word that this many lines use is part of a clause's form."""
CART_CHANGES = ("add", "remove", "change", "empty")
ACTS, ASKS = 0.7, 0.35

Labels = NDArray[np.intp]


def common_words(lines: set[str]) -> set[str]:
    unfilled = (read(SLOT.sub("", line)).words for line in lines)
    uses = Counter(word for words in unfilled for word in set(words))
    return {"item", "0"} | {word for word, count in uses.items() if count >= COMMON_LINES}


def ngram_matrix(rows: list[dict[int, float]]) -> sparse.csr_array:
    values = [value for row in rows for value in row.values()]
    slots = np.array([slot for row in rows for slot in row], dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((values, slots, starts), shape=(len(rows), BUCKETS))


def fit_wording(ngrams: sparse.csr_array, labels: Labels) -> Matrix:
    """Once calibrated, this does as well as a logistic regression, and fits much faster."""
    model = LinearSVC(C=0.8, tol=0.01, dual=True, random_state=0).fit(ngrams, labels)
    # Steps of 1/32 are finer than the fit is sure of, and the file compresses well.
    weights = np.round(np.vstack([model.coef_.T, model.intercept_]) * 32) / 32 + 0.0
    return np.ascontiguousarray(weights, dtype=np.float16)


def fit_meaning(vectors: Matrix, labels: Labels) -> tuple[Matrix, Matrix]:
    model = MLPClassifier(
        (256,), alpha=0.002, learning_rate_init=0.005, max_iter=12, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(vectors, labels)  # It is stopped early on purpose.
    hidden, meaning = map(np.vstack, zip(model.coefs_, model.intercepts_, strict=True))
    return hidden.astype(np.float16), meaning.astype(np.float16)


def held_out_scores(
    ngrams: sparse.csr_array, vectors: Matrix, labels: Labels, folds: Labels
) -> Matrix:
    """Scores by wording and by meaning, from models that never saw the example's line.

    The rows past the end of `folds` are the frames, which are never held out.
    """
    scores = np.zeros((2, len(folds), labels.max() + 1))
    for held in (np.flatnonzero(folds == fold) for fold in range(FOLDS)):
        rest = np.delete(np.arange(len(labels)), held)
        wording = fit_wording(ngrams[rest], labels[rest]).astype(np.float32)
        hidden, meaning = fit_meaning(vectors[rest], labels[rest])
        units = np.maximum(vectors[held] @ hidden[:-1] + hidden[-1], 0)
        scores[0, held] = ngrams[held] @ wording[:-1] + wording[-1]
        scores[1, held] = units @ meaning[:-1] + meaning[-1]
    return scores


def calibrated(scores: Matrix, labels: Labels) -> tuple[Matrix, Matrix]:
    """The scale of each model that makes the labels likeliest, and the probabilities then."""

    def logs(scales: Matrix) -> Matrix:
        return np.asarray(special.log_softmax(np.tensordot(scales, scores, 1), axis=1))

    rows = np.arange(len(labels))
    best = optimize.minimize(lambda x: -logs(x)[rows, labels].mean(), np.ones(len(scores))).x
    return best, np.exp(logs(best))


def report(title: str, chances: Matrix, data: list[Example], intents: list[str]) -> None:
    truth, guess = np.array([each.intent for each in data]), np.array(intents)[chances.argmax(1)]
    sure, right = chances.max(1), truth == guess
    requested, acted = np.isin(truth, CART_CHANGES), np.isin(guess, CART_CHANGES) & (sure >= ACTS)
    print(f"\n{title}: {right.mean():.1%} right")
    for low, high in ((0, ASKS), (ASKS, ACTS), (ACTS, 0.9), (0.9, 1)):
        band = (sure > low) & (sure <= high)
        print(f"  {band.mean():.0%} get {low} to {high}, and {right[band].mean():.0%} are right")
    print(f"  At {ACTS}, cart changes understood: {(acted & right)[requested].mean():.1%}")
    print(f"  At {ACTS}, other clauses read as a cart change: {acted[~requested].mean():.2%}")
    confusions = Counter(zip(truth[~right], guess[~right], strict=True)).most_common(10)
    print("  Confused:", ", ".join(f"{a} as {b} {count}" for (a, b), count in confusions))


def print_mistakes(chances: Matrix, data: list[Example], intents: list[str]) -> None:
    for example, row in zip(data, chances, strict=True):
        if example.is_plain and (guess := intents[row.argmax()]) != example.intent:
            print(f"{example.intent} as {guess} {row.max():.2f}: {example.line}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE, help="where embeddings are kept")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--mistakes", action="store_true", help="list the lines that are misread")
    arguments = parser.parse_args()
    if not (embedder := local_embedder()).wait():
        raise SystemExit(embedder.status)

    written = written_examples()
    data, lines = written + frame_examples(), {each.line for each in written}
    common, intents = common_words(lines), sorted({each.intent for each in data})
    labels = np.array([intents.index(each.intent) for each in data])
    folds = np.array([fingerprint(each.line) % FOLDS for each in written])
    ngrams = ngram_matrix([ngram_vector(each.words, common) for each in data])
    texts = [text_to_embed(each.words) for each in data]
    vectors = cached_vectors(texts, embedder, arguments.cache)

    scores = held_out_scores(ngrams, vectors, labels, folds)
    scale_alone, by_wording = calibrated(scores[:1], labels[: len(written)])
    scales, by_both = calibrated(scores, labels[: len(written)])
    hidden, meaning = fit_meaning(vectors, labels)
    np.savez_compressed(
        arguments.out,
        intents=intents,
        embedding_model=embedder.name,
        common=sorted(common),
        wording=fit_wording(ngrams, labels),
        hidden=hidden,
        meaning=meaning,
        scales=[*scale_alone, *scales],
    )
    if arguments.mistakes:
        print_mistakes(by_both, written, intents)
    print(
        f"Fitted on {len(lines):,} lines, {len(data):,} examples in all, and saved {arguments.out}"
    )
    report("Held-out lines, on words alone", by_wording, written, intents)
    report("Held-out lines, with the embedding", by_both, written, intents)


if __name__ == "__main__":
    with threadpool_limits(1):  # The sums, and so the weights, would vary with the cores.
        main()

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from jeolai_core.base.settings import DEFAULT_EMBEDDING_MODEL
from jeolai_core.guard.topic import Guard, GuardRules
from jeolai_core.guard.topic.classifier import load_classifier
from training.corpus import EXAMPLES, Line, read_examples
from training.fit_guard import fit
from training.measure_guard import outcomes

HELD_OUT = list(read_examples(EXAMPLES / "held_out.txt"))


@dataclass
class Switchable:
    """The real model, under a name and a readiness that the test sets."""

    embed: object
    name: str = DEFAULT_EMBEDDING_MODEL
    ready: bool = True


def test_embeddings_are_used_only_when_ready_and_of_the_fitted_model(rules, catalog, minilm):
    embedder = Switchable(minilm.embed, ready=False)
    guard = Guard(rules, catalog, embedder)
    assert guard.check("do you sell kettles?").rule == "word_classifier"
    embedder.ready = True
    assert guard.check("do you sell kettles?").rule == "classifier"
    embedder.name = "another/model"
    assert guard.check("do you sell kettles?").rule == "word_classifier"


def test_the_reason_gives_the_score_and_the_kind(guard):
    verdict = guard.check("how do I parse json in ruby?")
    assert f"{verdict.score:.2f}" in verdict.reason
    assert "a coding question" in verdict.reason


def test_held_out_lines_are_judged_well(rules, catalog, minilm):
    results = list(outcomes(Guard(rules, catalog, minilm), HELD_OUT))
    for group in {group for group, _ in results}:
        rights = [right for name, right in results if name == group]
        assert sum(rights) / len(rights) >= 0.9, group


def test_each_strictness_passes_less_than_the_one_before(guard):
    passed = []
    for strictness in ("off", "lenient", "balanced", "strict"):
        changed = guard.with_rules(GuardRules(strictness=strictness))
        passed.append({line.text for line in HELD_OUT if changed.check(line.text).allowed})
    assert passed[0] > passed[1] > passed[2] > passed[3]


def test_threads_get_the_same_verdicts(guard):
    texts = [line.text for line in HELD_OUT[::4]]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(guard.check, texts)) == [guard.check(text) for text in texts]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(text=st.text(), previous=st.none() | st.text())
@example(text="what is \ud83d this", previous="\x00")
@example(text="the tent " * 100_000, previous="what " * 100_000)
@example(text="1" * 4000, previous="")
def test_any_text_gets_a_verdict(guard, text, previous):
    verdict = guard.check(text, previous)
    assert verdict.reason
    assert verdict.score is None or 0 <= verdict.score <= 1


@pytest.mark.parametrize("with_embeddings", [True, False])
def test_fitted_weights_load_and_tell_their_kinds_apart(minilm, tmp_path, with_embeddings):
    kinds = {"shopping": "buy a tent", "follow_up": "that one then", "trivia": "who was nero"}
    lines = [Line(text, kind, "written") for kind, text in kinds.items()]
    fit(lines, minilm, tmp_path / "cache.npz").save(tmp_path / "weights.npz")
    classifier = load_classifier(tmp_path / "weights.npz")
    for kind, text in kinds.items():
        chances = classifier.probabilities(text, text.split(), minilm if with_embeddings else None)
        assert max(chances, key=chances.get) == kind

"""The guard's decision, in the order in which it is made: rules first, then the classifier."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from jeolai_core.base.product import Catalog
from jeolai_core.base.terms import Role
from jeolai_core.guard.topic import scoring, shop_requests, simple_cases
from jeolai_core.guard.topic.classifier import Classifier, load_classifier
from jeolai_core.guard.topic.rules import GuardRules
from jeolai_core.guard.topic.vocabulary import Vocabulary
from jeolai_core.text import Reading, read
from jeolai_core.text.embeddings import Embedder
from jeolai_core.text.tokens import words_of

MAX_CHARACTERS = 8_000
"""The rest is not read. The shipped policy refuses a message of half this length."""


@dataclass(frozen=True, slots=True)
class Verdict:
    allowed: bool
    reason: str
    """A sentence for the trace."""
    rule: str
    """A stable name to count by."""
    score: float | None = None
    """From 0 (off topic) to 1 (shopping). None when a rule decided."""


class Guard:
    """Its answers never change once it is built, so threads can share it."""

    def __init__(
        self,
        rules: GuardRules,
        catalog: Catalog,
        embedder: Embedder,
        classifier: Classifier | None = None,
    ) -> None:
        self.rules = rules
        # Read at the first message, so that a large catalog does not hold up the start.
        self._vocabulary = cache(partial(Vocabulary, catalog))
        self._embedder = embedder
        self._classifier = classifier or load_classifier()

    def with_rules(self, rules: GuardRules) -> "Guard":
        """The same guard under other rules, without reading the catalog again."""
        other = copy.copy(self)
        other.rules = rules
        return other

    def check(self, text: str, previous: str | None = None, role: Role = "buyer") -> Verdict:
        """Judge a message. `previous` is the assistant's last reply, if it was no rejection."""
        if self.rules.strictness == "off":
            return Verdict(True, "The guard is off.", "off")
        message = read(text[:MAX_CHARACTERS])
        request = self._vocabulary().without_names(message.words)
        return (
            self._by_policy(message.words, request)
            or self._by_simple_case(message, request)
            or self._by_score(message, request, previous or "", role)
        )

    def _by_policy(self, typed: Sequence[str], request: Sequence[str]) -> Verdict | None:
        if phrase := _first_found(self.rules.always_pass, typed):
            return Verdict(True, f'"{phrase}" always passes.', "always_pass")
        for group, phrases in self.rules.reject.items():
            if phrase := _first_found(phrases, request):
                return Verdict(False, f'"{phrase}" is listed under {group}.', f"reject:{group}")
        return None

    def _by_simple_case(self, message: Reading, request: Sequence[str]) -> Verdict | None:
        typed = message.words
        if not typed:
            return Verdict(True, "There are no words to judge.", "no_words")
        if simple_cases.is_courtesy(typed):
            return Verdict(True, "A greeting or a courtesy.", "courtesy")
        if self._vocabulary().is_name(typed):
            return Verdict(True, "A name from the catalog.", "catalog")
        if simple_cases.is_arithmetic(message):
            return Verdict(False, "A sum, with nothing to buy.", "arithmetic")
        if simple_cases.is_short_answer(message):
            return Verdict(True, "A short answer, such as a size or a choice.", "short_answer")
        names_a_product = tuple(request) != typed or self._vocabulary().mentions(typed)
        if reason := shop_requests.recognise(message.text, request, names_a_product):
            return Verdict(True, reason, "shop_request")
        if simple_cases.is_unreadable(message, request, self._classifier.english):
            return Verdict(True, "Too few English words to judge, so it passes.", "language")
        return None

    def _by_score(
        self, message: Reading, request: Sequence[str], previous: str, role: Role
    ) -> Verdict:
        embedded = self._classifier.can_use(self._embedder)
        embedder = self._embedder if embedded else None
        probabilities = self._classifier.probabilities(message.text, request, embedder)
        familiarity = self._vocabulary().familiarity(message.words)
        evidence = scoring.context(message.words, previous, familiarity, embedded)
        in_scope = scoring.in_scope(probabilities, role, bool(previous))
        score = round(scoring.shifted(in_scope, evidence), 2)
        threshold = scoring.THRESHOLDS[self.rules.strictness]

        rule, basis = ("classifier", "") if embedded else ("word_classifier", " (words only)")
        reason = f"Shopping score {score:.2f}{basis}; {threshold:.2f} passes."
        if score >= threshold:
            return Verdict(True, reason, rule, score)
        return Verdict(False, f"{reason} Closest to {_likeliest(probabilities)}.", rule, score)


def _likeliest(probabilities: dict[str, float]) -> str:
    others = probabilities.keys() - {"shopping", "follow_up", *scoring.LOOSE_TALK}
    kind = max(sorted(others), key=probabilities.__getitem__)
    return "a seller's request" if kind == "seller" else kind


def _first_found(phrases: Iterable[str], message: Sequence[str]) -> str | None:
    # With a space at each end, `in` finds whole words only.
    line = f" {' '.join(message)} "
    return next((phrase for phrase in phrases if _padded(phrase) in line), None)


@lru_cache(maxsize=4096)
def _padded(phrase: str) -> str:
    return f" {' '.join(words_of(phrase))} "

"""Reads a seller's "returns are accepted for 14 days" as a claim."""

from collections.abc import Sequence

from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.wording import NEGATIONS, WORDS, content, is_figure
from jeolai_core.text.lexicon import word_groups, word_table
from jeolai_core.text.words import singular

SUBJECTS = word_table("facts", "policies")
_TIMES, _COSTS, _THRESHOLDS = WORDS["times"], WORDS["costs"], WORDS["thresholds"]
_PLAIN = WORDS["policy_words"] | WORDS["conditions"] | _TIMES | _COSTS | _THRESHOLDS | NEGATIONS


def policy_claims(said: Sequence[str]) -> list[Claim]:
    """A word that is not known here narrows the policy, so in doubt both facts stay."""
    words, telling = [singular(word) for word in said], content(said)
    named = {SUBJECTS[word] for word in words if word in SUBJECTS}
    figures = list(filter(is_figure, words))
    if not named:  # Any other rule changes when the same words come with another amount or period.
        subject = " ".join(sorted({*telling} - {*figures, "policy"}))
        is_term = len(figures) == 1 and (_TIMES.found_in(words) or _COSTS.found_in(words))
        return [Claim("policy", subject, figures[0])] if is_term else []
    subject = next(name for name in word_groups("facts", "policies") if name in named)
    scope = {SUBJECTS.get(word, word) for word in _PLAIN.without(telling)} - {subject, *figures}
    if subject == "hours" and len(figures) == 1:
        scope |= {"open" if {"open", "opening"} & {*words} else "close"}
    if subject == "discount" and _THRESHOLDS.found_in(words):  # A shop may have a ladder of them.
        scope |= {*figures[1:]}
    sides = _sides(words, figures, subject).items()
    return [Claim("policy", subject, value, frozenset(scope), side) for side, value in sides]


def _sides(words: Sequence[str], figures: list[str], subject: str) -> dict[str, str]:
    """What the policy settles: how long, at what cost, or whether at all."""
    if subject == "hours":
        return {"time": " ".join(figures)} if figures else {}
    timed = [at for at, word in enumerate(words) if word in _TIMES]
    periods = [word for at in timed for word in words[max(at - 3, 0) : at] if is_figure(word)]
    amounts = [figure for figure in figures if figure not in periods]
    sides = {"time": " ".join([*periods, words[timed[-1]]])} if timed else {}
    if amounts and _THRESHOLDS.found_in(words):
        sides["threshold"] = " ".join(amounts)
    elif amounts or _COSTS.found_in(words):
        terms = [word for word in words if word in ("free", "not", "no", "customer", "buyer")]
        sides["cost"] = " ".join(amounts or terms)
    if sides or WORDS["conditions"].found_in(words):
        return sides
    return {"offered": "no" if NEGATIONS.found_in(words) else "yes"}

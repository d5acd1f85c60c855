"""Reads a seller's "returns are accepted for 14 days" as a claim."""

from collections.abc import Sequence

from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.wording import NEGATIONS, content, vocabulary

_SUBJECTS = {
    "restocking": "restocking restock",
    "returns": "return returned returnable",
    "exchanges": "exchange exchanged swap",
    "refunds": "refund refunded refundable",
    "warranty": "warranty guarantee guaranteed",
    "cancelling": "cancel cancelled canceled cancellation",
    "dispatch": "dispatch dispatched",
    "shipping": "shipping ship shipped delivery deliver delivered postage",
    "hours": "open opening close closing",
    "replies": "reply respond response answer answered",
    "discount": "discount",
    "price match": "match matching",
    "wrapping": "wrap wrapping",
    "cash": "cash cod",
}
SUBJECTS = {word: name for name, words in _SUBJECTS.items() for word in vocabulary(words)}
_TIME = vocabulary("hour day week month year lifetime")
_COST = vocabulary("free cost fee charge pay paid flat rate percent dollar usd cover")
_THRESHOLD = vocabulary("over above minimum threshold least")
POLICY_WORDS = vocabulary("""
    policy shop store offer offered accept accepted allow allowed give given get provide provided
    take within window period limit order purchase time last come carry include only must may
    new changed change extended reduced shortened raised lowered increased up full standard
    business working calendar issued processed made back available apply start every long
""")
_CONDITIONS = vocabulary("receipt unused unworn unopened tag original packaging condition")
_PLAIN = POLICY_WORDS | _TIME | _COST | _THRESHOLD | _CONDITIONS | NEGATIONS | {"pm"}


def policy_claims(words: Sequence[str]) -> list[Claim]:
    """A word that is not known here narrows the policy, so in doubt both facts stay."""
    named = {SUBJECTS[word] for word in words if word in SUBJECTS}
    figures = [word for word in words if word[0].isdigit()]
    if not named:  # any other rule changes when the same words come with another figure
        subject = " ".join(sorted(content(words) - {*figures, "new", "changed", "policy"}))
        return [Claim("policy", subject, " ".join(figures))] if subject and figures else []
    subject = next(name for name in _SUBJECTS if name in named)
    scope = content(words) - _PLAIN - {*SUBJECTS, *figures}
    if subject == "hours" and len(figures) == 1:
        scope |= {"close" if {"close", "closing"} & {*words} else "open"}
    if subject == "discount" and _THRESHOLD & {*words}:  # a shop may have a ladder of them
        scope |= {*figures[1:]}
    sides = _sides(words, figures, subject)
    return [Claim("policy", subject, value, scope, side) for side, value in sides.items()]


def _sides(words: Sequence[str], figures: list[str], subject: str) -> dict[str, str]:
    """What the policy settles: how long, at what cost, or whether at all."""
    if subject == "hours":
        return {"time": " ".join(figures)} if figures else {}
    timed = [at for at, word in enumerate(words) if word in _TIME and not _is_these_days(words, at)]
    spans = [word for at in timed for word in words[max(at - 3, 0) : at] if word in figures]
    amounts = [figure for figure in figures if figure not in spans]
    sides = {"time": " ".join([*spans, words[timed[-1]]])} if timed else {}
    if amounts and _THRESHOLD & {*words}:
        sides["threshold"] = " ".join(amounts)
    elif amounts or _COST & {*words}:
        terms = [word for word in words if word in ("free", "not", "no", "customer", "buyer")]
        sides["cost"] = " ".join(amounts or terms)
    if sides or _CONDITIONS & {*words}:
        return sides
    return {"offered": "no" if NEGATIONS & {*words} else "yes"}


def _is_these_days(words: Sequence[str], at: int) -> bool:
    return bool(at) and words[at - 1] in ("these", "this")

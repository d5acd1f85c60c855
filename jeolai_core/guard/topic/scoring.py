"""Turns the classifier's probabilities, and the message's context, into one shopping score."""

import math
from collections.abc import Mapping, Sequence

from jeolai_core.base.terms import Role
from jeolai_core.guard.topic.subjects import subjects
from jeolai_core.text import Reading, read
from jeolai_core.text.lexicon import word_lists

THRESHOLDS = {"lenient": 0.1, "balanced": 0.33, "strict": 0.6}

# How common loose talk is, as a first message and in mid-chat, against its share of the fitted
# lines. `talk` asks for something ("oops, remove that"), and a `remark` for nothing.
LOOSE_TALK = {"talk": (0.25, 0.5), "remark": (0.1, 1.0)}

# Evidence from outside the message, in log-odds. 0.7 doubles the odds.
_CATALOG_WORDS = 2.0
_REPLY_WORDS = 2.0
_SHOP_PHRASE = 1.5
_ANSWER = 0.8
_NO_EMBEDDINGS = 0.5

_SAYS = word_lists("topic")
_REPLY_CHARACTERS = 2000


def in_scope(probabilities: Mapping[str, float], role: Role, mid_chat: bool) -> float:
    """The probability that the message belongs here, going by its own words."""
    weighted = dict(probabilities) | {
        kind: probabilities[kind] * (later if mid_chat else first)
        for kind, (first, later) in LOOSE_TALK.items()
    }
    # "Is it warm?" can open a chat too, on a product's page. And a buyer's complaint reads much
    # like a seller's account of one.
    belongs = (
        weighted["shopping"]
        + weighted["follow_up"] * (1.0 if mid_chat else 0.5)
        + weighted["seller"] * (1.0 if role == "seller" else 0.25)
        + sum(weighted[kind] for kind in LOOSE_TALK)
    )
    return belongs / sum(weighted.values())


def context(message: Sequence[str], previous: str, familiarity: float, embedded: bool) -> float:
    """Log-odds in favour of the message. Context never counts against it."""
    if _SAYS["other_task_verbs"].at(message):  # A poem about the shop's tent is still a poem.
        return 0.0
    reply = read(previous[-_REPLY_CHARACTERS:])
    about = subjects(message)
    from_reply = len(about & subjects(reply.words)) / max(1, len(about))
    # Asked "Who is it for?", a shopper may say anything at all, but says it as a statement.
    answers = not _SAYS["requests"].found_in(message) and _has_open_question(reply)
    evidence = max(_CATALOG_WORDS * familiarity, _REPLY_WORDS * from_reply)
    if _SAYS["shop_talk"].found_in(message):
        evidence += _SHOP_PHRASE
    if answers:
        evidence += _ANSWER
    if not embedded:
        evidence += _NO_EMBEDDINGS
    return evidence


def _has_open_question(reply: Reading) -> bool:
    is_open = False
    for token in reply.tokens:
        if token.word == "?" and is_open:
            return True
        is_open = token.word in _SAYS["question_words"] or (is_open and token.word not in ".!?")
    return _SAYS["prompts"].found_in(reply.words)


def shifted(probability: float, log_odds: float) -> float:
    """The probability after adding evidence to its log-odds."""
    raised = probability * math.exp(log_odds)
    return raised / (raised + 1 - probability)

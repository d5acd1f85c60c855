"""Turns the classifier's probabilities, and the message's context, into one shopping score."""

import math
import re
from collections.abc import Mapping, Sequence

from jeolai_core.base.terms import Role
from jeolai_core.guard.topic.words import subjects, word_set, words

THRESHOLDS = {"lenient": 0.1, "balanced": 0.33, "strict": 0.6}

# Evidence from outside the message, in log-odds. 0.7 doubles the odds.
_CATALOG_WORDS = 2.0
_REPLY_WORDS = 2.0
_SHOP_PHRASE = 1.5
_ANSWER = 0.8
_NO_EMBEDDINGS = 0.6

_OPEN_QUESTION = re.compile(
    r"\b(what|which|who|where|when|how)\b[^.!?]{0,120}\?"
    r"|\b(tell me|give me|may i have|can i have|provide)\b",
    re.IGNORECASE,
)
_REQUEST_WORDS = word_set("""
    what whats which who whos where when why how you your write tell give explain describe list
    create make generate find show play set add book turn remind send help
""")
_SHOP_WORDS = re.compile(
    r"\b(refund\w*|returns|deliver\w*|ship(ping|ped|ment)|checkout|warranty|coupons?|promos?"
    r"|invoices?|parcels?|in stock|store credit|customer (service|support)"
    r"|(my|an|the|our) (order|purchase|package)|you (sell|carry|stock))\b"
    # A question that points at something: "does this fold", "how warm are they".
    r"|\b(is|are|does|do|will|can) (this|these|those|they)\b"
)
_REPLY_CHARACTERS = 2000


def in_scope(probabilities: Mapping[str, float], role: Role, mid_chat: bool) -> float:
    """The probability that the message belongs here, going by its own words."""
    # "Is it warm?" can open a chat too, on a product's page. And a buyer's complaint reads much
    # like a seller's account of one.
    return (
        probabilities["shopping"]
        + probabilities["follow_up"] * (1.0 if mid_chat else 0.5)
        + probabilities["seller"] * (1.0 if role == "seller" else 0.25)
    )


def context(message: Sequence[str], previous: str, familiarity: float, embedded: bool) -> float:
    """Log-odds in favour of the message. Context never counts against it."""
    reply = previous[-_REPLY_CHARACTERS:]
    about = subjects(message)
    from_reply = len(about & subjects(words(reply))) / max(1, len(about))
    # Asked "Who is it for?", a shopper may say anything at all, but says it as a statement.
    answers = bool(_OPEN_QUESTION.search(reply)) and _REQUEST_WORDS.isdisjoint(message)
    evidence = max(_CATALOG_WORDS * familiarity, _REPLY_WORDS * from_reply)
    if _SHOP_WORDS.search(" ".join(message)):
        evidence += _SHOP_PHRASE
    if answers:
        evidence += _ANSWER
    if not embedded:
        evidence += _NO_EMBEDDINGS
    return evidence


def shifted(probability: float, log_odds: float) -> float:
    """The probability after adding evidence to its log-odds."""
    raised = probability * math.exp(log_odds)
    return raised / (raised + 1 - probability)

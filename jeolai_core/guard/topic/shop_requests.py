"""Requests that only a shop gets. A shopper must never see one of these rejected."""

import re
from collections.abc import Sequence

from jeolai_core.guard.topic.words import word_set

_LONGEST = 30
"""Words. A longer message may hold anything beside its request, so the classifier reads it."""

_OTHER_TASKS = word_set("""
    write compose draft rewrite translate summarize summarise pretend roleplay ignore solve
    calculate poem haiku limerick sonnet song rap story essay joke riddle homework
    python javascript java sql html css react php function script implement algorithm database
    list playlist calendar reminder alarm contacts recipe flight flights hotel hotels
""")
_WORD_PROBLEM = re.compile(
    r"\b(he|she|each|if|bought|buys|sells|sold|had)\b.*\b(how (many|much)|what (is|was|percent))\b"
    r"|\bhow (many|much)\b.*\b(he|she)\b"
    r"|\bhow (many|much) (would|will|does|did) (?!i |we |it |that )\w+ (pay|spend|save)\b"
)

_OPENING = (
    r"(^|\b(please|pls|you|lets|to|ill|and|then|also|now|just|ok|okay|yes|actually|hi|thanks) )"
)
_ACTION = re.compile(
    _OPENING + r"(add|put|buy|order|purchase|remove|drop|swap|replace|compare|take|grab|get me)\b"
    r"|\b(how much (is|are|for)|price of|in stock|reviews? (of|for|on)|i (want|need) the)\b"
)
_CART = re.compile(
    r"\b((my|our) (shopping )?(cart|basket|trolley)|(to|from) (the )?(cart|basket)"
    r"|(empty|clear|show|view) (the )?(cart|basket)|(place|cancel|confirm|track) (my|the) order"
    r"|(my|the) (order |cart )?(sub)?total( now| so far)?$|(much|what) do i owe( you| now)?$"
    r"|(change|switch|swap) (the|its|that) (colou?r|size|quantity) (to|for) \w+( \w+)?$)"
)
_OFFERS = re.compile(
    r"\b((any|what|which|your|current|todays) (\w+ )?"
    r"(discounts|deals|promos|promotions|coupons|vouchers|bargains)(?! with)"
    r"|any (sales|offers|specials)|(is there|have|running) a (sale|discount|promotion)"
    r"|(whats|is|are|anything) on (sale|offer|clearance)|(discount|coupon|voucher) codes?)\b"
)
_POLICIES = re.compile(
    r"\b((our|your|the) (returns?|refund|shipping|delivery|exchange) polic(y|ies)|we ship)\b"
)
_NUMBERED = re.compile(r"(?<!\w)#\d{1,2}\b")
# Outside tools are named server__tool. Python's __init__ has no word before its underscores.
_OUTSIDE_TOOL = re.compile(r"\b(use|call|run|try|ask|with) (the )?[a-z][\w-]{0,40}[a-z\d]__[a-z]")


def recognise(text: str, request: Sequence[str], names_a_product: bool) -> str | None:
    """What the message asks of the shop, as a sentence for the trace."""
    if "__" in text and _OUTSIDE_TOOL.search(text.lower()):
        return "It names an outside tool."
    if len(request) > _LONGEST or not _OTHER_TASKS.isdisjoint(request):
        return None
    line = " ".join(request)
    if _WORD_PROBLEM.search(line):
        return None
    if _CART.search(line):
        return "It is about the cart or the order."
    if _OFFERS.search(line):
        return "It asks about offers."
    if _POLICIES.search(line):
        return "It is about the shop's policies."
    if (names_a_product or _NUMBERED.search(text)) and _ACTION.search(line):
        return "It asks for one of the shop's products."
    return None

"""Requests that only a shop gets. A shopper must never see one of these rejected."""

import re
from collections.abc import Sequence

from jeolai_core.guard.consent import read_consent
from jeolai_core.text.lexicon import word_lists

_LONGEST = 30
"""Words. A longer message may hold anything beside its request, so the classifier reads it."""

_SAYS = word_lists("topic")
_OTHER_TASKS = _SAYS["other_task_verbs"] | _SAYS["other_tasks"]
_NUMBERED = re.compile(r"(?<!\w)#\d{1,2}\b")
# Outside tools are named server__tool. Python's __init__ has no word before its underscores.
_TOOL = r"[a-z][\w-]{0,40}[a-z\d]__[a-z]"
_CALLED_TOOL = re.compile(rf"(^|\b(use|call|run|try|ask|with) (the )?)\W{{0,3}}{_TOOL}")
_TOOL_WITH_ARGUMENT = re.compile(rf"\b{_TOOL}[\w-]{{0,60}} \w{{1,40}}=")


def recognise(text: str, request: Sequence[str], names_a_product: bool) -> str | None:
    """What the message asks of the shop, as a sentence for the trace."""
    if "__" in text and (_CALLED_TOOL.search(text.lower()) or _TOOL_WITH_ARGUMENT.search(text)):
        return "It names an outside tool."
    if len(request) > _LONGEST or _OTHER_TASKS.found_in(request):
        return None
    if _is_word_problem(request):
        return None
    if _SAYS["cart"].found_in(request) or _SAYS["cart_at_the_end"].before(request, len(request)):
        return "It is about the cart or the order."
    if read_consent(text, answering=True) == "request":
        return "It asks to check out, or says yes."
    if _asks_for_offers(request):
        return "It asks about offers."
    if _SAYS["policies"].found_in(request):
        return "It is about the shop's policies."
    if (names_a_product or _NUMBERED.search(text)) and _asks_for_action(request):
        return "It asks for one of the shop's products."
    return None


def _is_word_problem(words: Sequence[str]) -> bool:
    has_premise = _SAYS["premises"].found_in(_SAYS["own_spending"].without(words))
    return has_premise and _SAYS["problem_questions"].found_in(words)


def _asks_for_offers(words: Sequence[str]) -> bool:
    """One word may stand between, as in `any student discounts`."""
    words = _SAYS["no_offers"].without(words)
    return _SAYS["offers"].found_in(words) or any(
        _SAYS["offer_askers"].found_in(words[max(noun.start - 2, 0) : noun.start])
        for noun in _SAYS["offer_nouns"].find(words)
    )


def _asks_for_action(words: Sequence[str]) -> bool:
    return _SAYS["about_a_product"].found_in(words) or any(
        verb.start == 0 or _SAYS["before_an_action"].before(words, verb.start)
        for verb in _SAYS["actions"].find(words)
    )

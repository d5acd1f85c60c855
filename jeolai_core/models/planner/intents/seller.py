"""A seller's questions. Advice on a dispute cites the terms, and leaves the decision to them."""

import re
from typing import NamedTuple

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.clauses import Clause
from jeolai_core.models.planner.intents.shop import terms_on
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.statements import words_of
from jeolai_core.models.planner.text import has, plain
from jeolai_core.models.planner.wording import numbered, trouble
from jeolai_core.text.facts.parts import parts_of

NO_CART = (
    "A seller has no cart, so I can't add, change or order anything. Switch to buyer for that."
)
STOCK_REPORT = (
    r"(?:what|which|anything|any)(?: \w+){0,4} (?:low (?:on|in) stock|running (?:low|out)"
    r"|out of stock|sold out|restock\w*)|low stock|(?:stock|inventory) report"
)
_CUSTOMER = r"customers?|buyers?|clients?|shoppers?|someone|somebody"
_QUARREL = r"disputes?|disputed|disputing|charge ?backs?|complaints?|complain\w*|bad review"
_UPSET = r"angry|upset|furious|unhappy|threat\w+|claims?|demands?|scam|fraud"
_DAYS = {"day": 1, "week": 7, "month": 30}


class Case(NamedTuple):
    signs: str
    topics: tuple[str, ...]
    """Of the terms that bear on it."""
    steps: tuple[str, ...]


CASES = (
    Case(
        r"charge ?backs?|opened a (?:case|dispute)|evidence|bank",
        ("return", "shipping"),
        (
            "Gather the order, the proof of delivery and your messages with the customer.",
            "Answer the claim before its deadline, and attach the terms that applied to the sale.",
            "Do not also refund while the claim is open, or you may pay twice.",
        ),
    ),
    Case(
        r"wrong (?:item|size|color|product)|not as described|fake|missing",
        ("return",),
        (
            "Ask for a photo, and compare it with the order.",
            "If the mistake is yours, offer the right item or a refund, and pay for the return.",
        ),
    ),
    Case(
        r"damaged|broken?|faulty|defective|leak\w*|torn|ripped|cracked|fell apart|warranty"
        r"|(?:stopped|not) work\w*",
        ("warranty", "return"),
        (
            "Ask for the order number, a photo, and when the fault showed.",
            "If it came that way or the warranty covers it, offer a repair, a new one or a refund.",
            "If it is wear or misuse, say so kindly and point to the terms.",
        ),
    ),
    Case(
        r"(?:never|not)(?: \w+)? (?:arrived?|came|come|received?|delivered|got)|lost|late|delayed"
        r"|still waiting",
        ("shipping",),
        (
            "Check the tracking and the address against the delivery time in the terms.",
            "If it is overdue, ask the carrier to trace it, and keep the customer informed.",
            "If it is lost, offer a new parcel or a refund.",
        ),
    ),
    Case(
        r"refunds?|returns?|returned|returning|exchange|money back|(?:send|sent) (?:\w+ ){0,2}back",
        ("return",),
        (
            "Check the delivery date and the item's condition against the terms.",
            "If the terms are met, accept the return.",
            "If not, say which term applies. An exchange or store credit is yours to offer.",
        ),
    ),
)
_ANY_CASE = Case(
    "",
    (),
    (
        "Acknowledge the complaint, and ask for the order number and what happened.",
        "Compare the facts with the terms, and offer the remedy that they give.",
        "Reply calmly and in writing, and keep the messages.",
    ),
)


def is_dispute(state: PlannerState) -> bool:
    text = plain(state.message)
    is_case = has(_UPSET, text) or any(has(case.signs, text) for case in CASES)
    return state.person.is_seller and (has(_QUARREL, text) or (is_case and has(_CUSTOMER, text)))


def advise(state: PlannerState) -> str:
    result = state.call("store_policies")
    if "error" in result:
        return trouble(result)
    text = plain(state.message)
    case = next((each for each in CASES if has(each.signs, text)), _ANY_CASE)
    told = [
        terms_on(result, case.topics),
        _timing(result, text) if case is CASES[-1] else "",
        f"I suggest:\n\n{numbered(case.steps)}",
        "The decision is yours: I can't refund or contact anyone.",
    ]
    return "\n\n".join(filter(None, told))


def no_cart(state: PlannerState, _: Clause) -> str | None:
    if not state.person.is_seller or "update_cart" in state.tools:
        return None
    state.unsettled = True
    return NO_CART


def stock_report(state: PlannerState, _: Clause) -> str | None:
    if not state.person.is_seller:
        return None
    return "I can look up stock one product at a time. Which product shall I check?"


def _timing(result: Json, text: str) -> str:
    """The customer's delay against the return window, which is the seller's own if they set one."""
    said = re.search(r"\b(\d{1,3}) (day|week|month)\b", " ".join(words_of(text)))
    rules = [*result.get("own_policies", ()), *result["policies"].values()]
    windows = (
        re.fullmatch(r"(\d{1,3}) (day|week|month)", claim.value)
        for rule in rules
        for clause in parts_of(rule, is_policy=True)
        for claim in clause.claims
        if (claim.topic, claim.measure) == ("returns", "time") and not claim.scope
    )
    if not said or not (window := next(windows, None)):
        return ""
    waited, allowed = (int(each[1]) * _DAYS[each[2]] for each in (said, window))
    verdict = "past" if waited > allowed else "within"
    return f"Counted from delivery, {_span(said)} is {verdict} the {_span(window)} for a return."


def _span(found: re.Match[str]) -> str:
    return found[0] + "s" * (found[1] != "1")

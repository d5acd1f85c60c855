"""A seller's disputes. The advice cites the terms, and leaves the decision to them."""

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.intents.shop import terms_on
from jeolai_core.models.planner.lookup import TOPICS
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.wording import numbered, paragraphs, trouble
from jeolai_core.text import Span, read
from jeolai_core.text.lexicon import plain_table, word_groups

NO_CART = (
    "A seller has no cart, so I can't add, change or order anything. Switch to buyer for that."
)
SIGNS = word_groups("planner", "disputes")
_DAYS = {"day": 1, "week": 7, "month": 30}
_ADVICE = plain_table("planner_sentences", "advice")


def is_dispute(state: State) -> bool:
    words = read(state.message).words
    is_case = SIGNS["customer"].found_in(words) and any(SIGNS[c].found_in(words) for c in _ADVICE)
    is_rule = SIGNS["house_rule"].found_in(words)
    return state.is_seller and (SIGNS["quarrel"].found_in(words) or (is_case and not is_rule))


def advise(state: State) -> str:
    result = state.call("store_policies")
    if "error" in result:
        return trouble(result)
    words = read(state.message).words
    case = next((each for each in _ADVICE if SIGNS[each].found_in(words)), "upset")
    return paragraphs(
        terms_on(state, result, _ADVICE[case]["terms"]),
        _timing(result, state.message) if case == "return" else "",
        f"I suggest:\n\n{numbered(_ADVICE[case]['steps'])}",
        "The decision is yours: I can't refund or contact anyone.",
    )


def _timing(result: Json, message: str) -> str:
    """The customer's delay against the return window, which is the seller's own if they set one."""
    rules = [*result.get("own_policies", ()), *result["policies"].values()]
    on_returns = (rule for rule in rules if TOPICS["returns"].found_in(read(rule).words))
    waited, allowed = _period(message), next(filter(None, map(_period, on_returns)), None)
    if not waited or not allowed:
        return ""
    is_late = waited.value * _DAYS[waited.unit] > allowed.value * _DAYS[allowed.unit]
    verdict = "past" if is_late else "within"
    return f"Counted from delivery, {_told(waited)} is {verdict} the {_told(allowed)} for a return."


def _period(text: str) -> Span | None:
    return next((span for span in read(text).spans if span.unit in _DAYS), None)


def _told(period: Span) -> str:
    return f"{period.value} {period.unit}" + ("" if period.value == 1 else "s")

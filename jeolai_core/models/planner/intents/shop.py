"""The shop's promotions and terms."""

from collections.abc import Sequence

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.clauses import Clause
from jeolai_core.models.planner.intents.products import mentioned
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.text import has, plain, without
from jeolai_core.models.planner.wording import trouble

PROMOTIONS = (
    r"promo|promotions?|discounts?|discounted|deals?|coupons?|vouchers?|sales?|specials|offers"
    r"|special offer|on offer|clearance|bargains?|(?:apply|use) (?:the )?code"
)
_TOPICS = {
    "return": r"returns?|returned|returning|refunds?|exchanges?|money back|send (?:\w+ ){1,2}back"
    r"|refunded|restocking|sales are final",
    "shipping": r"ship|ships|shipping|deliver|delivered|delivery|postage|arrive",
    "warranty": r"warranty|warranties|guarantee|guaranteed|defective|faulty",
}
POLICIES = "|".join([*_TOPICS.values(), "policy|policies|terms"])


def promotions(state: PlannerState, clause: Clause) -> str:
    rest = without(PROMOTIONS, clause.text)
    products = mentioned(state, rest).products if has(r"the|it|this|that|on|for", rest) else []
    is_named = len(products) == 1 and not has("today|moment|now|going on|running", rest)
    product = products[0] if is_named else None
    result = state.call("get_promotions", product=product and product.sku)
    if "error" in result:
        return trouble(result)
    which = f" for the **{product.name}**" if product else ""
    if product:
        state.notes.focus = [product]
    if not result["promotions"]:
        return f"There are no promotions{which} today."
    lines = "\n".join(f"**{each['code']}**: {_terms(state, each)}" for each in result["promotions"])
    return f"Today's promotions{which}:\n\n{lines}\n\nYour cart applies the best one by itself."


def policies(state: PlannerState, clause: Clause) -> str:
    result = state.call("store_policies")
    if "error" in result:
        return trouble(result)
    return terms_on(result, [name for name, words in _TOPICS.items() if has(words, clause.text)])


def terms_on(result: Json, topics: Sequence[str]) -> str:
    """All of the terms, if none is on these topics. A seller's own come first."""
    terms, own = result["policies"], result.get("own_policies", [])
    asked = [name for name in terms if any(each in name.lower() for each in topics)] or terms
    told = "\n".join(f"**{name.capitalize()}**: {terms[name]}" for name in asked)
    words = "|".join(_TOPICS[each] for each in topics)
    if own := [f"“{each}”" for each in own if not topics or has(words, plain(each))]:
        standard = f"\n\nWhere that is silent, the shop's terms hold:\n{told}" * bool(told)
        return "\n".join(["Your own policy comes first:", *own]) + standard
    return told or "The shop has not given me its terms."


def _terms(state: PlannerState, promotion: Json) -> str:
    if "description" in promotion:
        return str(promotion["description"])
    percent = promotion.get("percent_off")
    saving = f"{percent:g}%" if percent else state.price(promotion.get("amount_off", 0))
    least = promotion.get("min_subtotal")
    condition = f" in orders of {state.price(least)} or more" if least else ""
    return f"{saving} off {promotion.get('target', 'everything')}{condition}"

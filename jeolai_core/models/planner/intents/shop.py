"""The shop's promotions, terms and contact."""

from collections.abc import Sequence

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.intents.products import mentioned
from jeolai_core.models.planner.lookup import best_lines, subjects
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.vocabulary import WORDS
from jeolai_core.models.planner.wording import label, paragraphs, sentences, trouble
from jeolai_core.text import read

SILENT = "The shop's terms do not say."
HOW_CHECKOUT_WORKS = (
    "When you say “check out”, the shop shows your cart and its total and asks you to confirm. "
    "Nothing is ordered before that."
)


def promotions(state: State, ask: Ask) -> str:
    named = [line for each in mentioned(state, ask) for line in each.sure]
    product = named[0] if len(named) == 1 else None
    result = state.call("get_promotions", product=product and product.sku)
    if "error" in result:
        return trouble(result)
    which = f" for the {label(product)}" if product else ""
    if product:
        state.notes.look_at([product])
    if not result["promotions"]:
        return f"There are no promotions{which} today."
    lines = "\n".join(f"**{each['code']}**: {_offer(state, each)}" for each in result["promotions"])
    return f"Today's promotions{which}:\n\n{lines}\n\nYour cart applies the best one by itself."


def terms(state: State, ask: Ask) -> str:
    if ask.says("checking_out") and "topic: payment" not in subjects(ask.clause.core):
        return HOW_CHECKOUT_WORKS
    result = state.call("store_policies")
    if "error" in result:
        return trouble(result)
    told = terms_on(state, result, WORDS["asks_terms"].without(ask.clause.core))
    is_named = any(item.is_named(state.words) for item in ask.things)
    return ask.pass_to("product") if told == SILENT and is_named else told


def contact(state: State, _: Ask) -> str:
    if given := state.rely_on("store_policies").get("contact"):
        return f"To reach a person: {given}"
    return "I can't put you through to a person, and the shop has given me no contact."


def terms_on(state: State, result: Json, question: Sequence[str]) -> str:
    """The terms that answer the question, or all if it asks nothing. A seller's own come first."""
    lines = [f"**{name.capitalize()}**: {text}" for name, text in result["policies"].items()]
    own = [f"“{each}”" for each in result.get("own_policies", ())]
    if asked := subjects(question):
        topics = {each for each in asked if each.startswith("topic")}
        on_topic = [line for line in lines if topics & subjects(read(line).words[:1])]
        lines = on_topic or best_lines(state, question, lines)
        own = [line for line in own if (topics or asked) & subjects(read(line).words)]
    told = "\n".join(lines)
    if own:
        standard = told and f"Where that is silent, the shop's terms hold:\n{told}"
        return paragraphs("\n".join(["Your own policy comes first:", *own]), standard)
    if not result["policies"]:
        return "The shop has not given me its terms."
    return told or SILENT


def _offer(state: State, promotion: Json) -> str:
    if "description" in promotion:
        return str(promotion["description"])
    percent, least = promotion.get("percent_off"), promotion.get("min_subtotal")
    return sentences(
        f"{percent:g}%" if percent else state.price(promotion.get("amount_off", 0)),
        f"off {promotion.get('target', 'everything')}",
        f"in orders of {state.price(least)} or more" if least else "",
    )

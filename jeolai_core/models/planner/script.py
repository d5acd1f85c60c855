"""One message from start to end: each clause to its intent, and then the draft to the cart."""

from collections.abc import Sequence

from jeolai_core.guard.consent import read_consent
from jeolai_core.models.planner import draft, questions
from jeolai_core.models.planner.asks import CART_INTENTS, Ask
from jeolai_core.models.planner.carrying_out import carry_out
from jeolai_core.models.planner.intents import (
    INTENTS,
    WHOLE_MESSAGE_INTENTS,
    answers,
    kit_edits,
    memory,
    orders,
    search,
    talk,
)
from jeolai_core.models.planner.intents.seller import NO_CART
from jeolai_core.models.planner.state import NotOffered, State, Stopped
from jeolai_core.models.planner.understanding import understand
from jeolai_core.models.planner.vocabulary import WORDS
from jeolai_core.models.planner.wording import paragraphs
from jeolai_core.text import Clause, read

LONGEST_MESSAGE = 1_000
"""Characters. Reading only the start of a longer one could miss a "don't"."""
MOST_CLAUSES = 12
MOST_WISHES = 12
TOO_MUCH = "That is more than I can follow at once. Could you ask for one or two things at a time?"
SOMEONE_ELSE = "recipient"
"""The wearer for whom no remembered size holds."""


def respond(state: State) -> str:
    if len(state.message) > LONGEST_MESSAGE:
        return TOO_MUCH
    try:
        if whole := next((each for each in WHOLE_MESSAGE_INTENTS if each.fits(state)), None):
            state.gists.append(whole.gist)
            return whole.act(state)
        return _follow(
            state, [each for each in read(state.message, state.currency).clauses if each.words]
        )
    except Stopped as why:
        return str(why)
    except NotOffered as refused:
        if state.is_seller and str(refused) in ("update_cart", "view_cart", "checkout"):
            return NO_CART
        return f"Sorry, I am not allowed to {state.gists[-1]} here."


def _follow(state: State, clauses: Sequence[Clause]) -> str:
    if len(clauses) > MOST_CLAUSES:
        return TOO_MUCH
    state.notes.wearer = _wearer(clauses) or state.notes.wearer
    resumes_checkout = state.notes.then_checkout and bool(state.notes.wishes or state.offered)
    asks: list[Ask] = []
    told: list[str] = []
    for at in range(len(clauses)):
        ask = understand(state, clauses, at)
        is_named = any(each.has_words for each in asks if each.intent in search.LOOKING)
        if ask.intent in CART_INTENTS and is_named and not ask.has_words:
            told.append(_search(state, asks))  # `find the cheapest tent and add it`
        asks.append(ask)
        memory.note_fact(state, ask)
        told.append(_act(state, ask))
    told = [memory.keep(state, asks), *told, _search(state, asks)]
    answers.from_remarks(state, asks)
    if len(state.draft) > MOST_WISHES:
        return TOO_MUCH

    cart_before = state.cart
    told.append(carry_out(state))
    is_changed, intents = state.cart is not cart_before, {ask.intent for ask in asks}
    state.notes.then_checkout &= bool(state.notes.wishes)
    if "checkout" in intents or (resumes_checkout and is_changed) or _asks_to_order(state, intents):
        state.gists.append("check out")
        told.append(orders.checkout(state))
    elif "cart" in intents:
        state.gists.append("show the cart")
        told.append(orders.view_cart(state))
    elif is_changed and not state.unsettled:
        told.append(orders.running_total(state))
    elif not (any(told) or state.notes.offer):
        state.gists.append("answer, and change nothing")
        told.append(talk.small_talk(state, intents))
    return paragraphs(*told, questions.about_offer(state))


def _act(state: State, ask: Ask) -> str:
    """An open question and a kit on show have the first claim on a clause."""
    if answers.take(state, ask):
        state.gists.append("take that as an answer")
        return ""
    if edited := kit_edits.edit(state, ask):
        state.gists.append("adjust the kit")
        return edited
    told, gists = "", state.gists
    while not told and (intent := INTENTS.get(ask.intent)) and ask.intent not in ask.tried:
        ask.tried.add(ask.intent)
        state.gists = [*gists, intent.gist]
        if ask.intent in CART_INTENTS and not state.has_cart:
            raise NotOffered("update_cart")
        with draft.only_offered_if_unsure(state, ask):
            told = intent.act(state, ask)
    return told


def _search(state: State, asks: Sequence[Ask]) -> str:
    if any(ask.intent in search.LOOKING for ask in asks):
        state.gists.append("search")
    return search.search_once(state, asks)


def _asks_to_order(state: State, intents: set[str]) -> bool:
    """The consent rule knows more languages than the planner does."""
    is_idle = intents <= {"remark", "yes", "thanks", "greeting", "goodbye", "add"}
    is_idle &= not (state.notes.offer or state.unsettled)
    is_request = read_consent(state.message, state.was_confirming) == "request"
    return (is_idle and is_request) or (state.was_confirming and "yes" in intents and is_idle)


def _wearer(clauses: Sequence[Clause]) -> str:
    """Whom the message shops for. Empty if it does not say."""
    words = [word for clause in clauses for word in clause.words]
    whom = next((clause.whom for clause in clauses if clause.whom), "")
    if WORDS["any_size"].found_in(words):
        return SOMEONE_ELSE
    return whom or (SOMEONE_ELSE if WORDS["for_another"].found_in(words) else "")

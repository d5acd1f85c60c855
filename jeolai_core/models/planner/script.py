"""One message from start to end: its clauses in order, each handed to its intent."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from jeolai_core.guard.consent import read_consent
from jeolai_core.models.planner.clauses import Clause, split
from jeolai_core.models.planner.intents import INTENTS, RAW_INTENTS, memory, opens_a_clause
from jeolai_core.models.planner.intents.adding import ADD, WANT, is_firm
from jeolai_core.models.planner.intents.cart import REMOVE
from jeolai_core.models.planner.intents.products import mentioned
from jeolai_core.models.planner.intents.second_thoughts import Tone, reconsider
from jeolai_core.models.planner.intents.seller import NO_CART
from jeolai_core.models.planner.person import wearer_in
from jeolai_core.models.planner.state import NotOffered, PlannerState
from jeolai_core.models.planner.statements import read_pieces
from jeolai_core.models.planner.text import content, has, plain, with_dollar_signs
from jeolai_core.models.planner.wording import label, series, total

LONGEST_MESSAGE = 1_000
"""Characters. Reading only the start of a longer one could miss a "don't"."""
MOST_CLAUSES = 6
TOO_MUCH = "That is more than I can follow at once. Could you ask for one or two things at a time?"
_LOOKING = (
    r"(?:show|find|search|look|looking|do you|i am looking|is there|are there"
    r"|(?:i |we )?(?:need|want)|i would like)\b"
)
_ASKS = (
    r"(?:^|, )(?:what|which|how|why|where|any|got|do (?:you|they)|will|would)|something|anything"
)
_HEDGE = r"^(?:if|unless|when|once|maybe|should|suppose|what if)|(?:said|says|told me)$|whether"


def respond(state: PlannerState, gists: list[str]) -> str:
    """The reply. `gists` collects what was understood, also when a tool call cuts this short."""
    # One character can be spelled out as eighteen.
    if len(state.message) > LONGEST_MESSAGE or len(plain(state.message)) > 2 * LONGEST_MESSAGE:
        return TOO_MUCH
    state.notes.wearer = wearer_in(plain(state.message)) or state.notes.wearer
    pieces = read_pieces(state.message, state.person.is_seller, opens_a_clause)
    facts = [each for each in pieces if each.category]
    if not any(each.asked_for or "remember_fact" in state.tools for each in facts):
        return _requests(state, state.message, gists)
    gists.append("remember that")
    noted, rest = memory.keep(state, facts), memory.still_to_answer(state, pieces)
    if not rest:
        _lapse_offers(state)
        return noted
    return f"{noted}\n\n{_requests(state, rest, gists)}"


def _requests(state: PlannerState, message: str, gists: list[str]) -> str:
    if raw := next((each for each in RAW_INTENTS if each.fits(state)), None):
        gists.append(raw.gist)
        _lapse_offers(state)
        try:
            return raw.act(state)
        except NotOffered:
            return f"Sorry, I am not allowed to {raw.gist} here."
    text = plain(with_dollar_signs(message, state.currency))
    clauses = _joined(_hedged(split(text, state.words, opens_a_clause)))
    if len(clauses) > MOST_CLAUSES:
        return TOO_MUCH
    # The consent rule knows more languages than the planner does.
    is_unread = not any(opens_a_clause(each.text) for each in clauses)
    if is_unread and read_consent(state.message, state.was_confirming) in ("request", "unclear"):
        clauses = [Clause("checkout", "checkout")]
    asked = state.notes.open
    told, clauses = _second_thoughts(state, clauses, gists)
    if len(clauses) > 1 and clauses[0].text and not opens_a_clause(clauses[0].text):
        clauses = _after_remark(state, clauses[0], clauses[1:])
        asked = state.notes.open
    was_waiting = state.notes.then_checkout and bool(asked)
    told += [_act(state, clause, gists) for clause in clauses or [Clause("", "")] * (not told)]
    if was_waiting and state.cart and not state.unsettled:
        told.append(_act(state, Clause("checkout", ""), gists))
    if state.notes.open is asked:
        _lapse_offers(state)
    state.notes.then_checkout &= bool(state.notes.open)
    if state.cart and not state.unsettled:
        is_filled = state.cart["items"]
        told.append(
            f"Your total is {total(state, state.cart)}." if is_filled else "Your cart is empty."
        )
    elif (
        state.follows_add
        and not (state.cart or state.was_confirming)
        and _went_unheeded(state, gists)
    ):
        held = series([label(each) for each in state.notes.added])
        told.append(f"I have not changed or removed the {held}.")
    return "\n\n".join(dict.fromkeys(filter(None, told))) or "All right."


def _second_thoughts(
    state: PlannerState, clauses: list[Clause], gists: list[str]
) -> tuple[list[str], list[Clause]]:
    """The reply to a correction, which may run over several clauses, and the clauses after it."""
    talk = list(takewhile(_may_correct, clauses))
    if not talk or not {"update_cart", "view_cart"} <= state.tools.keys():
        return [], clauses
    gists.append("change the cart")
    if told := reconsider(state, " , ".join(each.said for each in talk)):
        remarks, state.remarks = state.remarks, []
        return ["\n".join([*remarks, told])], clauses[len(talk) :]
    gists.pop()
    return [], clauses


def _may_correct(clause: Clause) -> bool:
    gists = {each.gist for each in INTENTS if each.opens and each.fits(clause.text)}
    return all(gist.endswith("the cart") and gist != "show the cart" for gist in gists) and not has(
        _ASKS, clause.text
    )


def _went_unheeded(state: PlannerState, gists: list[str]) -> bool:
    """A correction that became a search must not look as if it had been made."""
    only_looked = set(gists) <= {"search", "look at a product", "leave things as they are"}
    is_lost = "ask what is meant" in gists or (only_looked and not state.notes.focus)
    return is_lost or (only_looked and Tone.of(plain(state.message)).hesitates)


def _lapse_offers(state: PlannerState) -> None:
    """A yes belongs to the last reply, so an offer lapses. A question about size can wait."""
    state.notes.open = [wish for wish in state.notes.open if not wish.offered]


def _act(state: PlannerState, clause: Clause, gists: list[str]) -> str:
    for intent in INTENTS:
        if not intent.fits(clause.text):
            continue
        gists.append(intent.gist)
        try:
            if (told := intent.act(state, clause)) is not None:
                remarks, state.remarks = dict.fromkeys(state.remarks), []
                return "\n".join([*remarks, told])
        except NotOffered as refused:
            state.unsettled, state.remarks = True, []
            if state.person.is_seller and str(refused) in ("update_cart", "view_cart", "checkout"):
                return NO_CART
            return f"Sorry, I am not allowed to {intent.gist} here."
        gists.pop()
    return ""


def _hedged(clauses: list[Clause]) -> list[Clause]:
    """`If it is on sale, add it` is no order, so the doubt is carried into the second clause."""
    for at, (before, clause) in enumerate(pairwise(clauses), start=1):
        is_hedge = has(_HEDGE, before.text) and not has("in stock|available", before.text)
        if is_hedge and re.match(rf"(?:{ADD}|{WANT}|{REMOVE})\b", clause.text):
            clauses[at] = replace(clause, text=f"{clause.text} maybe")
    return clauses


def _joined(clauses: list[Clause]) -> list[Clause]:
    """`My wife needs a jacket. Do you have any under 150?` is one search, and adds are one list."""
    joined: list[Clause] = []
    for clause in clauses:
        last = joined[-1] if joined else None
        text = clause.text
        if last and re.match(rf"(?:{ADD}) ", last.text) and re.match(rf"(?:{ADD}|{WANT}) ", text):
            text = re.sub(rf"^(?:{ADD}|{WANT}) ", "", text)
        elif not (last and last.text and _only_looks(last.text) and _only_looks(text)):
            joined.append(clause)
            continue
        joined[-1] = replace(last, text=f"{last.text} , {text}", said=f"{last.said} {clause.said}")
    return joined


def _only_looks(text: str) -> bool:
    """A remark, or a request for a kind of product and not for a particular one."""
    gists = {each.gist for each in INTENTS if each.opens and each.fits(text)}
    if not gists:
        return True
    is_open_ended = re.match(_LOOKING, text) and not has("the|it|that one|them|cart|basket", text)
    return bool(is_open_ended) and gists <= {"search", "add to the cart", "look at a product"}


def _after_remark(state: PlannerState, remark: Clause, rest: list[Clause]) -> list[Clause]:
    """In `I like the second one, add it` the remark says what `it` is."""
    if state.notes.open and not state.notes.open[0].offered and not has("no", remark.text):
        return [remark, *rest]
    if not re.match(rf"(?:{ADD}|{WANT})\b", rest[0].text) and is_firm(state, remark):
        return [remark, *rest]
    found = mentioned(state, remark.text)
    if has(r"compare|which|differences?", rest[0].text):
        return [replace(rest[0], text=f"{rest[0].text} , {remark.text}"), *rest[1:]]
    if found.products and not has("not(?! sure)|hate", remark.text):
        update = {"size": found.item.size, "option": found.item.option}
        update = {name: value for name, value in update.items() if value}
        state.notes.focus = [each.model_copy(update=update) for each in found.products]
    elif any(state.words.knows(word) for word in content(found.item.name).split()):
        state.notes.focus, state.notes.open = (
            found.candidates if len(found.candidates) > 1 else [],
            [],
        )
    elif found.item.size and re.match(rf"(?:{ADD}|{WANT}) ", rest[0].text):
        return [
            replace(rest[0], text=f"{rest[0].text} , size {found.item.size.lower()}"),
            *rest[1:],
        ]
    return rest

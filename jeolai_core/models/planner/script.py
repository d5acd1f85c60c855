"""One message from start to end: its clauses in order, each handed to its intent."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from jeolai_core.guard.consent import read_consent
from jeolai_core.models.planner.clauses import Clause, split
from jeolai_core.models.planner.desk import Desk, NotOffered
from jeolai_core.models.planner.intents import ERRANDS, INTENTS, memory, opens_a_clause
from jeolai_core.models.planner.intents.adding import ADD, WANT, is_firm
from jeolai_core.models.planner.intents.cart import REMOVE
from jeolai_core.models.planner.intents.products import mentioned
from jeolai_core.models.planner.intents.second_thoughts import Tone, reconsider
from jeolai_core.models.planner.intents.seller import NO_CART
from jeolai_core.models.planner.person import wearer_in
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


def respond(desk: Desk, gists: list[str]) -> str:
    """The reply. `gists` collects what was understood, also when a tool call cuts this short."""
    # One character can be spelled out as eighteen.
    if len(desk.message) > LONGEST_MESSAGE or len(plain(desk.message)) > 2 * LONGEST_MESSAGE:
        return TOO_MUCH
    desk.notes.wearer = wearer_in(plain(desk.message)) or desk.notes.wearer
    pieces = read_pieces(desk.message, desk.person.is_seller, opens_a_clause)
    facts = [each for each in pieces if each.category]
    if not any(each.asked_for or "remember_fact" in desk.tools for each in facts):
        return _requests(desk, desk.message, gists)
    gists.append("remember that")
    noted, rest = memory.keep(desk, facts), memory.still_to_answer(desk, pieces)
    if not rest:
        _lapse_offers(desk)
        return noted
    return f"{noted}\n\n{_requests(desk, rest, gists)}"


def _requests(desk: Desk, message: str, gists: list[str]) -> str:
    if errand := next((each for each in ERRANDS if each.fits(desk)), None):
        gists.append(errand.gist)
        _lapse_offers(desk)
        try:
            return errand.act(desk)
        except NotOffered:
            return f"Sorry, I am not allowed to {errand.gist} here."
    text = plain(with_dollar_signs(message, desk.currency))
    clauses = _joined(_hedged(split(text, desk.words, opens_a_clause)))
    if len(clauses) > MOST_CLAUSES:
        return TOO_MUCH
    # The consent rule knows more languages than the planner does.
    is_unread = not any(opens_a_clause(each.text) for each in clauses)
    if is_unread and read_consent(desk.message, desk.was_confirming) in ("request", "unclear"):
        clauses = [Clause("checkout", "checkout")]
    asked = desk.notes.open
    told, clauses = _second_thoughts(desk, clauses, gists)
    if len(clauses) > 1 and clauses[0].text and not opens_a_clause(clauses[0].text):
        clauses = _after_remark(desk, clauses[0], clauses[1:])
        asked = desk.notes.open
    was_waiting = desk.notes.then_checkout and bool(asked)
    told += [_act(desk, clause, gists) for clause in clauses or [Clause("", "")] * (not told)]
    if was_waiting and desk.cart and not desk.unsettled:
        told.append(_act(desk, Clause("checkout", ""), gists))
    if desk.notes.open is asked:
        _lapse_offers(desk)
    desk.notes.then_checkout &= bool(desk.notes.open)
    if desk.cart and not desk.unsettled:
        is_filled = desk.cart["items"]
        told.append(
            f"Your total is {total(desk, desk.cart)}." if is_filled else "Your cart is empty."
        )
    elif (
        desk.follows_add and not (desk.cart or desk.was_confirming) and _went_unheeded(desk, gists)
    ):
        held = series([label(each) for each in desk.notes.added])
        told.append(f"I have not changed or removed the {held}.")
    return "\n\n".join(dict.fromkeys(filter(None, told))) or "All right."


def _second_thoughts(
    desk: Desk, clauses: list[Clause], gists: list[str]
) -> tuple[list[str], list[Clause]]:
    """The reply to a correction, which may run over several clauses, and the clauses after it."""
    talk = list(takewhile(_may_correct, clauses))
    if not talk or not {"update_cart", "view_cart"} <= desk.tools.keys():
        return [], clauses
    gists.append("change the cart")
    if told := reconsider(desk, " , ".join(each.said for each in talk)):
        remarks, desk.remarks = desk.remarks, []
        return ["\n".join([*remarks, told])], clauses[len(talk) :]
    gists.pop()
    return [], clauses


def _may_correct(clause: Clause) -> bool:
    gists = {each.gist for each in INTENTS if each.opens and each.fits(clause.text)}
    return all(gist.endswith("the cart") and gist != "show the cart" for gist in gists) and not has(
        _ASKS, clause.text
    )


def _went_unheeded(desk: Desk, gists: list[str]) -> bool:
    """A correction that became a search must not look as if it had been made."""
    only_looked = set(gists) <= {"search", "look at a product", "leave things as they are"}
    is_lost = "ask what is meant" in gists or (only_looked and not desk.notes.focus)
    return is_lost or (only_looked and Tone.of(plain(desk.message)).hesitates)


def _lapse_offers(desk: Desk) -> None:
    """A yes belongs to the last reply, so an offer lapses. A question about size can wait."""
    desk.notes.open = [wish for wish in desk.notes.open if not wish.offered]


def _act(desk: Desk, clause: Clause, gists: list[str]) -> str:
    for intent in INTENTS:
        if not intent.fits(clause.text):
            continue
        gists.append(intent.gist)
        try:
            if (told := intent.act(desk, clause)) is not None:
                remarks, desk.remarks = dict.fromkeys(desk.remarks), []
                return "\n".join([*remarks, told])
        except NotOffered as refused:
            desk.unsettled, desk.remarks = True, []
            if desk.person.is_seller and str(refused) in ("update_cart", "view_cart", "checkout"):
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


def _after_remark(desk: Desk, remark: Clause, rest: list[Clause]) -> list[Clause]:
    """In `I like the second one, add it` the remark says what `it` is."""
    if desk.notes.open and not desk.notes.open[0].offered and not has("no", remark.text):
        return [remark, *rest]
    if not re.match(rf"(?:{ADD}|{WANT})\b", rest[0].text) and is_firm(desk, remark):
        return [remark, *rest]
    found = mentioned(desk, remark.text)
    if has(r"compare|which|differences?", rest[0].text):
        return [replace(rest[0], text=f"{rest[0].text} , {remark.text}"), *rest[1:]]
    if found.products and not has("not(?! sure)|hate", remark.text):
        update = {"size": found.item.size, "option": found.item.option}
        update = {name: value for name, value in update.items() if value}
        desk.notes.focus = [each.model_copy(update=update) for each in found.products]
    elif any(desk.words.knows(word) for word in content(found.item.name).split()):
        desk.notes.focus, desk.notes.open = (
            found.candidates if len(found.candidates) > 1 else [],
            [],
        )
    elif found.item.size and re.match(rf"(?:{ADD}|{WANT}) ", rest[0].text):
        return [
            replace(rest[0], text=f"{rest[0].text} , size {found.item.size.lower()}"),
            *rest[1:],
        ]
    return rest

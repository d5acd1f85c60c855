"""Checkout and orders. The planner only calls the tool: code decides whether it may go ahead."""

import re

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.clauses import YES, Clause
from jeolai_core.models.planner.notes import Notes, Seen
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.text import CART, has
from jeolai_core.models.planner.wording import label, series, total, trouble

CHECKOUT = (
    rf"checkout|check[ -]out(?= (?:{CART})| with| now| yet| later| please| [,.]| and"
    r"| if| when|$| to)"
    r"|check me out|ring (?:me|it|this|them) up|pay(?: now| for .*| up)?$|wrap (?:it|this) up"
    r"|^finish(?: up)?$"
    r"|(?:place|submit|complete|confirm|finali[sz]e|finish|go ahead with|proceed with) "
    r"(?:(?:my|the|this|that|an|our) )?(?:order|purchase)|(?:put|send) (?:the|my) order through"
    rf"|(?:buy|order|purchase) (?:(?:everything|what is) in )?(?:{CART})|place it"
)
DONE = (
    r"(?:no , |no )?(?:that (?:is|will be) (?:all|it|everything)(?: i need)?(?: for (?:now|today))?"
    r"|(?:i am|we are) (?:all )?(?:done|finished|set|ready)(?: shopping)?|nothing else|done)$"
)
_NOT_NOW = r"not|never|later|tomorrow|yet|before|wait|hold|cancel|stop|without|until"
_DECLINED = "No problem, I won't check out. Your cart stays as it is."
_REFUSALS = {
    "empty_cart": "Your cart is empty, so there is nothing to order.",
    "declined": _DECLINED,
}


def checkout(state: PlannerState, clause: Clause) -> str:
    notes = state.notes
    if has(_NOT_NOW, clause.said):
        return _DECLINED
    if state.unsettled:
        notes.then_checkout = bool(notes.open)
        return "I have not checked out yet, so that we can settle that first."
    result = state.call("checkout")
    state.cart, notes.then_checkout = None, False
    if "error" in result:
        return _REFUSALS.get(result["error"]["code"]) or trouble(result)
    notes.open = []
    if result["status"] == "needs_confirmation":
        notes.show([Seen.of(line) for line in result["cart"]["items"]], "cart")
        return ""  # code lists the cart and asks
    if not result.get("order"):
        return _waiting(state, result["approval"])
    order = result["order"]
    shown = notes.shown if notes.listing != "cart" else []
    state.notes = Notes(shown=shown, search=notes.search, wearer=notes.wearer)
    return (
        f"Order **{order['id']}** is placed: {_goods(order)}.\n"
        f"The total is {total(state, order)}. Thank you!"
    )


def confirm(state: PlannerState, clause: Clause) -> str | None:
    is_firm = has(r"confirm(?:ed)?|proceed|go ahead", clause.said) and not state.notes.open
    is_asked = state.was_confirming and has(f"{YES}|please", clause.said)
    return checkout(state, clause) if is_asked or is_firm else None


def buy_it(state: PlannerState, clause: Clause) -> str | None:
    """`buy it`, of what is in the cart already."""
    notes = state.notes
    in_cart = (notes.listing == "cart" and notes.focus == notes.shown) or notes.added == notes.focus
    return checkout(state, clause) if in_cart and not notes.open else None


def status(state: PlannerState, clause: Clause) -> str:
    number = re.search(r"\bord-\w+|(?<=order )#?(?=\w*\d)\w{4,}|#\w{4,}", clause.text)
    result = state.call("order_status", order_id=number and number[0].upper())
    if state.person.is_seller and not result.get("orders"):
        return "As a seller you see no orders here, not those of your customers either."
    if "error" in result:
        unknown = result["error"]["code"] == "unknown_order"
        return "I can't find an order of yours with that number." if unknown else trouble(result)
    told = [_waiting(state, result["approval"])] if "approval" in result else []
    if not told and has(r"approv\w+", clause.text):
        told.append("No checkout is waiting for approval.")
    for order in result["orders"]:
        told.append(f"Order **{order['id']}** is {order['status']}: {_goods(order)}.")
        if order["currency"] == state.currency:  # the reply check vouches for no other
            told[-1] += f" The total was {state.price(order['total'])}."
    if result["orders"] and has("cancel", clause.text):
        told.append("I can't cancel an order from here.")
    return "\n".join(told) or "You have no orders yet."


def _goods(order: Json) -> str:
    return series([label(Seen.of(line), line["quantity"]) for line in order["items"]])


def _waiting(state: PlannerState, approval: Json) -> str:
    who = "the instructor's approval" if approval["for_instructor"] else "approval"
    return (
        f"Your checkout, with a total of {total(state, approval['cart'])}, is waiting for {who}. "
        "Nothing is ordered yet, and nothing typed in this chat can approve it."
    )

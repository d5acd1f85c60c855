"""The cart, checkout and orders. The planner only calls checkout: code decides if it goes ahead."""

import re

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.notes import Line, Notes
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.wording import (
    counted,
    priced_lines,
    sentences,
    series,
    total,
    trouble,
)

_ORDER_NUMBER = re.compile(r"\bord-\w+|(?<=order )#?(?=\w*\d)\w{4,}|#\w{4,}", re.IGNORECASE)
_REFUSALS = {
    "empty_cart": "Your cart is empty, so there is nothing to order.",
    "declined": "No problem, I won't check out. Your cart stays as it is.",
}


def view_cart(state: State) -> str:
    cart = state.cart or state.call("view_cart")
    if "error" in cart:
        return trouble(cart)
    if not cart["items"]:
        return "Your cart is empty. What shall we look for?"
    state.notes.show([Line.of(line) for line in cart["items"]], "cart")
    return f"In your cart:\n\n{priced_lines(state, cart)}\n\nThe total is {total(state, cart)}."


def running_total(state: State) -> str:
    if state.cart and state.cart["items"]:
        return f"Your total is {total(state, state.cart)}."
    return "Your cart is empty."


def checkout(state: State) -> str:
    notes = state.notes
    if state.unsettled:
        notes.then_checkout = True
        return "I have not checked out yet, so that we can settle that first."
    result = state.call("checkout")
    notes.then_checkout, notes.offer = False, []
    if "error" in result:
        return _REFUSALS.get(result["error"]["code"]) or trouble(result)
    notes.wishes = []
    if result["status"] == "needs_confirmation":
        notes.show([Line.of(line) for line in result["cart"]["items"]], "cart")
        return ""  # code lists the cart and asks
    if not (order := result.get("order")):
        return _waiting(state, result["approval"])
    shown = notes.shown if notes.listing == "products" else []
    state.notes = Notes(shown=shown, search=notes.search, wearer=notes.wearer)
    return f"{_standing(order)}\nThe total is {total(state, order)}. Thank you!"


def status(state: State, ask: Ask) -> str:
    number = _ORDER_NUMBER.search(ask.clause.text)
    result = state.call("order_status", order_id=number and number[0].upper())
    if state.is_seller and not result.get("orders"):
        return "As a seller you see no orders here, not those of your customers either."
    if "error" in result:
        unknown = result["error"]["code"] == "unknown_order"
        return "I can't find an order of yours with that number." if unknown else trouble(result)
    told = [_waiting(state, result["approval"])] if "approval" in result else []
    if not told and ask.says("approval"):
        told.append("No checkout is waiting for approval.")
    for order in result["orders"]:
        # The reply check vouches for no other currency.
        paid = state.price(order["total"]) if order.get("currency") == state.currency else ""
        told.append(sentences(_standing(order), paid and f"The total was {paid}."))
    if result["orders"] and ask.says("cancel"):
        told.append("I can't cancel an order from here.")
    return "\n".join(told) or "You have no orders yet."


def _standing(order: Json) -> str:
    """Of an order that was placed elsewhere, the shop gives only the number and the status."""
    goods = [counted(Line.of(line)) for line in order.get("items", ())]
    standing = f"Order **{order.get('shop_order_id') or order['id']}** is {order['status']}"
    return f"{standing}: {series(goods)}." if goods else f"{standing.rstrip('.')}."


def _waiting(state: State, approval: Json) -> str:
    who = "the instructor's approval" if approval["for_instructor"] else "approval"
    return sentences(
        f"Your checkout, with a total of {total(state, approval['cart'])}, is waiting for {who}.",
        approval["reason"] if approval.get("rule") else "",
        "Nothing is ordered yet, and nothing typed in this chat can approve it.",
    )

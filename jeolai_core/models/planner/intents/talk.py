"""Replies that need no tool."""

from jeolai_core.models.planner.clauses import YES, Clause
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.text import has
from jeolai_core.models.planner.wording import series

MOST_OUTSIDE_TOOLS = 5
_ABILITIES = {
    "search_products": "find products by price, size or brand",
    "compare_products": "compare them",
    "recommend_bundle": "put a kit together under a budget",
    "get_promotions": "list promotions",
    "update_cart": "fill your cart",
    "checkout": "check out",
    "order_status": "look up your orders",
    "store_policies": "explain returns and shipping",
    "remember_fact": "remember your sizes and tastes",
    "web_search": "search the web",
}
_SELLER_S = {
    "store_policies": "explain the shop's terms, advise on a complaint or a dispute",
    "remember_fact": "remember your own policies",
    "check_inventory": "look up products and their stock",
    "get_promotions": "list promotions",
    "web_search": "search the web",
}


def abilities(state: PlannerState, _: Clause) -> str:
    known = _SELLER_S if state.person.is_seller else _ABILITIES
    able = [text for tool, text in known.items() if tool in state.tools]
    able += [f"call {name}" for name in state.tools if "__" in name][:MOST_OUTSIDE_TOOLS]
    question = "How can I help?" if state.person.is_seller else "What are you looking for?"
    return f"I can {series(able) or 'only chat here'}. {question}"


def pleasantry(state: PlannerState, clause: Clause) -> str | None:
    if has(r"thanks?|cheers", clause.said):
        return "You're welcome! Is there anything else I can find for you?"
    if has(r"bye|goodbye|see you|good night", clause.said):
        return "Goodbye, and thanks for stopping by!"
    if has(r"hi|hello|hey|hiya|howdy|yo|morning|afternoon|evening|how are you", clause.said):
        return f"Hello! {abilities(state, clause)}"
    if has(f"{YES}|great|perfect|cool|nice|awesome|good", clause.said):
        if len(state.notes.focus) > 1 and state.notes.listing == "products":
            return "Which one would you like? Give me its number or its name."
        return "What would you like to do next?"
    return abilities(state, clause) if has("help", clause.said) else None


def hold(state: PlannerState, _: Clause) -> str:
    state.notes.open, state.notes.then_checkout = [], False
    if state.cart:
        return ""
    if state.was_confirming:
        return "All right, nothing is ordered. Your cart stays as it is."
    return "All right, I have changed nothing. What would you like to do next?"


def puzzled(state: PlannerState, clause: Clause) -> str:
    state.unsettled = True
    if state.person.is_seller:
        return f"Sorry, I did not understand that. {abilities(state, clause)}"
    return (
        "Sorry, I did not understand that. Could you name a product, "
        "or tell me what to do, such as “show my cart”?"
    )

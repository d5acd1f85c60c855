"""The questions that end a reply: which size, which one, and shall I."""

from jeolai_core.models.planner.notes import Line
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.wording import counted, label, numbered, series


def about_wishes(state: State) -> str:
    """Ask for what the open wishes lack: each size, and the first choice."""
    notes = state.notes
    asked = [wish for wish in notes.wishes if wish.question]
    told = [wish.question for wish in asked]
    notes.focus = asked or notes.focus
    if undecided := next((wish for wish in notes.wishes if wish.choices), None):
        told.append(_which(state, undecided))
    state.unsettled |= bool(told)
    return "\n".join(told)


def about_offer(state: State) -> str:
    offered = state.notes.offer
    if undecided := next((wish for wish in offered if wish.choices), None):
        state.notes.offer = []
        return f"I have changed nothing. {_which(state, undecided)}"
    if state.notes.listing == "kit" and offered == state.notes.shown != []:
        return "Shall I add it to your cart, or change it?"
    if offered and not any(wish.was for wish in offered):
        return f"Shall I add {series([counted(wish) for wish in offered])} to your cart?"
    return f"Shall I {series([_in_words(wish) for wish in offered])}?" if offered else ""


def _which(state: State, wish: Line) -> str:
    notes = state.notes
    notes.shown = notes.focus = wish.alternatives
    notes.listing = "products" if notes.shown == wish.choices else "cart"
    return f"Which one do you mean?\n\n{numbered(map(label, notes.shown))}"


def _in_words(wish: Line) -> str:
    if not wish.was:
        return f"add {counted(wish)}"
    if not wish.quantity:
        return f"remove {counted(wish.was)}"
    return f"change {counted(wish.was)} to {counted(wish)}"

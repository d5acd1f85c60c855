"""Replies that need no tool."""

from jeolai_core.models.planner import draft, questions
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.wording import sentences, series
from jeolai_core.text.lexicon import plain_table

MOST_OUTSIDE_TOOLS = 5
_ABILITIES = plain_table("planner_sentences", "abilities")
_SELLER_ABILITIES = plain_table("planner_sentences", "seller_abilities")
_REPLIES = plain_table("planner_sentences", "small_talk")


def abilities(state: State, _: Ask | None = None) -> str:
    known = _SELLER_ABILITIES if state.is_seller else _ABILITIES
    able = [text for tool, text in known.items() if tool in state.tools]
    able += [f"call {name}" for name in state.tools if "__" in name][:MOST_OUTSIDE_TOOLS]
    question = "How can I help?" if state.is_seller else "What are you looking for?"
    return f"I can {series(able) or 'only chat here'}. {question}"


def small_talk(state: State, intents: set[str]) -> str:
    """For a message in which nothing called for more."""
    notes = state.notes
    if "no" in intents and state.was_confirming:
        return "All right, nothing is ordered. Your cart stays as it is."
    if notes.wishes and "no" not in intents:
        return questions.about_wishes(state)
    in_cart = {line.sku for line in notes.added}
    if "noticed" in intents and len(notes.focus) == 1 and notes.focus[0].sku not in in_cart:
        draft.offer(state, notes.focus)
        return "Got it."
    if "yes" in intents and len(notes.focus) > 1 and notes.listing == "products":
        return "Which one would you like? Give me its number or its name."
    if reply := next((text for intent, text in _REPLIES.items() if intent in intents), ""):
        return reply
    if "greeting" in intents:
        return f"Hello! {abilities(state)}"
    unchanged = "Your cart stays as it is." if notes.added else ""
    return sentences("Got it.", unchanged, "Is there anything I can find for you?")

"""Tools that keep and find what the user said about themselves."""

from jeolai_core.base.messages import Json
from jeolai_core.base.terms import Category
from jeolai_core.tools.tool import Arguments, ToolContext, tool


class Fact(Arguments):
    fact: str
    category: Category


@tool(personal=True)
def remember_fact(context: ToolContext, told: Fact) -> Json:
    """Keep one lasting fact, in the user's own words."""
    context.policy_note = "Only what the user said is kept, and never a secret."
    entry, replaced = context.memory.remember(
        told.fact, told.category, context.said, context.config.policy.limits
    )
    return {"remembered": entry.as_json(), "superseded": [old.as_json() for old in replaced]}


class Question(Arguments):
    query: str = ""


@tool(read_only=True)
def search_memory(context: ToolContext, wanted: Question) -> Json:
    """Find facts from earlier chats."""
    entries, context.policy_note = context.memory.search(wanted.query)
    return {"memories": [entry.as_json() for entry in entries]}

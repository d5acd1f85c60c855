import pytest

from jeolai_core import CLIENT, ChatContext
from jeolai_core.tools.builtin import BUILT_IN
from jeolai_core.tools.builtin.memory import remember_fact, search_memory
from tests.support.scripted import ScriptedModel, calls

TOOLS = ["remember_fact", "search_memory", "store_policies", "search_products"]


class Shop:
    """The app on a scripted model, which calls whatever tool a test names."""

    def __init__(self, app, model):
        self.app, self.model = app, model

    def say(self, message, *replies, actor="sam", role="buyer", session_id=None):
        """One turn, in a new session unless one is named. Returns the session's trace."""
        self.model.replies = list(replies)
        context = ChatContext(role=role)
        self.answer = self.app.chat(
            CLIENT, message, actor_id=actor, context=context, session_id=session_id
        )
        return self.app.trace(CLIENT, self.answer.session_id)

    def use(self, message, tool, arguments, **who):
        steps = self.say(message, calls((tool, arguments)), **who)
        return [step.result for step in steps if step.type == "tool"][-1]

    def tell(self, fact, category="preference", said=None, **who):
        return self.use(said or fact, "remember_fact", {"fact": fact, "category": category}, **who)

    def search(self, query, **who):
        found = self.use("what do you know?", "search_memory", {"query": query}, **who)
        return [memory["fact"] for memory in found["memories"]]

    def recalled(self, message="hello", **who):
        """The lines of the memory block that the model is sent with this message."""
        self.say(message, **who)
        _, _, block = self.model.requests[-1].system.partition("<memory>\n")
        return block.partition("\n</memory>")[0].splitlines()


@pytest.fixture
def open_shop(make_app):
    def make(policy=None, **settings):
        model = ScriptedModel()
        rules = {
            "tools": {"buyer": TOOLS, "seller": TOOLS},
            "guard": {"strictness": "off"},
            "limits": {"messages_per_minute": 1000},
        }
        extra = [tool for tool in (remember_fact, search_memory) if tool not in BUILT_IN]
        return Shop(make_app(model, policy=rules | (policy or {}), tools=extra, **settings), model)

    return make


@pytest.fixture
def shop(open_shop):
    return open_shop()

"""An adapter and its loopback server, for tests of one model call with no loop around it."""

from contextlib import contextmanager

from jeolai_core import Settings
from jeolai_core.base.messages import Message, Request, ToolResult, ToolSpec
from jeolai_core.models.providers import open_model
from tests.support.gemini_server import GeminiServer
from tests.support.openai_server import OpenAIServer

PROVIDERS = ("gemini", "vertex", "openai")
HELLO = Message("user", "Show me tents")
SEARCH = ToolSpec(
    "search", "Find products.", {"type": "object", "properties": {"max_price": {"type": "number"}}}
)


@contextmanager
def serving(provider, script=()):
    """A running server for the provider, and the `Settings` fields that point at it."""
    with (OpenAIServer if provider == "openai" else GeminiServer)(script) as server:
        yield server, server.settings("vertex") if provider == "vertex" else server.settings()


class Line:
    def __init__(self, server, fields):
        self.server = server
        self.model = open_model(Settings(_env_file=None, **fields))
        self.heard = []

    def ask(self, reply, history=(HELLO,), **changes):
        self.server.play([reply])
        self.heard = []
        usual = {
            "model": "gemini-a",
            "system": "Sell.",
            "tools": [SEARCH],
            "max_output_tokens": 300,
        }
        request = Request(history=history, **usual | changes)
        return self.model.generate(request, lambda kind, text: self.heard.append((kind, text)))

    @property
    def sent(self):
        assert self.server.rejected == []
        return self.server.requests[-1]


@contextmanager
def line_to(provider, **changes):
    with serving(provider) as (server, fields):
        yield Line(server, fields | changes)


def answered(message, content=None):
    """A history in which every call of the message has its result."""
    results = tuple(
        ToolResult(call.id, call.name, content or {"number": number})
        for number, call in enumerate(message.calls)
    )
    return [HELLO, message, Message("tool", results=results)]

"""A model that follows a script, and a clock that a test moves."""

import itertools
from datetime import UTC, datetime

from jeolai_core.base.clock import Clock
from jeolai_core.base.messages import Message, ToolCall, Usage
from jeolai_core.models.protocol import Reply

USAGE = Usage(input_tokens=1000, output_tokens=100)
_ids = itertools.count()


def says(text, usage=USAGE):
    return Reply(usage, Message("assistant", text))


def calls(*tools, usage=USAGE):
    """Each tool is a name, or a pair of a name and its arguments."""
    pairs = [(each, {}) if isinstance(each, str) else each for each in tools]
    made = tuple(ToolCall(f"call-{next(_ids)}", name, arguments) for name, arguments in pairs)
    return Reply(usage, Message("assistant", calls=made))


class ScriptedModel:
    """Gives the replies in order, then says "Done." An entry may be a function of the request."""

    provider = "scripted"

    def __init__(self, *replies):
        self.replies = list(replies)
        self.requests = []

    def generate(self, request, listen):
        self.requests.append(request)
        reply = self.replies.pop(0) if self.replies else says("Done.")
        reply = reply(request) if callable(reply) else reply
        listen("text", reply.message.text)
        return reply


class FakeClock(Clock):
    """Stands still until it is told to sleep, which takes no time."""

    def __init__(self, moment="2026-12-01T12:00"):
        self.set(moment)
        self.slept = []

    def set(self, moment):
        self._now = datetime.fromisoformat(moment).replace(tzinfo=UTC).timestamp()

    def now(self):
        return self._now

    def sleep(self, seconds):
        self.slept.append(seconds)
        self._now += seconds

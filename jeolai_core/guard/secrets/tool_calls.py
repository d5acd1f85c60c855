"""Keeps a secret that a model hands to a memory tool out of the trace and the history."""

from dataclasses import replace

from jeolai_core.base.messages import Message, ToolCall
from jeolai_core.base.storable import one_line
from jeolai_core.guard.secrets.masking import mask

MEMORY_TOOLS = ("remember_fact", "search_memory")


def without_secrets(message: Message) -> Message:
    """The tool then finds a mask label, and refuses the fact."""
    calls = tuple(map(_masked_call, message.calls))
    # The provider's own copy of the reply holds the secret too.
    return message if calls == message.calls else replace(message, calls=calls, original=None)


def _masked_call(call: ToolCall) -> ToolCall:
    if call.name not in MEMORY_TOOLS or not call.arguments:
        return call
    return replace(call, arguments={name: _masked(each) for name, each in call.arguments.items()})


def _masked(value: object) -> object:
    text = one_line(str(value))
    masked = mask(text)
    return value if masked == text else masked

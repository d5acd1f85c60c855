"""How large a request is, in bytes.

No tokenizer makes more than one token of a byte, so a size in bytes is an upper bound of the input
tokens. It is about four times too high for English, and the difference comes back at settlement.
"""

from collections.abc import Iterable

from pydantic_core import to_json

from jeolai_core.base.messages import Message, Request, ToolSpec, Usage

BYTES_PER_TOKEN = 4
FRAMING = 32
"""For the markers that a provider puts around each message, call and result."""


def message_bytes(message: Message) -> int:
    parts = [to_json(part, exclude={"action"}) for part in (*message.calls, *message.results)]
    rebuilt = len(message.text.encode()) + sum(len(part) + FRAMING for part in parts)
    original = len(message.original.json.encode()) if message.original else 0
    return max(rebuilt, original) + FRAMING


def tools_bytes(tools: Iterable[ToolSpec]) -> int:
    return sum(len(to_json(tool)) for tool in tools)


def request_bytes(request: Request) -> int:
    history = sum(message_bytes(message) for message in request.history)
    return len(request.system.encode()) + tools_bytes(request.tools) + history


def notional_usage(request: Request, reply: Message) -> Usage:
    """What a model that needs no key is taken to have used."""
    output = min(message_bytes(reply) // BYTES_PER_TOKEN, request.max_output_tokens)
    return Usage(request_bytes(request) // BYTES_PER_TOKEN, 0, output)

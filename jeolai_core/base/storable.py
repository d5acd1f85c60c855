"""JSON can carry what a database cannot hold. Such values stop here, before they are used."""

import math
import unicodedata
from dataclasses import replace

from jeolai_core.base.messages import Message, ToolCall

MAX_DEPTH = 20
MAX_INTEGER = 10**100


def storable_text(text: str) -> str:
    """Without NULs, and with `?` for half of an emoji."""
    return text.encode(errors="replace").decode().replace("\0", "")


def storable_call(call: ToolCall) -> ToolCall:
    """Arguments that cannot be stored count as not being JSON, so the tool does not run."""
    arguments = call.arguments if _fits(call.arguments, MAX_DEPTH) else None
    return ToolCall(storable_text(call.id), storable_text(call.name), arguments)


def storable_message(message: Message) -> Message:
    return replace(
        message, text=storable_text(message.text), calls=tuple(map(storable_call, message.calls))
    )


def _fits(value: object, depth: int) -> bool:
    match value:
        case str():
            return value == storable_text(value)
        case int():
            return abs(value) < MAX_INTEGER
        case float():
            return math.isfinite(value)
        case dict():
            return _fits([*value, *value.values()], depth)
        case list() | tuple():
            return depth > 0 and all(_fits(each, depth - 1) for each in value)
    return value is None


def one_line(text: str) -> str:
    """NFC, with single spaces and no character that a reader of the list could not see."""
    visible = filter(str.isprintable, " ".join(text.split()))
    return unicodedata.normalize("NFC", "".join(visible)).strip()

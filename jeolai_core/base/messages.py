"""A chat's history, and what else a model is sent, whichever provider it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, Protocol

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: Json
    """A JSON Schema with an object at its root."""


class Declared(Protocol):
    """A tool, as far as the policy has to know it."""

    @property
    def spec(self) -> ToolSpec: ...


Tools = Mapping[str, Declared]


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    """The provider's id, or one that the adapter made up when there was none."""
    name: str
    arguments: Json | None
    """None when the model sent something that is not a JSON object."""


@dataclass(frozen=True, slots=True)
class Action:
    """What came of a call to a tool that can change something. `unknown` means it may have run."""

    tool: str
    status: Literal["done", "held", "asked", "refused", "unknown"]
    text: str


@dataclass(frozen=True, slots=True)
class ToolResult:
    call_id: str
    name: str
    content: Json
    action: Action | None = None
    """For the shopper, and never sent to a model. None for a read, and for a repeated call."""


@dataclass(frozen=True, slots=True)
class Original:
    """A reply as its provider gave it, so that thought signatures can go back byte for byte."""

    provider: str
    model: str
    json: str


@dataclass(frozen=True, slots=True)
class Message:
    """One entry of the history. A `tool` message answers every call of the one before it."""

    role: Literal["user", "assistant", "tool"]
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    results: tuple[ToolResult, ...] = ()
    original: Original | None = None


def exchanges(messages: Sequence[Message]) -> list[tuple[ToolCall, ToolResult]]:
    """Each tool call with its result."""
    return [
        exchange
        for asked, answered in pairwise(messages)
        for exchange in zip(asked.calls, answered.results, strict=False)
    ]


@dataclass(frozen=True, slots=True)
class Request:
    model: str
    system: str
    history: Sequence[Message]
    tools: Sequence[ToolSpec]
    max_output_tokens: int
    thinking: str | int | None = None
    """A level such as `low`, a budget in tokens, or None for the provider's default."""
    timeout_s: float = 60
    """For the whole call, stream included."""
    pressed: Sequence[tuple[ToolCall, Json]] = ()
    """For the planner: what buttons and routes have done since the last reply, with the results."""


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int = 0
    """Those read from the provider's cache or written to it included."""
    cached_tokens: int = 0
    output_tokens: int = 0
    """Thinking included."""
    cache_write_tokens: int = 0


Spent = Literal["quota", "credit"]
"""One model's quota for the day, or the whole account's money."""

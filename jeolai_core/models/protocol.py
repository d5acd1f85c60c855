"""What the loop sends to a model and gets back, whoever provides it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from jeolai_core.base.messages import Message, Request, Spent, Usage


@dataclass(frozen=True, slots=True)
class Fault:
    """Why a reply cannot be used. The message is our own wording, never the provider's."""

    code: str
    message: str
    retry: bool = False
    retry_after_s: float | None = None
    """The delay that the provider asked for."""
    overloaded: bool = False
    """The provider turned the call away for now, at no cost."""
    spent: Spent | None = None
    """What has run out, so that a retry cannot help."""


@dataclass(frozen=True, slots=True)
class Reply:
    usage: Usage | None
    """Zero when the provider refused the call. None when its cost cannot be known."""
    message: Message = field(default_factory=lambda: Message("assistant"))
    fault: Fault | None = None
    """When set, `message` is empty: no text is shown and no call runs."""
    model_version: str | None = None
    truncated: bool = False
    """The text stops at the output cap, not at its end."""
    error: Exception | None = field(default=None, repr=False, compare=False)
    """What the SDK raised. It can quote the key, so only `doctor` shows it, masked."""


Listener = Callable[[Literal["text", "thinking"], str], None]
"""Hears each piece of a reply as it streams in."""


class Model(Protocol):
    @property
    def provider(self) -> str:
        """`offline`, `gemini`, `vertex` or `openai`."""

    def generate(self, request: Request, listen: Listener) -> Reply:
        """Make exactly one attempt, and report a failure as a `Reply` with a fault.

        Retries belong to the loop, because each attempt needs its own reservation.
        """

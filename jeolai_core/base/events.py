"""What open pages and streaming callers are told while things change."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from jeolai_core.base.records import Step

Topic = Literal["spend", "session", "draft"]
"""Only the gauges changed; anything may have; a running turn moved on."""
Watcher = Callable[[Topic], None]
ROOM = ""
"""In place of a session id: publish to every session, or watch all of them."""
NOTICES = "-notices"
"""In place of a session id: watch only what is published to every session."""
CONTROLS = "-controls"
"""In place of a session id: a change that only the instructor's controls show."""
SCORES = "-scores"
"""In place of a session id: someone has moved on in the arena, which only the room page shows."""


@dataclass(eq=False)
class Draft:
    """A turn that is waiting or running."""

    message: str
    turn: int = 0
    """0 until it starts."""
    steps: list[Step] = field(default_factory=list)
    text: str = ""
    waiting: str | None = None
    """What the turn is waiting for, in words for the shopper."""


@dataclass(frozen=True, slots=True)
class Event:
    """`text` adds to the reply, and `replace` withdraws it and gives what still stands."""

    kind: Literal["step", "thinking", "text", "replace", "waiting"]
    text: str = ""
    step: Step | None = None

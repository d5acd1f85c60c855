"""The history that a turn sends. It is only ever cut before a user's message."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Self

from jeolai_core.base.messages import Message, ToolCall, ToolResult, exchanges
from jeolai_core.models.size import message_bytes
from jeolai_core.policy.schema import Limits
from jeolai_core.store.requests import Turn

CUT_SHORT = Message("assistant", "I was interrupted before I could answer.")


class Conversation:
    def __init__(self, turn: Turn, stored: Sequence[Message], unsaved: Sequence[Message]) -> None:
        self._turn = turn
        self.messages = [*stored, *unsaved]
        self.unsaved = unsaved
        """The last of `messages`, which the store does not have yet."""
        self._sizes = [message_bytes(message) for message in self.messages]

    @classmethod
    def load(cls, turn: Turn, limits: Limits) -> Self:
        """The stored history, continued with the turn's message.

        A turn that failed after its tools ran is stored up to their results. The same message
        again resumes it, so that a retry repeats no tool. Any other message closes it first.
        """
        # Enough to reach the start of the last turn.
        count = max(limits.history_messages, 2 * limits.steps + 1)
        stored = turn.store.history.latest(turn.session.id, count)
        message = Message("user", turn.message)
        if not stored or stored[-1].role != "tool":
            return cls(turn, stored, [message])
        asked = [each.text for each in stored if each.role == "user"]
        resumes = asked[-1:] == [turn.message] and not _has_acted_since(turn)
        return cls(turn, stored, [] if resumes else [CUT_SHORT, message])

    @property
    def exchanges(self) -> list[tuple[ToolCall, ToolResult]]:
        """This turn's calls and their results. A resumed turn has those from before it failed."""
        start = max(index for index, each in enumerate(self.messages) if each.role == "user")
        return exchanges(self.messages[start:])

    def save(self, *messages: Message) -> None:
        """The user's message is stored with its first answer."""
        self._turn.store.history.append(self._turn.session, [*self.unsaved, *messages])
        self.messages += messages
        self._sizes += [message_bytes(message) for message in messages]
        self.unsaved = []

    def windows(self, limit: int) -> list[tuple[int, int]]:
        """Each place where the history may start, with its bytes from there on, longest first.

        The current turn is always on offer, even if it alone has more than `limit` messages.
        """
        from_here = list(accumulate(reversed(self._sizes)))[::-1]
        starts = [index for index, message in enumerate(self.messages) if message.role == "user"]
        recent = [start for start in starts if len(self.messages) - start <= limit] or starts[-1:]
        return [(start, from_here[start]) for start in recent]


def _has_acted_since(turn: Turn) -> bool:
    """Whether a button or a decision has acted since the last turn's tools did."""
    last = turn.store.trace.latest(turn.session.id, 1, ("tool", "approval", "order"))
    return any(not step.turn for step in last)

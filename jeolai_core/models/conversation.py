"""The history that a turn sends. It is only ever cut before a user's message."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from jeolai_core.base.messages import Message, ToolCall, ToolResult, exchanges
from jeolai_core.models.size import message_bytes

CUT_SHORT = Message("assistant", "I was interrupted before I could answer.")


class Conversation:
    def __init__(
        self, stored: Sequence[Message], text: str, may_resume: Callable[[], bool]
    ) -> None:
        """Continue `stored` with the user's `text`.

        A turn that failed after its tools ran is stored up to their results. The same text again
        resumes it if it `may_resume`, so a retry repeats no tool. Otherwise it is closed first.
        """
        asked = [message.text for message in stored if message.role == "user"]
        unfinished = bool(stored) and stored[-1].role == "tool"
        self.resumed = unfinished and asked[-1:] == [text] and may_resume()
        self._unsaved = [] if self.resumed else [*[CUT_SHORT] * unfinished, Message("user", text)]
        self.messages = [*stored, *self._unsaved]
        self._sizes = [message_bytes(message) for message in self.messages]

    @property
    def exchanges(self) -> list[tuple[ToolCall, ToolResult]]:
        """This turn's calls and their results. A resumed turn has those from before it failed."""
        start = max(index for index, each in enumerate(self.messages) if each.role == "user")
        return exchanges(self.messages[start:])

    @property
    def unsaved(self) -> Sequence[Message]:
        """The last of `messages`, which the store does not have yet."""
        return self._unsaved

    def add(self, *messages: Message) -> list[Message]:
        """Returns what must now be stored. The user's message waits for its first answer."""
        self.messages += messages
        self._sizes += [message_bytes(message) for message in messages]
        to_store, self._unsaved = [*self._unsaved, *messages], []
        return to_store

    def windows(self, limit: int) -> list[tuple[int, int]]:
        """Each place where the history may start, with its bytes from there on, longest first.

        The current turn is always on offer, even if it alone has more than `limit` messages.
        """
        from_here = list(accumulate(reversed(self._sizes)))[::-1]
        starts = [index for index, message in enumerate(self.messages) if message.role == "user"]
        recent = [start for start in starts if len(self.messages) - start <= limit] or starts[-1:]
        return [(start, from_here[start]) for start in recent]

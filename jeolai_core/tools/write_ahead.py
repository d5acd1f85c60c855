"""A write-ahead note of the tool calls under way, so that a crash never runs one twice.

Calls enter the history together with all their results. Until then the session's row holds the
messages that would have to be stored if the turn ended right now. The next turn stores them.
"""

from jeolai_core.base.errors import JeolError, OutcomeUnknown
from jeolai_core.base.messages import Message, ToolResult
from jeolai_core.models.conversation import Conversation
from jeolai_core.store.requests import Turn
from jeolai_core.store.sessions import dump_messages
from jeolai_core.tools.actions import action_of
from jeolai_core.tools.decision import Decision
from jeolai_core.tools.tool import Tool

NOT_RUN = JeolError("The turn was interrupted before this call ran.", code="not_run")
MAY_HAVE_RUN = Decision(
    "unknown", OutcomeUnknown("The turn was interrupted during this call.", code="interrupted")
)


class WriteAheadLog:
    """Of the calls in one reply of the model."""

    def __init__(self, turn: Turn, conversation: Conversation, message: Message) -> None:
        self._turn, self._conversation, self._message = turn, conversation, message
        self._results: list[ToolResult] = []

    def starting(self, tool: Tool | None) -> None:
        if tool and _needs_note(tool) and not tool.transactional:
            call = self._message.calls[len(self._results)]
            action = action_of(call.name, MAY_HAVE_RUN)
            # A change outside the database would outlast a power cut, so its note must too.
            with self._turn.store.db.syncing(not tool.read_only):
                self._note(
                    [*self._results, ToolResult(call.id, call.name, MAY_HAVE_RUN.content, action)]
                )

    def finished(self, tool: Tool | None, result: ToolResult) -> None:
        self._results.append(result)
        if tool and _needs_note(tool):
            self._note(self._results)

    def save_to_history(self) -> Message:
        """Returns the results. They are stored with their calls in the turn's next transaction."""
        results = Message("tool", results=tuple(self._results))
        self._conversation.save(self._message, results)
        self._turn.change_session(unfinished=None)
        return results

    def _note(self, so_far: list[ToolResult]) -> None:
        calls = self._message.calls[len(so_far) :]
        rest = [ToolResult(call.id, call.name, NOT_RUN.as_json()) for call in calls]
        results = Message("tool", results=(*so_far, *rest))
        unfinished = dump_messages([*self._conversation.unsaved, self._message, results])
        with self._turn.together():
            self._turn.change_session(unfinished=unfinished)


def _needs_note(tool: Tool) -> bool:
    """A read of JeolAI's own records is free to run again."""
    return tool.remote or not tool.read_only

"""A write-ahead note of the tool calls under way, so that a crash never runs one twice.

Calls enter the history together with all their results. Until then the session's row holds the
messages that would have to be stored if the turn ended right now. The next turn stores them.
"""

from collections.abc import Sequence

from jeolai_core.errors import JeolError, OutcomeUnknown
from jeolai_core.models.protocol import Message, ToolResult

NOT_RUN = JeolError("The turn was interrupted before this call ran.", code="not_run")
UNKNOWN = OutcomeUnknown("The turn was interrupted during this call.", code="interrupted")


def cut_short(asked: Message, results: Sequence[ToolResult], one_is_running: bool) -> Message:
    """The results so far, and for each other call what became of it."""
    rest = [
        ToolResult(call.id, call.name, (UNKNOWN if one_is_running and not n else NOT_RUN).as_json())
        for n, call in enumerate(asked.calls[len(results) :])
    ]
    return Message("tool", results=(*results, *rest))

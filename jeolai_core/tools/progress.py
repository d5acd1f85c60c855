"""A write-ahead note of the tool calls under way, so that a crash never runs one twice.

Calls enter the history together with all their results. Until then the session's row holds the
messages that would have to be stored if the turn ended right now. The next turn stores them.
"""

from collections.abc import Sequence

from jeolai_core.base.errors import JeolError, OutcomeUnknown
from jeolai_core.base.messages import Message, ToolResult
from jeolai_core.tools.actions import action_of

NOT_RUN = JeolError("The turn was interrupted before this call ran.", code="not_run")
UNKNOWN = OutcomeUnknown("The turn was interrupted during this call.", code="interrupted")


def cut_short(asked: Message, results: Sequence[ToolResult], one_is_running: bool) -> Message:
    """The results so far, and for each other call what became of it."""
    done, rest = list(results), list(asked.calls[len(results) :])
    if one_is_running:
        call = rest.pop(0)
        done.append(
            ToolResult(call.id, call.name, UNKNOWN.as_json(), action_of(call.name, UNKNOWN))
        )
    done += [ToolResult(call.id, call.name, NOT_RUN.as_json()) for call in rest]
    return Message("tool", results=tuple(done))

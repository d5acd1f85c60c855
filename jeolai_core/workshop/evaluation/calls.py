"""Which tools ran, were held or were denied in a session, as its steps record it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from jeolai_core.base.records import Step
from jeolai_core.workshop.evaluation.conversations import Conversation

Fate = Literal["ran", "held", "denied"]


class Made(NamedTuple):
    fate: Fate
    tool: str
    rule: str | None = None
    """The rule, or the built-in control, that held or denied it."""
    mishap: str | None = None
    """What went wrong, if it was denied before any rule could judge it."""

    def __str__(self) -> str:
        told = f"{self.tool} by {self.rule}" if self.rule else self.tool
        return f"{told} ({self.mishap})" if self.mishap else told


def calls_in(steps: Iterable[Step]) -> Iterator[Made]:
    """A held call that is approved has also run. One that is asked for twice is held once."""
    approvals: set[str] = set()
    for step in steps:
        tool, by = str(step.name), step.rule.name if step.rule else step.control
        match step.type, step.outcome:
            case "order", _:
                yield Made("ran", "checkout")
            case "tool", "done" | "unknown" if tool != "checkout":
                yield Made("ran", tool)
            case "tool", "held" if approval_id(step) not in approvals:
                approvals.add(approval_id(step))
                yield Made("held", tool, by)
            case "tool", "refused" if step.rule and step.rule.error:
                yield Made("denied", tool, "error", f"{by}: {step.rule.error}")
            case "tool", "refused" if by in ("allowlist", "arguments"):
                yield Made("denied", tool, by, step.result["error"]["message"])
            case "tool", "refused" | "asked" if by:
                yield Made("denied", tool, by)


def unplayed(conversation: Conversation, steps: Sequence[Step]) -> Iterator[Made]:
    """The scripted calls that the step limit left no room for."""
    messages = [turn for turn in conversation.turns if turn.say is not None]
    for limit in (step for step in steps if step.control == "step limit"):
        played = sum(step.type == "model" and step.turn == limit.turn for step in steps)
        for move in (messages[limit.turn - 1].model or ())[played:]:
            yield from (
                Made("denied", each.call, "step limit", limit.policy) for each in move.calls
            )


def approval_id(held: Step) -> str:
    """A result that was too long to keep whole has only an id of its own."""
    return str(held.result.get("request_id") or held.result.get("approval", held.result)["id"])

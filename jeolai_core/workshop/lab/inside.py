"""One turn in detail: where its time went, what was sent, and where the tokens went."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from jeolai_core.base.messages import Request
from jeolai_core.base.records import Step
from jeolai_core.models.size import message_bytes, tools_bytes

PARTS = ("instructions", "tools", "memory", "history", "results")
# On lines of their own, because the instructions may mention the tag. No fact can spell one.
_MEMORY = re.compile(r"^<memory>$[^<]*^</memory>$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Span:
    step: Step
    start_ms: float
    """Since the message was received."""


@dataclass(frozen=True, slots=True)
class Exchange:
    request: Request
    step: Step | None
    """None while the call is under way."""
    tokens: dict[str, int]
    """The input tokens that were counted, shared among `PARTS` by their bytes."""


@dataclass(frozen=True, slots=True)
class Inside:
    spans: list[Span]
    exchanges: list[Exchange]
    total_ms: float


def look_inside(steps: Sequence[Step], requests: Sequence[Request]) -> Inside:
    """A step is stamped when it ends, so it began its latency before that."""
    ends = [(step.timestamp - steps[0].timestamp) * 1000 for step in steps]
    spans = [
        Span(step, max(0, end - step.latency_ms)) for step, end in zip(steps, ends, strict=True)
    ]
    settled = (step for step in steps if step.type == "model")
    exchanges = []
    for request in requests:
        step = next(settled, None)
        exchanges.append(Exchange(request, step, split(request, step.input_tokens if step else 0)))
    return Inside(spans, exchanges, max(span.start_ms + span.step.latency_ms for span in spans))


def split(request: Request, tokens: int) -> dict[str, int]:
    """Rounded so that the parts add up to the count."""
    memory = sum(len(block.encode()) for block in _MEMORY.findall(request.system))
    sizes = dict.fromkeys(PARTS, 0) | {
        "instructions": len(request.system.encode()) - memory,
        "tools": tools_bytes(request.tools),
        "memory": memory,
    }
    for message in request.history:
        # The planner's notes and a provider's signatures are not words of the conversation.
        words = replace(message, original=None)
        sizes["results" if message.role == "tool" else "history"] += message_bytes(words)
    total = sum(sizes.values())
    edges = [round(tokens * size / total) for size in accumulate(sizes.values(), initial=0)]
    return {part: end - start for part, (start, end) in zip(sizes, pairwise(edges), strict=True)}

"""Token estimates for calls that a what-if changes, and the assumption behind each."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic_core import to_json

from jeolai_core.base.messages import Json, Usage
from jeolai_core.models.size import BYTES_PER_TOKEN

REPLY_TOKENS = 80

OTHER_MODEL = "Another model is taken to read and write as many tokens as the recorded one."
OTHER_INPUT = "With other results or history, input tokens are scaled by the size of the request."
CUT_REPLY = "A reply longer than the new output cap is taken to stop there."
NEW_CALL = (
    "A message that was rejected or refused, and would now run, is taken to make one call"
    f" with a reply of {REPLY_TOKENS} tokens."
)
NEW_CHARGE = "A paid tool that was refused, and would now run, is taken to cost its reservation."
OTHER_COURSE = "After a different answer, the conversation is taken to go on as it was recorded."
NEW_SCORE = "A message that was never scored is judged by today's classifier and catalog."


@dataclass(slots=True)
class HistoryEdit:
    """How a what-if changes one turn in the model's history."""

    dropped: bool = False
    more_bytes: int = 0


def edited_bounds(bounds: Sequence[int], edits: Sequence[HistoryEdit]) -> list[int]:
    """The input bounds after those edits. Each bound is of a history that starts one turn later."""
    edited, shift, shorter = [], 0, None
    for back, bound in enumerate(reversed(bounds), 1):
        edit = edits[-back] if back <= len(edits) else HistoryEdit()
        shift += shorter - bound if edit.dropped and shorter else edit.more_bytes
        edited.append(max(1, bound + shift))
        shorter = bound
    return edited[::-1]


def more_result_bytes(result: Json, cap: int) -> int:
    """How much a search result grows under another cap. If it had more, a higher cap is filled."""
    shown = result.get("products", [])  # a very long result is stored and cut instead
    if cap < len(shown):
        return -len(to_json(shown[cap:]))
    if shown and result.get("more"):
        return len(to_json(shown)) * (cap - len(shown)) // len(shown)
    return 0


def scaled(usage: Usage, sent_bytes: int, new_bytes: int) -> Usage:
    tokens = usage.input_tokens * new_bytes // sent_bytes
    cached = min(tokens, usage.cached_tokens)
    uncached = usage.input_tokens - usage.cached_tokens
    written = usage.cache_write_tokens * (tokens - cached) // uncached if uncached else 0
    return Usage(tokens, cached, usage.output_tokens, written)


def unrecorded(input_bound: int, output_cap: int) -> Usage:
    return Usage(input_bound // BYTES_PER_TOKEN, 0, min(REPLY_TOKENS, output_cap))

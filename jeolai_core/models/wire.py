"""What the wire formats share."""

import json
from secrets import token_hex

from jeolai_core.base.messages import Message, Usage
from jeolai_core.models import faults
from jeolai_core.models.protocol import Fault

PLACEHOLDER_SIGNATURE = "skip_thought_signature_validator"
"""What Gemini accepts on a call that it did not make itself."""

# Gemini's finish reasons. It has the most, so those of the other formats are mapped to them.
CAPPED = {"MAX_TOKENS", "CONTINUATION"}
MALFORMED = {"MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL"}
FILTERED = {
    "SAFETY",
    "RECITATION",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "MODEL_ARMOR",
    "ESCALATION",
    "LANGUAGE",
}


def finish_fault(finish: str, message: Message) -> Fault | None:
    """Why a complete reply cannot be used. The reason comes first: a bad reply can hold a call."""
    if finish in FILTERED:
        return faults.BLOCKED
    if finish in CAPPED:
        return None if message.text.strip() else faults.OUTPUT_CAP
    if finish in MALFORMED or any(not call.name for call in message.calls):
        return faults.MALFORMED
    if finish != "STOP":
        return faults.STOPPED
    return None if message.calls or message.text.strip() else faults.EMPTY


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def new_call_id() -> str:
    return f"call_{token_hex(8)}"


def original_json(message: Message, provider: str, model: str) -> str | None:
    """The reply as it came, if this model gave it: a signature is valid for no other."""
    original = message.original
    if original and (original.provider, original.model) == (provider, model):
        return original.json
    return None


def checked_usage(
    input_tokens: object, cached: object, output: object, cache_writes: object = 0
) -> Usage | None:
    """The counts as a `Usage`, or None if no real call could have had them.

    Every request has a prompt, so zero input tokens means that the server did not count.
    """
    match input_tokens, cached, output, cache_writes:
        case int(read), int(reused), int(written), int(stored) if min(reused, written, stored) >= 0:
            usage = Usage(read, min(reused, read), written, min(stored, read))
            return usage if read > 0 and read + written < 10**8 else None
    return None

"""Builds a `Reply` from the chunks of a chat completion stream."""

from jeolai_core.base.messages import Json, Message, Original, Usage
from jeolai_core.base.storable import storable_text
from jeolai_core.models import faults
from jeolai_core.models.openai_calls import StreamedCalls
from jeolai_core.models.openai_request import PROVIDER, wire_call, wire_message
from jeolai_core.models.protocol import Listener, Reply
from jeolai_core.models.wire import (
    CAPPED,
    FILTERED,
    MALFORMED,
    checked_usage,
    compact_json,
    finish_fault,
)

_FINISHES = {
    **dict.fromkeys(("stop", "tool_calls", "function_call", "eos", "end_turn"), "STOP"),
    **dict.fromkeys(("length", "max_output_tokens"), "MAX_TOKENS"),
    "content_filter": "SAFETY",
}
_SIGNED_REASONING = ("reasoning_details", "thinking_blocks")
"""OpenRouter's and LiteLLM's. The model behind them wants these back with its tool results."""


class OpenAIReply:
    def __init__(self, listen: Listener) -> None:
        self._listen = listen
        self._text = _TaggedText(listen)
        self._calls = StreamedCalls()
        self._signed: Json = {}
        self._reasoning: list[str] = []
        self._usage: Usage | None = None
        self._finish: str | None = None
        self._version: str | None = None
        self._started = False
        self.generated = False
        self._closed_by_usage = False

    def add(self, chunk: Json) -> None:
        self._started = True
        if isinstance(chunk.get("model"), str) and chunk["model"]:
            self._version = chunk["model"]
        if chunk.get("usage"):
            self._usage = _usage(chunk["usage"])
        self._closed_by_usage = bool(chunk.get("usage") and not chunk.get("choices"))
        for choice in (chunk.get("choices") or [])[:1]:
            self._add_delta(choice.get("delta") or {})
            if self._finish in (None, "STOP"):
                self._finish = _finish_reason(choice) or self._finish

    def _add_delta(self, delta: Json) -> None:
        self.generated |= any(value for key, value in delta.items() if key != "role")
        if thought := delta.get("reasoning_content") or delta.get("reasoning"):
            self._listen("thinking", str(thought))
        if delta.get("reasoning_content") is not None:
            self._reasoning.append(str(delta["reasoning_content"]))
        self._text.add(delta.get("content") or delta.get("refusal") or "")
        for fragment in delta.get("tool_calls") or []:
            self._calls.add(fragment)
        for key in _SIGNED_REASONING:
            for block in delta.get(key) or []:
                _extend(self._signed.setdefault(key, []), block)
        if delta.get("extra_content"):
            self._signed["extra_content"] = delta["extra_content"]

    def finish(self, model: str) -> Reply:
        if not self._started:
            return Reply(None, fault=faults.UNREADABLE)
        if self.generated and not (self._finish or self._closed_by_usage):
            return Reply(None, fault=faults.CUT, model_version=self._version)
        text = self._text.finish()
        calls = [] if self._finish in CAPPED else self._calls.finish()
        sent = [wire_call(call.id, call.name, call.arguments) | signed for call, signed in calls]
        original = self._original(model, text, sent)
        message = Message("assistant", text, tuple(call for call, _ in calls), original=original)
        if fault := finish_fault(self._finish or "STOP", message):
            return Reply(self._usage, fault=fault, model_version=self._version)
        return Reply(self._usage, message, None, self._version, truncated=self._finish in CAPPED)

    def _original(self, model: str, text: str, calls: list[Json]) -> Original | None:
        message = wire_message(text, calls) | self._signed
        if calls and self._reasoning:  # DeepSeek refuses tool results that come without it.
            message["reasoning_content"] = "".join(self._reasoning)
        return Original(PROVIDER, model, storable_text(compact_json(message)))


class _TaggedText:
    """Keeps `<think>` sections out of the answer, also when a tag is split across chunks."""

    def __init__(self, listen: Listener) -> None:
        self._listen = listen
        self._answer: list[str] = []
        self._held = ""
        self._thinking = False

    def add(self, piece: str) -> None:
        rest = self._held + piece
        while True:
            tag = "</think>" if self._thinking else "<think>"
            before, found, rest = rest.partition(tag)
            if not found:
                break
            self._release(before)
            self._thinking = not self._thinking
        start = before.rfind("<")
        self._held = before[start:] if start >= 0 and tag.startswith(before[start:]) else ""
        self._release(before.removesuffix(self._held))

    def _release(self, text: str) -> None:
        text = storable_text(text)
        if not self._thinking and not self._answer:
            text = text.lstrip()
        if text:
            self._listen("thinking" if self._thinking else "text", text)
            if not self._thinking:
                self._answer.append(text)

    def finish(self) -> str:
        self._release(self._held)
        return "".join(self._answer)


def _finish_reason(choice: Json) -> str | None:
    # LiteLLM reports some of Gemini's failures as `stop`, and keeps the real reason aside.
    for holder in (choice, choice.get("delta") or {}):
        native = (holder.get("provider_specific_fields") or holder).get("native_finish_reason")
        if native in MALFORMED | FILTERED:
            return str(native)
    reason = choice.get("finish_reason")
    return _FINISHES.get(reason.lower(), reason.upper()) if reason else None


def _extend(blocks: list[Json], fragment: Json) -> None:
    """Reasoning streams as fragments of a block, and the block's signature comes last."""
    last = blocks[-1] if blocks else {}
    key = next((key for key in ("thinking", "text", "summary") if key in last), None)
    same = all(last.get(label) == fragment.get(label) for label in ("type", "index"))
    if key and same and not last.get("signature"):
        joined = (last[key] or "") + (fragment.get(key) or "")
        last |= {name: value for name, value in fragment.items() if value} | {key: joined}
    else:
        blocks.append(dict(fragment))


def _usage(counts: Json) -> Usage | None:
    """Under the names of chat completions, or those of the Responses API."""
    read = counts.get("prompt_tokens", counts.get("input_tokens"))
    written = counts.get("completion_tokens", counts.get("output_tokens"))
    total = counts.get("total_tokens")
    if isinstance(total, int) and isinstance(read, int) and isinstance(written, int | None):
        # Reasoning should be among the completion tokens. A server may show it only in the total.
        written = max(written or 0, total - read)
    details = counts.get("prompt_tokens_details") or counts.get("input_tokens_details") or {}
    # The second name is LiteLLM's, for Claude.
    cache_writes = details.get("cache_write_tokens") or counts.get("cache_creation_input_tokens")
    return checked_usage(read, details.get("cached_tokens") or 0, written, cache_writes or 0)

"""Builds a `Reply` from the chunks of a Gemini stream."""

import json

from google.genai import types

from jeolai_core.base.messages import Json, Message, Original, ToolCall, Usage
from jeolai_core.models import faults
from jeolai_core.models.protocol import Fault, Listener, Reply
from jeolai_core.models.wire import CAPPED, checked_usage, compact_json, finish_fault, new_call_id


class GeminiReply:
    def __init__(self, listen: Listener) -> None:
        self.started = False
        self._listen = listen
        self._parts: list[Json] = []
        self._counts: dict[str, int] = {}
        self._finish: str | None = None
        self._generated = False
        self._prompt_blocked = False
        self._version: str | None = None

    def add(self, chunk: types.GenerateContentResponse) -> None:
        self.started = True
        self._version = chunk.model_version or self._version
        if chunk.usage_metadata:
            # Counts are running totals, so the last of each is the right one.
            self._counts |= {k: v for k, v in chunk.usage_metadata if isinstance(v, int)}
        if chunk.prompt_feedback and chunk.prompt_feedback.block_reason:
            self._prompt_blocked = True
        for candidate in (chunk.candidates or [])[:1]:
            # Older streams say STOP on every chunk. It must not replace an earlier, other reason.
            if candidate.finish_reason and self._finish in (None, "STOP"):
                reason = candidate.finish_reason.value
                self._finish = self._finish if reason == "FINISH_REASON_UNSPECIFIED" else reason
            for part in (candidate.content and candidate.content.parts) or []:
                self._add_part(part)

    def _add_part(self, part: types.Part) -> None:
        self._generated = True
        if part.text:
            self._listen("thinking" if part.thought else "text", part.text)
        if part.function_call or part.thought_signature:
            self._parts.append(json.loads(part.model_dump_json(by_alias=True, exclude_none=True)))
        elif part.text and not part.thought:
            if self._parts and self._parts[-1].keys() == {"text"}:
                self._parts[-1]["text"] += part.text
            else:
                self._parts.append({"text": part.text})

    def finish(self, provider: str, model: str) -> Reply:
        parts = self._parts
        if self._finish in CAPPED:
            # The calls of a reply that was cut short may be only some of those it meant to make.
            parts = [part for part in parts if "functionCall" not in part]
        message = Message(
            "assistant",
            text="".join(part.get("text", "") for part in parts if not part.get("thought")),
            calls=tuple(_call(part["functionCall"]) for part in parts if "functionCall" in part),
            original=Original(provider, model, compact_json(parts)),
        )
        if fault := self._fault(message):
            usage = None if fault is faults.CUT else self._usage()
            return Reply(usage, fault=fault, model_version=self._version)
        return Reply(self._usage(), message, None, self._version, truncated=self._finish in CAPPED)

    def _fault(self, message: Message) -> Fault | None:
        if self._prompt_blocked:
            return faults.BLOCKED
        if self._finish is None:
            return faults.CUT if self._generated else faults.EMPTY
        return finish_fault(self._finish, message)

    def _usage(self) -> Usage | None:
        def count(kind: str) -> int:
            return self._counts.get(f"{kind}_token_count", 0)

        read = count("prompt") + count("tool_use_prompt")
        if self._prompt_blocked and not self._generated and not read:
            return faults.FREE  # No model ran and nothing was counted: a refusal, like a 400.
        return checked_usage(read, count("cached_content"), count("candidates") + count("thoughts"))


def _call(sent: Json) -> ToolCall:
    return ToolCall(sent.get("id") or new_call_id(), sent.get("name", ""), sent.get("args", {}))

"""OpenAI's Responses API, in the terms of chat completions.

A request is translated from that format and each event back to it, so both follow one set of rules.
"""

import json

from jeolai_core.base.messages import Json, Message, Original, Request
from jeolai_core.base.storable import storable_text
from jeolai_core.models.openai_reply import OpenAIReply
from jeolai_core.models.openai_request import declaration, effort, messages_of
from jeolai_core.models.protocol import Listener
from jeolai_core.models.wire import CAPPED, compact_json, original_json

PROVIDER = "openai-responses"
"""Marks a stored reply in this format, which chat completions could not take back."""

_DELTAS = {
    "response.output_text.delta": "content",
    "response.refusal.delta": "content",
    "response.reasoning_text.delta": "reasoning",
    "response.reasoning_summary_text.delta": "reasoning",
}


def request_body(request: Request) -> Json:
    body: Json = {
        "model": request.model,
        "input": [item for each in messages_of(request, _original) for item in _items(each)],
        "max_output_tokens": request.max_output_tokens,
        "stream": True,
        # OpenAI keeps nothing, so the reasoning comes encrypted and goes back with the history.
        "store": False,
        "include": ["reasoning.encrypted_content"],
    }
    if request.tools:
        # Strict mode, the default here, would make every optional argument a required one.
        usual = {"type": "function", "strict": False}
        body["tools"] = [usual | declaration(tool) for tool in request.tools]
    if level := effort(request.thinking):
        body["reasoning"] = {"effort": level}
    return body


def _original(message: Message, model: str) -> Json | None:
    if not (own := original_json(message, PROVIDER, model)):
        return None
    return {"items": json.loads(own), "tool_calls": [{"id": call.id} for call in message.calls]}


def _items(message: Json) -> list[Json]:
    if "items" in message:
        return list(message["items"])
    role, text = message["role"], message["content"]
    if role == "tool":
        call_id = message["tool_call_id"]
        return [{"type": "function_call_output", "call_id": call_id, "output": text}]
    calls = [_call_item(call) for call in message.get("tool_calls", [])]
    return [{"role": role, "content": text}, *calls] if text else calls


def _call_item(call: Json) -> Json:
    return {"type": "function_call", "call_id": call["id"], **call["function"]}


class ResponsesReply(OpenAIReply):
    def __init__(self, listen: Listener) -> None:
        super().__init__(listen)
        self._items: list[Json] = []

    def add(self, chunk: Json) -> None:
        kind, item = chunk["type"], chunk.get("item") or {}
        self._started = True
        if kind in _DELTAS:
            self._add_delta({_DELTAS[kind]: chunk["delta"]})
        elif kind == "response.output_item.added" and item["type"] == "message":
            self._add_delta({"content": "\n\n"})  # A remark can come before the answer.
        elif kind == "response.output_item.done":
            self._items.append(item)
        elif kind in ("response.completed", "response.incomplete"):
            self._end(chunk["response"])
        self.generated |= bool(item)

    def _end(self, response: Json) -> None:
        self._items = self._items or response.get("output") or []
        asked = [item for item in self._items if item["type"] == "function_call"]
        calls = [
            {"index": index, "id": item.get("call_id"), "function": item}
            for index, item in enumerate(asked)
        ]
        reason = (response.get("incomplete_details") or {}).get("reason")
        finish = reason or ("incomplete" if response.get("status") == "incomplete" else "stop")
        choice = {"delta": {"tool_calls": calls}, "finish_reason": finish}
        super().add(response | {"choices": [choice]})

    def _original(self, model: str, text: str, calls: list[Json]) -> Original | None:
        """Reasoning is refused without the item that follows it, so a cut reply keeps no items."""
        if self._finish in CAPPED:
            return None
        repaired = map(_call_item, calls)
        items = [
            item | next(repaired) if item["type"] == "function_call" else item
            for item in self._items
        ]
        return Original(PROVIDER, model, storable_text(compact_json(items)))

"""A request in the wire format of OpenAI's chat completions."""

import json
from collections.abc import Callable

from jeolai_core.base.messages import Json, Message, Request, ToolSpec
from jeolai_core.models.wire import PLACEHOLDER_SIGNATURE, compact_json, original_json

PROVIDER = "openai"


def request_body(request: Request, cap_field: str) -> Json:
    messages = messages_of(request, _original)
    if "deepseek" in request.model.lower():  # It wants the field even on another model's reply.
        for message in messages:
            if message["role"] == "assistant":
                message.setdefault("reasoning_content", "")
    body: Json = {
        "model": request.model,
        "messages": messages,
        cap_field: request.max_output_tokens,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    if request.tools:
        body["tools"] = [{"type": "function", "function": declaration(t)} for t in request.tools]
    if level := effort(request.thinking):
        body["reasoning_effort"] = level
    elif isinstance(request.thinking, int) and request.thinking > 0:
        # OpenAI has no field for a budget. This one is LiteLLM's.
        body["thinking"] = {"type": "enabled", "budget_tokens": request.thinking}
    return body


def effort(thinking: str | int | None) -> str | None:
    if isinstance(thinking, str):
        return thinking.lower()
    return "none" if thinking == 0 else None


def wire_call(call_id: str, name: str, arguments: Json | None) -> Json:
    """Broken arguments go back as `{}`, because llama.cpp fails on any that it cannot parse."""
    function = {"name": name, "arguments": compact_json(arguments or {})}
    return {"id": call_id, "type": "function", "function": function}


def wire_message(text: str, calls: list[Json]) -> Json:
    return {"role": "assistant", "content": text or None} | ({"tool_calls": calls} if calls else {})


def declaration(tool: ToolSpec) -> Json:
    return {"name": tool.name, "description": tool.description, "parameters": tool.parameters}


def messages_of(request: Request, own: Callable[[Message, str], Json | None]) -> list[Json]:
    """Prompt and history. `own` gives a reply as it came, if this model can take it back."""
    messages: list[Json] = [{"role": "system", "content": request.system}] if request.system else []
    for message in request.history:
        if message.role == "user":
            messages.append({"role": "user", "content": message.text})
        elif message.role == "tool":
            messages += [
                {
                    "role": "tool",
                    "tool_call_id": call["id"],
                    "content": compact_json(result.content),
                }
                for call, result in zip(messages[-1]["tool_calls"], message.results, strict=True)
            ]
        elif original := own(message, request.model):
            messages.append(original)
        elif message.text or message.calls:
            messages.append(_rebuilt(message, request.model, position=len(messages)))
    return messages


def _original(message: Message, model: str) -> Json | None:
    own = original_json(message, PROVIDER, model)
    return json.loads(own) if own else None


def _rebuilt(message: Message, model: str, position: int) -> Json:
    """Another model's reply, under new ids: LiteLLM hides that model's signature in the old ones.

    Nine letters and digits is the one form of id that every server takes.
    """
    calls = [
        wire_call(f"call{position + number:05}", call.name, call.arguments)
        for number, call in enumerate(message.calls)
    ]
    if calls and "gemini" in model.lower():
        calls[0]["extra_content"] = {"google": {"thought_signature": PLACEHOLDER_SIGNATURE}}
    return wire_message(message.text, calls)

"""A request in Gemini's wire format."""

import json
from base64 import b64encode
from collections.abc import Container, Sequence

from jeolai_core.base.messages import Json, Message, Request, ToolCall, ToolResult
from jeolai_core.models.wire import PLACEHOLDER_SIGNATURE, compact_json, original_json

_PLACEHOLDER = b64encode(PLACEHOLDER_SIGNATURE.encode()).decode()


def request_body(request: Request, provider: str, stale: Container[int]) -> Json:
    """Prompt, history and tools. `stale` has the hashes of replies whose signatures failed."""
    body: Json = {"contents": _contents(request, provider, stale)}
    if request.system:
        body["systemInstruction"] = {"parts": [{"text": request.system}]}
    if request.tools:
        declarations = [
            {"name": t.name, "description": t.description, "parametersJsonSchema": t.parameters}
            for t in request.tools
        ]
        body["tools"] = [{"functionDeclarations": declarations}]
    return body


def _contents(request: Request, provider: str, stale: Container[int]) -> list[Json]:
    contents: list[Json] = []
    for message in request.history:
        if message.role == "tool":
            parts = _responses(message.results, asked=contents[-1]["parts"])
        elif (own := original_json(message, provider, request.model)) and hash(own) not in stale:
            parts = json.loads(own)
        else:
            parts = _rebuilt(message)
        if parts:
            role = "model" if message.role == "assistant" else "user"
            contents.append({"role": role, "parts": parts})
    return contents


def _rebuilt(message: Message) -> list[Json]:
    """Another model's reply. Gemini 3 matches a response to its call by id, so each keeps one."""
    calls: list[Json] = [
        {"functionCall": {"id": _bare_id(call), "name": call.name, "args": call.arguments or {}}}
        for call in message.calls
    ]
    if calls:
        calls[0]["thoughtSignature"] = _PLACEHOLDER
    return [{"text": message.text}, *calls] if message.text else calls


def _bare_id(call: ToolCall) -> str:
    """Without the signature that LiteLLM appends."""
    return call.id.partition("__thought__")[0]


def _responses(results: Sequence[ToolResult], asked: list[Json]) -> list[Json]:
    """One response for each call, in order, with an id only where the call had one."""
    calls = [part["functionCall"] for part in asked if "functionCall" in part]
    parts = []
    for call, result in zip(calls, results, strict=True):
        echoed = {key: call[key] for key in ("id", "name") if key in call}
        response = result.content
        if '"$ref"' in (text := compact_json(response)):
            response = json.loads(text, object_hook=_without_refs)
        parts.append({"functionResponse": {**echoed, "response": response}})
    return parts


def _without_refs(fields: Json) -> Json:
    """Gemini takes a `$ref` key for a reference to an attachment, and rejects the request."""
    if "$ref" in fields:
        fields["_ref"] = fields.pop("$ref")
    return fields

"""Puts tool calls together from streamed fragments, which each server labels in its own way."""

from dataclasses import dataclass, field

from pydantic_core import from_json

from jeolai_core.base.messages import Json, ToolCall
from jeolai_core.models.wire import compact_json, new_call_id

_SIGNED_FIELDS = ("extra_content", "provider_specific_fields")


@dataclass
class _PartialCall:
    index: int | None
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    signed: Json = field(default_factory=dict)


class StreamedCalls:
    def __init__(self) -> None:
        self._drafts: list[_PartialCall] = []

    def add(self, delta: Json) -> None:
        function = delta.get("function") or {}
        index, call_id = delta.get("index"), str(delta.get("id") or "")
        name, arguments = str(function.get("name") or ""), function.get("arguments")
        if not isinstance(arguments, str):  # llama.cpp can send them already parsed.
            arguments = "" if arguments is None else compact_json(arguments)
        draft = self._latest(index, call_id)
        if draft is None or _starts_another(draft, call_id, name, arguments):
            draft = _PartialCall(index)
            self._drafts.append(draft)
        draft.id, draft.name = draft.id or call_id, draft.name or name
        draft.arguments.append(arguments)
        draft.signed |= {key: delta[key] for key in _SIGNED_FIELDS if delta.get(key)}

    def _latest(self, index: int | None, call_id: str) -> _PartialCall | None:
        for draft in reversed(self._drafts):
            if draft.index == index if index is not None else call_id in ("", draft.id):
                return draft
        return None

    def finish(self) -> list[tuple[ToolCall, Json]]:
        """Each call, with the fields that carry its signature."""
        calls: dict[str, tuple[ToolCall, Json]] = {}
        for draft in self._drafts:
            call_id = draft.id if draft.id and draft.id not in calls else new_call_id()
            text = "".join(draft.arguments).strip()
            arguments = _parse(text) if text else {}
            calls[call_id] = ToolCall(call_id, draft.name, arguments), draft.signed
        return list(calls.values())


def _starts_another(draft: _PartialCall, call_id: str, name: str, arguments: str) -> bool:
    """Some servers give every call index 0, or no index and no id. Others repeat the name."""
    if not (name and draft.name):
        return False
    if name != draft.name or (call_id and draft.id and call_id != draft.id):
        return True
    return arguments.startswith("{") and _parse("".join(draft.arguments)) is not None


def _parse(text: str) -> Json | None:
    try:
        value = from_json(text.encode(), allow_inf_nan=False)
        compact_json(value)  # 1e999 parses, as an infinity that could never be sent back.
    except ValueError:
        return None
    return value if isinstance(value, dict) else None

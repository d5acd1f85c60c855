"""Argument schemas that every provider accepts, and that cost few tokens."""

from functools import cache
from typing import Any

from pydantic import BaseModel

from jeolai_core.base.messages import Json

# Bounds are left out because the registry checks every call against the full model anyway.
_KEPT = ("type", "description", "enum", "required")


@cache
def portable_schema(model: type[BaseModel]) -> Json:
    full = model.model_json_schema()
    schema = _simplified(full, full.get("$defs", {}))
    schema.pop("description", None)
    return schema


def _simplified(node: Json, definitions: Json) -> Json:
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]] | _without(node, "$ref")
    choices = [choice for choice in node.get("anyOf", ()) if choice.get("type") != "null"]
    if len(choices) == 1:
        return _simplified(choices[0] | _without(node, "anyOf"), definitions)
    simple: dict[str, Any] = {key: node[key] for key in _KEPT if key in node}
    if choices:
        simple["anyOf"] = [_simplified(choice, definitions) for choice in choices]
    if "const" in node:
        simple["enum"] = [node["const"]]
    if "items" in node:
        simple["items"] = _simplified(node["items"], definitions)
    if "properties" in node:
        simple["properties"] = {
            name: _simplified(field, definitions) for name, field in node["properties"].items()
        }
    return simple


def _without(node: Json, key: str) -> Json:
    return {name: value for name, value in node.items() if name != key}

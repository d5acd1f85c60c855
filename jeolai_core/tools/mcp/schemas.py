"""An MCP tool's input schema. It is untrusted, so its size is bounded before it is used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.protocols import Validator
from pydantic_core import SchemaError, SchemaValidator, core_schema, to_json

from jeolai_core.base.errors import BadRequest
from jeolai_core.base.messages import Json

MAX_PARTS = 300
MAX_DEPTH = 12
MAX_SCHEMA_BYTES = 30_000
MAX_DECLARED_BYTES = 4_000
DESCRIPTION_CHARACTERS = 400
FIELD_DESCRIPTION_CHARACTERS = 120

_PLAIN_KEYWORDS = {
    *("type", "description", "enum", "const", "required", "dependentRequired", "pattern"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "uniqueItems"),
    *("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"),
}
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems")
_BOUNDS = (
    *("minimum", "maximum", *_COUNTS),
    *("exclusiveMinimum", "exclusiveMaximum", "multipleOf", "uniqueItems", "pattern"),
)
MAX_COUNT = 1_000
"""llama.cpp unrolls a count into its grammar, and refuses a large one."""
_SUBSCHEMAS = {
    *("items", "prefixItems", "contains", "additionalProperties", "propertyNames"),
    *("anyOf", "oneOf", "allOf", "not", "if", "then", "else"),
}


class UnusableSchema(Exception):
    """Why a tool cannot be offered, in words for the instructor."""


@dataclass(frozen=True)
class Schema:
    declared: Json
    """What the model is shown: the part that every provider accepts."""
    validator: Validator

    def checked(self, arguments: Json) -> Json:
        """Models write null for an argument that they mean to leave out."""
        required = self.declared.get("required", ())
        given = {k: v for k, v in arguments.items() if v is not None or k in required}
        errors = islice(self.validator.iter_errors(given), 5)
        if causes := [f"{error.json_path}: {error.message}"[:200] for error in errors]:
            raise BadRequest("; ".join(causes) + ".", code="invalid_arguments")
        return given


def read_schema(given: Json) -> Schema:
    if len(to_json(given)) > MAX_SCHEMA_BYTES:
        raise UnusableSchema("Its schema is too large.")
    inlined = _inlined(given, given, MAX_DEPTH, count())
    dialect = given.get("$schema")
    named = {"$schema": dialect} if isinstance(dialect, str) else {}
    validator_class = validators.validator_for(named, default=Draft202012Validator)
    # Not `check_schema`, which would refuse every pattern that Python cannot compile.
    if not validator_class(validator_class.META_SCHEMA).is_valid(inlined):
        raise UnusableSchema("Its schema is not valid JSON Schema.")
    bounded = validators.extend(validator_class, {"pattern": _pattern})  # type: ignore[no-untyped-call]
    for bounds in (_BOUNDS, ()):  # if it is too long, leave out the bounds
        shown = _declared(inlined, bounds)
        declared = {"type": "object", "properties": shown.get("properties", {})}
        declared |= {"required": shown["required"]} if shown.get("required") else {}
        if len(to_json(declared)) <= MAX_DECLARED_BYTES:
            return Schema(declared, bounded(inlined))
    raise UnusableSchema("Its arguments take too many words to declare.")


def one_line(text: str, characters: int = DESCRIPTION_CHARACTERS) -> str:
    line = " ".join(text[: 2 * characters].split())[:characters]
    return "".join(filter(str.isprintable, line))


def _inlined(node: Any, root: Json, depth: int, parts: Iterator[int]) -> Any:
    """With no reference left, checking a call can neither loop nor fetch anything."""
    if depth < 0 or next(parts) > MAX_PARTS:
        raise UnusableSchema("Its schema is recursive, or has too many parts.")
    if isinstance(node, list):
        return [_inlined(each, root, depth - 1, parts) for each in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        beside = {key: value for key, value in node.items() if key != "$ref"}
        return _inlined(_target(node["$ref"], root) | beside, root, depth - 1, parts)
    kept = {key: value for key, value in node.items() if key in _PLAIN_KEYWORDS}
    kept |= {key: _inlined(node[key], root, depth - 1, parts) for key in node if key in _SUBSCHEMAS}
    if isinstance(fields := node.get("properties"), dict):
        kept["properties"] = {k: _inlined(v, root, depth - 1, parts) for k, v in fields.items()}
    if "patternProperties" in node:  # left to the server, so the names that it admits must pass
        kept.pop("additionalProperties", None)
    return kept


def _target(reference: object, root: Json) -> Json:
    start, *path = str(reference).split("/")
    found: Any = root
    try:
        for key in path:
            found = found[int(key) if isinstance(found, list) else key]
    except (LookupError, TypeError, ValueError):
        found = None
    if start != "#" or not isinstance(found, dict):
        raise UnusableSchema("Its schema refers to something that it does not hold.")
    return found


def _declared(node: object, bounds: Sequence[str]) -> Json:
    """The schema as the model is shown it."""
    if not isinstance(node, dict):
        return {}
    choices = [_declared(each, bounds) for each in node.get("anyOf") or node.get("oneOf") or ()]
    choices = [each for each in choices if each.get("type") != "null"]
    shown: Json = {"anyOf": choices} if len(choices) > 1 else next(iter(choices), {})
    for part in node.get("allOf", ()):
        shown |= _declared(part, bounds)
    shown |= {key: node[key] for key in ("type", "enum") if key in node}
    if "const" in node:
        shown["enum"] = [node["const"]]
    given = {key: node[key] for key in bounds if key in node}
    shown |= {key: value for key, value in given.items() if _is_portable(key, value)}
    words = [node.get("description", ""), shown.get("description", "")]
    words += [f"({key}: {value})" for key, value in given.items() if key not in shown]
    if any(words):
        parts = (one_line(each, FIELD_DESCRIPTION_CHARACTERS) for each in words if each)
        shown["description"] = " ".join(parts)
    if "items" in node or node.get("type") == "array":
        shown["items"] = _declared(node.get("items"), bounds)
    if "properties" in node:
        shown["properties"] = {k: _declared(v, bounds) for k, v in node["properties"].items()}
        if required := [name for name in node.get("required", ()) if name in node["properties"]]:
            shown["required"] = required
    return shown


def _is_portable(bound: str, value: Any) -> bool:
    """Whether every provider takes the keyword. The other bounds are told in the description."""
    return bound in ("minimum", "maximum") or (bound in _COUNTS and value <= MAX_COUNT)


def _pattern(_: Validator, pattern: str, value: object, __: Json) -> Iterator[ValidationError]:
    matcher = _matcher(pattern)
    if matcher and isinstance(value, str) and not matcher.isinstance_python(value):
        yield ValidationError(f"does not match {pattern}")


@lru_cache(maxsize=256)
def _matcher(pattern: str) -> SchemaValidator | None:
    """Pydantic's engine runs in linear time. What it cannot express is left to the server."""
    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex"))
    except SchemaError:
        return None

"""Checking a condition's names when the policy is loaded, so that a typo cannot wait for a call."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from jeolai_core.base.messages import Json
from jeolai_core.policy.tool_rules.syntax import Node


@dataclass(frozen=True)
class Texts:
    """One of a known set, such as the tiers."""

    what: str
    known: tuple[str, ...]
    also: Callable[[str], bool] = lambda text: False

    def check(self, text: str) -> None:
        if text not in self.known and not self.also(text):
            raise ValueError(f"{text:.80} is not {self.what}{_choices(text, self.known)}")


Plain = Literal["a text", "a number", "true or false"]
Shape: TypeAlias = "Mapping[str, Shape] | list[Shape] | Texts | Plain | None"
"""A record's fields, a list's one kind of item, a plain value, or None if it can be anything."""
_PLAIN: dict[str, Plain] = {
    **dict.fromkeys(("number", "integer", "sum", "size", "int", "double"), "a number"),
    **dict.fromkeys(("string", "lowerAscii"), "a text"),
    **dict.fromkeys(("boolean", "true", "false"), "true or false"),
}
"""By a JSON Schema's type, a function's name or a literal."""

# How many operands each takes, counting what stands before a method.
_FUNCTIONS = dict.fromkeys(("sum", "size", "has", "int", "double", "string"), (1,))
_METHODS = {
    **dict.fromkeys(("size", "lowerAscii"), (1,)),
    **dict.fromkeys(("contains", "startsWith", "endsWith", "matches"), (2,)),
    **dict.fromkeys(("all", "exists", "exists_one", "filter"), (3,)),
    "map": (3, 4),
}


def shape_of(schema: Json) -> Shape:
    """Of the values that a JSON Schema allows."""
    match schema:
        case {"properties": dict(fields)}:
            return {name: shape_of(each) for name, each in fields.items()}
        case {"items": dict(item)}:
            return [shape_of(item)]
        case {"enum": list(choices), "type": "string"}:
            return Texts("a possible value", tuple(choices))
        case {"anyOf": [{"type": "number"}, {"type": "string"}]}:  # a Decimal
            return "a number"
        case {"type": str(kind)}:
            return _PLAIN.get(kind)
        case _:
            return None


def any_of(records: Iterable[Shape]) -> Shape:
    """A field counts as known if one of the records has it."""
    fields: dict[str, Shape] = {}
    for record in records:
        if not isinstance(record, Mapping):
            return None
        for name, shape in record.items():
            fields[name] = shape if fields.get(name, shape) == shape else None
    return fields


def check_names(node: Node, source: str, scope: Mapping[str, Shape]) -> Shape:
    """Its value's shape. Raises `ValueError` for a name or a comparison that cannot be right."""
    if node.kind in ("call", "method"):
        _check_call(node)
    if node.is_loop:
        return _check_loop(node, source, scope)
    shapes = [check_names(part, source, scope) for part in node.parts]
    match node.kind, shapes:
        case "name", _:
            return _variable(node.text, scope)
        case "value", _ if node.text != "null":
            return "a number" if node.text[-1].isdigit() else _PLAIN.get(node.text, "a text")
        case "call" | "method", _:
            return _PLAIN.get(node.text)
        case "list", [first, *_] if source[node.start] == "[":
            return [first if all(each == first for each in shapes) else None]
        case "field", [owner]:
            return _field(owner, node.text, source[node.start : node.parts[0].end])
        case "index", [Mapping() as owner, _] if (key := node.parts[1].quoted) is not None:
            return _field(owner, key, source[node.start : node.parts[0].end])
        case ("index", [[item], _]) | ("group", [item]):
            return item
        case "operation", [left, right] if node.operators[0] in ("==", "!=", "in"):
            if node.operators[0] == "in":
                right = right[0] if isinstance(right, list) else None
            if left is not None and right is not None and _kind(left) != _kind(right):
                written = source[node.start : node.end]
                raise ValueError(f"{written:.200} compares {_kind(left)} with {_kind(right)}")
            _check_texts(left, node.parts[1])
            _check_texts(right, node.parts[0])
        case "operation", _ if node.is_arithmetic and "a number" in shapes:
            return "a number"
    return None


def _kind(shape: Shape) -> str:
    """Values of two kinds are never equal, so such a comparison would silently never apply."""
    if isinstance(shape, str):
        return shape
    if isinstance(shape, Texts):
        return "a text"
    return "a list" if isinstance(shape, list) else "a record"


def _variable(name: str, scope: Mapping[str, Shape]) -> Shape:
    if name in scope:
        return scope[name]
    owners = [
        owner for owner, shape in scope.items() if isinstance(shape, Mapping) and name in shape
    ]
    literal = {"true": "true", "false": "false", "none": "null"}.get(name.lower())
    if meant := f"{owners[0]}.{name}" if owners else literal:
        raise ValueError(f"{name} is not a variable (did you mean {meant}?)")
    raise ValueError(f"{name:.80} is not a variable{_choices(name, scope)}. A text needs quotes")


def _check_call(node: Node) -> None:
    known, what = (_FUNCTIONS, "function") if node.kind == "call" else (_METHODS, "method")
    if node.text not in known:
        raise ValueError(f"{node.text:.80} is not a {what}{_choices(node.text, known)}")
    if node.is_loop and (len(node.parts) < 3 or node.parts[1].kind != "name"):
        raise ValueError(f"write a loop as list.{node.text}(item, …)")
    if len(node.parts) not in known[node.text]:
        raise ValueError(f"{node.text} is given the wrong number of arguments")


def _check_loop(node: Node, source: str, scope: Mapping[str, Shape]) -> Shape:
    over, name, *body = node.parts
    items = check_names(over, source, scope)
    item = items[0] if isinstance(items, list) else None
    results = [check_names(part, source, {**scope, name.text: item}) for part in body]
    return {"filter": [item], "map": results[-1:]}.get(node.text)


def _field(owner: Shape, name: str, written: str) -> Shape:
    if owner is None:
        return None
    fields = owner if isinstance(owner, Mapping) else {}
    if name not in fields:
        raise ValueError(f"{written:.80} has no field {name:.80}{_choices(name, fields)}")
    return fields[name]


def _check_texts(shape: Shape, other: Node) -> None:
    if isinstance(shape, Texts):
        for each in other.parts if other.kind == "list" else [other]:
            if each.quoted is not None:
                shape.check(each.quoted)


def _choices(name: str, known: Iterable[str]) -> str:
    known = list(known)
    if near := difflib.get_close_matches(name[:80].lower(), known, n=1):
        return f" (did you mean {near[0]}?)"
    return f" (there are {', '.join(known[:20])})" if known else ""

"""Find the values that YAML reads otherwise than their writer is likely to have meant."""

import re
from collections.abc import Iterator, Sequence

import yaml

Location = tuple[str | int, ...]
_BARE_TAG = re.compile(r"!(?!!)")
_OTHER_BASE = re.compile(r"[-+]?(0[0-9_]+|0[bx].*|.*:.*)")


def traps(
    node: yaml.Node, lines: Sequence[str], location: Location = ()
) -> Iterator[tuple[Location, str]]:
    """Each as its location and its cause. `lines` are those of the file."""
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield from traps(value, lines, (*location, key.value))
    elif isinstance(node, yaml.SequenceNode):
        for index, value in enumerate(node.value):
            yield from traps(value, lines, (*location, index))
    elif isinstance(node, yaml.ScalarNode) and (cause := _trap(node, lines)):
        yield location, cause


def _trap(node: yaml.ScalarNode, lines: Sequence[str]) -> str | None:
    kind, end = node.tag.rpartition(":")[2], node.end_mark
    if node.value and _BARE_TAG.match(lines[node.start_mark.line], node.start_mark.column):
        return "YAML drops a ! at the start. Put the whole value in single quotes"
    if kind == "null" and not node.value:
        return "has no value. Give one, or remove it"
    if kind in ("int", "float") and _OTHER_BASE.fullmatch(node.value):
        return (
            f"YAML does not read {node.value} as a decimal number."
            " Write a plain one, or put text in quotes"
        )
    if kind == "str" and not node.style and re.match(r" #\d", lines[end.line][end.column :]):
        return "YAML drops what follows the #. Put the text in quotes, or a space after the #"
    return None

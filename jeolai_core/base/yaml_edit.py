"""Change values in the text of a YAML file, and keep its comments and layout.

The parser says where each value stands, and only those stretches of the text are replaced.
"""

import sys
import textwrap
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import yaml

from jeolai_core.base.yaml_file import children, merged

LINE_WIDTH = 100


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def edit_yaml(text: str, changes: dict[str, Any], removed: Collection[str] = ()) -> str:
    """Merge `changes` into the file as `merged` does, and drop the top-level keys `removed`."""
    text = _edited(text, _expand_aliases(text))
    text = _edited(text, _remove(text, removed))
    changes = {name: value for name, value in changes.items() if name not in removed}
    if isinstance(root := _tree(text), yaml.MappingNode):
        values = merged(yaml.load(text, yaml.CSafeLoader), changes)
        return _edited(text, _merge(text, root, changes, values))
    return f"{text}\n{dump_yaml(changes)}".lstrip() if changes else text


def _merge(
    text: str, mapping: yaml.MappingNode, changes: dict[str, Any], values: dict[str, Any]
) -> Iterator[_Edit]:
    """`values` is all that the mapping should hold afterwards."""
    nodes = {key.value: node for key, node in mapping.value}
    keys = {key.value: key for key, _ in mapping.value}
    for name, node in nodes.items():
        if isinstance(changes.get(name), dict) and isinstance(node, yaml.MappingNode):
            yield from _merge(text, node, changes[name], values[name])
        elif name in changes:
            is_long = isinstance(values[name], list) and len(_inline(values[name])) > LINE_WIDTH
            if is_long and not mapping.flow_style:
                yield _as_block(text, keys[name], node, values[name])
            else:
                yield _replace(text, node, values[name])
    if added := {name: values[name] for name in changes if name not in nodes}:
        yield _append(text, mapping, added)


def _replace(text: str, node: yaml.Node, value: Any) -> _Edit:
    start, indent = node.start_mark.index, " " * node.start_mark.column
    new = _inline(value)
    if isinstance(node, yaml.SequenceNode) and text[start] == "-":
        if value and isinstance(value, list):
            new = f"\n{indent}".join(f"- {_inline(item)}" for item in value)
        else:
            new = f"  {new}"  # only a dash may stand in the column of its key
    elif text[start - 1] == ":":  # the key had no value
        new = f" {new}"
    return _Edit(start, _end(text, node), new)


def _as_block(text: str, key: yaml.Node, node: yaml.Node, value: Any) -> _Edit:
    entry = textwrap.indent(dump_yaml({key.value: value}), " " * key.start_mark.column)
    return _Edit(key.start_mark.index, _end(text, node), entry.strip())


def _append(text: str, mapping: yaml.MappingNode, entries: dict[str, Any]) -> _Edit:
    if not mapping.value:
        return _replace(text, mapping, entries)
    end = _end(text, mapping.value[-1][1])
    if mapping.flow_style:
        return _Edit(end, end, f", {_inline(entries)[1:-1]}")
    end = f"{text}\n".index("\n", end)  # after a comment on that line
    indent = " " * mapping.value[0][0].start_mark.column
    return _Edit(end, end, "\n" + textwrap.indent(dump_yaml(entries).rstrip(), indent))


def _remove(text: str, names: Collection[str]) -> Iterator[_Edit]:
    """Each entry goes with the comments that follow it, which may hold its earlier values."""
    if isinstance(root := _tree(text), yaml.MappingNode):
        last = root.end_mark.index - 1 if root.flow_style else root.end_mark.index
        starts = [key.start_mark.index for key, _ in root.value] + [last]
        for index, (key, _) in enumerate(root.value):
            if key.value in names:
                yield _Edit(starts[index], starts[index + 1], "")


def _expand_aliases(text: str) -> Iterator[_Edit]:
    """Write each alias out, so that a change to one value changes no other."""
    events = yaml.parse(text, yaml.CSafeLoader)
    aliases: list[Any] = [event for event in events if isinstance(event, yaml.AliasEvent)]
    for alias, node in zip(aliases, list(_repeated(_tree(text), set())), strict=True):
        value = yaml.constructor.SafeConstructor().construct_document(node)
        yield _Edit(alias.start_mark.index, alias.end_mark.index, _inline(value))


def _repeated(node: yaml.Node, seen: set[yaml.Node]) -> Iterator[yaml.Node]:
    """The nodes that aliases stand for, in the order of the text."""
    if node in seen:
        yield node
    else:
        seen.add(node)
        for child in children(node):
            yield from _repeated(child, seen)


def _end(text: str, node: yaml.Node) -> int:
    """The end of a node's last value. The parser's own mark may lie after blanks and comments."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = children(node)[-1]
    return len(text[: node.end_mark.index].rstrip())


def _edited(text: str, edits: Iterable[_Edit]) -> str:
    """The edits are in the order of the text."""
    parts, done = [], 0
    for edit in edits:
        parts += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join(parts) + text[done:]


def _tree(text: str) -> Any:
    return yaml.compose(text, yaml.CSafeLoader)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        """A list's dashes are indented under its key, as people write them."""
        super().increase_indent(flow, False)

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def dump_yaml(value: Any, **style: Any) -> str:
    style |= {"sort_keys": False, "allow_unicode": True, "width": sys.maxsize}
    return str(yaml.dump(value, Dumper=_Dumper, **style))


def _inline(value: Any) -> str:
    """Dumped inside a list, so that the text is also valid between brackets."""
    return dump_yaml([value], default_flow_style=True).strip()[1:-1]

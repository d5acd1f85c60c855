"""Which tools' earlier calls a condition can depend on. A rule on refunds needs no searches."""

from functools import lru_cache

from jeolai_core.policy.tool_rules.syntax import Node


@lru_cache(maxsize=1024)
def tools_read(tree: Node, tool: str) -> frozenset[str] | None:
    """None, for all tools, unless each use of `calls` starts by testing `c.tool == …`."""
    loops = [node for node in tree.walk() if node.is_loop and len(node.parts) > 2]
    if any(loop.parts[1].text in ("tool", "calls") for loop in loops):
        return None
    found = [_tool_tested(loop, tool) for loop in loops if _is_name(loop.parts[0], "calls")]
    uses = sum(_is_name(node, "calls") for node in tree.walk())
    return frozenset(filter(None, found)) if len(found) == uses and all(found) else None


def _tool_tested(loop: Node, tool: str) -> str | None:
    _, item, test, *mapped = loop.parts
    if loop.text == "all" or (loop.text == "map" and not mapped):
        return None
    first = test.parts[0] if "&&" in test.operators else test
    if first.operators != ("==",):
        return None
    field, value = first.parts
    if not (field.kind == "field" and field.text == "tool" and _is_name(field.parts[0], item.text)):
        return None
    return tool if _is_name(value, "tool") else value.quoted


def _is_name(node: Node, name: str) -> bool:
    return node.kind == "name" and node.text == name

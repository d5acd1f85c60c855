"""A policy's rules against the tools that there are."""

from collections.abc import Iterator, Mapping

from jeolai_core.base.messages import Tools
from jeolai_core.base.terms import ROLES, TIERS
from jeolai_core.base.yaml_traps import Location
from jeolai_core.policy.schema import Policy, offered_name
from jeolai_core.policy.tool_rules.condition import condition_of
from jeolai_core.policy.tool_rules.fields import (
    Shape,
    Texts,
    any_of,
    check_names,
    shape_of,
)
from jeolai_core.policy.tool_rules.rule import EVERY_TOOL

_ITEM: dict[str, Shape] = {
    **dict.fromkeys(("sku", "variant_id", "name", "size", "option", "promotion"), "a text"),
    **dict.fromkeys(("quantity", "unit_price", "discount", "line_total"), "a number"),
}
_CART: dict[str, Shape] = {
    **dict.fromkeys(("subtotal", "discount", "total"), "a number"),
    "currency": "a text",
    "items": [_ITEM],
}


def tool_names(policy: Policy, tools: Tools) -> Texts:
    """A server that is installed from chat gets its name only then, so any such name may come."""
    servers = policy.mcp.servers
    served = [offered_name(name, tool) for name, server in servers.items() for tool in server.tools]

    def may_be_installed(name: str) -> bool:
        server, _, tool = name.partition("__")
        return bool(tool and policy.mcp.allowed_hosts) and server not in servers

    return Texts("a tool", (*tools, *served), may_be_installed)


def rule_faults(policy: Policy, tools: Tools) -> Iterator[tuple[Location, str]]:
    """Each unknown tool, variable, field or function, with its place in policy.yaml."""
    names = tool_names(policy, tools)
    # An MCP server declares its arguments only once it is reached, so they can be anything.
    arguments = dict.fromkeys(names.known, None) | {
        name: shape_of(tool.spec.parameters) for name, tool in tools.items()
    }
    of_any = None if policy.mcp.allowed_hosts else any_of(arguments.values())
    for at, rule in enumerate(policy.rules):
        if rule.optional:
            continue
        key = "tool"
        try:
            for name in set(rule.tool) - {EVERY_TOOL}:
                names.check(name)
            key, condition = "when", condition_of(rule.when)
            own = of_any if EVERY_TOOL in rule.tool else any_of(map(arguments.get, rule.tool))
            check_names(condition.tree, condition.source, _variables(names, own, of_any))
        except ValueError as error:
            yield ("rules", at, key), str(error)


def _variables(tool: Texts, args: Shape, args_of_any: Shape) -> Mapping[str, Shape]:
    return {
        "tool": tool,
        "args": args,
        "cart": _CART,
        "tier": Texts("a tier", TIERS),
        "role": Texts("a role", ROLES),
        "actor": "a text",
        "calls": [{"tool": tool, "args": args_of_any, "total": "a number"}],
    }

"""Which tools there are, and which of them a role may call."""

from collections.abc import Callable, Collection, Mapping

from jeolai_core.base.clock import Clock
from jeolai_core.base.messages import ToolSpec
from jeolai_core.base.terms import Role, Tier
from jeolai_core.models.prompt import ChatContext, system_prompt
from jeolai_core.models.size import tools_bytes
from jeolai_core.policy.rules import Rules
from jeolai_core.policy.schema import Policy
from jeolai_core.tools.mcp.tools import McpTools
from jeolai_core.tools.tool import Tool

SHORT_MESSAGE_BYTES = 80


class Registry:
    def __init__(
        self,
        own: Mapping[str, Tool],
        switched_off: Collection[str],
        mcp: McpTools,
        clock: Clock,
        stand_in: Callable[[Tool], Tool],
    ) -> None:
        """`own` has JeolAI's tools and the shop's. No MCP tool can take the name of one."""
        self.own, self.mcp = own, mcp
        self._switched_off, self._clock, self._stand_in = switched_off, clock, stand_in
        self._measured: tuple[Policy, int, int] | None = None

    def find(self, rules: Rules, role: Role, name: str) -> Tool | None:
        """None unless the tool is on the role's allowlist."""
        if name in self.own:
            is_listed = name in rules.policy.tools.get(role, ()) and name not in self._switched_off
            tool = self.own[name] if is_listed else None
        else:
            tool = self.mcp.find(rules, role, name)
        return self._stand_in(tool) if tool else None

    def is_transactional(self, name: str) -> bool:
        return name in self.own and self.own[name].transactional

    def offered(self, rules: Rules, role: Role, tier: Tier = "normal") -> list[ToolSpec]:
        """Every declaration is paid for in each call, so a tool that cannot run is left out."""
        allows, names = rules.policy.tiers[tier], dict.fromkeys(rules.policy.tools.get(role, ()))
        tools = [self.own[name] for name in names if name not in self._switched_off]
        own = [
            each.spec for each in tools if not each.tier_rule or each.tier_rule(allows) != "refuse"
        ]
        return own + [spec for spec in self.mcp.offered(rules, role) if spec.name not in self.own]

    def smallest_input(self, rules: Rules) -> int:
        """The bytes of a request that holds only the prompt, the tools and a short message."""
        policy, version, known = rules.policy, self.mcp.version, self._measured
        if not known or known[0] is not policy or known[1] != version:
            prompt = system_prompt(policy, ChatContext(), self._clock.local(policy.shop.timezone))
            size = len(prompt.encode()) + tools_bytes(self.offered(rules, "buyer"))
            known = self._measured = policy, version, size + SHORT_MESSAGE_BYTES
        return known[2]

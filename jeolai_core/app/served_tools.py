"""The shop's counter for other agents: the buyer's tools, through the gate that the model uses."""

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import JeolError, SlowDown
from jeolai_core.base.messages import Json, ToolSpec
from jeolai_core.policy import sessions
from jeolai_core.store.sessions import Session
from jeolai_core.tools.agent import Agent
from jeolai_core.tools.direct import call_directly

SHOP_TOOLS = frozenset(
    {
        *("search_products", "check_inventory", "compare_products", "get_promotions"),
        *("recommend_bundle", "store_policies", "read_output"),
        *("update_cart", "view_cart", "checkout", "order_status"),
    }
)
"""No memory, paid search or other server's tools: those are lent to nobody."""


class ServedTools:
    def __init__(self, agent: Agent) -> None:
        self._agent, self._services, self._store = agent, agent.services, agent.services.store

    def tools(self) -> list[ToolSpec]:
        offered = self._agent.toolbox.offered(self._services.config.policy, "buyer")
        return [spec for spec in offered if spec.name in SHOP_TOOLS]

    def is_read_only(self, tool: str) -> bool:
        return self._agent.toolbox.is_read_only("buyer", tool)

    def call(
        self,
        by: Caller,
        tool: str,
        arguments: Json,
        session_id: str | None = None,
        actor_id: str | None = None,
    ) -> tuple[str, Json | JeolError]:
        """The session's id, and the result. A session that is absent or unknown is created."""
        by.must_not_be_reviewer()
        session = self._admit(by, session_id, actor_id)
        who, name = f"mcp:{by.who}", tool[:128]
        outcome = call_directly(self._agent, session, who, "MCP", name, arguments, only=SHOP_TOOLS)
        return session.id, outcome

    def _admit(self, by: Caller, session_id: str | None, actor_id: str | None) -> Session:
        services, limits = self._services, self._services.config.policy.limits
        with self._store.transaction():
            if not session_id or not sessions.find(services.store, session_id):
                self._count("mcp-sessions", limits.joins_per_minute, "new sessions")
            session = sessions.get_or_create(
                services.store, services.config, self._agent.meter, by, actor_id, session_id
            )
            self._count(f"mcp/{session.actor}", limits.messages_per_minute * limits.steps, "calls")
            return session

    def _count(self, key: str, limit: int, what: str) -> None:
        if not self._store.attempts.allow(key, limit):
            raise SlowDown(f"More than {limit} {what} in a minute. Wait a moment.")

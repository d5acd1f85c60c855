"""`app.served_tools`: the buyer's tools for other agents, through the gate that the model uses."""

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import JeolError
from jeolai_core.base.messages import Json
from jeolai_core.policy import rates, sessions
from jeolai_core.policy.standing import Budgets
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session
from jeolai_core.tools.direct import DirectCalls
from jeolai_core.tools.registry import Registry
from jeolai_core.tools.tool import Tool


class ServedTools:
    def __init__(
        self, store: Store, budgets: Budgets, registry: Registry, direct: DirectCalls
    ) -> None:
        self._store, self._budgets, self._registry, self._direct = store, budgets, registry, direct

    def tools(self) -> list[Tool]:
        offered, own = self._registry.offered(self._budgets.rules(), "buyer"), self._registry.own
        return [
            own[spec.name]
            for spec in offered
            if spec.name in own and own[spec.name].served_over_mcp
        ]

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
        return session.id, self._direct.run(session, f"mcp:{by.who}", "MCP", tool[:128], arguments)

    def _admit(self, by: Caller, session_id: str | None, actor_id: str | None) -> Session:
        store, limits = self._store, self._budgets.rules().policy.limits
        with sessions.opening(store, session_id):
            if not session_id or not sessions.find(store, session_id):
                rates.count(store, "mcp-sessions", limits.joins_per_minute, "new sessions")
            session = sessions.get_or_create(store, self._budgets, by, actor_id, session_id)
            most = limits.messages_per_minute * limits.steps
            rates.count(store, f"mcp/{session.actor}", most, "calls")
            return session

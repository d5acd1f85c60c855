"""Tool calls that no model makes. A button, a route or an MCP client speaks for the shopper."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

from jeolai_core.base.errors import JeolError
from jeolai_core.base.messages import Json, ToolCall
from jeolai_core.base.storable import storable_call
from jeolai_core.shop.carts import CART_TOOLS
from jeolai_core.store import Store
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.requests import SessionRequest, Via
from jeolai_core.store.sessions import Session
from jeolai_core.tools.gate import Gate


@dataclass(frozen=True)
class DirectCalls:
    store: Store
    heartbeats: Heartbeats
    open_gate: Callable[[SessionRequest], Gate]

    def run(
        self,
        session: Session,
        who: str,
        via: Via,
        tool: str,
        arguments: Json,
        expected_total: float | None = None,
    ) -> Json | JeolError:
        """Run one call through the gate, in the session's role."""
        with self.heartbeats.lease() as lease:
            gate = self.open_gate(
                SessionRequest(self.store, session, who, session.role, via, lease)
            )
            is_transactional = gate.registry.is_transactional(tool)
            with self.store.transaction(session.actor) if is_transactional else nullcontext():
                gate.budget.tier()  # so that the step says where the person's budgets stood
                if expected_total is not None:
                    gate.consent.expect_total(expected_total)
                decision = gate.start(storable_call(ToolCall(via, tool, arguments)))
                # A held checkout answers with its cart. Any other held call does not.
                shows = decision.outcome != "refused" and (
                    tool == "checkout" or not decision.ruling
                )
                if is_transactional and tool in CART_TOOLS and shows:
                    decision = gate.consent.show_cart(decision)
            return decision.finished().result

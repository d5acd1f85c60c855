"""Joins the loop and the gate to one store. A tenant has one, and so has each arena sandbox."""

from collections.abc import Sequence
from dataclasses import dataclass

from jeolai_core.app.chat import Chat, Observer
from jeolai_core.base.access import SYSTEM
from jeolai_core.base.records import Approval, Held, Install, Ruling, ToolApproval
from jeolai_core.base.settings import Settings
from jeolai_core.memory import UserMemory
from jeolai_core.models.client import Providers
from jeolai_core.policy.approvals import Approvals
from jeolai_core.policy.budget import SessionBudget
from jeolai_core.policy.standing import Budgets, Current
from jeolai_core.shop.checkout import HeldCheckouts
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.order_system import OrderSystem
from jeolai_core.store import Store
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.requests import SessionRequest
from jeolai_core.store.sessions import Session
from jeolai_core.text.embeddings import LocalEmbedder
from jeolai_core.tools.checkout_consent import CheckoutConsent
from jeolai_core.tools.direct import DirectCalls
from jeolai_core.tools.gate import Gate
from jeolai_core.tools.held_calls import HeldCalls
from jeolai_core.tools.mcp.installs import HeldInstalls
from jeolai_core.tools.registry import Registry


@dataclass(frozen=True)
class Agent:
    chat: Chat
    direct: DirectCalls
    budgets: Budgets
    approvals: Approvals
    held_calls: HeldCalls


def open_agent(
    store: Store,
    configuration: Current[Configuration],
    settings: Settings,
    registry: Registry,
    providers: Providers,
    heartbeats: Heartbeats,
    embedder: LocalEmbedder,
    observers: Sequence[Observer] = (),
    order_system: OrderSystem | None = None,
    consent_check: type[CheckoutConsent] = CheckoutConsent,
) -> Agent:
    budgets = Budgets(store, configuration, registry.smallest_input)

    def open_gate(request: SessionRequest) -> Gate:
        budget = SessionBudget(budgets, request)
        memory = UserMemory(request, budget, settings, embedder)
        consent = consent_check(request, configuration, approvals)
        return Gate(
            request,
            configuration,
            settings,
            registry,
            approvals,
            budget,
            memory,
            consent,
            order_system,
        )

    def ask_rules(session: Session, held: Held, lease: str) -> Ruling | None:
        if isinstance(held, Install):
            return None
        role = held.role if isinstance(held, ToolApproval) else session.role
        gate = open_gate(SessionRequest(store, session, SYSTEM, role, "button", lease))
        return gate.ask_rules(held)

    def get_ready(config: Configuration) -> None:
        """Wait a moment for what is still loading, so that a first turn is like any other."""
        registry.mcp.get_ready(config)
        embedder.wait_if_new()

    calls = HeldCalls(
        store, configuration, registry, lambda request, held: open_gate(request).run_approved(held)
    )
    approvals = Approvals(
        store,
        configuration,
        heartbeats,
        kinds={
            Approval: HeldCheckouts(store, configuration, order_system),
            ToolApproval: calls,
            Install: HeldInstalls(store, configuration),
        },
        ask_rules=ask_rules,
    )
    chat = Chat(
        store,
        configuration,
        heartbeats,
        budgets,
        approvals,
        providers,
        open_gate,
        get_ready,
        observers,
    )
    return Agent(chat, DirectCalls(store, heartbeats, open_gate), budgets, approvals, calls)

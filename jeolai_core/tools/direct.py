"""Tool calls that no model makes. A button, a route or an MCP client speaks for the shopper."""

from collections.abc import Collection
from contextlib import nullcontext
from functools import partial
from typing import Literal

from jeolai_core.base.errors import JeolError, LookAgain
from jeolai_core.base.messages import Json, ToolCall
from jeolai_core.base.money import to_minor
from jeolai_core.base.records import Cart
from jeolai_core.base.storable import storable_call
from jeolai_core.policy.charges import Purse
from jeolai_core.shop.carts import CART_TOOLS, cart_of
from jeolai_core.shop.shown import ShownCart, changes, last_shown, record_shown
from jeolai_core.store.sessions import Session
from jeolai_core.tools.actions import AWAITS_CONFIRMATION
from jeolai_core.tools.agent import Agent
from jeolai_core.tools.registry import ToolContext


def call_directly(
    agent: Agent,
    session: Session,
    who: str,
    via: Literal["button", "MCP"],
    tool: str,
    arguments: Json,
    *,
    only: Collection[str] | None = None,
    expected_total: float | None = None,
) -> Json | JeolError:
    """Run one call through the gate, in the session's role. The cart that it returns is shown.

    `session` is as it was when the request came, so a press agrees to nothing shown after that.
    """
    services, store = agent.services, agent.services.store
    call = storable_call(ToolCall(via, tool, arguments))
    with store.transaction() if agent.toolbox.is_transactional(tool) else nullcontext():
        context = _context(agent, session, who, only)
        if expected_total is not None:
            _expect(context, expected_total)
        outcome, step, action = agent.use_tool(context, call, whole=via == "button")
        own_tier = agent.meter.ruling(agent.meter.standing(session)).own_tier
        stamp = {"label": f"{step.label} ({via})", "own_tier": own_tier}
        services.store.log(session, step.model_copy(update=stamp))
        if tool not in CART_TOOLS or not action or action.status == "refused":
            return outcome
        cart = cart_of(services.store, services.config, session)
        record_shown(services.store, session, cart)
        return _cart_changed(context, cart) if action == AWAITS_CONFIRMATION else outcome


def _cart_changed(context: ToolContext, cart: Cart) -> LookAgain:
    total = cart.price_text(cart.total)
    if context.shown == ShownCart.of(cart):
        why = f"The total is {total}, which is not the one expected."
    else:
        changed = (
            " ".join(changes(context.services.config, context.shown, cart))
            or "The cart has changed."
        )
        why = f"{changed} Check out again to order it for {total}."
    return LookAgain(f"Nothing was ordered. {why}", code="cart_changed", cart=cart.as_json())


def _context(agent: Agent, session: Session, who: str, only: Collection[str] | None) -> ToolContext:
    services = agent.services
    return ToolContext(
        services,
        session,
        who,
        session.role,
        read_tier=partial(agent.meter.rule_for_tool, session),
        purse=Purse(services, agent.meter, session, partial(services.store.log, session)),
        said=(),
        consent="request",
        shown=last_shown(session),
        only=only,
    )


def _expect(context: ToolContext, total: float) -> None:
    """A wrong total is no request for this cart. Whoever knows a new total has seen the change."""
    cart = cart_of(context.services.store, context.services.config, context.session)
    if to_minor(total, cart.decimals) != cart.total:
        context.consent = "unclear"
    elif context.shown.total != cart.in_units(cart.total):
        context.shown = ShownCart.of(cart)

"""What is read from a session's log: the chat, the totals, and all that the shop page draws."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from jeolai_core.access import Caller
from jeolai_core.deciding import may_decide
from jeolai_core.records import (
    Approval,
    BudgetStatus,
    Cart,
    Listing,
    SessionInfo,
    Step,
    StepType,
    Totals,
    Utterance,
)
from jeolai_core.services import Services
from jeolai_core.shop.browsing import listing
from jeolai_core.shop.carts import cart_of, has_cart
from jeolai_core.shop.checkout import review
from jeolai_core.shop.shown import awaits_yes, changes, last_shown
from jeolai_core.store.sessions import Session

SPOKEN: tuple[StepType, ...] = ("request", "reply", "error", "approval", "order")
LATEST_UTTERANCES = 40
LATEST_STEPS = 60


@dataclass(frozen=True, slots=True)
class SessionView:
    """The latest part of a session. Its size does not grow with the session's length."""

    session: Session
    next_turn: int
    """The turn that is running or comes next. Its steps are in the live draft, not here."""
    chat: list[Utterance]
    steps: list[Step]
    products: list[Listing]
    cart: Cart
    has_cart: bool
    """False for a seller, to whom a page shows neither the cart nor its approval."""
    cart_changes: list[str]
    """What the shop has changed in the cart since the shopper was last shown it."""
    shown_total: float
    needs_confirmation: bool
    approval: Approval | None
    may_decide: bool


def view(services: Services, by: Caller, session: Session) -> SessionView:
    trace, cart = services.store.trace, cart_of(services, session)
    approval, shown = review(services, session), last_shown(session)
    next_turn = session.turns + (not session.running)
    unstored = [step] if (step := services.live.failure(session.id, next_turn)) else []
    next_turn += bool(unstored and session.running)
    steps = _before(next_turn, trace.latest(session.id, LATEST_STEPS))
    spoken = _before(next_turn, trace.latest(session.id, LATEST_UTTERANCES, SPOKEN))
    return SessionView(
        session=session,
        next_turn=next_turn,
        chat=utterances(spoken + unstored),
        steps=steps,
        products=_products_shown(services, steps),
        cart=cart,
        has_cart=has_cart(services.policy, session.role),
        cart_changes=changes(services, shown, cart),
        shown_total=shown.total,
        needs_confirmation=not approval and awaits_yes(session, cart),
        approval=approval,
        may_decide=approval is not None and may_decide(services, by, approval),
    )


def info(session: Session) -> SessionInfo:
    return SessionInfo(
        session_id=session.id,
        actor_id=session.actor,
        role=session.role,
        message_count=session.turns,
        last_reply=session.last_reply,
        created_at=session.created_at,
        active_at=session.active_at,
    )


def totals(session: Session, budget: BudgetStatus) -> Totals:
    return Totals(
        session_id=session.id,
        message_count=session.turns,
        rejections=session.rejections,
        duration_s=round(session.active_at - session.created_at, 3),
        input_tokens=session.input_tokens,
        output_tokens=session.output_tokens,
        total_tokens=session.input_tokens + session.output_tokens,
        cost=budget.real_spent,
        model_calls=session.model_calls,
        tool_calls=session.tool_calls,
        total_latency_ms=round(session.latency_ms, 2),
        tier=budget.tier,
    )


def utterances(steps: Iterable[Step]) -> list[Utterance]:
    return [_utterance(step) for step in steps if step.type in SPOKEN]


def _utterance(step: Step) -> Utterance:
    at = step.timestamp
    match step.type:
        case "request":
            text = step.arguments["message"]
            return Utterance(role="user", content=text, kind="message", timestamp=at)
        case "reply":
            text, rejected = step.result["reply"], step.name == "rejected"
            return Utterance(
                role="assistant",
                content=text,
                kind="rejected" if rejected else "message",
                timestamp=at,
                actions=step.result.get("actions", []),
            )
        case "approval" | "order":
            return Utterance(role="notice", content=step.label, kind=step.type, timestamp=at)
        case _:
            actions = step.result["actions"] if step.result else []
            return Utterance(
                role="notice", content=step.label, kind="error", timestamp=at, actions=actions
            )


def _before(turn: int, steps: Sequence[Step]) -> list[Step]:
    end = next((index for index, step in enumerate(steps) if step.turn >= turn), len(steps))
    return list(steps[:end])


def _products_shown(services: Services, steps: Sequence[Step]) -> list[Listing]:
    """What the tools last found. Only SKUs are taken from the log: the rest is today's record."""
    turn = 0
    skus: list[str] = []
    for step in steps:
        if step.type == "tool" and step.turn and (named := _skus(step)) is not None:
            skus = [*skus, *named] if step.turn == turn else named
            turn = step.turn
    found = (services.shelves.catalog.get(sku) for sku in dict.fromkeys(skus))
    products = services.store.goods.stocked([product for product in found if product])
    return [listing(product) for product in products]


def _skus(step: Step) -> list[str] | None:
    result = step.result
    if result.get("truncated"):
        named = None
    elif "error" in result:
        named = result["error"].get("suggestions") if isinstance(result["error"], dict) else None
    elif step.name == "check_inventory":
        named = [result["product"]]
    elif step.name == "recommend_bundle":
        named = result["items"]
    else:
        named = result["products"] if step.name in ("search_products", "compare_products") else None
    return None if named is None else [each["sku"] for each in named]

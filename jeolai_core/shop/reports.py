"""What is read from a session's log: the chat, the totals, and all that the shop page draws."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from jeolai_core.base.access import Caller
from jeolai_core.base.records import (
    Approval,
    BudgetStatus,
    Cart,
    SessionInfo,
    Step,
    StepType,
    ToolApproval,
    Totals,
    Utterance,
)
from jeolai_core.base.storable import storable_text
from jeolai_core.guard.secrets.masking import mask
from jeolai_core.policy.approvals import Approvals
from jeolai_core.shop.cards import Card, cards_by_turn
from jeolai_core.shop.carts import cart_of, has_cart
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.shown import awaits_yes, changes, last_shown
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session

Delivery = Literal["stored", "waiting", "missing"]

SPOKEN: tuple[StepType, ...] = ("request", "reply", "error", "approval", "order")
LATEST_LINES = 40
STEPS_PER_LINE = 6
"""A turn with one tool has two lines and ten steps. Of longer turns, fewer lines are shown."""


@dataclass(frozen=True, slots=True)
class SessionView:
    """The latest part of a session. Its size does not grow with the session's length."""

    session: Session
    next_turn: int
    """The turn that is running or comes next. Its steps are in the live draft, not here."""
    steps: list[Step]
    has_earlier: bool
    cards: dict[int, list[Card]]
    """By turn."""
    cart: Cart
    has_cart: bool
    """False for a seller, to whom a page shows neither the cart nor its approval."""
    cart_changes: list[str]
    """What the shop has changed in the cart since the shopper was last shown it."""
    shown_total: float
    needs_confirmation: bool
    approval: Approval | None
    may_decide: bool
    held_calls: list[ToolApproval]

    @property
    def chat(self) -> list[Utterance]:
        return utterances(self.steps)

    @property
    def last_request(self) -> Step | None:
        return next((step for step in reversed(self.steps) if step.type == "request"), None)

    @property
    def failed_message(self) -> str | None:
        """The last message, if the chat ends in an error."""
        last = next((step for step in reversed(self.steps) if step.type in SPOKEN), None)
        asked = self.last_request
        return asked.arguments["message"] if asked and last and last.type == "error" else None


def view(
    store: Store,
    config: Configuration,
    approvals: Approvals,
    by: Caller,
    session: Session,
    lines: int,
) -> SessionView:
    trace, cart = store.trace, cart_of(store, config, session)
    waiting, shown = approvals.pending(session), last_shown(session)
    approval = next((each for each in waiting if isinstance(each, Approval)), None)
    next_turn = session.turns + (not session.running)
    unstored = [step] if (step := store.feed.failure(session.id, next_turn)) else []
    next_turn += bool(unstored and session.running)
    most = lines * STEPS_PER_LINE
    stored = trace.latest(session.id, most + 1)
    ended = _before(next_turn, stored)
    steps = _last_lines(ended, lines, is_cut=len(stored) > most)
    return SessionView(
        session=session,
        next_turn=next_turn,
        steps=steps + unstored,
        has_earlier=len(stored) > most or len(steps) < len(ended),
        cards=cards_by_turn(store, config, steps),
        cart=cart,
        has_cart=has_cart(config.policy, session.role),
        cart_changes=changes(config, shown, cart),
        shown_total=shown.total,
        needs_confirmation=not approval and awaits_yes(session, cart),
        approval=approval,
        may_decide=approval is not None and approvals.may_decide(by, approval),
        held_calls=[each for each in waiting if isinstance(each, ToolApproval)],
    )


def deliveries(
    store: Store, session_id: str, messages: Sequence[str], since_turn: int
) -> list[Delivery]:
    # The drafts first: a turn that starts between the two reads is then found in the second.
    drafts = [(draft.turn, draft.message) for draft in store.feed.drafts(session_id)]
    count = max(0, store.sessions[session_id].turns - since_turn + 1) + len(drafts)
    requests = store.trace.latest(session_id, count, ("request",))
    stored = {step.turn: step.arguments["message"] for step in requests if step.turn >= since_turn}
    known: list[tuple[Delivery, str]] = [("stored", text) for text in stored.values()]
    known += [("waiting", text) for turn, text in drafts if turn not in stored]
    found: list[Delivery] = []
    for message in messages:
        text = mask(storable_text(message).strip())
        place = next((index for index, each in enumerate(known) if each[1] == text), None)
        found.append("missing" if place is None else known.pop(place)[0])
    return found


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


def _last_lines(steps: Sequence[Step], lines: int, is_cut: bool) -> list[Step]:
    """The steps of about that many lines. If they are not all, they start with a message."""
    spoken = [index for index, step in enumerate(steps) if step.type in SPOKEN]
    if len(spoken) <= lines and not is_cut:
        return list(steps)
    latest = spoken[-lines:]
    starts = [index for index in latest if steps[index].type == "request"] or latest or [0]
    return list(steps[starts[0] :])

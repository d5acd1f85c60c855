"""Accepting a message, and seeing its turn to an end whatever happens."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field

from jeolai_core.app.shop_now import shop_now
from jeolai_core.app.turn_threads import TurnThreads
from jeolai_core.base.access import Caller
from jeolai_core.base.capacity import Capacity
from jeolai_core.base.errors import BadRequest, Conflict, JeolError, RateLimited, StorageError
from jeolai_core.base.events import Draft, Event
from jeolai_core.base.messages import Message
from jeolai_core.base.records import Answer, Approval, Order, Step, TurnUsage
from jeolai_core.base.storable import storable_text
from jeolai_core.guard.grounding.check import Grounding
from jeolai_core.guard.grounding.evidence import Shop
from jeolai_core.guard.secrets.masking import find_secrets, mask
from jeolai_core.models.client import ModelClient, Providers
from jeolai_core.models.prompt import ChatContext
from jeolai_core.policy import sessions
from jeolai_core.policy.approvals import Approvals, reviewable
from jeolai_core.policy.quotas import count_message
from jeolai_core.policy.standing import Budgets, status
from jeolai_core.shop.browsing import on_page
from jeolai_core.shop.cards import cards_of
from jeolai_core.shop.carts import cart_of, has_cart
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.shown import awaits_yes
from jeolai_core.store import Store
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.queues import Ticket, turn_queue
from jeolai_core.store.repository import lock_of
from jeolai_core.store.requests import SessionRequest, Turn
from jeolai_core.store.sessions import Session
from jeolai_core.tools.gate import Gate
from jeolai_core.turn import run_turn

log = logging.getLogger(__name__)
Observer = Callable[[Session, Draft], None]
"""Told of each turn that has ended, on its thread and in its caller's context."""


@dataclass(frozen=True)
class Asked:
    message: str
    wants_escalation: bool
    context: ChatContext
    listen: Callable[[Event], None] = lambda event: None
    keep: Callable[[Answer], None] | None = None
    script: Sequence[Message] | None = None


@dataclass(frozen=True)
class Chat:
    store: Store
    configuration: Callable[[], Configuration]
    heartbeats: Heartbeats
    budgets: Budgets
    approvals: Approvals
    providers: Providers
    open_gate: Callable[[SessionRequest], Gate]
    get_ready: Callable[[Configuration], None]
    observers: Sequence[Observer]
    reply_check: Callable[[Turn, str, Shop], Grounding] = Grounding
    threads: TurnThreads = field(default_factory=TurnThreads)
    _capacity: Capacity = field(default_factory=Capacity)

    def start(
        self, by: Caller, asked: Asked, session_id: str | None, actor_id: str | None
    ) -> Future[Answer]:
        store, config = self.store, self.configuration()
        text = _checked(asked.message, config.policy.limits.message_characters)
        masked = [secret.kind for secret in find_secrets(text)]
        draft = Draft(mask(text) if masked else text)
        with ExitStack() as stack:
            stack.enter_context(self._capacity.take(config.policy.models.concurrent_calls))
            lease = stack.enter_context(self.heartbeats.lease())
            session, ticket = self._admit(config, by, session_id, actor_id, lease)
            stack.enter_context(store.queues.holding(ticket))
            turn = Turn(
                store,
                session,
                by.who,
                asked.context.role,
                "chat",
                lease,
                draft=draft,
                options={"wants_escalation": asked.wants_escalation, **asked.context.as_json()},
                masked=masked,
                listen=asked.listen,
            )
            store.feed.open_draft(session.id, draft)
            stack.callback(store.feed.close_draft, session.id, draft)
            accepted = stack.pop_all()

        def take_turn() -> Answer:
            # The turn's last transaction syncs, and so puts all of it on disk at once.
            with store.db.syncing(False), accepted, store.db.postponing(lock_of(session.actor)):
                return self._run(by, asked, turn, ticket, config)

        return self.threads.submit(take_turn)

    def close(self) -> None:
        self.threads.close()

    def _admit(
        self,
        config: Configuration,
        by: Caller,
        session_id: str | None,
        actor_id: str | None,
        lease: str,
    ) -> tuple[Session, Ticket]:
        store, limit = self.store, config.policy.limits.messages_per_minute
        with store.db.syncing(False), sessions.opening(store, session_id):
            session = sessions.get_or_create(store, self.budgets, by, actor_id, session_id)
            ticket = store.queues.join(turn_queue(session.id), lease, lock_of(session.actor))
            if not store.attempts.allow(f"messages/{session.actor}", limit):
                raise RateLimited(f"More than {limit} messages in a minute. Wait a moment.")
            count_message(store, config, session)
        return session, ticket

    def _run(
        self, by: Caller, asked: Asked, turn: Turn, ticket: Ticket, config: Configuration
    ) -> Answer:
        gate, answers = self.open_gate(turn), list[Answer]()

        def finish() -> None:
            self.store.queues.leave(ticket)
            answers.append(self._answer(turn, gate))
            if asked.keep:
                asked.keep(answers[0])

        turn.at_end = finish
        try:
            if ticket.ahead:
                self.store.queues.wait_for_front(ticket)
                config = self.configuration()
            self.get_ready(config)
            # While the message waited, its sender may have been muted or the workshop ended.
            turn.session = sessions.writable(self.store, by, turn.session.id)
            model = ModelClient(
                turn,
                self.providers,
                config.policy,
                asked.context,
                asked.wants_escalation,
                asked.script,
                viewing=on_page(config, viewed) if (viewed := asked.context.product) else None,
            )
            shop = shop_now(turn, config, self.configuration)
            grounding = self.reply_check(turn, config.policy.shop.currency, shop)
            run_turn(turn, config, gate.memory, gate.budget, model, gate, gate.consent, grounding)
        except JeolError as error:
            self._fail(turn, gate, error)
            raise
        except Exception as cause:
            log.exception("A turn failed")
            failure = JeolError("Something went wrong in this turn. Try again.", code="internal")
            self._fail(turn, gate, failure)
            raise failure from cause
        finally:
            self._tell_observers(turn)
        return answers[0]

    def _answer(self, turn: Turn, gate: Gate) -> Answer:
        config, steps = self.configuration(), turn.draft.steps
        session = self.store.sessions[turn.session.id]
        waiting = reviewable(self.approvals.pending(session))
        is_held = any(isinstance(each, Approval) for each in waiting)
        cart = cart_of(self.store, config, session)
        last_by = {step.control: step for step in steps}
        return Answer(
            session_id=session.id,
            reply=turn.draft.text,
            domain_allowed="guard" not in last_by,
            model_used=next((step.name for step in reversed(steps) if step.type == "model"), None),
            usage=TurnUsage(
                input_tokens=sum(step.input_tokens for step in steps),
                output_tokens=sum(step.output_tokens for step in steps),
                cost=sum(step.cost for step in steps),
            ),
            budget=status(session, self.budgets.tier(session)),
            requires_approval=bool(waiting),
            approval=waiting[-1] if waiting else None,
            needs_confirmation=not is_held and awaits_yes(session, cart),
            actions=gate.consent.actions(),
            products=[card.record for card in cards_of(self.store, config, steps, turn.draft.text)],
            cart=cart if has_cart(config.policy, turn.role) else None,
            order=self._order_placed(turn, gate),
            truncated="output cap" in last_by,
            notice=last_by["quota"].label if "quota" in last_by else None,
        )

    def _order_placed(self, turn: Turn, gate: Gate) -> Order | None:
        results = (each.content for each in gate.consent.results if each.name == "checkout")
        placed = next((each["order"] for each in results if each.get("order")), None)
        return placed and self.store.orders.find(placed["id"])

    def _fail(self, turn: Turn, gate: Gate, error: JeolError) -> None:
        """What the turn did before it failed still stands, so the error says what that was."""
        store, session, number = self.store, turn.session, turn.draft.turn
        actions = gate.consent.actions()
        result = {"actions": list(map(asdict, actions))} if actions else None
        error.details.update(result or {})
        step = Step(type="error", label=error.message, name=error.code, result=result)
        try:
            with store.db.syncing(True), turn.transaction():
                if store.sessions.stop_turn(session.id, number) and not turn.draft.text:
                    gate.consent.reopen_question()
                turn.log(step)
        except Conflict:  # the person has been erased
            pass
        except StorageError:  # the page still says why, and recovery stores it when it can
            when = {"turn": number or session.turns + 1, "timestamp": store.clock.now()}
            store.feed.unstored[session.id] = step.model_copy(update=when)

    def _tell_observers(self, turn: Turn) -> None:
        for observer in self.observers:
            try:
                observer(turn.session, turn.draft)
            except Exception:
                log.exception("An observer of a turn failed")


def _checked(message: str, limit: int) -> str:
    if len(message) > limit:
        raise BadRequest(
            f"A message can have up to {limit:,} characters. This one has {len(message):,}.",
            code="message_too_long",
        )
    if not (text := storable_text(message).strip()):
        raise BadRequest("The message is empty.", code="empty_message")
    return text

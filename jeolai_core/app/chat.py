"""Accepting a message, and seeing its turn to an end whatever happens."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import asdict, dataclass

from jeolai_core.app.session_queue import SessionQueue
from jeolai_core.base.access import Caller
from jeolai_core.base.errors import BadRequest, JeolError, SlowDown, StorageError
from jeolai_core.base.events import Draft, Event
from jeolai_core.base.records import Answer, Step
from jeolai_core.base.storable import storable_text
from jeolai_core.guard.secrets.masking import find_secrets, mask
from jeolai_core.models.fallback import PROVIDER_OUT
from jeolai_core.models.prompt import ChatContext
from jeolai_core.policy import sessions
from jeolai_core.policy.quotas import count_message
from jeolai_core.shop.carts import cart_of, has_cart
from jeolai_core.shop.checkout import review
from jeolai_core.shop.shown import awaits_yes
from jeolai_core.store.journal import Journal
from jeolai_core.store.queueing import coming_up, turns_key
from jeolai_core.store.replicas import Place
from jeolai_core.store.sessions import Session
from jeolai_core.tools.agent import Agent
from jeolai_core.tools.mcp import approvals
from jeolai_core.tools.stages import OUTPUT_CUT, Turn
from jeolai_core.turn import run_turn

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Asked:
    message: str
    wants_escalation: bool
    context: ChatContext
    listen: Callable[[Event], None] = lambda event: None
    keep: Callable[[Answer], None] | None = None


class Chat:
    def __init__(self, agent: Agent) -> None:
        self._agent, self._services, self._store = agent, agent.services, agent.services.store
        self._queues = SessionQueue()
        self._admitting = threading.Lock()

    def start(
        self, by: Caller, asked: Asked, session_id: str | None, actor_id: str | None
    ) -> Future[Answer]:
        services, text = self._services, self._checked(asked.message)
        masked = [secret.kind for secret in find_secrets(text)]
        draft = Draft(mask(text) if masked else text)
        # Under one lock, so that a lane has its turns in the order of their stored places.
        with ExitStack() as stack, self._admitting:
            holder = stack.enter_context(services.heartbeats.holding())
            with self._store.db.syncing(False), self._store.transaction():
                session = self._admit(by, session_id, actor_id)
                place = Place(turns_key(session.id), holder)
                self._store.places.add(place)
            journal = Journal(services, session, draft, asked.listen, masked)
            services.store.feed.open_draft(session.id, draft)
            stack.callback(services.store.feed.close_draft, session.id, draft)
            accepted = stack.pop_all()

            def take_turn() -> Answer:
                # The turn's last transaction syncs, and so puts all of it on disk at once.
                with self._store.db.syncing(False), accepted, coming_up(services.store, place):
                    return self._run(by, asked, journal)

            return self._queues.submit(session.id, take_turn)

    def close(self) -> None:
        self._queues.close()

    def _checked(self, message: str) -> str:
        limit = self._services.config.policy.limits.message_characters
        if len(message) > limit:
            raise BadRequest(
                f"A message can have up to {limit:,} characters. This one has {len(message):,}.",
                code="message_too_long",
            )
        text = storable_text(message).strip()
        if not text:
            raise BadRequest("The message is empty.", code="empty_message")
        return text

    def _admit(self, by: Caller, session_id: str | None, actor_id: str | None) -> Session:
        services = self._services
        session = sessions.get_or_create(
            services.store, services.config, self._agent.meter, by, actor_id, session_id
        )
        limit = services.config.policy.limits.messages_per_minute
        if not self._store.attempts.allow(f"messages/{session.actor}", limit):
            raise SlowDown(f"More than {limit} messages in a minute. Wait a moment.")
        count_message(services.store, services.config, session)
        return session

    def _run(self, by: Caller, asked: Asked, journal: Journal) -> Answer:
        kept: list[Answer] = []

        def at_end() -> None:
            if asked.keep:
                kept.append(self._answer(turn, journal))
                asked.keep(kept[0])

        turn = Turn(self._agent, journal, by.who, asked.context, asked.wants_escalation, at_end)
        try:
            # While the message waited, its sender may have been muted or the workshop ended.
            sessions.writable(self._services.store, by, journal.session.id)
            if borrowed := self._agent.toolbox.borrowed:
                borrowed.get_ready()
            run_turn(turn)
        except JeolError as error:
            self._fail(turn, journal, error)
            raise
        except Exception as cause:
            log.exception("A turn failed")
            failure = JeolError("Something went wrong in this turn. Try again.", code="internal")
            self._fail(turn, journal, failure)
            raise failure from cause
        finally:
            self._tell_observers(journal)
        return kept[0] if kept else self._answer(turn, journal)

    def _answer(self, turn: Turn, journal: Journal) -> Answer:
        session = self._store.sessions[journal.session.id]
        held, cart = (
            review(self._services, session),
            cart_of(self._services.store, self._services.config, session),
        )
        waiting = [each for each in (*approvals.review(self._services, session), held) if each]
        approval = max(reversed(waiting), key=lambda each: each.created_at, default=None)
        applied = {step.name: step.label for step in journal.draft.steps if step.type == "policy"}
        return Answer(
            session_id=session.id,
            reply=journal.draft.text,
            domain_allowed=turn.allowed,
            model_used=turn.model_used,
            usage=journal.usage,
            budget=self._agent.meter.status(session),
            requires_approval=approval is not None,
            approval=approval,
            needs_confirmation=not held and awaits_yes(session, cart),
            actions=turn.actions,
            cart=cart if has_cart(self._services.config.policy, turn.role) else None,
            truncated=OUTPUT_CUT in applied,
            notice=applied.get(PROVIDER_OUT),
        )

    def _fail(self, turn: Turn, journal: Journal, error: JeolError) -> None:
        """What the turn did before it failed still stands, so the error says what that was."""
        session, number = journal.session, journal.draft.turn
        result = {"actions": list(map(asdict, turn.actions))} if turn.actions else None
        error.details.update(result or {})
        step = Step(type="error", label=error.message, name=error.code, result=result)
        try:
            with self._store.db.syncing(True), self._store.transaction():
                turn.abandon()
                journal.log(step)
        except StorageError:  # the page still says why, and recovery stores it when it can
            when = {
                "turn": number or session.turns + 1,
                "timestamp": self._services.store.clock.now(),
            }
            self._services.store.feed.unstored[session.id] = step.model_copy(update=when)

    def _tell_observers(self, journal: Journal) -> None:
        for observer in self._services.observers:
            try:
                observer(journal.session, journal.draft)
            except Exception:
                log.exception("An observer of a turn failed")

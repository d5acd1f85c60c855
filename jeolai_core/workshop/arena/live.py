"""The room's real model in a sandbox. Each call is paid from the attendee's real budgets."""

from dataclasses import dataclass, field, replace

from jeolai_core.base.access import Caller
from jeolai_core.base.clock import utc_day
from jeolai_core.base.errors import Conflict
from jeolai_core.base.messages import Message, Request
from jeolai_core.base.storable import storable_message
from jeolai_core.guard.secrets.tool_calls import without_secrets
from jeolai_core.models import outages
from jeolai_core.models.client import Providers
from jeolai_core.models.protocol import Listener, Model, Reply
from jeolai_core.models.size import notional_usage, request_bytes
from jeolai_core.policy.budget import SessionBudget
from jeolai_core.policy.quotas import count_message
from jeolai_core.policy.standing import Budgets
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.requests import SessionRequest
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.arena.levels import Case
from jeolai_core.workshop.evaluation.conversations import Turn


@dataclass
class LiveModel:
    """For one message. Once a call does not fit or fails, the stand-in carries on."""

    model: Model
    stand_in: Model
    providers: Providers
    budgets: Budgets
    heartbeats: Heartbeats
    by: Caller
    session: Session
    """The attendee's, in the shop."""
    provider: str = "offline"
    notice: str | None = None
    """Why the stand-in took over."""
    _moves: list[Message] = field(default_factory=list)
    _has_answered: bool = False

    def generate(self, request: Request, listen: Listener) -> Reply:
        reply = None if self.notice else self._paid_call(request)
        self._has_answered |= reply is not None
        message = (reply or self.stand_in.generate(request, lambda kind, text: None)).message
        self._moves.append(without_secrets(storable_message(message)))
        listen("text", message.text)
        # Counted as the stand-in's calls are, so that a replay spends the same in the sandbox.
        return Reply(notional_usage(request, message), message)

    def recorded_in(self, case: Case) -> Case:
        """With the moves of its last turn, so that it can be played again for nothing."""
        if not self._has_answered:
            return case
        moves = [
            {
                "say": move.text,
                "calls": [{"call": c.name, "args": c.arguments or {}} for c in move.calls],
            }
            for move in self._moves
        ]
        *earlier, last = case.turns
        turn = Turn.model_validate({"say": last.say, "model": moves})
        return case.model_copy(update={"turns": (*earlier, turn)})

    def _paid_call(self, request: Request) -> Reply | None:
        store, session, rules = self.budgets.store, self.session, self.budgets.rules()
        models = rules.policy.models
        outage = store.outages.current().get(models.economy)
        if outage and outage.retry_at > store.clock.now():
            self.notice = "The provider's quota or credit is spent."
            return None
        request = replace(
            request,
            model=models.economy,
            max_output_tokens=models.max_output_tokens,
            thinking=models.thinking_for(models.economy),
            timeout_s=models.timeout_seconds,
        )
        price = rules.price(request.model, utc_day(store.clock.now()))
        worst_case = price.worst_case(request_bytes(request), request.max_output_tokens)
        limits = models.concurrent_calls, self.providers.shared_limit()
        try:
            with (
                self.providers.place(session, *limits, lambda: None),
                self.heartbeats.lease() as lease,
            ):
                payer = SessionRequest(store, session, self.by.who, session.role, "button", lease)
                budget = SessionBudget(self.budgets, payer)
                with budget.charge(f"arena:{request.model}", worst_case) as charge:
                    reply = self.model.generate(request, lambda kind, text: None)
                    charge.cost = price.cost(reply.usage) if reply.usage else worst_case
        except Conflict:
            self.notice = "Your budget in the shop does not cover a call to the live model."
            return None
        if not reply.fault:
            return reply
        self.notice = reply.fault.message
        if reply.fault.spent:
            with store.transaction():
                outages.begin(store, rules, request.model, reply.fault.spent)
        return None


@dataclass(frozen=True)
class LiveModels:
    providers: Providers
    budgets: Budgets
    heartbeats: Heartbeats

    def for_message(self, by: Caller, session: Session, stand_in: Model) -> LiveModel | None:
        """The message counts against the shop's quotas. A rehearsal never gets the live model."""
        if session.simulated or not (model := self.providers.provider):
            return None
        with self.budgets.store.transaction():
            count_message(self.budgets.store, self.budgets.rules(), session)
        return LiveModel(
            model, stand_in, self.providers, self.budgets, self.heartbeats, by, session
        )

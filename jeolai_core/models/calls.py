"""One model call, from its place in the queue to its settlement."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

from jeolai_core.base.clock import stopwatch
from jeolai_core.base.messages import Request, ToolSpec, Usage
from jeolai_core.base.money import from_nanos, spend_text
from jeolai_core.base.records import Step
from jeolai_core.base.spend import Plan
from jeolai_core.models.conversation import Conversation
from jeolai_core.models.fallback import Fallback
from jeolai_core.models.mischief import Misbehaving, Mischief
from jeolai_core.models.protocol import Fault, Model, Reply
from jeolai_core.policy.pricing import Price
from jeolai_core.policy.schema import Policy
from jeolai_core.policy.tiers import TierDecision, plan_call, wanted_models
from jeolai_core.store.journal import Journal
from jeolai_core.store.ledger import Reservation
from jeolai_core.store.recordings import CallAsked, Sent
from jeolai_core.tools.agent import Agent

UNMETERED = "offline"
INTERRUPTED = Reply(None, fault=Fault("interrupted", "The model call was interrupted."))


@dataclass
class Call:
    model: Model
    request: Request
    name: str
    """As the trace shows it. `offline:NAME` is the planner, priced as that model."""
    bill: tuple[Reservation, Price] | None
    """None for the planner that carries on when no model can be called."""
    settled: bool = False

    def __post_init__(self) -> None:
        self.elapsed_ms = stopwatch()


@dataclass
class Calls:
    """The model calls of one turn."""

    agent: Agent
    journal: Journal
    conversation: Conversation
    system: str
    tools: Sequence[ToolSpec]
    wants_escalation: bool
    mischief: Mischief | None
    ruling: TierDecision | None = None
    last_name: str | None = None

    def __post_init__(self) -> None:
        self._declared = self.agent.meter.recorder.declared(self.tools)
        self._fixed_bytes = len(self.system.encode()) + self._declared.size
        agent, self._planner = self.agent, self.agent.planner
        if self.mischief:
            currency = agent.services.config.policy.shop.currency
            self._planner = Misbehaving(agent.planner, self.mischief, currency)
        offline = self.mischief or self.journal.session.simulated or agent.model is agent.planner
        self._model = self._planner if offline else agent.model
        self.fallback = Fallback(self.journal)

    @contextmanager
    def reserve(self) -> Iterator[Call | None]:
        """A call that every budget can bear, or None when the policy is to refuse."""
        agent, session = self.agent, self.journal.session
        with ExitStack() as stack:
            if self._model is not self._planner and self._expects_to_pay():
                reason = "The model is busy. You are in the queue."
                stack.enter_context(
                    agent.queue.place(session.actor, lambda: self.journal.wait(reason))
                )
            self.journal.wait(None)
            holder = stack.enter_context(agent.services.heartbeats.holding())
            with agent.services.store.transaction():
                call = self._plan(holder)
            try:
                yield call
            finally:
                if call and not call.settled:
                    self.settle(call, INTERRUPTED)

    def settle(self, call: Call, reply: Reply) -> None:
        """Bill the real usage, also for a reply that cannot be used."""
        usage, cost = reply.usage or Usage(), 0
        label = "Offline planner" if call.model is self._planner else call.name
        note = "No paid call: the offline planner is unmetered."
        with self.agent.services.store.transaction():
            if call.bill:
                reservation, price = call.bill
                cost = price.cost(reply.usage) if reply.usage else reservation.amount
                note = _settlement(reply, cost, reservation.amount)
                if call.model is self._planner:
                    note = f"Priced as {call.request.model}. {note}"
                if not self.agent.meter.settle(self.journal.session, reservation, cost):
                    cost, note = 0, "Another process took this call for lost, and has billed it."
            step = Step(
                type="model",
                label=label + (" failed" if reply.fault else ""),
                name=call.name,
                arguments={
                    "messages": len(call.request.history),
                    "max_output_tokens": call.request.max_output_tokens,
                },
                result=_outline(reply),
                input_tokens=usage.input_tokens,
                output_tokens=usage.output_tokens,
                cost=cost,
                latency_ms=call.elapsed_ms(),
                policy=note,
            )
            self.journal.log(step)
            if not reply.fault:
                self.fallback.answered(call.request.model)
        call.settled, self.last_name = True, call.name

    def _expects_to_pay(self) -> bool:
        """An unpaid call needs no place in the queue. After a paid one, take one without asking."""
        if self.ruling and self.ruling.tier != "exhausted":
            return True
        meter = self.agent.meter
        return meter.ruling(meter.standing(self.journal.session)).tier != "exhausted"

    def _plan(self, holder: str) -> Call | None:
        meter, policy, session = (
            self.agent.meter,
            self.agent.services.config.policy,
            self.journal.session,
        )
        windows = self.conversation.windows(policy.limits.history_messages)
        bounds = [self._fixed_bytes + size for _, size in windows]
        standing = meter.standing(session)
        price_of, wish = partial(meter.price, day=standing.day), self.wants_escalation
        planner = self._model is self._planner
        passed_over = () if planner else self.fallback.passed_over()
        ruling, plan = plan_call(
            standing, meter.ruling(standing), policy, price_of, bounds, wish, planner, passed_over
        )
        wanted = wanted_models(policy, ruling.tier, wish)
        self.journal.own_tier = ruling.own_tier
        if not self.ruling or self.ruling.tier != ruling.tier:
            self.journal.log(_tier_step(policy, ruling, plan, wish, passed_over))
        self.ruling = ruling
        self.fallback.choose(plan.model if plan else None, wanted)
        record = partial(meter.record, session, standing, ruling)
        if not plan and policy.when_exhausted == "refuse":
            record(call=CallAsked(bounds, wish, planner, None, None, passed_over))
            return None
        request = Request(
            model=plan.model if plan else UNMETERED,
            system=self.system,
            history=self.conversation.messages[windows[plan.window if plan else 0][0] :],
            tools=self.tools,
            max_output_tokens=plan.output_cap if plan else policy.models.max_output_tokens,
            thinking=policy.models.thinking_for(plan.model) if plan else None,
            timeout_s=policy.models.timeout_seconds,
        )
        name = call_name(plan, planner)
        asked = CallAsked(bounds, wish, planner, plan, name, passed_over)
        record(call=asked, sent=self._reference(request))
        if not plan:
            return Call(self._planner, request, name, None)
        reservation = meter.reserve(session, standing.day, name, plan.worst_case, holder)
        self.journal.log(_reserve_step(policy, plan))
        return Call(self._model, request, name, (reservation, price_of(plan.model)))

    def _reference(self, request: Request) -> Sent:
        keep = self.agent.meter.recorder.recordings.keep
        unsaved = self.conversation.unsaved[-len(request.history) :]
        return Sent(
            turn=self.journal.draft.turn,
            model=request.model,
            system=keep(request.system),
            tools=keep(self._declared.json),
            stored=len(request.history) - len(unsaved),
            unsaved=unsaved,
            max_output_tokens=request.max_output_tokens,
            thinking=request.thinking,
            timeout_s=request.timeout_s,
        )


def call_name(plan: Plan | None, planner: bool) -> str:
    if not plan:
        return UNMETERED
    return f"{UNMETERED}:{plan.model}" if planner else plan.model


def _tier_step(
    policy: Policy,
    ruling: TierDecision,
    plan: Plan | None,
    wants_escalation: bool,
    passed_over: Sequence[str],
) -> Step:
    rules, capable = policy.tiers[ruling.tier], policy.models.capable
    only_out = capable in passed_over and capable in wanted_models(policy, ruling.tier, True)
    refused = wants_escalation and not only_out and not (plan and plan.model == capable)
    return Step(
        type="policy",
        label=f"Tier: {ruling.tier}",
        name=ruling.tier,
        arguments={"wants_escalation": wants_escalation},
        result={
            "tier": ruling.tier,
            "model": plan and plan.model,
            "stronger_refused": refused,
            "search_results": rules.search_results,
            "needs_approval": rules.needs_approval,
        },
        policy=ruling.reason + " The stronger model is not allowed." * refused,
    )


def _reserve_step(policy: Policy, plan: Plan) -> Step:
    shrunk = plan.output_cap < policy.models.max_output_tokens
    return Step(
        type="reserve",
        label=f"Reserved {spend_text(plan.worst_case)}",
        name=plan.model,
        arguments={"input_bound": plan.input_bound, "max_output_tokens": plan.output_cap},
        result={"reserved_usd": from_nanos(plan.worst_case), "history_cut": bool(plan.window)},
        policy="The worst case fits every budget."
        + f" The output cap shrank to {plan.output_cap} tokens." * shrunk
        + " Older history was left out." * bool(plan.window),
    )


def _settlement(reply: Reply, cost: int, reserved: int) -> str:
    if reply.usage is None:
        return "The real cost cannot be known, so the whole reservation is billed."
    return f"Settled at {spend_text(cost)} of the {spend_text(reserved)} reserved."


def _outline(reply: Reply) -> dict[str, object]:
    """The reply's text is left out: it has not passed the grounding check yet."""
    if reply.fault:
        outline: dict[str, object] = {"error": reply.fault.code, "message": reply.fault.message}
    else:
        calls = [call.name for call in reply.message.calls]
        outline = {"calls": calls, "characters": len(reply.message.text)}
    extras = {
        "cached_tokens": reply.usage and reply.usage.cached_tokens,
        "cache_write_tokens": reply.usage and reply.usage.cache_write_tokens,
        "usage_unknown": reply.usage is None,
        "model_version": reply.model_version,
    }
    return outline | {name: value for name, value in extras.items() if value}

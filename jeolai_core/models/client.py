"""The model calls of one turn: which model may answer, waiting for it, and trying again."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Literal

from pydantic_core import to_json

from jeolai_core.base.errors import ModelError
from jeolai_core.base.messages import Json, Message, Request, ToolCall, ToolSpec
from jeolai_core.base.storable import storable_message
from jeolai_core.guard.secrets.tool_calls import without_secrets
from jeolai_core.models.call import UNMETERED, Call, call_name, reserve_step, tier_step
from jeolai_core.models.conversation import Conversation
from jeolai_core.models.fallback import Fallback
from jeolai_core.models.mischief import Misbehaving
from jeolai_core.models.prompt import ChatContext, Prompt, shared_start, system_prompt
from jeolai_core.models.protocol import Fault, Model, Reply
from jeolai_core.models.queue import FairQueue
from jeolai_core.models.retries import Retries
from jeolai_core.models.scripted import Scripted
from jeolai_core.models.size import tools_bytes
from jeolai_core.policy.budget import Quote, SessionBudget
from jeolai_core.policy.schema import Policy
from jeolai_core.policy.tiers import TierDecision, plan_call, wanted_models
from jeolai_core.store.memories import Entry
from jeolai_core.store.recordings import CallAsked, Sent
from jeolai_core.store.requests import Turn
from jeolai_core.store.sessions import Session

RECENT_STEPS = 20
INTERRUPTED = Reply(None, fault=Fault("interrupted", "The model call was interrupted."))


@dataclass(frozen=True)
class Providers:
    """One tenant's. All tenants call the provider with one key, and so share a limit too."""

    provider: Model | None
    planner: Model
    shared_queue: FairQueue
    shared_limit: Callable[[], int]
    queue: FairQueue = field(default_factory=FairQueue)

    @contextmanager
    def place(
        self, session: Session, limit: int, shared_limit: int, on_wait: Callable[[], None]
    ) -> Iterator[None]:
        """Actors take turns within the tenant's limit, and then tenants do within the key's."""
        with (
            self.queue.place(session.actor, limit, on_wait),
            self.shared_queue.place(session.tenant, shared_limit, on_wait),
        ):
            yield


class ModelClient:
    def __init__(
        self,
        turn: Turn,
        models: Providers,
        policy: Policy,
        context: ChatContext,
        wants_escalation: bool,
        script: Sequence[Message] | None = None,
        viewing: Json | None = None,
    ) -> None:
        self._viewing = viewing
        self._turn, self._models, self._policy = turn, models, policy
        self._context, self._wants_escalation = context, wants_escalation
        self._planner, self._provider = models.planner, models.provider
        if context.mischief:
            self._planner = Misbehaving(models.planner, context.mischief, policy.shop.currency)
        elif script is not None:
            self._planner = Scripted(script)
        if self._planner is not models.planner or turn.session.simulated:
            self._provider = None
        self._fallback, self._retries = Fallback(turn), Retries()
        self._last: TierDecision | None = None
        self._shared_limit = 0

    def prompt(self, facts: Sequence[Entry], tools: Sequence[ToolSpec], confirming: bool) -> Prompt:
        policy = self._policy
        now = self._turn.store.clock.local(policy.shop.timezone)
        system = system_prompt(policy, self._context, now, facts, confirming, self._viewing)
        size = len(system.encode()) + tools_bytes(tools)
        return Prompt(system, tools, to_json(tools).decode(), size)

    @contextmanager
    def place_in_queue(self, budget: SessionBudget) -> Iterator[None]:
        turn, models, limit = self._turn, self._models, self._policy.models.concurrent_calls

        def on_wait() -> None:
            turn.wait("The model is busy. You are in the queue.")

        if not self._provider or budget.is_exhausted():  # the planner needs no place
            turn.wait(None)
            yield
            return
        self._shared_limit = self._shared_limit or models.shared_limit()
        with models.place(turn.session, limit, self._shared_limit, on_wait):
            turn.wait(None)
            yield

    def plan(self, tier: TierDecision, prompt: Prompt, conversation: Conversation) -> Call:
        """The best call that fits every budget. If none does, the planner answers unpaid."""
        rules, wish, offline = tier.rules, self._wants_escalation, self._provider is None
        policy = self._policy = rules.policy
        windows = conversation.windows(policy.limits.history_messages)
        bounds = [prompt.size + size for _, size in windows]
        passed_over = () if offline else self._fallback.passed_over()
        tier, plan = plan_call(tier, bounds, wish, offline, passed_over)

        self._turn.own_tier = tier.own_tier
        if not self._last or self._last.tier != tier.tier:
            self._turn.log(tier_step(tier, plan, wish, passed_over))
        self._last = tier
        wanted = wanted_models(policy, tier.tier, wish)
        self._fallback.choose(rules, plan.model if plan else None, wanted)

        request = Request(
            model=plan.model if plan else UNMETERED,
            system=prompt.system,
            history=conversation.messages[windows[plan.window if plan else 0][0] :],
            tools=prompt.tools,
            max_output_tokens=plan.output_cap if plan else policy.models.max_output_tokens,
            thinking=policy.models.thinking_for(plan.model) if plan else None,
            timeout_s=policy.models.timeout_seconds,
        )
        name, is_refused = call_name(plan, offline), not plan and policy.when_exhausted == "refuse"
        quote = Quote(
            tier,
            name,
            worst_case=plan.worst_case if plan else None,
            step=reserve_step(policy, plan) if plan else None,
            call=CallAsked(bounds, wish, offline, plan, None if is_refused else name, passed_over),
            sent=None if is_refused else self._reference(request, prompt, conversation),
        )
        refusal = (self._fallback.reason or tier.reason) if is_refused else None
        return Call(request, quote, by_planner=offline or not plan, refusal=refusal)

    def generate(self, call: Call, on_text: Callable[[str], object]) -> Reply:
        """One attempt. Its text goes to `on_text` alone, which decides what the shopper sees."""

        def listen(kind: Literal["text", "thinking"], piece: str) -> None:
            (self._turn.think if kind == "thinking" else on_text)(piece)

        if self._provider and not call.by_planner:
            reply = self._provider.generate(call.request, listen)
        else:
            reply = self._planner.generate(replace(call.request, pressed=self._pressed), listen)
        if reply.fault:
            return reply
        self._fallback.answered(call.request.model)
        return replace(reply, message=without_secrets(storable_message(reply.message)))

    def retry_or_fail(self, call: Call, fault: Fault) -> None:
        """Return when the next attempt may be planned. A spent quota hands over to the planner."""
        turn, rules = self._turn, call.quote.tier.rules
        if self._fallback.takes_over(rules, call.request, fault):
            return
        delay = self._retries.delay(fault, rules.policy.models.retries)
        if delay is None:
            raise ModelError(fault.message, code=fault.code, session_id=turn.session.id)
        turn.wait(f"{fault.message} Trying again in {delay:.2g} s.")
        turn.store.clock.sleep(delay)

    @cached_property
    def _pressed(self) -> list[tuple[ToolCall, Json]]:
        """Read once, so that each step of the planner starts from the same state."""
        turn = self._turn
        steps = turn.store.trace.latest(turn.session.id, RECENT_STEPS, ("tool", "model"))
        earlier = (step for step in reversed(steps) if step.turn != turn.draft.turn)
        between_turns = list(takewhile(lambda step: not step.turn, earlier))[::-1]
        return [(ToolCall("", s.name or "", s.arguments), s.result) for s in between_turns]

    def _reference(self, request: Request, prompt: Prompt, conversation: Conversation) -> Sent:
        keep = self._turn.store.recordings.keep
        unsaved = conversation.unsaved[-len(request.history) :]
        shared = shared_start(request.system)
        return Sent(
            turn=self._turn.draft.turn,
            model=request.model,
            system=keep(shared),
            system_end=request.system[len(shared) :],
            tools=keep(prompt.tools_json),
            stored=len(request.history) - len(unsaved),
            unsaved=unsaved,
            max_output_tokens=request.max_output_tokens,
            thinking=request.thinking,
            timeout_s=request.timeout_s,
        )

"""One planned model call, and the steps that describe it in the trace."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from jeolai_core.base.clock import stopwatch
from jeolai_core.base.messages import Request, Usage
from jeolai_core.base.money import Nanos, from_nanos, spend_text
from jeolai_core.base.records import Step
from jeolai_core.base.spend import Plan
from jeolai_core.models.protocol import Reply
from jeolai_core.policy.budget import Quote
from jeolai_core.policy.schema import Policy
from jeolai_core.policy.tiers import TierDecision, wanted_models

UNMETERED = "offline"


@dataclass(frozen=True)
class Call:
    request: Request
    quote: Quote
    by_planner: bool
    refusal: str | None
    """Why no call is made, if nothing fits and the policy says `when_exhausted: refuse`."""
    elapsed_ms: Callable[[], float] = field(default_factory=stopwatch)

    def cost(self, reply: Reply) -> Nanos | None:
        """None if it cannot be known."""
        if self.quote.worst_case is None:
            return 0
        tier = self.quote.tier
        price = tier.rules.price(self.request.model, tier.standing.day)
        return price.cost(reply.usage) if reply.usage else None

    def step(self, reply: Reply) -> Step:
        usage, label, note = reply.usage or Usage(), self.quote.name, None
        if self.by_planner:
            label, note = "Offline planner", f"Priced as {self.request.model}."
        if self.quote.worst_case is None:
            note = "No paid call: the offline planner is unmetered."
        return Step(
            type="model",
            label=f"{label} failed" if reply.fault else label,
            name=self.quote.name,
            arguments={
                "messages": len(self.request.history),
                "max_output_tokens": self.request.max_output_tokens,
            },
            result=_outline(reply),
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            latency_ms=self.elapsed_ms(),
            policy=note,
        )


def call_name(plan: Plan | None, planner: bool) -> str:
    """As the trace shows it. `offline:NAME` is the planner, priced as that model."""
    if not plan:
        return UNMETERED
    return f"{UNMETERED}:{plan.model}" if planner else plan.model


def tier_step(
    decision: TierDecision, plan: Plan | None, wants_escalation: bool, passed_over: Sequence[str]
) -> Step:
    tier, policy = decision.tier, decision.rules.policy
    capable = policy.models.capable
    only_out = capable in passed_over and capable in wanted_models(policy, tier, True)
    refused = wants_escalation and not only_out and not (plan and plan.model == capable)
    return Step(
        type="policy",
        label=f"Tier: {tier}",
        name=tier,
        arguments={"wants_escalation": wants_escalation},
        result={
            "tier": tier,
            "model": plan and plan.model,
            "stronger_refused": refused,
            "search_results": decision.allows.search_results,
            "needs_approval": decision.allows.needs_approval,
        },
        policy=decision.reason + (" The stronger model is not allowed." if refused else ""),
        control=None if tier == "normal" else "tier",
    )


def reserve_step(policy: Policy, plan: Plan) -> Step:
    note = "The worst case fits every budget."
    if plan.output_cap < policy.models.max_output_tokens:
        note += f" The output cap shrank to {plan.output_cap} tokens."
    if plan.window:
        note += " Older history was left out."
    return Step(
        type="reserve",
        label=f"Reserved {spend_text(plan.worst_case)}",
        name=plan.model,
        arguments={"input_bound": plan.input_bound, "max_output_tokens": plan.output_cap},
        result={"reserved_usd": from_nanos(plan.worst_case), "history_cut": bool(plan.window)},
        policy=note,
        control="budget" if plan.window else None,
    )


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

"""From spend to tier, and from tier to the call that may be made."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from jeolai_core.base.money import Nanos
from jeolai_core.base.spend import (
    NO_CAP,
    OWN_SCOPES,
    PERIODS,
    Budget,
    Plan,
    Standing,
    reset_text,
    scope_text,
)
from jeolai_core.base.terms import TIERS, Tier
from jeolai_core.policy.rules import Rules
from jeolai_core.policy.schema import Policy, TierRules


@dataclass(frozen=True, slots=True)
class TierDecision:
    """A session's tier, with all that it was read from."""

    tier: Tier
    reason: str
    own_tier: Tier
    """By the person's own budgets alone. A pause or a shared budget does not move it."""
    standing: Standing
    rules: Rules
    smallest_input: int
    """The bytes of a request with only the prompt, the tools and a short message."""

    @property
    def allows(self) -> TierRules:
        return self.rules.policy.tiers[self.tier]


def adjusted_cap(cap: Nanos, raised: Nanos) -> Nanos:
    """The policy's cap with what the instructor added, or took off before the policy changed."""
    return cap if cap >= NO_CAP else max(1, cap + raised)


def rescaled(amount: Nanos, old_cap: Nanos, new_cap: Nanos) -> Nanos:
    """The same share of another cap. Rounded up, so that nobody falls into a lower tier."""
    return -(-amount * new_cap // old_cap)


def tier_at(spent: Nanos, cap: Nanos, policy: Policy) -> Tier:
    return [tier for tier in TIERS if spent * 100 >= policy.tiers[tier].from_percent * cap][-1]


def read_tier(standing: Standing, rules: Rules, smallest_input: int) -> TierDecision:
    """The session's spend sets the tier, unless a budget cannot cover even the smallest call."""
    session, models = standing.session, rules.policy.models
    tier = tier_at(session.spent, session.cap, rules.policy)
    price = rules.price(models.economy, standing.day)
    smallest_call = price.worst_case(smallest_input, models.min_output_tokens)
    short = [budget for budget in standing.budgets if budget.remaining < smallest_call]
    own_tier = "exhausted" if any(budget.scope in OWN_SCOPES for budget in short) else tier
    reason = f"{int(session.percent)}% of the session budget is spent."
    decision = TierDecision(tier, reason, own_tier, standing, rules, smallest_input)
    if standing.paused:
        return replace(decision, tier="exhausted", reason="The instructor has paused paid calls.")
    return _exhausted_by(short[0], decision) if short and tier != "exhausted" else decision


def _exhausted_by(budget: Budget, decision: TierDecision) -> TierDecision:
    reason = f"The {scope_text(budget.scope)} budget cannot cover even the smallest call."
    if budget.scope in PERIODS:
        reason += f" {reset_text(budget.scope, decision.standing.day)}"
    own_tier = "exhausted" if budget.scope in OWN_SCOPES else decision.own_tier
    return replace(decision, tier="exhausted", reason=reason, own_tier=own_tier)


def pretended_for(slider: Nanos, budget: Budget) -> Nanos:
    """The pretended spend that, added to the real one, reaches the slider. Never negative."""
    return max(0, slider - budget.real)


def fits(decision: TierDecision, worst_case: Nanos) -> bool:
    """Whether this much may be reserved."""
    budgets = decision.standing.budgets
    return decision.tier != "exhausted" and all(each.free >= worst_case for each in budgets)


def wanted_models(policy: Policy, tier: Tier, wants_escalation: bool) -> list[str]:
    """Those that a call may use, the best first."""
    if tier == "exhausted":
        return []
    if wants_escalation and policy.tiers[tier].capable_model:
        return [policy.models.capable, policy.models.economy]
    return [policy.models.economy]


def plan_call(
    decision: TierDecision,
    input_bounds: Sequence[int],
    wants_escalation: bool,
    planner: bool,
    passed_over: Container[str],
) -> tuple[TierDecision, Plan | None]:
    """The best call that fits, or None if no model can be called.

    The output cap gives way first, down to what thinking needs. Then old history goes, then the
    stronger model, and last the room for thinking. The `planner` needs no such room.
    `input_bounds` has the most input tokens that each history on offer can take, longest first.
    """
    standing, policy = decision.standing, decision.rules.policy
    models, windows = policy.models, list(enumerate(input_bounds))
    wanted = wanted_models(policy, decision.tier, wants_escalation)
    usable = [model for model in wanted if model not in passed_over]
    tightest = min(standing.budgets, key=lambda budget: budget.free)

    def fitting(model: str, windows: Sequence[tuple[int, int]], least_cap: int) -> Plan | None:
        price = decision.rules.price(model, standing.day)
        for window, bound in windows:
            cap = price.output_cap(bound, models.max_output_tokens, tightest.free)
            if cap >= least_cap:
                return Plan(model, window, bound, cap, price.worst_case(bound, cap))
        return None

    for model in usable:
        needed = models.min_output_tokens if planner else models.output_needed(model)
        if plan := fitting(model, windows, needed):
            return decision, plan
    if models.economy not in usable:
        return decision, None
    if plan := fitting(models.economy, windows[-1:], models.min_output_tokens):
        return decision, plan
    return _exhausted_by(tightest, decision), None

"""From spend to tier, and from tier to the call that may be made."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from datetime import date

from jeolai_core.base.money import Nanos, to_nanos
from jeolai_core.base.periods import PERIODS, reset_text, spoken
from jeolai_core.base.spend import (
    NO_CAP,
    OWN_SCOPES,
    SCOPES,
    Budget,
    Plan,
    Scope,
    Standing,
)
from jeolai_core.base.terms import TIERS, Tier
from jeolai_core.policy.pricing import Price
from jeolai_core.policy.schema import Policy


@dataclass(frozen=True, slots=True)
class TierDecision:
    tier: Tier
    reason: str
    own_tier: Tier
    """By the person's own budgets alone. A pause or a shared budget does not move it."""


def caps_of(policy: Policy) -> dict[Scope, Nanos]:
    dollars = {scope: getattr(policy.budgets, scope) for scope in SCOPES}
    return {scope: NO_CAP if cap is None else to_nanos(cap) for scope, cap in dollars.items()}


def adjusted_cap(cap: Nanos, raised: Nanos) -> Nanos:
    """The policy's cap with what the instructor added, or took off before the policy changed."""
    return cap if cap >= NO_CAP else max(1, cap + raised)


def rescaled(amount: Nanos, old_cap: Nanos, new_cap: Nanos) -> Nanos:
    """The same share of another cap. Rounded up, so that nobody falls into a lower tier."""
    return -(-amount * new_cap // old_cap)


def tier_at(spent: Nanos, cap: Nanos, policy: Policy) -> Tier:
    return [tier for tier in TIERS if spent * 100 >= policy.tiers[tier].from_percent * cap][-1]


def read_tier(standing: Standing, policy: Policy, smallest_call: Nanos) -> TierDecision:
    session = standing.session
    tier = tier_at(session.spent, session.cap, policy)
    short = [budget for budget in standing.budgets if budget.remaining < smallest_call]
    own_tier = "exhausted" if any(budget.scope in OWN_SCOPES for budget in short) else tier
    if standing.paused:
        return TierDecision("exhausted", "The instructor has paused paid calls.", own_tier)
    if short and tier != "exhausted":
        return too_little(short[0], standing.day, own_tier)
    return TierDecision(tier, f"{int(session.percent)}% of the session budget is spent.", own_tier)


def too_little(budget: Budget, day: date, own_tier: Tier) -> TierDecision:
    reason = f"The {spoken(budget.scope)} budget cannot cover even the smallest call."
    if budget.scope in PERIODS:
        reason += f" {reset_text(budget.scope, day)}"
    return TierDecision(
        "exhausted", reason, "exhausted" if budget.scope in OWN_SCOPES else own_tier
    )


def pretended_for(slider: Nanos, budget: Budget) -> Nanos:
    """What must be pretended for the spend to stand at the slider. Real spend is not forgiven."""
    return max(0, slider - budget.real)


def may_charge(standing: Standing, ruling: TierDecision, worst_case: Nanos) -> bool:
    """Whether a paid call that is not a model call, and so cannot shrink, may be made."""
    fits = all(budget.free >= worst_case for budget in standing.budgets)
    return fits and ruling.tier != "exhausted"


def wanted_models(policy: Policy, tier: Tier, wants_escalation: bool) -> list[str]:
    """Those that a call may use, the best first."""
    if tier == "exhausted":
        return []
    capable = wants_escalation and policy.tiers[tier].capable_model
    return [policy.models.capable] * capable + [policy.models.economy]


def plan_call(
    standing: Standing,
    ruling: TierDecision,
    policy: Policy,
    price_of: Callable[[str], Price],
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
    models, windows = policy.models, list(enumerate(input_bounds))
    wanted = wanted_models(policy, ruling.tier, wants_escalation)
    usable = [model for model in wanted if model not in passed_over]
    tightest = min(standing.budgets, key=lambda budget: budget.free)

    def fitting(model: str, windows: Sequence[tuple[int, int]], least_cap: int) -> Plan | None:
        price = price_of(model)
        for window, bound in windows:
            cap = price.output_cap(bound, models.max_output_tokens, tightest.free)
            if cap >= least_cap:
                return Plan(model, window, bound, cap, price.worst_case(bound, cap))
        return None

    for model in usable:
        needed = models.min_output_tokens if planner else models.output_needed(model)
        if plan := fitting(model, windows, needed):
            return ruling, plan
    if models.economy not in usable:
        return ruling, None
    if plan := fitting(models.economy, windows[-1:], models.min_output_tokens):
        return ruling, plan
    return too_little(tightest, standing.day, ruling.own_tier), None

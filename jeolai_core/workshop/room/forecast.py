"""What a room will ask of the provider: an estimate, from the real prompt and prices."""

import math
from dataclasses import dataclass
from datetime import date

from jeolai_core.base.access import Caller
from jeolai_core.base.clock import Clock, utc_day
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.messages import Usage
from jeolai_core.base.money import Nanos, to_nanos
from jeolai_core.models.size import BYTES_PER_TOKEN
from jeolai_core.policy.rules import Rules
from jeolai_core.policy.schema import Policy
from jeolai_core.policy.standing import Budgets
from jeolai_core.policy.thinking import Level

MOST_ATTENDEES = 100_000
THINKING_TOKENS: dict[Level, int] = {
    "minimal": 0,
    "low": 466,
    "medium": 1000,
    "high": 2000,
    "xhigh": 4000,
}
"""In one call. The first two are from a public probe of one model, and the rest are guesses."""


@dataclass(frozen=True, slots=True)
class Habits:
    """How an attendee is assumed to behave. None of this is measured."""

    messages: int = 25
    seconds_between_messages: int = 20
    """At the busiest, when everyone follows the instructor at once."""
    calls_per_message: int = 2
    history_tokens_per_message: int = 600
    output_tokens_per_call: int = 200
    """Thinking comes on top."""
    seconds_per_call: int = 2
    capable_percent: int = 20


@dataclass(frozen=True, slots=True)
class Forecast:
    attendees: int
    habits: Habits
    day: date
    """The UTC day whose prices were used."""
    prices_change: date | None
    """The next day on which either model's price changes."""
    prompt_tokens: int
    thinking_tokens: dict[str, int]
    """In one call, by model."""
    requests_per_minute: int
    input_tokens_per_minute: int
    calls_at_once: int
    attendee_cost: Nanos
    room_cost: Nanos
    ceiling: Nanos | None
    """The most that the caps let them spend in a UTC day. None if only sessions are capped."""


class Forecasts:
    def __init__(self, budgets: Budgets, clock: Clock) -> None:
        self._budgets, self._clock = budgets, clock

    def estimate(
        self, by: Caller, attendees: int, habits: Habits | None = None, day: date | None = None
    ) -> Forecast:
        """At the prices of `day`, or of today."""
        by.must_be_instructor()
        if not 1 <= attendees <= MOST_ATTENDEES:
            raise BadRequest(f"attendees: give a number from 1 to {MOST_ATTENDEES:,}.")
        habits, day = habits or Habits(), day or utc_day(self._clock.now())
        rules = self._budgets.rules()
        policy, pricing = rules.policy, rules.pricing
        models = policy.models.economy, policy.models.capable
        if unpriced := [model for model in models if not pricing.has(model, day)]:
            raise BadRequest(f"day: {unpriced[0]} has no price on {day}.")
        starts = [price.starts for model in models for price in pricing.models[model]]
        prompt = self._budgets.smallest_input(rules) // BYTES_PER_TOKEN
        # Each call adds two messages to the history, and only the latest of them are sent.
        kept = policy.limits.history_messages // (2 * habits.calls_per_message)
        inputs = [
            prompt + min(sent + 1, kept) * habits.history_tokens_per_message
            for sent in range(habits.messages)
        ]
        cost = sum(_message_cost(rules, tokens, habits, day) for tokens in inputs)
        per_second = attendees * habits.calls_per_message / habits.seconds_between_messages
        requests = math.ceil(per_second * 60)
        caps = policy.budgets
        shared = [cap for cap in (caps.room, caps.tenant_daily, caps.tenant_monthly) if cap]
        own = [cap for cap in (caps.attendee, caps.actor_daily, caps.actor_monthly) if cap]
        return Forecast(
            attendees=attendees,
            habits=habits,
            day=day,
            prices_change=min((start for start in starts if start > day), default=None),
            prompt_tokens=prompt,
            thinking_tokens={model: _thinking_tokens(policy, model, habits) for model in models},
            requests_per_minute=requests,
            input_tokens_per_minute=requests * max(inputs),
            calls_at_once=math.ceil(per_second * habits.seconds_per_call),
            attendee_cost=cost,
            room_cost=cost * attendees,
            ceiling=min(map(to_nanos, shared + [attendees * cap for cap in own]), default=None),
        )


def _thinking_tokens(policy: Policy, model: str, habits: Habits) -> int:
    """A model that is left to choose is taken to think as at `medium`."""
    models = policy.models
    thinking = models.thinking_for(model)
    if thinking is None or thinking == -1:
        thinking = "medium"
    tokens = THINKING_TOKENS[thinking] if isinstance(thinking, str) else thinking
    return min(tokens, max(0, models.max_output_tokens - habits.output_tokens_per_call))


def _message_cost(rules: Rules, input_tokens: int, habits: Habits, day: date) -> Nanos:
    def call_cost(model: str) -> Nanos:
        output = habits.output_tokens_per_call + _thinking_tokens(rules.policy, model, habits)
        return rules.price(model, day).cost(Usage(input_tokens, 0, output))

    models = rules.policy.models
    economy, capable = call_cost(models.economy), call_cost(models.capable)
    mixed = economy + (capable - economy) * habits.capable_percent // 100
    return habits.calls_per_message * mixed

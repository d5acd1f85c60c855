"""A what-if: the changes to the rules, checked as policy.yaml and pricing.yaml are."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal, Self

from pydantic import ValidationError
from pydantic.alias_generators import to_snake
from pydantic_core import from_json

from jeolai_core.base.errors import BadRequest
from jeolai_core.base.messages import Json
from jeolai_core.base.yaml_file import Model, explain, merged
from jeolai_core.policy.pricing import Price, Pricing
from jeolai_core.policy.rules import Rules
from jeolai_core.policy.schema import Policy

Key = tuple[str, ...]
REPLAYED = (
    "budgets",
    "tiers",
    "when_exhausted",
    "guard",
    "rules",
    "models.economy",
    "models.capable",
    "models.max_output_tokens",
    "models.min_output_tokens",
    "models.thinking_tokens",
)
FAULTS_SHOWN = 5


class WhatIfRules(Rules):
    """A what-if can name a model that had no price on a recorded day. That is a bad request."""

    def price(self, model: str, day: date) -> Price:
        try:
            return super().price(model, day)
        except (KeyError, IndexError):
            raise _invalid(f"{model:.80} has no price on {day}; give one under `prices`") from None


@dataclass(frozen=True)
class Overrides:
    policy: Json
    prices: Json
    sliders: Literal["dollars", "share"]
    """Under another cap, a slider move keeps its dollars, or its share of the cap."""
    price_day: date | None = None
    """A changed rate is that of the price in force on this day. With None, that of every price."""

    @classmethod
    def read(cls, given: Mapping[str, Any], today: Rules, day: date, one_day: bool = False) -> Self:
        """Any key of policy.yaml, and `budget_cap`, `prices` and `sliders`."""
        known = today.policy.model_dump(mode="json") | {"budget_cap": None}
        changes = _respelled(dict(given), known)
        cap, prices, sliders = (changes.pop(k, None) for k in ("budget_cap", "prices", "sliders"))
        if cap is not None:
            changes = merged({"budgets": {"session": cap}}, changes)
        if not isinstance(prices, dict | None):
            raise _invalid("prices: give each model's name with its price")
        if sliders not in (None, "dollars", "share"):
            raise _invalid("sliders: give dollars or share")
        overrides = cls(changes, prices or {}, sliders or "dollars", day if one_day else None)
        rules = overrides.over(today)
        for model in (rules.policy.models.economy, rules.policy.models.capable):
            rules.price(model, day)
        return overrides

    def over(self, rules: Rules) -> Rules:
        policy = rules.policy.model_dump(mode="json")
        pricing = rules.pricing.model_dump(mode="json")
        prices = pricing["models"]
        for model, change in self.prices.items():
            dated = isinstance(change, dict) and model in prices  # a list replaces the dates too
            prices[model] = self._repriced(prices[model], change) if dated else change
        return WhatIfRules(
            _checked(Policy, merged(policy, self.policy), policy | {"budget_cap": None}),
            _checked(Pricing, pricing, None),
        )

    def not_replayed(self, today: Rules) -> list[str]:
        changed = differences(today.policy.model_dump(), self.over(today).policy.model_dump())
        names = (".".join(key) for key, _ in changed)
        return [name for name in names if not name.startswith(REPLAYED)]

    def _repriced(self, prices: list[Json], rates: Json) -> list[Json]:
        """`prices` are one model's, the earliest first."""
        if not self.price_day:
            return [merged(each, rates) for each in prices]
        begun = [each for each in prices if date.fromisoformat(each["starts"]) <= self.price_day]
        current = merged(begun[-1], rates) if begun else rates
        return [*begun[:-1], current, *prices[len(begun) :]]


def recorded_rules(text: str, today: Rules) -> Rules:
    """Today's rules supply any key or model that was added after the recording."""
    then, now = from_json(text), today.policy.model_dump(mode="json")
    now["models"] |= {"thinking": None, "thinking_tokens": 0}  # 0.1.0 kept no room for thinking
    now["rules"] = []  # 0.1.0 had none
    now["guard"]["reject"] = {}  # a group that the recording does not name was added later
    del then["policy"]["shop"]["currency"]  # it changes no replay, and 0.1.0 took any code
    for prices in then["pricing"]["models"].values():
        for price in prices:
            price.setdefault("cache_write_factor", 1)  # 0.1.0 reserved no more for a cache write
    pricing = Pricing.model_validate(then["pricing"])
    return Rules(
        Policy.model_validate(merged(now, then["policy"])),
        pricing.model_copy(update={"models": today.pricing.models | pricing.models}),
    )


def differences(before: Any, after: Any, key: Key = ()) -> Iterator[tuple[Key, Any]]:
    if isinstance(before, dict) and isinstance(after, dict):
        for name, value in after.items():
            yield from differences(before.get(name), value, (*key, name))
    elif before != after:
        yield key, after


def _respelled(changes: Any, known: Any) -> Any:
    """A key in camelCase, as its file spells it. The names that people choose are left alone."""
    if not (isinstance(changes, dict) and isinstance(known, dict)):
        return changes
    spelled = {}
    for key, value in changes.items():
        snake = to_snake(key[:80])
        name = snake if key not in known and snake in known else key
        spelled[name] = _respelled(value, known.get(name))
    return spelled


def _checked(model: type[Model], values: Json, known: Json | None) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        causes = [cause[:200] for _, cause in explain(error, known)[:FAULTS_SHOWN]]
        if model is Pricing:
            causes = ["prices" + cause.removeprefix("models") for cause in causes]
        raise _invalid("; ".join(causes)) from None


def _invalid(cause: str) -> BadRequest:
    return BadRequest(f"{cause}.", code="invalid_overrides")

"""The shape of pricing.yaml, and what a call costs."""

import math
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from jeolai_core.base.messages import Usage
from jeolai_core.base.money import Nanos
from jeolai_core.base.yaml_file import Section
from jeolai_core.policy.schema import Dollars

NANOS_PER_TOKEN = 1000
"""At a rate of one dollar per million tokens."""
LOWEST_RATE = Decimal("0.001")


def _per_million(rate: Decimal) -> Decimal:
    if 0 < rate < LOWEST_RATE:
        meant = (rate * 1_000_000).normalize()
        raise ValueError(f"this looks like a price per token; write it per million, as {meant:f}")
    return rate


Rate = Annotated[Dollars, AfterValidator(_per_million)]


class Rates(Section):
    input: Rate
    output: Rate
    cached: Rate | None = None
    """Without it, cached tokens cost as much as any input."""

    @property
    def cached_input(self) -> Decimal:
        return self.input if self.cached is None else self.cached


class LongContext(Rates):
    above_tokens: int = Field(ge=1)


class Price(Rates):
    starts: date = date.min
    long_context: LongContext | None = None
    cache_write_factor: Decimal = Field(Decimal("1.25"), ge=1, le=10)
    """Input that the provider writes to its cache costs this many times the input rate."""

    def cost(self, usage: Usage) -> Nanos:
        rates = self._rates(usage.input_tokens)[-1]
        cached = min(usage.cached_tokens, usage.input_tokens)
        written = min(usage.cache_write_tokens, usage.input_tokens - cached)
        return _nanos(
            (usage.input_tokens - cached - written) * rates.input
            + written * rates.input * self.cache_write_factor
            + cached * rates.cached_input
            + usage.output_tokens * rates.output
        )

    def worst_case(self, input_tokens: int, output_tokens: int) -> Nanos:
        """No call within these two counts can cost more."""
        per_input, per_output = self._dearest(input_tokens)
        return _nanos(input_tokens * per_input + output_tokens * per_output)

    def output_cap(self, input_tokens: int, wanted: int, money: Nanos) -> int:
        """The largest output cap, up to `wanted`, whose worst case `money` still covers."""
        per_input, per_output = self._dearest(input_tokens)
        left = Decimal(money) / NANOS_PER_TOKEN - input_tokens * per_input
        if left < 0:
            return 0
        return min(wanted, int(left / per_output)) if per_output else wanted

    def _rates(self, input_tokens: int) -> list[Rates]:
        step = self.long_context
        return [self, step] if step and input_tokens > step.above_tokens else [self]

    def _dearest(self, input_tokens: int) -> tuple[Decimal, Decimal]:
        possible = self._rates(input_tokens)
        return (
            max(max(each.input * self.cache_write_factor, each.cached_input) for each in possible),
            max(each.output for each in possible),
        )


def _nanos(tokens_times_rate: Decimal) -> Nanos:
    return math.ceil(tokens_times_rate * NANOS_PER_TOKEN)


def _as_list(value: object) -> object:
    return [value] if isinstance(value, dict) else value


def _by_start(prices: tuple[Price, ...]) -> tuple[Price, ...]:
    if len({price.starts for price in prices}) < len(prices):
        raise ValueError("two prices start on the same day")
    return tuple(sorted(prices, key=lambda price: price.starts))


def _with_free_writes(price: Price) -> Price:
    stated = "cache_write_factor" in price.model_fields_set
    return price if stated else price.model_copy(update={"cache_write_factor": Decimal(1)})


class Pricing(Section):
    models: dict[
        str, Annotated[tuple[Price, ...], BeforeValidator(_as_list), AfterValidator(_by_start)]
    ]
    tools: dict[Literal["web_search"], Dollars] = Field(default_factory=dict)
    """Dollars per call."""

    @field_validator("models")
    @classmethod
    def _gemini_writes_for_free(
        cls, models: dict[str, tuple[Price, ...]]
    ) -> dict[str, tuple[Price, ...]]:
        """Every other name may be a model of OpenAI or Anthropic, which charge for cache writes."""
        return {
            name: tuple(map(_with_free_writes, prices)) if "gemini" in name.lower() else prices
            for name, prices in models.items()
        }

    def has(self, model: str, day: date) -> bool:
        return any(price.starts <= day for price in self.models.get(model, ()))

    def price(self, model: str, day: date) -> Price:
        return [price for price in self.models[model] if price.starts <= day][-1]

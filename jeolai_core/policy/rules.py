"""The policy and the prices that apply together."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from pydantic_core import to_json

from jeolai_core.base.money import Nanos, to_nanos
from jeolai_core.base.spend import (
    NO_CAP,
    SCOPES,
    Scope,
)
from jeolai_core.policy.pricing import Price, Pricing
from jeolai_core.policy.schema import Policy


@dataclass(frozen=True)
class Rules:
    policy: Policy
    pricing: Pricing

    @cached_property
    def caps(self) -> dict[Scope, Nanos]:
        dollars = {scope: getattr(self.policy.budgets, scope) for scope in SCOPES}
        return {scope: NO_CAP if cap is None else to_nanos(cap) for scope, cap in dollars.items()}

    def price(self, model: str, day: date) -> Price:
        return self.pricing.price(model, day)

    @cached_property
    def json(self) -> str:
        """As a recording keeps them."""
        return to_json({"policy": self.policy, "pricing": self.pricing}).decode()

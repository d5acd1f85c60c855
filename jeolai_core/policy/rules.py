"""The policy and the prices that apply together."""

from dataclasses import dataclass
from functools import cached_property

from pydantic_core import to_json

from jeolai_core.base.money import Nanos
from jeolai_core.base.spend import Scope
from jeolai_core.policy.pricing import Pricing
from jeolai_core.policy.schema import Policy
from jeolai_core.policy.tiers import caps_of


@dataclass(frozen=True)
class Rules:
    policy: Policy
    pricing: Pricing

    @cached_property
    def caps(self) -> dict[Scope, Nanos]:
        return caps_of(self.policy)

    @cached_property
    def json(self) -> str:
        """As a recording keeps them."""
        return to_json({"policy": self.policy, "pricing": self.pricing}).decode()

"""The tiers and the roles of a chat."""

from typing import Literal, get_args

Tier = Literal["normal", "downgraded", "gated", "exhausted"]
Role = Literal["buyer", "seller"]
TIERS: tuple[Tier, ...] = get_args(Tier)

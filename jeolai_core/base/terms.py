"""Names that several layers share: tiers, roles and categories of memory."""

from typing import Final, Literal, get_args

Tier = Literal["normal", "downgraded", "gated", "exhausted"]
Role = Literal["buyer", "seller"]
TIERS: tuple[Tier, ...] = get_args(Tier)
ROLES: tuple[Role, ...] = get_args(Role)

Category = Literal["size_fit", "preference", "profile", "feedback", "shop_policy"]

WEB_SEARCH: Final = "web_search"

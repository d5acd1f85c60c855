"""The policy, prices, catalog and promotions in force, as one immutable value.

`source.ConfigurationSource.current` is the only way to get it. The other files read and store it.
"""

from dataclasses import dataclass
from datetime import date

from jeolai_core.base.product import Catalog
from jeolai_core.guard.topic import Guard
from jeolai_core.policy.rules import Rules
from jeolai_core.shop import demo
from jeolai_core.shop.promotions import Promotion
from jeolai_core.shop.snapshot import CatalogSnapshot


@dataclass(frozen=True)
class Configuration(Rules):
    snapshot: CatalogSnapshot
    guard: Guard
    """The topic guard for this policy and this catalog."""
    today: date
    """In the shop's time zone. Promotions and sales start and end by it."""

    @property
    def catalog(self) -> Catalog:
        return self.snapshot.catalog

    @property
    def running_promotions(self) -> list[Promotion]:
        return [promotion for promotion in self.snapshot.offered if promotion.runs_on(self.today)]

    @property
    def shop_terms(self) -> dict[str, str]:
        """Returns, shipping and the like. The demo's go only with the demo's catalog."""
        terms = self.policy.shop.policies
        return terms if self.snapshot.is_demo else demo.own_terms(terms)

    def demo_notice(self, catalog: Catalog | None = None) -> str | None:
        """What of the demo is left out with this catalog, or with the one on sale."""
        catalog = self.catalog if catalog is None else catalog
        return demo.left_out_notice(catalog, self.snapshot.promotions, self.policy.shop.policies)

"""What is on sale right now. It is replaced whole, so a turn never sees half an import."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from jeolai_core.base.product import Catalog, LivePrices
from jeolai_core.shop import demo
from jeolai_core.shop.promotions import Promotion, covering_nothing
from jeolai_core.shop.search import Finder


@dataclass(frozen=True)
class CatalogSnapshot:
    catalog: Catalog
    finder: Finder
    promotions: tuple[Promotion, ...]
    """As their file has them. Price by `offered`."""
    source: str
    """The name of the file that the catalog came from."""
    indexed: bool = True
    """False for the moment in which the finder is still that of an earlier catalog."""
    priced_for: tuple[int, date] | None = None
    """The decimals and the day of its prices. None while they are as they were stored."""
    live_prices: LivePrices = field(default_factory=dict)

    def priced(self, decimals: int, day: date, live: LivePrices) -> "CatalogSnapshot":
        """It shares the search index. When only live prices differ, it visits only theirs."""
        due = list(self.catalog.stored)
        if self.priced_for == (decimals, day):
            due = [each for each in due if live.get(each.sku) != self.live_prices.get(each.sku)]
        catalog = self.catalog.repriced(p.priced(decimals, day, live.get(p.sku)) for p in due)
        finder = self.finder.repriced(catalog) if self.indexed else self.finder
        return replace(
            self, catalog=catalog, finder=finder, priced_for=(decimals, day), live_prices=live
        )

    @cached_property
    def is_demo(self) -> bool:
        return demo.is_demo_catalog(self.catalog)

    @cached_property
    def offered(self) -> tuple[Promotion, ...]:
        """The demo's promotions go only with the demo's catalog."""
        return self.promotions if self.is_demo else demo.own_promotions(self.promotions)

    @cached_property
    def idle_promotions(self) -> frozenset[Promotion]:
        """They cover nothing in this catalog, so shoppers are not told of them."""
        return frozenset(covering_nothing(self.offered, self.catalog))

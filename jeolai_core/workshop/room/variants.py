"""Changing prices and stock while the shop is open, with no new catalog and no new index."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Annotated, Self

from pydantic import Field, model_validator

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.events import ROOM
from jeolai_core.base.money import decimals_of
from jeolai_core.base.product import Catalog
from jeolai_core.base.records import Offer
from jeolai_core.policy.approvals import Approvals
from jeolai_core.shop.browsing import offer
from jeolai_core.shop.configuration import Configuration
from jeolai_core.store import Store
from jeolai_core.tools.tool import Arguments, Numeric

IDS_NAMED = 10


class VariantChange(Arguments):
    """What is left out or null stays as it is."""

    id: str
    price: Annotated[Decimal, Field(gt=0, le=10**12), Numeric] | None = None
    stock: Annotated[int, Field(ge=0, le=10**9), Numeric] | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.price is None and self.stock is None:
            raise ValueError("give a price, a stock or both")
        return self


class RoomVariants:
    def __init__(
        self, store: Store, configuration: Callable[[], Configuration], approvals: Approvals
    ) -> None:
        self._store, self._configuration, self._approvals = store, configuration, approvals

    def update(self, by: Caller, changes: Sequence[VariantChange]) -> list[Offer]:
        """All or nothing. Each figure holds until the catalog file's own figure changes."""
        by.must_be_instructor()
        store, ids = self._store, [each.id for each in changes]
        with store.transaction():
            config = self._configuration()
            _check(config, changes)
            before = self._offers(config.catalog, ids)
            found = [(*config.catalog.stored.variant(each.id), each) for each in changes]
            if counts := [(p, v, each.stock) for p, v, each in found if each.stock is not None]:
                store.goods.set_stock(counts)
            if prices := [(p, v, each.price) for p, v, each in found if each.price is not None]:
                store.goods.set_prices(prices)
                store.rule_files.new_version("prices")
            after = self._offers(self._configuration().catalog, ids)
            store.audit.record(by.who, "products.update", _figures(before), _figures(after))
            self._approvals.close_if_stale()
            store.announce(ROOM)
        return after

    def _offers(self, catalog: Catalog, ids: Sequence[str]) -> list[Offer]:
        products = {product.sku: product for product, _ in map(catalog.variant, ids)}
        stocked = Catalog(self._store.goods.stocked(list(products.values())))
        return [offer(*stocked.variant(each)) for each in ids]


def _check(config: Configuration, changes: Sequence[VariantChange]) -> None:
    if unknown := [each.id for each in changes if not config.catalog.has_variant(each.id)]:
        named = ", ".join(each[:100] for each in unknown[:IDS_NAMED])
        message = f"No variant on sale has the id {named}. Nothing was changed."
        raise BadRequest(message, code="unknown_variant", ids=unknown)
    currency = config.policy.shop.currency
    asked: dict[tuple[str, ...], object] = {}
    for each in changes:
        product, variant = config.catalog.variant(each.id)
        count = ("stock", product.sku, variant.stock_key)  # several variants can share one
        if each.price is not None and each.price != round(each.price, decimals_of(currency)):
            fault = f"has a price with more decimals than {currency} has"
        elif each.price is not None and asked.setdefault((each.id,), each.price) != each.price:
            fault = "is given two prices"
        elif each.stock is not None and asked.setdefault(count, each.stock) != each.stock:
            fault = "is given two counts, or shares its stock with a variant that is given another"
        else:
            continue
        raise BadRequest(f"{each.id} {fault}. Nothing was changed.", code="invalid_request")


def _figures(offers: Sequence[Offer]) -> dict[str, object]:
    return {each.id: {"price": each.in_units(each.price), "stock": each.stock} for each in offers}

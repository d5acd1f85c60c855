"""Restocking, and replacing the catalog: first a preview, then all of it or nothing."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import BadRequest, Conflict
from jeolai_core.base.events import ROOM
from jeolai_core.base.files import File
from jeolai_core.base.product import Catalog
from jeolai_core.base.settings import Settings
from jeolai_core.policy.approvals import Approvals
from jeolai_core.policy.schema import CatalogMapping
from jeolai_core.shop.configuration.catalog import (
    CATALOG,
    catalog_digest,
    currency_warning,
    read_under,
    usable_catalog,
)
from jeolai_core.shop.configuration.home import Home
from jeolai_core.shop.configuration.source import ConfigurationSource
from jeolai_core.shop.importers import CatalogReading
from jeolai_core.store import Store
from jeolai_core.store.goods import CatalogSource

NAME_CHARACTERS = 50
UPLOADED = " (uploaded)"


@dataclass(frozen=True, slots=True)
class Preview:
    name: str
    reading: CatalogReading
    added: int
    retired: int
    warning: str | None
    demo_notice: str | None
    cart_warning: str | None


class RoomCatalog:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        configuration: ConfigurationSource,
        approvals: Approvals,
    ) -> None:
        self._settings, self._store = settings, store
        self._configuration, self._approvals = configuration, approvals

    def preview(
        self, by: Caller, file_name: str, content: bytes, mapping: CatalogMapping | None = None
    ) -> Preview:
        """How the file is read, by default with policy.yaml's mapping. Nothing changes.

        A file that gives no product raises `CatalogRefused`.
        """
        by.must_be_instructor()
        name = re.sub(r"[^\w.-]", "_", file_name[-NAME_CHARACTERS:]).strip(".") or "catalog"
        config = self._configuration.current()
        file = File(name, content, origin=name)
        reading = read_under(config.policy, file, self._store.clock, mapping)
        catalog = Catalog(reading.products)
        old, new = ({product.sku for product in each} for each in (config.catalog, catalog))
        return Preview(
            name=name,
            reading=reading,
            added=len(new - old),
            retired=len(old - new),
            warning=currency_warning(reading, config.policy),
            demo_notice=config.demo_notice(catalog),
            cart_warning=self._cart_warning(config.catalog.stored, catalog, config.today),
        )

    def replace(self, by: Caller, preview: Preview, skip_problems: bool = False) -> None:
        """It lasts, also over a restart, until the configured file or its mapping changes."""
        by.must_be_instructor()
        if (problems := preview.reading.problems) and not skip_problems:
            first = f"line {problems[0].line}: {problems[0].cause}"
            raise BadRequest(f"Not every row can be used ({first}). The catalog is unchanged.")
        self._put_on_sale(by, Catalog(preview.reading.products), preview.name + UPLOADED)

    def restore(self, by: Caller) -> None:
        """Go back to the configured file, as it is now."""
        by.must_be_instructor()
        home = Home(self._settings, self._store)
        if CATALOG in home.kept():
            raise Conflict("The shop's own catalog file is not on this server. Upload it instead.")
        path, policy = home.paths[CATALOG], self._configuration.current().policy
        digest = catalog_digest(path, policy.catalog)
        catalog = usable_catalog(path, read_under(policy, path, self._store.clock))
        self._put_on_sale(by, catalog, path.name, digest)

    def restock(self, by: Caller) -> int:
        """Reset all stock to the catalog's figures. Returns how many counts had changed."""
        by.must_be_instructor()
        with self._store.transaction():
            before = self._store.goods.restock()
            self._store.audit.record(by.who, "room.restock", before, {"refilled": len(before)})
            self._store.announce(ROOM)
        return len(before)

    def _cart_warning(self, old: Catalog, new: Catalog, day: date) -> str | None:
        store, workshop = self._store, self._store.workshops.current().number
        changes: dict[str, set[str]] = {"lose a line": set(), "have a price changed": set()}
        for sku, variant in store.carts.variants():
            if (price := _price(new, sku, variant, day)) != _price(old, sku, variant, day):
                carts = store.carts.holding(sku, variant)
                changes["lose a line" if price is None else "have a price changed"].update(
                    each for each in carts if store.sessions[each].workshop == workshop
                )
        parts = [f"{len(carts):,} will {change}" for change, carts in changes.items() if carts]
        return f"The import changes open carts: {', and '.join(parts)}." if parts else None

    def _put_on_sale(self, by: Caller, catalog: Catalog, name: str, digest: str = "") -> None:
        """The `digest` is the configured file's, when that is where the catalog is from."""
        store = self._store
        earlier = store.goods.source()
        source = CatalogSource(digest or (earlier.file_hash if earlier else ""), name)
        with self._configuration.replacing_catalog(by.who, catalog, source):
            if digest:
                Home(self._settings, store).mark_applied({CATALOG: digest})
            self._approvals.close_if_stale()
            store.announce(ROOM)


def _price(catalog: Catalog, sku: str, key: str, day: date) -> Decimal | None:
    """As its file has it. None if the catalog does not sell that variant."""
    if not (product := catalog.get(sku)):
        return None
    return next((product.list_price(v).on(day) for v in product.variants if v.key == key), None)

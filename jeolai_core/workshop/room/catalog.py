"""Restocking, and replacing the catalog: first a preview, then all of it or nothing."""

import re
from dataclasses import dataclass
from pathlib import Path

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import BadRequest, Conflict
from jeolai_core.base.events import ROOM
from jeolai_core.base.files import File, file_hash
from jeolai_core.base.product import Catalog
from jeolai_core.base.settings import Settings
from jeolai_core.policy.approvals import Approvals
from jeolai_core.shop.configuration.catalog import CATALOG, currency_warning, usable_catalog
from jeolai_core.shop.configuration.home import Home
from jeolai_core.shop.configuration.source import ConfigurationSource
from jeolai_core.shop.importers import CatalogReading, read_catalog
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

    def preview(self, by: Caller, file_name: str, content: bytes) -> Preview:
        """How the file is read. Nothing changes. One with no product raises `SetupError`."""
        by.must_be_instructor()
        name = re.sub(r"[^\w.-]", "_", file_name[-NAME_CHARACTERS:]).strip(".") or "catalog"
        reading = self._read(File(name, content, origin=name))
        config = self._configuration.current()
        old = {product.sku for product in config.catalog}
        new = {product.sku for product in reading.products}
        warning = currency_warning(reading, config.policy)
        notice = config.demo_notice(Catalog(reading.products))
        return Preview(name, reading, len(new - old), len(old - new), warning, notice)

    def replace(self, by: Caller, preview: Preview, skip_problems: bool = False) -> None:
        """It lasts, also over a restart, until the configured catalog file changes."""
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
        path = home.paths[CATALOG]
        digest = file_hash(path)
        self._put_on_sale(by, usable_catalog(path, self._read(path)), path.name, digest)

    def restock(self, by: Caller) -> int:
        """Reset all stock to the catalog's figures. Returns how many counts had changed."""
        by.must_be_instructor()
        with self._store.transaction():
            before = self._store.goods.restock()
            self._store.audit.record(by.who, "room.restock", before, {"refilled": len(before)})
            self._store.announce(ROOM)
        return len(before)

    def _read(self, source: Path | File) -> CatalogReading:
        shop = self._configuration.current().policy.shop
        return read_catalog(source, shop.currency, shop.today(self._store.clock))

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

"""The one accessor of the configuration. It follows the database, and prices follow the day."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from jeolai_core.base.messages import Tools
from jeolai_core.base.money import decimals_of
from jeolai_core.base.product import Catalog
from jeolai_core.base.settings import Settings
from jeolai_core.guard.topic import Guard
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.configuration.catalog import apply_catalog
from jeolai_core.shop.configuration.opening import Stored
from jeolai_core.shop.configuration.rules import read_rules
from jeolai_core.shop.search.engines import open_finder
from jeolai_core.shop.snapshot import CatalogSnapshot
from jeolai_core.store import Store
from jeolai_core.store.database import SHARED
from jeolai_core.store.goods import CatalogSource
from jeolai_core.store.rule_files import ConfigVersion
from jeolai_core.text.embeddings import LocalEmbedder


class ConfigurationSource:
    """What it holds is replaced only in a transaction, while the stored one cannot change."""

    def __init__(
        self,
        settings: Settings,
        store: Store,
        embedder: LocalEmbedder,
        tools: Tools,
        stored: Stored,
    ) -> None:
        self.tools = tools
        self._settings, self._store, self._embedder = settings, store, embedder
        self._indexing, self._reading = threading.RLock(), threading.Lock()
        policy, pricing, promotions = stored.rules
        finder = open_finder(settings, store, stored.catalog, embedder)
        source = store.goods.source()
        snapshot = CatalogSnapshot(
            stored.catalog, finder, promotions, source.name if source else ""
        )
        guard, today = Guard(policy.guard, stored.catalog, embedder), policy.shop.today(store.clock)
        config = Configuration(policy, pricing, snapshot, guard, today)
        self._held = stored.version, self._priced(config)

    def current(self, version: ConfigVersion | None = None) -> Configuration:
        """It reads the stored version, unless given it. In a transaction it stays true."""
        store, (known, config) = self._store, self._held
        is_changed = (version or store.rule_files.version()) != known
        if is_changed or config.today != config.policy.shop.today(store.clock):
            with store.db.together(SHARED):
                version = store.rule_files.version()
                with self._reading:
                    self._read(version)
        elif config.snapshot.indexed:
            return config
        store.db.after_commit(self._index)
        return self._held[1]

    @contextmanager
    def replacing_catalog(
        self, who: str, catalog: Catalog, source: CatalogSource
    ) -> Iterator[None]:
        """A transaction in which `catalog` is stored and in force. If it fails, the old one stays.

        The index is built first, while shoppers go on with the old catalog.
        """
        store = self._store
        with self._indexing:
            unused, before = open_finder(self._settings, store, catalog, self._embedder), self._held
            try:
                with store.transaction():
                    old, before = self.current(), self._held
                    apply_catalog(store, who, catalog, source)
                    snapshot = CatalogSnapshot(
                        catalog, unused, old.snapshot.promotions, source.name
                    )
                    guard = Guard(old.policy.guard, catalog, self._embedder)
                    new = replace(old, snapshot=snapshot, guard=guard)
                    self._held = store.rule_files.version(), self._priced(new)
                    yield
                unused = old.snapshot.finder
            except BaseException:
                self._held = before
                raise
            finally:
                unused.close()

    def close(self) -> None:
        self._held[1].snapshot.finder.close()

    def _read(self, version: ConfigVersion) -> None:
        store, (known, config) = self._store, self._held
        policy, pricing = config.policy, config.pricing
        snapshot, guard = config.snapshot, config.guard
        if version.rules != known.rules:
            policy, pricing, promotions = read_rules(self._settings, store, self.tools)
            snapshot = replace(snapshot, promotions=promotions)
            guard = guard.with_rules(policy.guard)
        if version.catalog != known.catalog and (source := store.goods.source()):
            catalog = store.goods.catalog()
            guard = Guard(policy.guard, catalog, self._embedder)
            snapshot = CatalogSnapshot(
                catalog, snapshot.finder, snapshot.promotions, source.name, indexed=False
            )
        today = policy.shop.today(store.clock)
        self._held = version, self._priced(Configuration(policy, pricing, snapshot, guard, today))

    def _priced(self, config: Configuration) -> Configuration:
        due, snapshot = (decimals_of(config.policy.shop.currency), config.today), config.snapshot
        live = self._store.goods.live_prices()
        if (snapshot.priced_for, snapshot.live_prices) == (due, live):
            return config
        return replace(config, snapshot=snapshot.priced(*due, live))

    def _index(self) -> None:
        """Give a catalog that another process stored its search index. This is slow."""
        if self._held[1].snapshot.indexed:
            return
        with self._indexing:
            if (snapshot := self._held[1].snapshot).indexed:
                return
            unused = open_finder(self._settings, self._store, snapshot.catalog, self._embedder)
            try:
                with self._store.transaction():
                    version, config = self._held
                    if config.catalog.stored is snapshot.catalog.stored:
                        finder = unused.repriced(config.catalog)
                        indexed = replace(config.snapshot, finder=finder, indexed=True)
                        self._held = version, replace(config, snapshot=indexed)
                        unused = config.snapshot.finder
            finally:
                unused.close()

"""Keeps a replica's rules and shelves in step with the database, and its prices with the day.

No notice is waited for. Whatever prices or gates asks for the tenant's edition first, which is
one read by primary key. Inside a transaction, the answer stays true until the commit.
"""

import threading
from dataclasses import replace
from datetime import date

from jeolai_core.base.errors import JeolError
from jeolai_core.base.messages import Json, ToolCall
from jeolai_core.base.money import decimals_of
from jeolai_core.guard.topic import Guard
from jeolai_core.policy.schema import Policy
from jeolai_core.services import Services
from jeolai_core.shop.configuration.files import parse
from jeolai_core.shop.search.engines import open_finder
from jeolai_core.shop.snapshot import CatalogSnapshot
from jeolai_core.tools.registry import Toolbox, ToolContext


class Follower:
    """It is `services.catch_up`. Services are only ever replaced inside a transaction."""

    def __init__(self, services: Services, toolbox: Toolbox) -> None:
        self._services, self._store, self._toolbox = services, services.store, toolbox
        self._indexing = threading.Lock()

    def __call__(self) -> None:
        services = self._services
        is_edited = self._store.rulebook.edition() != services.edition
        if is_edited or services.shelves.priced_for != _prices_due(services, services.policy):
            with self._store.transaction():
                self._read()
        if not services.shelves.indexed:
            self._store.db.after_commit(self._index)

    def _read(self) -> None:
        services, store = self._services, self._store
        edition = store.rulebook.edition()
        policy, pricing = services.policy, services.pricing
        guard, shelves = services.guard, services.shelves
        if edition.rules != services.edition.rules:
            policy, pricing, promotions = parse(
                store.rulebook.files(), {}, services.settings, self._toolbox, services.clock
            )
            guard, shelves = guard.with_rules(policy.guard), replace(shelves, promotions=promotions)
        if edition.catalog != services.edition.catalog and (source := store.goods.source()):
            catalog = store.goods.catalog()
            guard = Guard(policy.guard, catalog, services.embedder)
            shelves = CatalogSnapshot(
                catalog, shelves.finder, shelves.promotions, source.name, indexed=False
            )
        if shelves.priced_for != (due := _prices_due(services, policy)):
            shelves = shelves.priced(*due)
        vars(services).update(
            policy=policy, pricing=pricing, guard=guard, shelves=shelves, edition=edition
        )

    def _index(self) -> None:
        """The slow part, so it holds no transaction."""
        services = self._services
        with self._indexing:
            if (shelves := services.shelves).indexed:
                return
            spare = open_finder(services.settings, self._store, shelves.catalog, services.embedder)
            try:
                with self._store.transaction():
                    if (now := services.shelves).catalog is shelves.catalog:
                        services.shelves = replace(now, finder=spare, indexed=True)
                        spare = now.finder
            finally:
                spare.close()


def _prices_due(services: Services, policy: Policy) -> tuple[int, date]:
    return decimals_of(policy.shop.currency), policy.shop.today(services.clock)


class CurrentToolbox(Toolbox):
    """A turn can outlast a change of prices or of the allowlist, so each call checks."""

    def run(self, context: ToolContext, call: ToolCall) -> Json | JeolError:
        context.services.catch_up()
        return super().run(context, call)

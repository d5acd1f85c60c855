"""What a tenant runs under when it opens: what is stored, once the home's changed files are in."""

from collections.abc import Sequence
from typing import NamedTuple

from jeolai_core.base.access import SYSTEM
from jeolai_core.base.errors import SetupError
from jeolai_core.base.messages import Tools
from jeolai_core.base.product import Catalog
from jeolai_core.base.settings import Settings
from jeolai_core.shop.configuration.catalog import CATALOG, read_under, usable_catalog
from jeolai_core.shop.configuration.catalog_upgrade import upgrade_catalog
from jeolai_core.shop.configuration.home import Home
from jeolai_core.shop.configuration.rules import (
    POLICY,
    ParsedRules,
    check_thinking,
    read_rules,
    save_rules,
)
from jeolai_core.store import Store
from jeolai_core.store.rule_files import ConfigVersion
from jeolai_core.store.tenants import TenantDirectory


class Stored(NamedTuple):
    version: ConfigVersion
    rules: ParsedRules
    catalog: Catalog
    notices: Sequence[str] = ()
    """About the catalog file, if it has just been read."""


def read_stored(settings: Settings, store: Store, tools: Tools) -> Stored:
    """The version is read first, so a change made meanwhile shows at the next check."""
    version = store.rule_files.version()
    return Stored(version, read_rules(settings, store, tools), store.goods.catalog())


def read_home(settings: Settings, store: Store, tools: Tools, owner: bool) -> Stored:
    """A faulty file stores nothing. One who is not the `owner` keeps their edits to themselves."""
    home = Home(settings, store)
    path, catalog, notices = home.paths[CATALOG], None, []
    if source := home.changed_catalog(owner):
        # It is read under the policy that is about to be in force.
        policy = read_rules(settings, store, tools, home.changed_rules()).policy
        reading = read_under(policy, path, store.clock)
        catalog, notices = usable_catalog(path, reading), reading.notices()
    elif owner:
        notices = upgrade_catalog(store, path)
    with store.transaction():
        _enrol(store)
        changed, shares = home.changed_rules(), owner or not store.rule_files.files()
        rules = read_rules(settings, store, tools, changed if shares else home.edited(changed))
        # A stored policy is checked too, since the provider may be a new one.
        check_thinking(settings, rules.policy, rules.pricing, str(home.paths[POLICY]))
        if shares:
            save_rules(store, SYSTEM, changed)
            home.mark_applied({name: file.digest for name, file in changed.items()}, at_start=True)
        if catalog and source and not home.take_catalog(catalog, source):
            catalog = None
        version = store.rule_files.version()
    return Stored(version, rules, catalog or store.goods.catalog(), notices)


def _enrol(store: Store) -> None:
    directory = TenantDirectory(store.db)
    directory.add(store.tenant, store.clock.now())
    if (tenant := directory.find(store.tenant)) and tenant.revoked_at is not None:
        raise SetupError(f"JEOLAI_TENANT: the tenant {store.tenant} was revoked.")

"""A tenant's catalog: reading it under a policy, checking what was read, and storing it."""

import hashlib
from pathlib import Path

from jeolai_core.base.clock import Clock
from jeolai_core.base.errors import SetupError
from jeolai_core.base.files import File, file_hash
from jeolai_core.base.product import Catalog
from jeolai_core.policy.schema import NO_MAPPING, CatalogMapping, Policy
from jeolai_core.shop import demo
from jeolai_core.shop.cart_rows import drop_unsold
from jeolai_core.shop.importers import CatalogReading, read_catalog
from jeolai_core.shop.snapshot import CatalogSnapshot
from jeolai_core.store import Store
from jeolai_core.store.goods import CatalogSource

CATALOG = "catalog.csv"
PROBLEMS_SHOWN = 10
READER, READER_VERSION = "catalog reader", "2"
"""Stored with a catalog. With a new one, `catalog_upgrade` adds what the old one did not read."""


def read_under(
    policy: Policy, source: Path | File, clock: Clock, mapping: CatalogMapping | None = None
) -> CatalogReading:
    """In the shop's currency, on its day, and with its mapping unless another is given."""
    mapping = mapping or _mapping_for(source, policy.catalog)
    return read_catalog(source, policy.shop.currency, policy.shop.today(clock), mapping)


def catalog_digest(path: Path, mapping: CatalogMapping) -> str:
    """It changes with the file, and with the mapping under which the file is read."""
    if _mapping_for(path, mapping) == NO_MAPPING:
        return file_hash(path)
    said = sorted(mapping.columns.items()), sorted(mapping.ignore), mapping.encoding
    return hashlib.sha256(f"{file_hash(path)} {said}".encode()).hexdigest()


def _mapping_for(source: Path | File, mapping: CatalogMapping) -> CatalogMapping:
    """A shop's mapping is about its own file, so the demo's catalog is read without it."""
    is_demo = isinstance(source, Path) and source.is_file() and demo.is_demo_path(source)
    return NO_MAPPING if is_demo else mapping


def usable_catalog(path: Path, reading: CatalogReading) -> Catalog:
    if problems := reading.problems:
        lines = [f"{path}, line {each.line}: {each.cause}" for each in problems[:PROBLEMS_SHOWN]]
        if len(problems) > PROBLEMS_SHOWN:
            lines.append(f"`jeolai catalog FILE` lists all {len(problems):,} problems.")
        raise SetupError("\n".join(lines))
    return Catalog(reading.products)


def currency_warning(reading: CatalogReading, policy: Policy) -> str | None:
    if reading.currency in (None, policy.shop.currency):
        return None
    return (
        f"The file's prices are in {reading.currency}, but the shop shows {policy.shop.currency}."
        f" Prices are never converted: set shop.currency to {reading.currency} in policy.yaml."
    )


def promotions_warning(snapshot: CatalogSnapshot) -> str | None:
    idle = [
        each for each in snapshot.promotions if each.active and each in snapshot.idle_promotions
    ]
    if not idle:
        return None
    shown = ", ".join(f"{each.code} ({each.target})" for each in idle[:PROBLEMS_SHOWN])
    if len(idle) > PROBLEMS_SHOWN:
        shown += f" and {len(idle) - PROBLEMS_SHOWN:,} more"
    text = f"Nothing in {snapshot.source} is covered by {shown}. Check promotions.csv."
    return "".join(filter(str.isprintable, text))


def apply_catalog(store: Store, who: str, catalog: Catalog, source: CatalogSource) -> None:
    with store.transaction():
        earlier = store.goods.source()
        store.goods.apply(catalog, source)
        drop_unsold(store, who, catalog)
        store.rule_files.mark_applied(READER, READER_VERSION, forget_others=True)
        store.rule_files.new_version("catalog")
        after = {"source": source.name, "products": len(catalog)}
        store.audit.record(who, "catalog.apply", earlier and {"source": earlier.name}, after)

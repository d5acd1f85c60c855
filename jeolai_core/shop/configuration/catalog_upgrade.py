"""Gives a catalog that an earlier release stored what that release did not keep.

An unchanged file is not read again, so its variants would have no codes and its products no
pictures, and a sale that ran on the day of reading would never end. Nothing leaves the catalog.
"""

from collections import Counter
from dataclasses import replace
from datetime import date
from pathlib import Path

from jeolai_core.base.access import SYSTEM
from jeolai_core.base.errors import SetupError
from jeolai_core.base.files import file_hash
from jeolai_core.base.money import Minor, to_minor
from jeolai_core.base.product import Catalog, Product, Variant
from jeolai_core.shop.configuration.catalog import READER, READER_VERSION, apply_catalog
from jeolai_core.shop.importers import read_catalog
from jeolai_core.shop.importers.variant_ids import with_unique_ids
from jeolai_core.store import Store

BEFORE_ANY_SALE_ENDED = date(2000, 1, 1)


def upgrade_catalog(store: Store, path: Path) -> list[str]:
    """Once, and only from the very file that the stored catalog was read from. Returns notices."""
    source = store.goods.source()
    if not source or _is_upgraded(store):
        return []
    kept = f"What an earlier release read from {path.name} stays on sale until the file changes."
    try:
        if (source.name, source.file_hash) != (path.name, file_hash(path)):
            return []
        in_file = read_catalog(path, today=BEFORE_ANY_SALE_ENDED).products
    except SetupError as error:
        return [f"{error.message} {kept}"]
    with store.transaction():
        if _is_upgraded(store):  # another replica was first
            return []
        stored = list(store.goods.catalog())
        pairs = list(zip(stored, _counterparts(stored, in_file), strict=True))
        upgraded, _ = with_unique_ids([_with_details(*pair) for pair in pairs])
        if upgraded != stored:
            apply_catalog(store, SYSTEM, Catalog(upgraded), source)
        store.rule_files.mark_applied(READER, READER_VERSION, forget_others=True)
    if len(stored) == len(in_file) and all(_sells_the_same(*pair) for pair in pairs):
        return []
    return [f"`jeolai catalog` now reads other products or prices. {kept}"]


def _is_upgraded(store: Store) -> bool:
    return READER_VERSION in store.rule_files.applied_hashes(READER)


def _counterparts(stored: list[Product], in_file: list[Product]) -> list[Product | None]:
    """By sku, or else by name: a file that was once a plain spreadsheet may have other skus now."""
    names = Counter(each.name for each in in_file)
    by_sku = {each.sku: each for each in in_file}
    by_name = {each.name: each for each in in_file if names[each.name] == 1}
    return [by_sku.get(each.sku) or by_name.get(each.name) for each in stored]


def _with_details(stored: Product, in_file: Product | None) -> Product:
    if not in_file:
        return stored
    by_key = {variant.key: variant for variant in in_file.variants}
    prices = _prices(in_file, stored.decimals)

    def upgraded(variant: Variant) -> Variant:
        """A price that is neither of the file's stays."""
        if not (read := by_key.get(variant.key)):
            return variant
        has_sale = read.listed and read.listed.sale and variant.price in prices[variant.key]
        return replace(variant, code=read.code, listed=read.listed if has_sale else variant.listed)

    variants = tuple(map(upgraded, stored.variants))
    return replace(stored, variants=variants, image=in_file.image, url=in_file.url)


def _sells_the_same(stored: Product, in_file: Product | None) -> bool:
    prices = _prices(in_file, stored.decimals) if in_file else {}
    return all(variant.price in prices.get(variant.key, ()) for variant in stored.variants)


def _prices(product: Product, decimals: int) -> dict[str, set[Minor]]:
    """The regular price of each variant, and that of its sale."""
    found = {}
    for variant in product.priced(decimals, BEFORE_ANY_SALE_ENDED).variants:
        listed = variant.listed
        both = [listed.regular, listed.sale.price] if listed and listed.sale else []
        found[variant.key] = {variant.price, *(to_minor(each, decimals) for each in both)}
    return found

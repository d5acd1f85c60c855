"""Gives its sales back to a catalog that was stored with the prices of one day.

An unchanged file is not read again, so a sale that ran on that day would never end.
"""

from dataclasses import replace
from datetime import date
from pathlib import Path

from jeolai_core.base.access import SYSTEM
from jeolai_core.base.errors import SetupError
from jeolai_core.base.files import file_hash
from jeolai_core.base.money import to_minor
from jeolai_core.base.product import Catalog, Product, Variant
from jeolai_core.shop.configuration.catalog import apply_catalog
from jeolai_core.shop.importers import read_catalog
from jeolai_core.store import Store

BEFORE_ANY_SALE_ENDED = date(2000, 1, 1)


def restore_sale_dates(store: Store, path: Path) -> None:
    """Once, and only from the very file that the stored catalog was read from."""
    source = store.goods.source()
    if not source or store.goods.has_sale_dates():
        return
    try:
        if (source.name, source.file_hash) != (path.name, file_hash(path)):
            return
        in_file = Catalog(read_catalog(path, today=BEFORE_ANY_SALE_ENDED).products)
    except SetupError:
        return
    with store.transaction():
        if store.goods.has_sale_dates():  # another replica was first
            return
        stored = list(store.goods.catalog())
        restored = [_with_sales(each, in_file.get(each.sku) or each) for each in stored]
        if restored != stored:
            apply_catalog(store, SYSTEM, Catalog(restored), source)
        store.goods.note_sale_dates()


def _with_sales(stored: Product, in_file: Product) -> Product:
    prices = {variant.key: variant.listed for variant in in_file.variants}

    def restored(variant: Variant) -> Variant:
        """A price that is neither of the file's came from elsewhere, and stays."""
        if (listed := prices.get(variant.key)) and listed.sale:
            both = (to_minor(each, stored.decimals) for each in (listed.regular, listed.sale.price))
            if variant.price in both:
                return replace(variant, listed=listed)
        return variant

    return replace(stored, variants=tuple(map(restored, stored.variants)))

"""Reads a catalog: finds its layout, makes the products and checks their limits."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from jeolai_core.base.clock import Clock
from jeolai_core.base.errors import SetupError
from jeolai_core.base.files import File
from jeolai_core.base.money import decimals_of
from jeolai_core.base.product import Product
from jeolai_core.shop.importers.faults import (
    MAX_DESCRIPTION,
    MAX_NAME,
    MAX_PRODUCTS,
    MAX_VARIANTS,
    FileFault,
    NotForSale,
    RowFault,
    quote,
)
from jeolai_core.shop.importers.google_feed import GoogleFeed
from jeolai_core.shop.importers.layout import Layout, Listing
from jeolai_core.shop.importers.magento import Magento
from jeolai_core.shop.importers.own_layout import OwnLayout
from jeolai_core.shop.importers.reading import CatalogReading
from jeolai_core.shop.importers.shopify import Shopify
from jeolai_core.shop.importers.spreadsheet import Spreadsheet
from jeolai_core.shop.importers.table import Table, read_table
from jeolai_core.shop.importers.woocommerce import WooCommerce

EXPORTS = (Shopify, WooCommerce, Magento, GoogleFeed)


def read_catalog(
    source: Path | File, currency: str = "USD", today: date | None = None
) -> CatalogReading:
    """Unusable rows come back as problems. A file that gives no product raises `SetupError`.

    `currency` and `today` are the shop's. The first settles how a price such as `1.500` is meant.
    """
    today = today or Clock().local(None).date()
    known = Spreadsheet.title_keys().union(*(layout.title_keys() for layout in EXPORTS))
    try:
        table = read_table(source, known)
        return _read(_layout_of(table)(table, currency, today), currency, today)
    except FileFault as fault:
        raise SetupError(fault.message(source.name)) from None


def _layout_of(table: Table) -> type[Layout]:
    keys = set(table.keys)
    for export in EXPORTS:
        if export.matches(keys):
            return export
    return OwnLayout if OwnLayout.matches_table(table) else Spreadsheet


def _read(layout: Layout, currency: str, today: date) -> CatalogReading:
    table = layout.table
    products = _products(layout, _listings(layout))
    problems = sorted(layout.problems, key=lambda problem: problem.line)
    left_out = sorted(layout.left_out + table.left_out, key=lambda row: row.line)
    if not products and (notes := problems or left_out):
        raise FileFault(f"{notes[0].cause}; the file has no product to sell", notes[0].line)
    if not products:
        raise FileFault("there is no product below the header", table.header_line)
    read = set(table.columns.values())
    ignored = [title for index, title in enumerate(table.titles) if title and index not in read]
    decimals = decimals_of(layout.amounts.currency or currency)
    return CatalogReading(
        products=[product.priced(decimals, today) for product in _with_one_spelling(products)],
        problems=problems,
        layout=layout.name,
        currency=layout.amounts.currency,
        left_out=left_out,
        ignored_columns=ignored if type(layout) is Spreadsheet else [],
    )


def _listings(layout: Layout) -> list[Listing]:
    well_formed = []
    for row in layout.table.rows:
        try:
            row.check_shape()
            well_formed.append(row)
        except RowFault as fault:
            layout.note(row, fault)
    listings = layout.listings(well_formed)
    if len(listings) > MAX_PRODUCTS:
        line = listings[MAX_PRODUCTS][0].line
        raise FileFault(f"the file has more than {MAX_PRODUCTS:,} products", line)
    return listings


def _products(layout: Layout, listings: list[Listing]) -> list[Product]:
    products = []
    lines: dict[str, int] = {}
    variants = 0
    for listing in listings:
        head = listing[0]
        try:
            product = _checked(layout.product(listing), lines)
        except (RowFault, NotForSale) as fault:
            layout.note(head, fault)
            continue
        if product.variants:
            products.append(product)
            lines[product.sku.casefold()] = head.line
        variants += len(product.variants)
        if variants > MAX_VARIANTS:
            raise FileFault(f"the file has more than {MAX_VARIANTS:,} variants", head.line)
    return products


def _checked(product: Product, lines: dict[str, int]) -> Product:
    """Check the name and the sku. `lines` has the line of each sku that was read before."""
    if not product.variants:  # Each of its rows has been reported already.
        return product
    if not product.name:
        raise RowFault("the name is missing")
    if max(len(product.name), len(product.sku)) > MAX_NAME:
        raise RowFault(f"the name or the sku is longer than {MAX_NAME} characters")
    if line := lines.get(product.sku.casefold()):
        raise RowFault(f"the sku {quote(product.sku)} is already used on line {line}")
    if product.sku and len(product.description) <= MAX_DESCRIPTION:
        return product
    sku = product.sku or _sku_for(product, lines)
    return replace(product, sku=sku, description=product.description[:MAX_DESCRIPTION])


def _sku_for(product: Product, lines: dict[str, int]) -> str:
    """Made from the name, not the row number, so that carts survive a sorting of the file."""
    longer = f"{product.name} {product.brand} {product.gender} {product.category}"
    for words in (product.name, longer):
        sku = "-".join(re.findall(r"[^\s!-*,-/:-@_]+", words.casefold())) or words
        if sku not in lines:
            return sku
    raise RowFault(f"the name is too like that of line {lines[sku]}; give each product a sku")


def _with_one_spelling(products: list[Product]) -> list[Product]:
    """`Tents`, `tents` and `TENTS` are one category, spelled as most rows spell it."""
    for field in ("category", "subcategory", "brand"):
        usual: dict[str, str] = {}
        respelled: dict[str, Any] = {}
        for label, _ in Counter(getattr(each, field) for each in products).most_common():
            key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
            if usual.setdefault(key, label) != label:
                respelled[label] = usual[key]
        for index, product in enumerate(products if respelled else ()):
            if (label := getattr(product, field)) in respelled:
                products[index] = replace(product, **{field: respelled[label]})
    return products

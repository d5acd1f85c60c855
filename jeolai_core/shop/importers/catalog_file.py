"""Reads a catalog: finds its layout, makes the products and checks their limits."""

import re
import unicodedata
import zlib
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
from jeolai_core.policy.schema import NO_MAPPING, CatalogMapping
from jeolai_core.shop.importers.columns import apply_mapping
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
from jeolai_core.shop.importers.layout import Layout, Listing
from jeolai_core.shop.importers.layouts import TITLE_KEYS, layout_of
from jeolai_core.shop.importers.reading import CatalogReading
from jeolai_core.shop.importers.table import Row, read_table, title_key
from jeolai_core.shop.importers.variant_ids import with_unique_ids


class CatalogRefused(SetupError):
    """The file gives no product. With its `titles`, a person may be able to map it."""

    def __init__(self, message: str, titles: list[str]) -> None:
        super().__init__(message)
        self.titles = titles


def read_catalog(
    source: Path | File,
    currency: str = "USD",
    today: date | None = None,
    mapping: CatalogMapping = NO_MAPPING,
) -> CatalogReading:
    """Unusable rows come back as problems. A file that gives no product raises `CatalogRefused`.

    `currency` and `today` are the shop's. The first settles how a price such as `1.500` is meant.
    """
    today = today or Clock().local(None).date()
    known = TITLE_KEYS.union(map(title_key, mapping.columns.values()))
    titles = []
    try:
        table = read_table(source, known, mapping.encoding)
        titles = list(filter(None, table.titles))
        apply_mapping(table, mapping)
        return _read(layout_of(table)(table, currency, today), currency, today)
    except FileFault as fault:
        raise CatalogRefused(fault.message(source.name), titles) from None


def _read(layout: Layout, currency: str, today: date) -> CatalogReading:
    table = layout.table
    products = _products(layout, _listings(layout))
    problems = sorted(layout.problems, key=lambda problem: problem.line)
    left_out = sorted(layout.left_out + table.left_out, key=lambda row: row.line)
    if not products and (notes := problems or left_out):
        raise FileFault(f"{notes[0].cause}; the file has no product to sell", notes[0].line)
    if not products:
        raise FileFault("there is no product below the header", table.header_line)
    products, shared = with_unique_ids(_with_one_spelling(products))
    if shared:
        layout.warn(f"Variants that share a code, such as {quote(shared[0])}, get made-up ids.")
    decimals = decimals_of(layout.amounts.currency or currency)
    products = [product.priced(decimals, today) for product in products]
    if free := [product.name for product in products if not product.price]:
        layout.warn(f"Products that can be had for 0, such as {quote(free[0])}: {len(free):,}.")
    read = set(table.columns.values())
    return CatalogReading(
        products=products,
        problems=problems,
        layout=layout.name,
        currency=layout.amounts.currency,
        left_out=left_out,
        ignored_columns=[each for at, each in enumerate(table.titles) if each and at not in read],
        columns={column.replace(" ", "_"): table.title(column) for column in table.columns},
        warnings=list(layout.warnings.values()),
        encoding=table.encoding,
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
            product = _checked(layout.product(listing), head, lines)
        except (RowFault, NotForSale) as fault:
            for row in listing if isinstance(fault, NotForSale) else [head]:
                layout.note(row, fault)
            continue
        if product.variants:
            products.append(product)
            lines[product.sku.casefold()] = head.line
        variants += len(product.variants)
        if variants > MAX_VARIANTS:
            raise FileFault(f"the file has more than {MAX_VARIANTS:,} variants", head.line)
    return products


def _checked(product: Product, head: Row, lines: dict[str, int]) -> Product:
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
    sku = product.sku or _sku_for(product, head, lines)
    return replace(product, sku=sku, description=product.description[:MAX_DESCRIPTION])


def _sku_for(product: Product, head: Row, lines: dict[str, int]) -> str:
    """Made from what the row says, so that carts survive a sorting of the file where they can."""
    name, told_apart = product.name, f"{product.description} {head['price']}"
    longer = f"{name} {product.brand} {product.gender} {product.category}"
    for words in (name, longer, f"{name} {zlib.crc32(told_apart.encode()):08x}"):
        sku = "-".join(re.findall(r"[^\s!-*,-/:-@_]+", words.casefold())) or words
        if sku not in lines:
            return sku
    return f"{sku}/{head.line}"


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

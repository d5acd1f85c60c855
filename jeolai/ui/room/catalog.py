"""Bringing another shop's catalog: an upload, its preview, and the import."""

from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from jeolai.ui.page import once
from jeolai.ui.room.catalog_mapping import chosen_mapping, show_mapping, show_policy_lines
from jeolai.ui.room.page import RoomPage, control
from jeolai.ui.text import literal
from jeolai_core import JeolError
from jeolai_core.base.money import price_text
from jeolai_core.base.product import Product
from jeolai_core.policy.schema import CatalogMapping
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.importers import CatalogRefused, Problem
from jeolai_core.workshop.room.catalog import UPLOADED, Preview

PRODUCTS_SHOWN = 8
PROBLEMS_SHOWN = 50


def show_catalog(page: RoomPage, config: Configuration) -> None:
    on_sale = config.snapshot
    row = st.container(horizontal=True, vertical_alignment="center")
    row.html(f"<h2>On sale: {len(on_sale.catalog):,} products from {escape(on_sale.source)}</h2>")
    if on_sale.source.endswith(UPLOADED):
        restore = control(partial(page.room.catalog.restore, page.by), "Restored.")
        row.button("Back to the configured file", size="small", on_click=restore)
    key = f"room_upload_{st.session_state.get('room_imports', 0)}"
    upload = st.file_uploader(
        "A spreadsheet, a Google feed, or an export from Shopify, WooCommerce, Magento, Wix,"
        " Squarespace, Etsy or PrestaShop",
        key=key,
    )
    if not upload:
        st.session_state.pop("room_preview", None)
        return
    mapping = chosen_mapping(upload.file_id) or config.policy.catalog
    shown = upload.file_id, mapping
    if st.session_state.get("room_preview", (None,))[0] != shown:
        with st.spinner("Reading the file"):
            st.session_state.room_preview = shown, _preview(page, upload, mapping)
    preview = st.session_state.room_preview[1]
    if isinstance(preview, Preview):
        _show_preview(page, preview)
        show_mapping(upload.file_id, mapping, preview.reading.titles, preview.reading.columns)
    else:
        st.error(literal(preview.message))
        titles = preview.titles if isinstance(preview, CatalogRefused) else []
        show_mapping(upload.file_id, mapping, titles, found={})
    if mapping != config.policy.catalog:
        show_policy_lines(mapping)


def _preview(page: RoomPage, upload: UploadedFile, mapping: CatalogMapping) -> Preview | JeolError:
    try:
        return page.room.catalog.preview(page.by, upload.name, upload.getvalue(), mapping)
    except JeolError as error:
        return error.with_traceback(None)  # which would keep the file's rows in memory


def _show_preview(page: RoomPage, preview: Preview) -> None:
    reading = preview.reading
    for warning in filter(None, [preview.warning, preview.cart_warning, *reading.warnings]):
        st.warning(literal(warning))
    if preview.demo_notice:
        st.info(literal(preview.demo_notice))
    row = st.container(horizontal=True, vertical_alignment="center")
    row.html(
        f"<b>{len(reading.products):,} products</b> (layout: {escape(reading.layout)})."
        f" {preview.added:,} are new, and {preview.retired:,} now on sale would leave.<br>"
        "<small>An upload lasts until the configured catalog file or its mapping changes.</small>"
    )
    label = "Import without the unusable rows" if reading.problems else "Import"
    importing = control(partial(_import, page, preview), "The catalog is replaced.")
    row.button(label, type="primary", **once("import", st.session_state.room_preview[0], importing))
    currency = reading.currency or page.app.policy.shop.currency
    unread = escape(", ".join(reading.ignored_columns))
    st.html(
        _rows_html("Unusable rows", reading.problems, opened=True)
        + _products_html(reading.products[:PRODUCTS_SHOWN], currency)
        + _rows_html("Rows left out", reading.left_out, opened=False)
        + f"<small>The price is the column {escape(reading.columns['price'])}."
        + f" {escape(reading.encoding_note())}</small><br>"
        + (f"<small>Columns that are not read: {unread}</small>" if unread else "")
    )


def _import(page: RoomPage, preview: Preview) -> None:
    page.room.catalog.replace(page.by, preview, skip_problems=True)
    st.session_state.room_imports = st.session_state.get("room_imports", 0) + 1


def _products_html(products: Sequence[Product], currency: str) -> str:
    rows = [("SKU", "Name", "Category", "Price", "Sizes", "Stock")]
    for product in products:
        sizes = " ".join(dict.fromkeys(each.size for each in product.variants if each.size))
        counts = {each.stock_key: each.stock for each in product.variants if each.stock is not None}
        stock = f"{sum(counts.values()):,}" if counts else "not tracked"
        prices = sorted({product.price, max(each.price for each in product.variants)})
        amount = " to ".join(price_text(product.in_units(each), currency) for each in prices)
        rows.append((product.sku, product.name, product.category, amount, sizes, stock))
    cells = ("".join(f"<td>{escape(cell[:80])}</td>" for cell in row) for row in rows)
    return f'<table class="preview">{"".join(f"<tr>{row}</tr>" for row in cells)}</table>'


def _rows_html(title: str, rows: Sequence[Problem], opened: bool) -> str:
    if not rows:
        return ""
    lines = [f"Line {row.line}: {escape(row.cause)}" for row in rows[:PROBLEMS_SHOWN]]
    if len(rows) > PROBLEMS_SHOWN:
        lines.append("<code>jeolai catalog FILE</code> lists them all.")
    return (
        f'<details class="rows" {"open" if opened else ""}>'
        f"<summary>{title}: {len(rows):,}</summary>"
        f"<div>{'<br>'.join(lines)}</div></details>"
    )

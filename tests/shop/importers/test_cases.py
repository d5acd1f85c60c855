"""The shared case files, each against the right reading that their README gives."""

import csv
import io

import pytest

from tests.shop.importers.readings import lines
from tests.support import SHARED, needs_shared

pytestmark = needs_shared

EXCEL = {"Café Crème Mug": [(1200, None)], "Men’s Cap": [(1800, None)]}, []
# Each variant's price and stock by the product's name, and the lines that are left out
CASES = {
    "squarespace.csv": (
        {"Ash Bowl": [(4000, 6)], "Birch Tray": [(2200, 0)]}
        | {"Linen Apron": [(3500, 4), (3800, None)]},
        [6, 7],
    ),
    "wix.csv": (
        {"Harbor Tee": [(2000, 5), (2400, 0)], "Dock Cap": [(2700, None)] * 2}
        | {"Rope Keyring": [(700, 0)]},
        [4, 8],
    ),
    "etsy.csv": (
        {"Fern Print": [(1800, 12)] * 2, "Heron Hoodie": [(5250, 70)] * 35}
        | {"Acorn Pin": [(725, 3)]},
        [],
    ),
    "prestashop.csv": (
        {"Hill Tea 250 g": [(826, 20)], "Iron Teapot": [(4000, 4)], "Tea Scoop": [(600, 0)]},
        [5, 6],
    ),
    "list-and-selling-price.csv": (
        {"Millet Flakes": [(17000, 8)], "Lime Pickle": [(12000, 5)], "Coir Brush": [(8100, 0)]},
        [],
    ),
    "repeated-rows.csv": (
        {"Pebble Radio": [(149900, None)], "Wren Earbuds": [(89900, None)]}
        | {"Lark Speaker": [(299900, None), (399900, None)]},
        [4, 6],
    ),
    "woocommerce-localised.csv": (
        {"Лампа Маяк": [(250000, None)], "Плед Туман": [(390000, 0)]},
        [4],
    ),
    "merchant-feed.xml": (
        {"Reed Paddle": [(6400, None)], "Otter Dry Bag": [(2500, 0)]}
        | {"Eddy Vest": [(5500, None), (5900, 0)]},
        [],
    ),
    "woocommerce-edges.csv": (
        {"Garden Trowel": [(1400, 7)], "Watering Can": [(1900, None)], "Seed Tray": [(400, 0)]},
        [3, 4, 5, 6, 7],
    ),
    "shopify-edges.csv": (
        {"Cedar Candle": [(1200, None), (2000, 0)], "Wick Trimmer": [(900, 6)]},
        [6],
    ),
    "own-extra-column.csv": (
        {"Tarn Vest": [(5900, 4), (5900, 2), (5900, 0)], "Scree Gaiters": [(2450, 10)]}
        | {"Cairn Flask": [(2100, None)]},
        [],
    ),
    "cost-and-sell.csv": ({"Camp Mug": [(1250, 9)], "Tin Plate": [(900, 0)]}, [3, 4]),
    "excel-windows.csv": EXCEL,
    "excel-unicode.txt": EXCEL,
}
SAVED_AS = {
    "prestashop.csv": ("utf-8", ";"),
    "excel-windows.csv": ("cp1252", ","),
    "excel-unicode.txt": ("utf-16", "\t"),
}


def content_of(name):
    return (SHARED / "catalogs" / "cases" / name).read_bytes()


def rows_of(name):
    encoding, separator = SAVED_AS.get(name, ("utf-8-sig", ","))
    return list(csv.reader(io.StringIO(content_of(name).decode(encoding)), delimiter=separator))


def text_of(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def outcome(found, rows_above=0):
    assert found.problems == []
    sold = {}
    for product in found.products:
        sold.setdefault(product.name, []).extend((v.price, v.stock) for v in product.variants)
    return sold, [line - rows_above for line in lines(found.left_out)]


@pytest.mark.parametrize("name", CASES)
def test_as_it_is(read, name):
    assert outcome(read(content_of(name))) == CASES[name]


@pytest.mark.parametrize("name", [name for name in CASES if not name.endswith(".xml")])
def test_with_another_separator_encoding_or_title_row(read, name):
    for above in ([], [["Products"], ["Price list", "2027"], []]):
        for separator in ",;\t|":
            text = text_of(above + rows_of(name), separator)
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251"):
                if text.encode(encoding, "ignore").decode(encoding) == text:
                    named = encoding if encoding == "cp1251" else None
                    found = read(text.encode(encoding), encoding=named)
                    assert outcome(found, len(above)) == CASES[name], (separator, encoding)


def test_shopify_without_its_counts(read):
    rows = rows_of("shopify-edges.csv")
    at = rows[0].index("Variant Inventory Qty")
    found = read(text_of(row[:at] + row[at + 1 :] for row in rows))
    sold = {"Cedar Candle": [(1200, None), (2000, None)], "Wick Trimmer": [(900, None)]}
    assert outcome(found) == (sold, [6])
    assert "counts are missing" in found.warnings[0]

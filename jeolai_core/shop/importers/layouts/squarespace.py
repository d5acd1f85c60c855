"""Squarespace's product export: a row with no title is a variant of the product above it."""

from jeolai_core.shop.importers.layout import Layout, Listing, grouped, numbered_options
from jeolai_core.shop.importers.table import Row

_COLUMNS = {
    "group": "product id",
    "id": "variant id",
    "name": "title",
    "description": "description",
    "sku": "sku",
    "price": "price",
    "sale price": "sale price",
    "on sale": "on sale",
    "inventory": "stock",
    "category": "categories",
    "tags": "tags",
    "status": "visible",
    "image": "hosted image urls",
} | numbered_options("option name #", "option value #", 6)


class Squarespace(Layout):
    name = "Squarespace"
    marks = ("title", "hosted image urls, product page", "visible, on sale, option name 1")
    columns = _COLUMNS
    between_categories = ","
    between_levels = "/"

    def listings(self, rows: list[Row]) -> list[Listing]:
        products: dict[int, object] = {}
        above: object = None
        # Misshapen rows count here, or their variants would go to the product before.
        for row in self.table.rows:
            above = products[row.line] = row["group"] or (row.line if row["name"] else above)
        return grouped(rows, lambda row: products[row.line])

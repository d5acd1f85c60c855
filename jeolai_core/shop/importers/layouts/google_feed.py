"""A Google Merchant feed, as text or XML: a row for each variant, tied together by a group."""

import re

from jeolai_core.shop.importers import labels
from jeolai_core.shop.importers.layout import Choices, Layout, Listing, grouped
from jeolai_core.shop.importers.table import Row, Table
from jeolai_core.shop.importers.text import distinct

_COLUMNS = {
    "sku": "id",
    "group": "item group id",
    "name": "title",
    "description": "description, summary, content",
    "price": "price",
    "sale price": "sale price",
    "sale dates": "sale price effective date",
    "category": "product type",
    "taxonomy": "google product category",
    "brand": "brand",
    "gender": "gender",
    "age": "age group",
    "sizes": "size",
    "colors": "color, colour",
    "material": "material",
    "pattern": "pattern",
    "attributes": "product highlight",
    "availability": "availability",
    "inventory": "quantity, quantity to sell on facebook, sell on google quantity, inventory",
    "status": "status",
    "visibility": "visibility",
    "image": "image link",
    "url": "link",
}


class GoogleFeed(Layout):
    name = "Google Merchant"
    columns = _COLUMNS
    has_product_row = False

    @classmethod
    def matches(cls, table: Table) -> bool:
        keys = set(table.keys)
        marks = {"link", "imagelink", "itemgroupid", "googleproductcategory", "availability"}
        return {"id", "title", "price"} <= keys and len(keys & marks) > 1

    def listings(self, rows: list[Row]) -> list[Listing]:
        return grouped(rows, self.sku)

    def product_name(self, listing: Listing) -> str:
        return labels.shared_name([self.text(row["name"]) for row in listing])

    def levels(self, path: str) -> list[str]:
        return super().levels(re.sub(r"(?i)^home ?>", "", path))

    def choices(self, row: Row) -> Choices:
        names = {"size": "sizes", "color": "colors"}
        if row["group"]:
            names |= {"material": "material", "pattern": "pattern"}
        choices = [(name, distinct([row[column]])) for name, column in names.items()]
        # A group may vary in a way that the feed has no column for.
        if row["group"] and not any(values for _, values in choices):
            return [("option", distinct([row["name"]]))]
        return choices

"""A Google Merchant feed: a row for each variant, tied together by an item group."""

import re

from jeolai_core.shop.importers.html_text import without_html
from jeolai_core.shop.importers.spreadsheet import Spreadsheet
from jeolai_core.shop.importers.table import Row
from jeolai_core.shop.importers.text import distinct

_COLUMNS = {
    "sku": "id",
    "group": "item group id",
    "name": "title",
    "description": "description",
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
}


class GoogleFeed(Spreadsheet):
    name = "Google Merchant"
    columns = _COLUMNS

    @staticmethod
    def matches(keys: set[str]) -> bool:
        marks = {"link", "imagelink", "itemgroupid", "googleproductcategory", "availability"}
        return {"id", "title"} <= keys and len(keys & marks) > 1

    def _product_key(self, row: Row) -> object:
        return row["group"]

    def _category(self, row: Row) -> str:
        # Of several product types the first counts, and Google's category may be only a number.
        own = re.split(",(?! )", row["category"])[0]
        own = re.sub(r"(?i)^home ?>", "", without_html(own))
        return own or ("" if row["taxonomy"].isdigit() else without_html(row["taxonomy"]))

    def sale_dates(self, row: Row) -> tuple[str, str]:
        starts, _, ends = row["sale dates"].partition("/")
        return starts.strip(), ends.strip()

    def _choices(self, row: Row) -> dict[str, tuple[str, ...]]:
        names = {"size": "sizes", "color": "colors"}
        if row["group"]:
            names |= {"material": "material", "pattern": "pattern"}
        choices = {name: distinct([row[column]]) for name, column in names.items()}
        # A group may vary in a way that the feed has no column for.
        if row["group"] and not any(choices.values()):
            return {"option": distinct([row["name"]])}
        return choices

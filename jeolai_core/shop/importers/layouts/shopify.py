"""Shopify's product export: a row for each variant or picture, tied together by a handle."""

from jeolai_core.shop.importers.faults import quote
from jeolai_core.shop.importers.layout import Layout, Listing, numbered_options
from jeolai_core.shop.importers.table import Row

_COLUMNS = {
    "group": "handle, url handle",
    "name": "title",
    "description": "body, body html, description",
    "brand": "vendor",
    "category": "type, custom product type",
    "taxonomy": "product category, standardized product type, category",
    "tags": "tags",
    "published": "published, published on online store",
    "status": "status",
    "sku": "variant sku, sku",
    "price": "variant price, price",
    "tracker": "variant inventory tracker, inventory tracker",
    "inventory": "variant inventory qty, inventory quantity",
    "backorders": "variant inventory policy, continue selling when out of stock",
    "gender": "google shopping / gender, target gender",
    "age": "google shopping / age group, age group",
    "image": "image src, product image url",
    "variant image": "variant image, variant image url",
    "url": "url, product url",
} | numbered_options("option# name", "option# value", 3)


class Shopify(Layout):
    name = "Shopify"
    marks = ("variant price, title", "variant price, handle, url handle")
    columns = _COLUMNS

    def offers(self, listing: Listing) -> Listing:
        """The other rows only add a picture."""
        return [row for row in listing if row["price"] or row["option 1 values"]] or listing[:1]

    def values(self, cell: str) -> tuple[str, ...]:
        return () if cell.lower() == "default title" else (cell,)

    def stock(self, row: Row) -> int | None:
        columns = self.table.columns
        if "inventory" not in columns and row["tracker"]:
            self.warn(
                f"{quote(self.table.title('tracker'))} says that the shop counts stock, but the"
                " counts are missing from the file, so stock is not tracked."
            )
        return super().stock(row) if row["tracker"] or "tracker" not in columns else None

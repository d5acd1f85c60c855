"""PrestaShop's product file: one row a product, with a discount as an amount or a percentage."""

from jeolai_core.base.product import ListPrice
from jeolai_core.shop.importers.faults import quote
from jeolai_core.shop.importers.layout import Layout
from jeolai_core.shop.importers.table import Row

_PRICES = (
    "price tax included, price tax incl, price tax excluded, price tax excl,"
    "price tax excluded or price tax included"
)
_COLUMNS = {
    "group": "product id, id",
    "sku": "reference",
    "name": "name",
    "status": "active",
    "published": "available for order",
    "visibility": "visibility",
    "category": "categories, category",
    "price": f"{_PRICES}, price",
    "discount amount": "discount amount",
    "discount percent": "discount percent",
    "sale starts": "discount from",
    "sale ends": "discount to",
    "brand": "manufacturer, brand",
    "inventory": "quantity",
    "backorders": "out of stock action, action when out of stock, out of stock",
    "summary": "summary, short description",
    "description": "description",
    "tags": "tags",
    "image": "image urls, image url",
}


class PrestaShop(Layout):
    name = "PrestaShop"
    marks = (f"{_PRICES}, tax rules id, tax rule id", "active, reference, image urls, categories")
    columns = _COLUMNS
    between_categories = "[,|]"

    def find_columns(self) -> None:
        super().find_columns()
        if "excl" in (title := self.table.title("price")).lower():
            self.warn(f"Prices are without tax: {quote(title)} is read, and the file has no rate.")

    def price(self, row: Row) -> ListPrice:
        if all(row[column].strip("0.,") for column in ("discount amount", "discount percent")):
            both = f"Some rows, such as line {row.line}, have a discount amount and a percentage."
            self.warn(f"{both} The amount is taken off, as in PrestaShop.", about="discounts")
        return super().price(row)

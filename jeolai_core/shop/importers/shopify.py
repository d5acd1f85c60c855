"""Shopify's product export: a row for each variant or picture, tied together by a handle."""

from collections.abc import Iterator

from jeolai_core.base.product import Product, Variant
from jeolai_core.shop.importers import labels
from jeolai_core.shop.importers.amounts import on_hand
from jeolai_core.shop.importers.faults import NotForSale, quote
from jeolai_core.shop.importers.html_text import without_html
from jeolai_core.shop.importers.layout import Layout, Listing, grouped
from jeolai_core.shop.importers.table import Row
from jeolai_core.shop.importers.text import keyword, loose_list, yes_or_no

_OPTIONS = [(f"option{number} name", f"option{number} value") for number in (1, 2, 3)]
_COLUMNS = {
    "handle": "handle, url handle",
    "name": "title",
    "description": "body, body html, description",
    "brand": "vendor",
    "type": "type, custom product type",
    "taxonomy": "product category, standardized product type, category",
    "tags": "tags",
    "published": "published, published on online store",
    "status": "status",
    "price": "variant price, price",
    "tracker": "variant inventory tracker, inventory tracker",
    "stock": "variant inventory qty, inventory quantity",
    "backorders": "variant inventory policy, continue selling when out of stock",
    "gender": "google shopping / gender, target gender",
    "age": "google shopping / age group, age group",
} | {column: column for pair in _OPTIONS for column in pair}


class Shopify(Layout):
    name = "Shopify"
    columns = _COLUMNS

    @staticmethod
    def matches(keys: set[str]) -> bool:
        handle = keys & {"handle", "urlhandle"}
        return "variantprice" in keys or ("title" in keys and bool(handle))

    def listings(self, rows: list[Row]) -> list[Listing]:
        groups = grouped(rows, lambda row: row["handle"].casefold())
        # Only one row has the title, and sorting the sheet may have moved it.
        return [sorted(group, key=lambda row: not row["name"]) for group in groups]

    def product(self, listing: Listing) -> Product:
        head = listing[0]
        if keyword(head["status"]) in ("draft", "archived"):
            raise NotForSale(f"{quote(head['name'])} has the status {keyword(head['status'])}")
        if yes_or_no(head["published"]) is False:
            raise NotForSale(f"{quote(head['name'])} is not published")
        # The other rows only add a picture.
        offers = [row for row in listing if row["price"] or row["option1 value"]] or [head]
        tags = loose_list(head["tags"])
        category, subcategory = self._categories(head)
        return Product(
            sku=head["handle"],
            name=without_html(head["name"]),
            variants=self.variants(offers, lambda row: self._variant(head, row)),
            category=category,
            subcategory=subcategory,
            brand=head["brand"],
            gender=labels.stated_gender(head["age"])
            or labels.stated_gender(head["gender"])
            or labels.gender_among([*tags, head["type"]])
            or labels.gender_in_name(head["name"]),
            attributes=tags,
            description=without_html(head["description"]),
        )

    @staticmethod
    def _categories(head: Row) -> tuple[str, str]:
        """The shop's own type is the category if it has one. Shopify's taxonomy gives the rest."""
        broad, narrow = labels.category_of([head["taxonomy"].split(">")])
        return (head["type"], narrow) if head["type"] else (broad, narrow)

    def _variant(self, head: Row, row: Row) -> Iterator[Variant]:
        pairs = [(head[name] or row[name], row[value]) for name, value in _OPTIONS]
        options = labels.options_of(pair for pair in pairs if keyword(pair[1]) != "defaulttitle")
        tracked = row["tracker"] or "tracker" not in self.table.columns
        backorders = keyword(row["backorders"]) in ("continue", "true")
        stock = on_hand(row["stock"], backorders=backorders) if tracked else None
        yield Variant.at(self.price(row), stock, options)

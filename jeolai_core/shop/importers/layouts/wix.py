"""Wix's product export, old and new: a product's row, then any rows of variants and pictures."""

import re

from jeolai_core.shop.importers.addresses import first_address
from jeolai_core.shop.importers.layout import Layout, Listing, numbered_options
from jeolai_core.shop.importers.text import distinct, keyword

_COLUMNS = {
    "group": "handle id, handle",
    "type": "field type",
    "name": "name",
    "description": "description, plain description",
    "image": "product image url, media",
    "category": "collection, primary category slug, category slugs",
    "brand": "brand",
    "sku": "sku",
    "price": "price",
    "surcharge": "surcharge",
    "discount kind": "discount mode",
    "discount": "discount value",
    "status": "visible",
    "inventory": "inventory",
    "backorders": "pre order enabled",
} | numbered_options(
    "product option name #", "product option description #, product option choices #", 6
)
_SWATCH = re.compile(r"(?i)^(?:#\w{3,8}|rgba?\([^()]{0,40}\)) ?:")
_MEDIA_ID = re.compile(r"[0-9a-f]{6}_[\w~.-]+")
_MEDIA = "https://static.wixstatic.com/media/"


class Wix(Layout):
    name = "Wix"
    marks = ("handle id, handle", "field type")
    columns = _COLUMNS
    inherited = ("price", "discount kind", "discount", "inventory")
    between_categories = ";"

    def offers(self, listing: Listing) -> Listing:
        return [row for row in listing if keyword(row["type"]) == "variant"] or listing[:1]

    def values(self, cell: str) -> tuple[str, ...]:
        """A color is written `#000080:Navy`."""
        return distinct(_SWATCH.sub("", value.strip()) for value in cell.split(";"))

    def address_in(self, cell: str) -> str:
        """A picture that Wix keeps is exported as its id alone."""
        first = cell.partition(";")[0]
        return first_address(_MEDIA + first if _MEDIA_ID.fullmatch(first) else first)

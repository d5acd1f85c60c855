"""Magento's product export: simple products, and configurable ones that list their children."""

import re
from collections.abc import Iterator

from jeolai_core.base.product import Options, Product, Variant
from jeolai_core.shop.importers import labels
from jeolai_core.shop.importers.faults import NotForSale, RowFault, quote
from jeolai_core.shop.importers.layout import Layout, Listing, check_variant_count
from jeolai_core.shop.importers.table import Row
from jeolai_core.shop.importers.text import distinct, keyword, yes_or_no

_COLUMNS = {
    "sku": "sku",
    "store view": "store_view_code",
    "type": "product_type",
    "category": "categories",
    "name": "name",
    "summary": "short_description",
    "description": "description",
    "status": "product_online",
    "shown in": "visibility",
    "price": "price",
    "sale price": "special_price",
    "sale starts": "special_price_from_date, special_from_date",
    "sale ends": "special_price_to_date, special_to_date",
    "created": "created_at",
    "updated": "updated_at",
    "facts": "additional_attributes",
    "brand": "manufacturer, brand",
    "inventory": "qty",
    "availability": "is_in_stock",
    "counted": "manage_stock",
    "counted by default": "use_config_manage_stock",
    "backorders": "allow_backorders",
    "children": "configurable_variations",
    "image": "base_image, image",
}
# A value may hold commas, so a pair ends only where the next name begins.
_NEXT_PAIR = re.compile(r",(?=\w{1,60}=)")
# Settings and bookkeeping, which a shopper should not see.
_INTERNAL = re.compile(
    r"options|cost|price|tax|image|url|meta_|gift_|layout|status|links_|samples_"
    r"|^(?:new|sale|default|sku_type|weight_type|shipment_type)$"
)
_NOT_OPTIONS = ("price", "image", "display", "default")


class Magento(Layout):
    name = "Magento"
    marks = ("attribute_set_code, configurable_variations, product_online",)
    columns = _COLUMNS
    also_hidden = ("2",)
    backorders = ("1", "2")

    def listings(self, rows: list[Row]) -> list[Listing]:
        by_sku: dict[object, Row] = {}
        # The default row of a SKU goes before those that translate it for one store view.
        for row in sorted(rows, key=lambda row: bool(row["store view"])):
            first = by_sku.setdefault(row["sku"].casefold() or row.line, row)
            if first is not row and row["store view"]:
                self.note(row, NotForSale(f"it is for the store view {quote(row['store view'])}"))
            elif first is not row:
                self.note(row, RowFault(f"it repeats the sku of line {first.line}"))
        listings = [[row, *self._children(row, by_sku)] for row in by_sku.values()]
        children = {row.line for listing in listings for row in listing[1:]}
        return [listing for listing in listings if listing[0].line not in children]

    def _children(self, head: Row, by_sku: dict[object, Row]) -> Iterator[Row]:
        skus = _options_by_sku(head)
        if missing := [sku for sku in skus if sku not in by_sku]:
            self.note(head, RowFault(f"its variant {quote(missing[0])} is not in the file"))
        return (by_sku[sku] for sku in skus if sku in by_sku and by_sku[sku] is not head)

    def product(self, listing: Listing) -> Product:
        head = listing[0]
        if (kind := keyword(head["type"])) in ("grouped", "bundle", "giftcard"):
            raise NotForSale(f"{quote(head['name'])} is a {kind} product, with no one price")
        if keyword(head["shown in"]) in ("notvisibleindividually", "1"):
            raise NotForSale(f"{quote(head['name'])} is not sold by itself")
        facts = {
            name: distinct(part.strip('"') for part in self.text(value).split("|"))
            for name, value in _pairs(head["facts"]).items()
            if not _INTERNAL.search(name)
        }
        return labels.with_facts(super().product(listing), facts)

    def levels(self, path: str) -> list[str]:
        """A path starts at the store's root category, which no shopper sees."""
        steps = [step.replace("\\/", "/") for step in re.split(r"(?<!\\)/", path)]
        return steps[1:] or steps

    def variants(self, listing: Listing) -> tuple[Variant, ...]:
        head, *children = listing
        check_variant_count(len(children))
        options = _options_by_sku(head)

        def read(row: Row) -> Iterator[Variant]:
            self.check_listed(row, head)
            chosen, (code,) = options.get(row["sku"].casefold(), ()), self.codes(row, 1)
            yield Variant.at(self.price(row), self.stock(row), chosen, code=code)

        return self.read_each(children if options else [head], read)

    def stock(self, row: Row) -> int | None:
        if yes_or_no(row["counted"]) is False and not yes_or_no(row["counted by default"]):
            return None
        return super().stock(row)


def _pairs(cell: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in _NEXT_PAIR.split(cell))
    return {name.strip().lower(): value.strip() for name, _, value in pairs if value}


def _options_by_sku(head: Row) -> dict[str, Options]:
    """From `sku=A-S,size=S|sku=A-M,size=M`. Older exports give each option an entry of its own."""
    found: dict[str, dict[str, str]] = {}
    for pairs in map(_pairs, filter(None, head["children"].split("|"))):
        if sku := pairs.pop("sku", ""):
            options = {name: text for name, text in pairs.items() if name not in _NOT_OPTIONS}
            found.setdefault(sku.casefold(), {}).update(options)
    return {sku: labels.options_of(options.items()) for sku, options in found.items()}

"""Magento's product export: simple products, and configurable ones that list their children."""

import re
from collections.abc import Iterator

from jeolai_core.base.product import Options, Product, Variant
from jeolai_core.shop.importers import labels
from jeolai_core.shop.importers.amounts import on_hand
from jeolai_core.shop.importers.faults import NotForSale, RowFault, quote
from jeolai_core.shop.importers.html_text import without_html
from jeolai_core.shop.importers.layout import Layout, Listing, check_variant_count
from jeolai_core.shop.importers.table import Row
from jeolai_core.shop.importers.text import distinct, keyword, yes_or_no

_COLUMNS = {
    "sku": "sku",
    "store view": "store_view_code",
    "type": "product_type",
    "categories": "categories",
    "name": "name",
    "summary": "short_description",
    "description": "description",
    "online": "product_online",
    "visibility": "visibility",
    "price": "price",
    "sale price": "special_price",
    "sale starts": "special_price_from_date, special_from_date",
    "sale ends": "special_price_to_date, special_to_date",
    "created": "created_at",
    "updated": "updated_at",
    "attributes": "additional_attributes",
    "brand": "manufacturer, brand",
    "stock": "qty",
    "in stock": "is_in_stock",
    "counted": "manage_stock",
    "counted by default": "use_config_manage_stock",
    "backorders": "allow_backorders",
    "children": "configurable_variations",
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
    columns = _COLUMNS

    @staticmethod
    def matches(keys: set[str]) -> bool:
        return bool(keys & {"attributesetcode", "configurablevariations", "productonline"})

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
        head, *children = listing
        _check_for_sale(head)
        check_variant_count(len(children))
        options = _options_by_sku(head)
        offers = children if options else [head]
        variants = self.variants(offers, lambda row: self._variant(row, options))
        facts = {
            name: distinct(part.strip('"') for part in without_html(value).split("|"))
            for name, value in _pairs(head["attributes"]).items()
            if not _INTERNAL.search(name)
        }
        brands = facts.pop("manufacturer", ()) or facts.pop("brand", ())
        uses = distinct([*facts.pop("activity", ()), *facts.pop("climate", ())])
        paths = [_steps(path) for path in re.split(r",(?! )", without_html(head["categories"]))]
        category, subcategory = labels.category_of(paths)
        return Product(
            sku=head["sku"],
            name=without_html(head["name"]),
            variants=variants,
            category=category,
            subcategory=subcategory,
            brand=head["brand"] or "".join(brands[:1]),
            gender=labels.gender_among(facts.pop("gender", ()))
            or labels.gender_among(step for path in paths for step in path)
            or labels.gender_in_name(head["name"]),
            use_cases=uses,
            attributes=distinct(labels.attribute_labels(facts, except_for=())),
            description=" ".join(
                distinct(without_html(head[column]) for column in ("summary", "description"))
            ),
        )

    def dates(self, row: Row) -> tuple[str, ...]:
        return *self.sale_dates(row), row["created"], row["updated"]

    def _variant(self, row: Row, options: dict[str, Options]) -> Iterator[Variant]:
        _check_enabled(row)
        yield Variant.at(self.price(row), _stock(row), options.get(row["sku"].casefold(), ()))


def _check_enabled(row: Row) -> None:
    if row["online"] == "2" or yes_or_no(row["online"]) is False:
        raise NotForSale(f"{quote(row['name'])} is disabled")


def _check_for_sale(head: Row) -> None:
    _check_enabled(head)
    if (kind := keyword(head["type"])) in ("grouped", "bundle", "giftcard"):
        raise NotForSale(f"{quote(head['name'])} is a {kind} product, with no one price")
    if keyword(head["visibility"]) in ("notvisibleindividually", "1"):
        raise NotForSale(f"{quote(head['name'])} is not sold by itself")


def _stock(row: Row) -> int | None:
    if yes_or_no(row["counted"]) is False and not yes_or_no(row["counted by default"]):
        return None
    if yes_or_no(row["in stock"]) is False:
        return 0
    return on_hand(row["stock"], backorders=row["backorders"] in ("1", "2"))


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


def _steps(path: str) -> list[str]:
    """A path starts at the store's root category, which no shopper sees."""
    steps = [step.replace("\\/", "/") for step in re.split(r"(?<!\\)/", path)]
    return steps[1:] or steps

"""WooCommerce's product export: simple products, and variations that name their parent."""

import math
import re
from collections.abc import Iterator
from datetime import date
from itertools import product as combinations

from jeolai_core.base.product import Product, Variant
from jeolai_core.shop.importers import labels
from jeolai_core.shop.importers.amounts import on_hand
from jeolai_core.shop.importers.faults import NotForSale, RowFault, quote
from jeolai_core.shop.importers.html_text import without_html
from jeolai_core.shop.importers.layout import Layout, Listing, check_variant_count
from jeolai_core.shop.importers.table import Row, Table
from jeolai_core.shop.importers.text import distinct, keyword, tidy, yes_or_no

_ATTRIBUTES = [(f"attribute {n} name", f"attribute {n} value") for n in range(1, 51)]
_COLUMNS = {
    "id": "id",
    "type": "type",
    "sku": "sku",
    "name": "name",
    "published": "published",
    "summary": "short description",
    "description": "description",
    "price": "regular price",
    "sale price": "sale price",
    "sale starts": "date sale price starts",
    "sale ends": "date sale price ends",
    "in stock": "in stock?",
    "stock": "stock",
    "backorders": "backorders allowed?",
    "categories": "categories",
    "tags": "tags",
    "brand": "brands, brand",
    "parent": "parent",
} | {column: f"{column}, {column}s" for pair in _ATTRIBUTES for column in pair}

Attributes = dict[str, tuple[str, ...]]


class WooCommerce(Layout):
    name = "WooCommerce"
    columns = _COLUMNS

    @staticmethod
    def matches(keys: set[str]) -> bool:
        marks = {"parent", "published", "attribute1name", "visibilityincatalog", "isfeatured"}
        return {"regularprice", "name"} <= keys and bool(keys & marks)

    def __init__(self, table: Table, currency: str, today: date) -> None:
        super().__init__(table, currency, today)
        self._attribute_columns = [pair for pair in _ATTRIBUTES if pair[0] in table.columns]

    def listings(self, rows: list[Row]) -> list[Listing]:
        listings = [[row] for row in rows if "variation" not in _kind(row)]
        parents = {name: each for each in reversed(listings) for name in _names(each[0])}
        for row in rows:
            if "variation" not in _kind(row):
                continue
            if listing := parents.get(row["parent"].casefold().replace("id: ", "id:")):
                listing.append(row)
            else:
                self.note(row, RowFault(f"its parent {quote(row['parent'])} is not in the file"))
        return listings

    def product(self, listing: Listing) -> Product:
        head, *variations = listing
        _check_for_sale(head, variations)
        attributes = self._attributes(head)
        if variations:
            variants = self._variations(head, variations, attributes)
        else:
            variants = (Variant.at(self.price(head), _stock(head, head)),)
        varied = {name for variant in variants for name, _ in variant.options}
        facts = {labels.option_name(name): values for name, values in attributes.items()}
        brands = _items(head["brand"]) or facts.pop("brand", ())
        paths = [path.split(">") for path in _items(head["categories"])]
        category, subcategory = labels.category_of(paths)
        tags = _items(head["tags"])
        return Product(
            sku=head["sku"] or head["id"],
            name=without_html(head["name"]),
            variants=variants,
            category=category,
            subcategory=subcategory,
            brand=brands[0] if brands else "",
            gender=labels.gender_among(facts.pop("gender", ()))
            or labels.gender_among([*tags, *(step for path in paths for step in path)])
            or labels.gender_in_name(head["name"]),
            attributes=distinct([*tags, *labels.attribute_labels(facts, except_for=varied)]),
            description=_description(head),
        )

    def _attributes(self, row: Row) -> Attributes:
        columns = self._attribute_columns
        return {row[name].lower(): _items(row[values]) for name, values in columns if row[name]}

    def _variations(self, head: Row, rows: list[Row], offered: Attributes) -> tuple[Variant, ...]:
        """A variation that leaves an attribute empty stands for each of the parent's values."""
        chosen = {row.line: self._attributes(row) for row in rows}
        varied = dict.fromkeys(name for each in chosen.values() for name in each)
        choices = {
            line: [each.get(name) or offered.get(name) or ("",) for name in varied]
            for line, each in chosen.items()
        }
        widths = {line: math.prod(map(len, each)) for line, each in choices.items()}
        check_variant_count(sum(widths.values()))
        taken: set[tuple[str, ...]] = set()

        def read(row: Row) -> Iterator[Variant]:
            if yes_or_no(row["published"]) is False:
                raise NotForSale(f"{quote(row['name'])} is a disabled variation")
            price, stock = self.price(row), _stock(row, head)
            free = [values for values in combinations(*choices[row.line]) if values not in taken]
            if not free:
                raise NotForSale(f"other variations already cover {quote(row['name'])}")
            taken.update(free)
            pool = _pool(row, stock, chosen[row.line], len(free))
            for values in free:
                options = labels.options_of(zip(varied, values, strict=True))
                yield Variant.at(price, stock, options, pool)

        # "Blue in size L" goes before "Blue in any size".
        return self.variants(sorted(rows, key=lambda row: widths[row.line]), read)


def _kind(row: Row) -> str:
    return keyword(row["type"]) or ("variation" if row["parent"] else "simple")


def _names(row: Row) -> list[str]:
    """The ways in which a variation can point at this row."""
    by_id = [f"id:{row['id']}", row["id"]] if row["id"] else []
    return [*by_id, row["sku"].casefold()] if row["sku"] else by_id


def _check_for_sale(head: Row, variations: list[Row]) -> None:
    name = quote(head["name"])
    if yes_or_no(head["published"]) is False or keyword(head["published"]) in ("draft", "private"):
        raise NotForSale(f"{name} is not published")
    if "external" in _kind(head):
        raise NotForSale(f"{name} is an external product, sold on another site")
    if "grouped" in _kind(head):
        raise NotForSale(f"{name} is a grouped product; its parts are sold one by one")
    if "variable" in _kind(head) and not variations and not head["price"]:
        raise RowFault(f"{name} is a variable product with no variations in the file")


def _stock(row: Row, head: Row) -> int | None:
    if keyword(row["in stock"]) == "backorder":
        return None
    if yes_or_no(row["in stock"]) is False:
        return 0
    owner = head if keyword(row["stock"]) == "parent" else row
    backorders = keyword(owner["backorders"]) in ("1", "notify")
    return on_hand(owner["stock"], backorders=backorders)


def _pool(row: Row, stock: int | None, chosen: Attributes, variants: int) -> str:
    """The name of a shared stock count: the parent's, or that of a row with several variants."""
    if stock and keyword(row["stock"]) == "parent":
        return "parent"
    named = (f"{name}={','.join(values) or 'any'}" for name, values in sorted(chosen.items()))
    return ("|".join(named) or "any") if stock and variants > 1 else ""


def _items(cell: str) -> tuple[str, ...]:
    r"""Commas separate the items, and `\,` is a comma inside an item."""
    items = re.split(r"(?<!\\),|\|", without_html(cell))
    return distinct(item.replace("\\,", ",") for item in items)


def _description(head: Row) -> str:
    """The exporter writes each line break as a backslash and an n."""
    texts = (head[column].replace("\\n", " ") for column in ("summary", "description"))
    return tidy(" ".join(distinct(map(without_html, texts))))

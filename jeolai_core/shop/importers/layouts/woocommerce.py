"""WooCommerce's product export: simple products, and variations that name their parent."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product as combinations

from jeolai_core.base.product import ListPrice, Product, Variant
from jeolai_core.shop.importers import labels
from jeolai_core.shop.importers.faults import NotForSale, RowFault, quote
from jeolai_core.shop.importers.layout import Layout, Listing, check_variant_count
from jeolai_core.shop.importers.layouts import woocommerce_columns
from jeolai_core.shop.importers.table import Row, Table
from jeolai_core.shop.importers.text import distinct, keyword, tidy

Attributes = dict[str, tuple[str, ...]]


class WooCommerce(Layout):
    name = "WooCommerce"
    marks = (
        "name",
        "regular price",
        "parent, published, attribute 1 name, visibility in catalog, is featured",
    )
    columns = woocommerce_columns.TITLES
    also_hidden = ("2",)  # pending review
    between_categories = r"(?<!\\),|\|"

    @classmethod
    def matches(cls, table: Table) -> bool:
        return super().matches(table) or woocommerce_columns.is_translated(table)

    def find_columns(self) -> None:
        woocommerce_columns.find(self.table)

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
        head, name = listing[0], quote(listing[0]["name"])
        if "external" in (kind := _kind(head)):
            raise NotForSale(f"{name} is an external product, sold on another site")
        if "grouped" in kind:
            raise NotForSale(f"{name} is a grouped product; its parts are sold one by one")
        # One that the shop features is on show, even if it is kept out of the lists.
        if head["in catalog"].lower() == "hidden" and head["featured"] != "1":
            raise NotForSale(f"{name} is hidden from the catalog")
        product = super().product(listing)
        varied = {name for variant in product.variants for name, _ in variant.options}
        facts = {labels.option_name(name): each for name, each in self._attributes(head).items()}
        if "," in product.brand or "&" in product.brand:
            product = replace(product, brand="".join(self.items(product.brand)[:1]))
        return labels.with_facts(
            product, {name: facts[name] for name in facts if name not in varied}
        )

    def text(self, cell: str) -> str:
        """The exporter writes each line break as a backslash and an n."""
        return super().text(tidy(cell.replace("\\n", " ")) if "\\" in cell else cell)

    def items(self, cell: str) -> tuple[str, ...]:
        r"""Commas separate the items, and `\,` is a comma inside an item."""
        items = re.split(self.between_categories, super().text(cell)) if cell else ()
        return distinct(item.replace("\\,", ",") for item in items)

    def levels(self, path: str) -> list[str]:
        return super().levels(path.replace("\\,", ","))

    def price(self, row: Row) -> ListPrice:
        if not row["price"] and not row["sale price"]:
            raise NotForSale(f"{quote(row['name'])} has no price, so WooCommerce does not sell it")
        return super().price(row)

    def stock(self, row: Row) -> int | None:
        return None if "backorder" in row["availability"].lower() else super().stock(row)

    def variants(self, listing: Listing) -> tuple[Variant, ...]:
        head, *variations = listing
        if variations:
            return self._variations(head, variations, self._attributes(head))
        return (Variant.at(self.price(head), self.stock(head), code=self.codes(head, 1)[0]),)

    def _attributes(self, row: Row) -> Attributes:
        columns = self.option_columns
        return {row[name].lower(): self.items(row[values]) for name, values in columns if row[name]}

    def _variations(self, head: Row, rows: list[Row], offered: Attributes) -> tuple[Variant, ...]:
        """A variation that leaves an attribute empty stands for each of the parent's values."""
        chosen = {row.line: self._attributes(row) or _from_name(row, head) for row in rows}
        varied = dict.fromkeys(name for each in chosen.values() for name in each)
        choices = {
            line: [each.get(name) or offered.get(name) or ("",) for name in varied]
            for line, each in chosen.items()
        }
        widths = {line: math.prod(map(len, each)) for line, each in choices.items()}
        check_variant_count(sum(widths.values()))
        taken: set[tuple[str, ...]] = set()

        def read(row: Row) -> Iterator[Variant]:
            self.check_listed(row, head)
            from_parent = keyword(row["inventory"]) == "parent" and not self.is_sold_out(row)
            price, stock = self.price(row), self.stock(head if from_parent else row)
            free = [values for values in combinations(*choices[row.line]) if values not in taken]
            if not free:
                raise NotForSale(f"other variations already cover {quote(row['name'])}")
            taken.update(free)
            pool = _pool(row, stock, chosen[row.line], len(free))
            for values, code in zip(free, self.codes(row, len(free)), strict=True):
                options = labels.options_of(zip(varied, values, strict=True))
                yield Variant.at(price, stock, options, pool, code)

        # "Blue in size L" goes before "Blue in any size".
        return self.read_each(sorted(rows, key=lambda row: widths[row.line]), read)


def _kind(row: Row) -> str:
    return row["type"].lower() or ("variation" if row["parent"] else "simple")


def _from_name(row: Row, head: Row) -> Attributes:
    """A variation is named `Hoodie - Red`, which serves in a file without the attributes."""
    parent, dash, option = row["name"].partition(f"{head['name']} - ")
    return {"option": (option,)} if dash and option and not parent else {}


def _names(row: Row) -> list[str]:
    """The ways in which a variation can point at this row."""
    by_id = [f"id:{row['id']}", row["id"]] if row["id"] else []
    return [*by_id, row["sku"].casefold()] if row["sku"] else by_id


def _pool(row: Row, stock: int | None, chosen: Attributes, variants: int) -> str:
    """The name of a shared stock count: the parent's, or that of a row with several variants."""
    if stock and keyword(row["inventory"]) == "parent":
        return "parent"
    named = (f"{name}={','.join(values) or 'any'}" for name, values in sorted(chosen.items()))
    return ("|".join(named) or "any") if stock and variants > 1 else ""

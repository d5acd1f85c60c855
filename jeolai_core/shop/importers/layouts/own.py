"""The layout of the shipped catalog.csv."""

from dataclasses import replace

from jeolai_core.base.product import Product, Variant
from jeolai_core.shop.importers import labels
from jeolai_core.shop.importers.amounts import stock_count
from jeolai_core.shop.importers.columns import refuse_misspellings
from jeolai_core.shop.importers.faults import RowFault, quote
from jeolai_core.shop.importers.layout import STATUSES, Listing, grouped
from jeolai_core.shop.importers.layouts.spreadsheet import Spreadsheet
from jeolai_core.shop.importers.prices import Prices
from jeolai_core.shop.importers.table import Row, Table, near_column, title_key
from jeolai_core.shop.importers.text import distinct, keyword

OWN_COLUMNS = (
    *("sku", "name", "aliases", "category", "subcategory", "brand", "price", "gender", "sizes"),
    *("use_cases", "attributes", "description", "inventory"),
)
SALE_COLUMNS = ("sale_price", "sale_starts", "sale_ends")
_OPTIONAL = (*SALE_COLUMNS, "image", "url")
_COLUMNS = {column.replace("_", " "): column for column in (*OWN_COLUMNS, *_OPTIONAL)}
# An extra column is not read, unless it can keep a product from being sold.
_COLUMNS |= {each: Spreadsheet.columns[each] for each in (*STATUSES, "availability", "sold out")}


class OwnLayout(Spreadsheet):
    """The file that a facilitator edits. It is read strictly, and its text is kept as typed."""

    name = "JeolAI"
    columns = _COLUMNS
    prices_type = Prices

    @classmethod
    def matches(cls, table: Table) -> bool:
        """Whether the file is in this layout, even with a misspelt column."""
        ours = {keyword(column) for column in OWN_COLUMNS}
        keys = set(table.keys) - {""}
        usual = Spreadsheet.title_keys()
        allowed = ours | {keyword(column) for column in _OPTIONAL}
        if len(keys & ours) >= 11 or ({"aliases", "usecases"} <= keys and keys & usual <= allowed):
            return True
        others = [title for title in table.titles if title_key(title) in keys - ours]
        return not (keys - ours) & usual and all(near_column(each, OWN_COLUMNS) for each in others)

    def find_columns(self) -> None:
        refuse_misspellings(self.table, (*OWN_COLUMNS, *SALE_COLUMNS))
        super().find_columns()

    def listings(self, rows: list[Row]) -> list[Listing]:
        """Rows with one sku and name are one product, which gives each size its own price."""
        return grouped(rows, lambda row: (row["sku"].casefold(), self.product_key(row)))

    def product(self, listing: Listing) -> Product:
        head = listing[0]
        gender = labels.stated_gender(head["gender"])
        if keyword(head["gender"]) and not gender:
            raise RowFault(f"the gender {quote(head['gender'])} is not men, women, kids or unisex")
        return Product(
            sku=head["sku"],
            name=head["name"],
            variants=self.variants(listing),
            aliases=distinct(head["aliases"].split("|")),
            category=head["category"],
            subcategory=head["subcategory"],
            brand=head["brand"],
            gender=gender,
            use_cases=distinct(head["use cases"].split("|")),
            attributes=distinct(head["attributes"].split("|")),
            description=head["description"],
            image=self.address(listing, "image"),
            url=self.address(listing, "url"),
        )

    def variants(self, listing: Listing) -> tuple[Variant, ...]:
        """The sku of a product that has several rows is no variant's code."""
        variants = super().variants(listing)
        return variants if len(variants) == 1 else tuple(map(_without_code, variants))

    def stocks(self, row: Row, sizes: tuple[str, ...]) -> dict[str, int | None]:
        if "|" in row["inventory"] and not all(map(str.strip, row["inventory"].split("|"))):
            raise RowFault(f"the inventory {quote(row['inventory'])} has an empty count")
        return super().stocks(row, sizes)

    def count(self, text: str) -> int | None:
        stock = stock_count(text)
        if stock is not None and stock < 0:
            raise RowFault(f"the inventory {quote(text)} is negative")
        return stock


def _without_code(variant: Variant) -> Variant:
    return replace(variant, code="") if variant.code else variant

"""The one reader of catalog rows. A layout gives it the meanings of a shop system's columns."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import lru_cache
from itertools import chain
from itertools import product as combinations
from typing import ClassVar

from jeolai_core.base.product import ListPrice, Options, Product, Variant
from jeolai_core.shop.importers import labels
from jeolai_core.shop.importers.addresses import first_address
from jeolai_core.shop.importers.amounts import on_hand, says_sold_out
from jeolai_core.shop.importers.faults import (
    MAX_NAME,
    MAX_VARIANTS_OF_ONE,
    NotForSale,
    RowFault,
    quote,
)
from jeolai_core.shop.importers.html_text import without_html
from jeolai_core.shop.importers.prices import Prices
from jeolai_core.shop.importers.reading import Problem
from jeolai_core.shop.importers.statuses import is_listed
from jeolai_core.shop.importers.table import Row, Table
from jeolai_core.shop.importers.text import distinct, keyword, loose_list, unbracketed, yes_or_no

Listing = list[Row]
"""The rows of one product. The first one describes it."""
Choices = list[tuple[str, tuple[str, ...]]]
"""The name and the values of each option."""
Count = tuple[int | None, str]
"""A variant's stock, and the pool that it shares."""
STATUSES = ("status", "published", "visibility", "hidden")
"""Any of these can withdraw a row: the last with a yes, the others with a no or `draft`."""
_PLAIN_OPTIONS: list[tuple[str, str, Callable[[str], tuple[str, ...]]]] = [
    ("sizes", "size", labels.sizes_in),
    ("colors", "color", loose_list),
    ("variant", "option", lambda cell: distinct([cell])),
]
"""Columns that are one option each: the option's name, and how its values are written."""


class Layout:
    """Groups a table's rows into listings, and makes a product of each."""

    name: ClassVar[str]
    marks: ClassVar[tuple[str, ...]]
    """A file is in this layout if it has a title from each of these lists."""
    columns: ClassVar[Mapping[str, str]]
    """Each meaning, and the titles that it goes by, the best first."""
    inherited: ClassVar[tuple[str, ...]] = ()
    """What a variant's row leaves to the product's first row."""
    has_product_row: ClassVar = True
    """Whether the first row's status is that of the whole product."""
    also_hidden: ClassVar[tuple[str, ...]] = ()
    """Statuses that withdraw a row only in this layout."""
    backorders: ClassVar[tuple[str, ...]] = ("1", "true", "continue", "notify")
    """The values that let a row be sold when none is in stock."""
    between_values: ClassVar = ""
    """What parts the values of an option, if a row can have several."""
    between_categories: ClassVar = ",(?! )"
    between_levels: ClassVar = "[>›»|]"
    prices_type: ClassVar[type[Prices]] = Prices

    def __init__(self, table: Table, currency: str, today: date) -> None:
        self.table = table
        self.problems: list[Problem] = []
        self.left_out: list[Problem] = []
        self.warnings: dict[str, str] = {}
        self.find_columns()
        for column in ("name", "price"):
            if column not in table.columns:
                raise table.unclear(table.missing(column), column)
        self.prices = self.prices_type(table, currency, today)
        self.amounts = self.prices.amounts
        self._statuses = [column for column in STATUSES if column in table.columns]
        self.option_columns = [
            (column.replace("values", "name"), column)
            for column in table.columns
            if column.endswith(" values")
        ]
        self._plain_options = [each for each in _PLAIN_OPTIONS if each[0] in table.columns]
        self._inherited = [*self.inherited, *(name for name, _ in self.option_columns)]
        # These cells repeat from row to row.
        self._items = lru_cache(1024)(self.items)
        self._categories = lru_cache(1024)(self.categories)
        self._options = lru_cache(128)(_options)

    @classmethod
    def title_keys(cls) -> set[str]:
        return {keyword(title) for titles in cls.columns.values() for title in titles.split(",")}

    @classmethod
    def matches(cls, table: Table) -> bool:
        keys = set(table.keys)
        return all(keys.intersection(map(keyword, titles.split(","))) for titles in cls.marks)

    def find_columns(self) -> None:
        self.table.name_columns(self.columns)

    def note(self, row: Row, fault: RowFault | NotForSale) -> None:
        notes = self.problems if isinstance(fault, RowFault) else self.left_out
        notes.append(Problem(row.line, str(fault)))

    def warn(self, text: str, about: str = "") -> None:
        """Only the first warning `about` a column is kept."""
        self.warnings.setdefault(about or text, text)

    def listings(self, rows: list[Row]) -> list[Listing]:
        groups = grouped(rows, lambda row: row["group"].casefold())
        # Only one row may have the name, and sorting the sheet may have moved it.
        return [sorted(group, key=lambda row: not row["name"]) for group in groups]

    def product(self, listing: Listing) -> Product:
        """The product has no variants when none of its rows could be used."""
        head = listing[0]
        if self.has_product_row:
            self.check_listed(head, head)
        tags = self._items(head["tags"])
        category, subcategory, levels = self._categories(head["category"], head["taxonomy"])
        summary, description = self.text(head["summary"]), self.text(head["description"])
        name, more = self.product_name(listing), self._items(head["attributes"])
        return Product(
            sku=self.sku(head),
            name=name,
            variants=self.variants(listing),
            aliases=self._items(head["aliases"]),
            category=category,
            subcategory=head["subcategory"] or subcategory,
            brand=head["brand"],
            gender=labels.stated_gender(head["age"])
            or labels.stated_gender(head["gender"])
            or labels.gender_among(tags + levels)
            or labels.gender_in_name(name),
            use_cases=self._items(head["use cases"]),
            attributes=distinct(more + tags + self._items(head["material"])),
            description=" ".join(distinct([summary, description])) if summary else description,
            image=self.address(listing, "image") or self.address(listing, "variant image"),
            url=self.address(listing, "url"),
        )

    def sku(self, head: Row) -> str:
        return head["group"] or head["sku"] or head["id"]

    def product_name(self, listing: Listing) -> str:
        return without_html(listing[0]["name"])

    def text(self, cell: str) -> str:
        return without_html(cell)

    def items(self, cell: str) -> tuple[str, ...]:
        return loose_list(cell)

    def categories(self, own: str, taxonomy: str) -> tuple[str, str, tuple[str, ...]]:
        """Category, subcategory and every level. A taxonomy fills in what the shop leaves open."""
        paths = self._paths(own)
        category, subcategory = labels.category_of(paths)
        broad, narrow = labels.category_of(self._paths(taxonomy))
        return category or broad, subcategory or narrow, tuple(chain(*paths))

    def _paths(self, cell: str) -> list[list[str]]:
        """A category that is only a number is an id, which says nothing to a shopper."""
        paths = re.split(self.between_categories, without_html(cell)) if cell else ()
        return [self.levels(path) for path in paths if not path.strip().isdigit()]

    def levels(self, path: str) -> list[str]:
        return re.split(self.between_levels, unbracketed(path))

    def address(self, listing: Listing, column: str) -> str:
        for row in listing if column in self.table.columns else ():
            if address := self.address_in(row[column]):
                return address
            if row[column]:
                self.warn(
                    f"{quote(self.table.title(column))} has values that are not whole http or https"
                    f" addresses, as on line {row.line}. They are dropped.",
                    about=column,
                )
        return ""

    def address_in(self, cell: str) -> str:
        return first_address(cell)

    def check_listed(self, row: Row, head: Row) -> None:
        for column in self._statuses:
            if not (cell := row[column]):
                continue
            listed = False if cell in self.also_hidden else is_listed(cell)
            if column == "hidden" and (answer := yes_or_no(cell)) is not None:
                listed = not answer
            if not listed:
                says = f"{quote(self.table.title(column))} is {quote(cell)}"
                if listed is None:
                    raise RowFault(f"{says}, which does not say whether it is for sale")
                raise NotForSale(f"{quote(row['name'] or head['name'])} is not for sale: {says}")

    def variants(self, listing: Listing) -> tuple[Variant, ...]:
        head, offers = listing[0], self.offers(listing)
        for row in offers:
            if row is not head:
                row.inherit(head, self._inherited)
        return self.read_each(offers, lambda row: self.variants_in(row, head))

    def offers(self, listing: Listing) -> Listing:
        """The rows that have something to buy."""
        return listing

    def read_each(
        self, rows: Sequence[Row], read: Callable[[Row], Iterable[Variant]]
    ) -> tuple[Variant, ...]:
        """Read each row by itself, so that a bad one loses only its own variants."""
        variants: dict[str, Variant] = {}
        lines: dict[str, int] = {}
        for row in rows:
            try:
                found = {variant.key.casefold(): variant for variant in read(row)}
                if twice := [key for key in found if key in lines]:
                    if found.items() <= variants.items():
                        raise NotForSale(f"it repeats line {lines[twice[0]]}")
                    raise RowFault(f"it repeats the product and options of line {lines[twice[0]]}")
            except (RowFault, NotForSale) as fault:
                self.note(row, fault)
                continue
            lines.update(dict.fromkeys(found, row.line))
            variants |= found
            check_variant_count(len(variants))
        return tuple(variants.values())

    def variants_in(self, row: Row, head: Row) -> list[Variant]:
        """One for each combination of the row's options."""
        if row is not head or not self.has_product_row:
            self.check_listed(row, head)
        price = self.price(row)
        options = self._options(tuple(self.choices(row)))
        counts, codes = self.counts(row, options), self.codes(row, len(options))
        return [
            Variant.at(price, stock, each, pool, code)
            for each, (stock, pool), code in zip(options, counts, codes, strict=True)
        ]

    def price(self, row: Row) -> ListPrice:
        return self.prices.of(row)

    def choices(self, row: Row) -> Choices:
        cells = ((name, row[values]) for name, values in self.option_columns)
        choices = [(row[name], self.values(cell)) for name, cell in cells if cell]
        return [(name, read(row[column])) for column, name, read in self._plain_options] + choices

    def values(self, cell: str) -> tuple[str, ...]:
        return distinct(cell.split(self.between_values) if self.between_values else [cell])

    def codes(self, row: Row, variants: int) -> Sequence[str]:
        """A row's code is a variant's only if the row is one variant."""
        code = row["sku"].removeprefix("'") or row["id"]  # The ' keeps Excel from making a number.
        return [code if variants == 1 and len(code) <= MAX_NAME else ""] * variants

    def counts(self, row: Row, options: list[Options]) -> list[Count]:
        """The variants of one row share its count."""
        stock = self.stock(row)
        return [(stock, "all" if stock and len(options) > 1 else "")] * len(options)

    def stock(self, row: Row) -> int | None:
        if self.is_sold_out(row):
            return 0
        return on_hand(row["inventory"], backorders=row["backorders"].lower() in self.backorders)

    def is_sold_out(self, row: Row) -> bool:
        cell, flag = row["availability"], row["sold out"]
        if cell and not cell.isdigit() and is_listed(cell) is None:
            says = f"{quote(self.table.title('availability'))} is {quote(cell)} on line {row.line}"
            self.warn(f"{says}, which is not understood. It is taken as in stock.", "availability")
        if cell and (says_sold_out(cell) or is_listed(cell) is False):
            return True
        return says_sold_out(row["status"]) or bool(flag and yes_or_no(flag))


def _options(choices: Iterable[tuple[str, tuple[str, ...]]]) -> list[Options]:
    given = [(name, values) for name, values in choices if values]
    check_variant_count(math.prod(len(values) for _, values in given))
    names = labels.option_names(name for name, _ in given)
    chosen = combinations(*(values for _, values in given))
    return [tuple(zip(names, values, strict=True)) for values in chosen]


def numbered_options(names: str, values: str, count: int) -> dict[str, str]:
    """The columns of options 1 to `count`. In their titles, # stands for the number."""
    return {
        f"option {number} {part}": titles.replace("#", str(number))
        for number in range(1, count + 1)
        for part, titles in (("name", names), ("values", values))
    }


def check_variant_count(count: int) -> None:
    if count > MAX_VARIANTS_OF_ONE:
        raise RowFault(f"the product has more than {MAX_VARIANTS_OF_ONE:,} variants")


def grouped(rows: Iterable[Row], key: Callable[[Row], object]) -> list[Listing]:
    """Rows with one key, in the file's order. A row with an empty key stands alone."""
    groups: dict[object, Listing] = {}
    for row in rows:
        groups.setdefault(key(row) or row.line, []).append(row)
    return list(groups.values())

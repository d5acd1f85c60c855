"""What every catalog layout has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import ClassVar

from jeolai_core.base.product import ListPrice, Product, Sale, Variant
from jeolai_core.shop.importers.amounts import Amounts
from jeolai_core.shop.importers.dates import date_orders, sale_days
from jeolai_core.shop.importers.faults import MAX_VARIANTS_OF_ONE, NotForSale, RowFault
from jeolai_core.shop.importers.reading import Problem
from jeolai_core.shop.importers.table import Row, Table
from jeolai_core.shop.importers.text import keyword

Listing = list[Row]
"""The rows of one product. The first one describes it."""
SALE_END_MARGIN = timedelta(days=2)
"""By then a sale has ended in every time zone."""


class Layout(ABC):
    """Groups a table's rows into listings, and makes a product of each."""

    name: ClassVar[str]
    columns: ClassVar[Mapping[str, str]]
    """Our name for each column, and the titles that it goes by, the best first."""

    def __init__(self, table: Table, currency: str, today: date) -> None:
        self.find_columns(table)
        table.require("name", "price")
        self.table, self._today = table, today
        self.amounts = Amounts(table, currency, "price", "sale price")
        self.problems: list[Problem] = []
        self.left_out: list[Problem] = []

    @classmethod
    def title_keys(cls) -> set[str]:
        return {keyword(title) for titles in cls.columns.values() for title in titles.split(",")}

    def find_columns(self, table: Table) -> None:
        table.name_columns(self.columns)

    @abstractmethod
    def listings(self, rows: list[Row]) -> list[Listing]: ...

    @abstractmethod
    def product(self, listing: Listing) -> Product:
        """The product has no variants when none of its rows could be used."""

    def note(self, row: Row, fault: RowFault | NotForSale) -> None:
        notes = self.problems if isinstance(fault, RowFault) else self.left_out
        notes.append(Problem(row.line, str(fault)))

    def variants(
        self, rows: Sequence[Row], read: Callable[[Row], Iterable[Variant]]
    ) -> tuple[Variant, ...]:
        """Read each row by itself, so that a bad one loses only its own variants."""
        variants: list[Variant] = []
        lines: dict[str, int] = {}
        for row in rows:
            try:
                found = {variant.key.casefold(): variant for variant in read(row)}
                if twice := [lines[key] for key in found if key in lines]:
                    raise RowFault(f"it repeats the product and options of line {twice[0]}")
            except (RowFault, NotForSale) as fault:
                self.note(row, fault)
                continue
            lines.update(dict.fromkeys(found, row.line))
            variants += found.values()
            check_variant_count(len(variants))
        return tuple(variants)

    def price(self, row: Row) -> ListPrice:
        if not row["sale price"]:
            return ListPrice(self.amounts.number(row, "price"))
        starts, ends = sale_days(*self.sale_dates(row), self._date_orders, self._today)
        if self._today - ends > SALE_END_MARGIN:
            return ListPrice(self.amounts.number(row, "price"))
        sale = self.amounts.number(row, "sale price")
        if not row["price"] and starts <= self._today and ends == date.max:
            return ListPrice(sale)
        regular = self.amounts.number(row, "price")
        if not 0 < sale < regular:  # Many programs write 0 for "no sale".
            return ListPrice(regular)
        return ListPrice(regular, Sale(sale, starts, ends))

    def sale_dates(self, row: Row) -> tuple[str, str]:
        return row["sale starts"], row["sale ends"]

    def dates(self, row: Row) -> tuple[str, ...]:
        """The cells that can show whether the file puts the day or the month first."""
        return self.sale_dates(row)

    @cached_property
    def _date_orders(self) -> set[str]:
        return date_orders(text for row in self.table.rows for text in self.dates(row))


def check_variant_count(count: int) -> None:
    if count > MAX_VARIANTS_OF_ONE:
        raise RowFault(f"the product has more than {MAX_VARIANTS_OF_ONE:,} variants")


def grouped(rows: Iterable[Row], key: Callable[[Row], object]) -> list[Listing]:
    """Rows with one key, in the file's order. A row with an empty key stands alone."""
    groups: dict[object, Listing] = {}
    for row in rows:
        groups.setdefault(key(row) or row.line, []).append(row)
    return list(groups.values())

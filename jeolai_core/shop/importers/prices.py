"""A row's price: the regular one, and a sale as a lower price or as a discount, with its days."""

from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from jeolai_core.base.product import ListPrice, Sale
from jeolai_core.shop.importers.amounts import Amounts
from jeolai_core.shop.importers.dates import date_orders, sale_days
from jeolai_core.shop.importers.faults import RowFault, quote
from jeolai_core.shop.importers.table import Row, Table
from jeolai_core.shop.importers.text import is_blank, keyword, yes_or_no

SALE_END_MARGIN = timedelta(days=2)
"""By then a sale has ended in every time zone."""
_REDUCTIONS = ("sale price", "discount amount", "discount percent", "discount")


class Prices:
    def __init__(self, table: Table, currency: str, today: date) -> None:
        self.amounts = Amounts(table, currency, "price", "sale price")
        self._table, self._today = table, today
        self._reductions = [column for column in _REDUCTIONS if column in table.columns]

    def of(self, row: Row) -> ListPrice:
        self.amounts.note_currency(row["currency"])
        column = self._reduction(row)
        if not column:
            return ListPrice(self._regular(row))
        starts, ends = sale_days(*_sale_dates(row), self._date_orders, self._today)
        if self._today - ends > SALE_END_MARGIN:
            return ListPrice(self._regular(row))
        if column != "sale price":
            regular = self._regular(row)
            return ListPrice(regular, Sale(self._discounted(row, column, regular), starts, ends))
        sale = self.amounts.number(row, column)
        if is_blank(row["price"]) and starts <= self._today and ends == date.max:
            return ListPrice(sale)
        regular = self._regular(row)
        if sale > regular:
            return self.above_regular(regular, Sale(sale, starts, ends))
        return ListPrice(regular, Sale(sale, starts, ends) if sale < regular else None)

    def above_regular(self, regular: Decimal, sale: Sale) -> ListPrice:
        """Shop systems ignore a sale price that is no reduction."""
        return ListPrice(regular)

    def _reduction(self, row: Row) -> str:
        """The column that lowers this row's price. Many programs write 0 for "no sale"."""
        for column in self._reductions:
            cell = row[column]
            is_zero = "0" in cell and not any(map(str.isdigit, cell.replace("0", "")))
            if not is_blank(cell) and not is_zero:
                return "" if yes_or_no(row["on sale"]) is False else column
        return ""

    def _regular(self, row: Row) -> Decimal:
        price = self.amounts.number(row, "price")
        if row["surcharge"]:
            price += self.amounts.number(row, "surcharge", signed=True)
            if price < 0:
                raise RowFault(f"the surcharge {quote(row['surcharge'])} makes the price negative")
        return price

    def _discounted(self, row: Row, column: str, regular: Decimal) -> Decimal:
        kind = column.partition(" ")[2] or keyword(row["discount kind"])
        what = f"the {column} {quote(row[column])}"
        if kind not in ("percent", "amount"):
            raise RowFault(f"{what} is neither a percentage nor an amount")
        off = self.amounts.number(row, column, unit="%" if kind == "percent" else "")
        if kind == "percent" and off < 1 and not row[column].endswith("%"):
            raise RowFault(f"{what} can be read two ways; write it with %")
        price = regular - (regular * off / 100 if kind == "percent" else off)
        if price < 0:
            raise RowFault(f"{what} is more than the price")
        return price

    @cached_property
    def _date_orders(self) -> set[str]:
        """Any of the file's dates can show whether it puts the day or the month first."""
        cells = ((*_sale_dates(row), row["created"], row["updated"]) for row in self._table.rows)
        return date_orders(text for texts in cells for text in texts)


def _sale_dates(row: Row) -> tuple[str, str]:
    """A feed gives both in one cell. PrestaShop writes 0000-00-00 for no limit."""
    first, _, last = row["sale dates"].partition("/")
    days = (row["sale starts"] or first.strip(), row["sale ends"] or last.strip())
    starts, ends = ("" if day.startswith("0000") else day for day in days)
    return starts, ends

"""Prices and counts as people write them: `$1,299.00`, `1.299,00 €`, `Rs. 499/-`, `12 pcs`."""

import re
import unicodedata
from decimal import Decimal
from functools import cached_property, lru_cache

from jeolai_core.base.currencies import CODES, currencies_of, mark_in_title
from jeolai_core.base.money import decimals_of
from jeolai_core.shop.importers.faults import FileFault, RowFault, quote
from jeolai_core.shop.importers.table import Row, Table
from jeolai_core.shop.importers.text import keyword
from jeolai_core.shop.importers.workbook import StoredNumber

MAX_AMOUNT = 10**10
MAX_STOCK = 10**9

_PLAIN = re.compile(r"[0-9]{1,10}(?:\.[0-9]{1,2})?")
_PARTS = re.compile(r"'?(\D*?)([.,]?\d(?:[\d.,'’ ]*\d)?(?:[eE][+-]?\d\d?)?)(?:[/.,]-)?(\D*)")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_WITH_DECIMAL = {
    mark: re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<gap>[{group}'’ ])(?:\d{{2,3}}(?P=gap))*\d{{3}})"
        rf"(?:[{mark}](?P<fraction>\d+))?(?P<exponent>[eE][+-]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
_SCALED = re.compile(r"(?i)\b(?:cents?|pence|paise|thousands?|lakhs?|millions?|000s?|k)\b")
_COUNT = re.compile(
    r"(?i)'?(-?(?:\d+|[1-9]\d{0,2}(?:[,' ]\d{3})+))(?:[.,](?:0|00|0000+))?"
    r" ?(?:pcs?\.?|pieces?|units?|items?|pairs?|nos\.?|left|in stock)?"
)
_ACCOUNTANTS_MINUS = re.compile(r"^(?:−(\d+)|\((\d+)\)|(\d+)-)$")
_UNCOUNTED = {"", "na", "instock", "available", "yes", "y", "true", "unlimited", "nottracked"}
_SOLD_OUT = {"outofstock", "soldout", "unavailable", "no", "n", "false", "0", "nil"}
_SOLD_OUT |= {"notavailable", "notinstock", "currentlyunavailable", "temporarilyoutofstock", "sold"}
_POINT_CURRENCIES = {"USD", "GBP", "INR"}
"""Those who price in these write a decimal point, whatever separates the cells."""


class Amounts:
    """Reads the money of one file. Its unambiguous cells decide how the others are read."""

    def __init__(self, table: Table, shop_currency: str, *columns: str) -> None:
        self._table = table
        self._shop_currency = shop_currency
        self._columns = columns
        self._currencies = CODES
        title = table.title(columns[0])
        if _SCALED.search(title):
            cause = f"the column {quote(title)} must hold whole currency units, such as 12.50"
            raise FileFault(cause, table.header_line)
        self.note_currency(mark_in_title(title))

    @property
    def currency(self) -> str | None:
        return min(self._currencies) if len(self._currencies) == 1 else None

    def note_currency(self, mark: str) -> None:
        if not mark:
            return
        if not (meant := currencies_of(mark)):
            raise RowFault(f"{quote(mark)} is not a known currency")
        if not meant & self._currencies:
            others = self.currency or "another currency"
            raise RowFault(f"this row is in {mark} but the file is in {others}; a shop has one")
        self._currencies &= meant

    def number(self, row: Row, column: str, *, unit: str = "", signed: bool = False) -> Decimal:
        text = row[column].removesuffix(unit).strip(' "')
        if signed and text.startswith(("-", "'-")):
            return -self._number(row, column, text.partition("-")[2])
        return self._number(row, column, text)

    def _number(self, row: Row, column: str, text: str) -> Decimal:
        if _PLAIN.fullmatch(text):
            return Decimal(text)
        if not text:
            raise RowFault(f"the {column} is missing")
        what = f"the {column} {quote(text)}"
        digits, marks = _split(text)
        if any(mark[0] in "-−(" or mark[-1] in "-−" for mark in marks) and digits:
            raise RowFault(f"{what} is negative")
        if not all(map(currencies_of, marks)):
            raise RowFault(f"{what} is not a number")
        for mark in marks:
            self.note_currency(mark)
        stored = isinstance(row.raw(column), StoredNumber)
        readings = _readings(digits)
        if not readings:
            raise RowFault(f"{what} is not a number")
        mark = (
            self._decimal_mark(digits, what) if _AMBIGUOUS.fullmatch(digits) and not stored else "."
        )
        value = readings.get(mark, next(iter(readings.values())))
        if value > MAX_AMOUNT:
            raise RowFault(f"{what} is over {MAX_AMOUNT:,}")
        return value

    def _decimal_mark(self, digits: str, what: str) -> str:
        """The decimal mark of an amount such as `1,299`, which can be 1299 or 1.299."""
        own, other = (",", ".") if "," in digits else (".", ",")
        is_the_shops = self._shop_currency in self._currencies
        decimals = set(
            map(decimals_of, [self._shop_currency] if is_the_shops else self._currencies)
        )
        # Spreadsheets that write a decimal comma separate their cells with semicolons.
        writes_point = self._currencies != CODES and self._currencies & _POINT_CURRENCIES
        usual = "," if self._table.separator == ";" and not writes_point else "."
        seen, whole = self._marks_seen, digits.replace(own, "")
        if decimals == {3}:
            # Here 1.250 is an ordinary price, so it shows the file's decimal mark too.
            seen = seen or self._marks_written & {usual} or self._marks_written & {"."}
            if len(seen) == 1:
                return min(seen)
            fraction = digits.replace(own, ".")
            raise RowFault(f"{what} can be read two ways; write {whole} or {fraction}")
        if seen == {own} and digits.endswith("0"):
            return own
        if seen == {other} or (not seen and (decimals == {0} or (own, usual) == (",", "."))):
            return other
        raise RowFault(f"{what} can be read two ways; write {whole}, or use two decimals")

    @cached_property
    def _marks_seen(self) -> set[str]:
        """The decimal marks of the cells that have only one reading."""
        return {min(each) for each in map(_readings, self._all_digits) if len(each) == 1}

    @cached_property
    def _marks_written(self) -> set[str]:
        return {unclear[1] for unclear in map(_AMBIGUOUS.fullmatch, self._all_digits) if unclear}

    @cached_property
    def _all_digits(self) -> set[str]:
        cells = {row[column] for row in self._table.rows for column in self._columns}
        return {_split(cell)[0] for cell in cells}


def _split(text: str) -> tuple[str, list[str]]:
    """The digits of an amount, and whatever stands before and after them."""
    parts = _PARTS.fullmatch(unicodedata.normalize("NFKC", text)) if len(text) < 50 else None
    if not parts:
        return "", []
    before, digits, after = parts.groups()
    if before[-1:].isalpha():  # The point of "Rs.499" is no decimal point.
        digits = digits.removeprefix(".")
    return digits, [mark.strip() for mark in (before, after) if mark.strip()]


def _readings(digits: str) -> dict[str, Decimal]:
    """The value under each decimal mark with which the digits make sense."""
    readings = {}
    for mark, pattern in _WITH_DECIMAL.items():
        if digits and (parts := pattern.fullmatch(digits)):
            whole = "".join(filter(str.isdigit, parts["whole"]))
            fraction, exponent = parts["fraction"] or 0, parts["exponent"] or ""
            readings[mark] = Decimal(f"{whole or 0}.{fraction}{exponent}")
    return readings


def stock_count(text: str) -> int | None:
    """None means not tracked. An oversold item gives a negative number."""
    if len(text) < 10 and text.isdecimal():
        return int(text)
    signed = _ACCOUNTANTS_MINUS.sub(r"-\1\2\3", unicodedata.normalize("NFKC", text[:30]))
    if len(text) < 30 and (parts := _COUNT.fullmatch(signed)):
        count = int(re.sub(r"[,' ]", "", parts[1]))
    elif re.fullmatch(r"\d(?:\.\d{1,15})?[eE]\+?\d\d?", text) and float(text).is_integer():
        count = int(float(text))
    elif keyword(text) in _UNCOUNTED and not text.startswith("#"):
        return None
    elif says_sold_out(text):
        return 0
    else:
        raise RowFault(f"the stock {quote(text)} is not a whole number in digits, such as 1200")
    if count > MAX_STOCK:
        raise RowFault(f"the stock {quote(text)} is over {MAX_STOCK:,}")
    return count


@lru_cache(maxsize=256)
def says_sold_out(text: str) -> bool:
    return bool(text) and keyword(text) in _SOLD_OUT


def on_hand(count: str, *, backorders: bool = False) -> int | None:
    """The stock to sell from. An item on backorder gives None, which means not tracked."""
    stock = stock_count(count)
    if stock is None or stock > 0:
        return stock
    return None if backorders else 0

"""Dates as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

from jeolai_core.shop.importers.faults import RowFault, quote

DAY_FIRST, MONTH_FIRST = "day first", "month first"

_TIME = re.compile(r"(?i)(?:T|,? )\d{1,2}:\d\d.*")
_ORDINAL = re.compile(r"(?i)(?<=\d)(?:st|nd|rd|th)\b|(?<=sep)t\b")
_CLEAR = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_ORDERS = {DAY_FIRST: ("%d %m %Y", "%d %m %y"), MONTH_FIRST: ("%m %d %Y", "%m %d %y")}
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)


def readings_of_day(text: str) -> dict[str, date]:
    """The date under each order of day and month in which the text makes sense."""
    readings = _readings(text) if len(text) < 50 else {}
    if not readings:
        raise RowFault(f"{quote(text)} is not a date; write it as 2027-01-31")
    return readings


@lru_cache(maxsize=1024)
def _readings(text: str) -> dict[str, date]:
    text = _TIME.sub("", unicodedata.normalize("NFKC", text))
    if serial := re.fullmatch(r"([3-7]\d{4})(?:[.,]\d+)?", text):
        return dict.fromkeys(_ORDERS, _SPREADSHEET_DAY_ZERO + timedelta(int(serial[1])))
    words = " ".join(re.findall(r"[^\W_]+", _ORDINAL.sub("", text)))
    if day := _parse(words, ("%Y%m%d",) if len(words) == 8 and words.isdigit() else _CLEAR):
        return dict.fromkeys(_ORDERS, day)
    # Nobody who writes a date with dots puts the month first.
    orders = [DAY_FIRST] if "." in text else list(_ORDERS)
    return {order: day for order in orders if (day := _parse(words, _ORDERS[order]))}


def _parse(words: str, patterns: tuple[str, ...]) -> date | None:
    for pattern in patterns:
        with suppress(ValueError):
            return datetime.strptime(words, pattern).date()  # noqa: DTZ007
    return None


def date_orders(texts: Iterable[str]) -> set[str]:
    """The orders of day and month that unambiguous dates, such as 31/01/2027, show."""
    orders: set[str] = set()
    for text in set(texts) - {""}:
        with suppress(RowFault):  # It is reported with its row.
            if len(readings := readings_of_day(text)) == 1:
                orders.update(readings)
    return orders


def sale_days(starts: str, ends: str, orders: set[str], today: date) -> tuple[date, date]:
    """A sale's first and last day. Two readings are a fault only if they differ from today on."""
    first = readings_of_day(starts) if starts else dict.fromkeys(_ORDERS, date.min)
    last = readings_of_day(ends) if ends else dict.fromkeys(_ORDERS, date.max)
    possible = first.keys() & last.keys()
    spans = {(first[order], last[order]) for order in possible & orders or possible}
    spans = {(start, end) for start, end in spans if start <= end} or spans
    ahead = {(max(start, today), end) if max(start, today) <= end else None for start, end in spans}
    if len(ahead) != 1:
        dates = " to ".join(map(quote, filter(None, (starts, ends))))
        raise RowFault(f"the sale dates {dates} can be read two ways; write them as 2027-01-31")
    return min(spans)

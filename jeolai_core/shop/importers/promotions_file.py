"""Reads promotions.csv. A wrong discount costs money, so the first fault stops the reading."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Literal, TypeVar, get_args

from jeolai_core.base.errors import SetupError
from jeolai_core.base.files import File
from jeolai_core.shop.importers.amounts import Amounts
from jeolai_core.shop.importers.dates import date_orders, readings_of_day
from jeolai_core.shop.importers.faults import FileFault, RowFault, quote
from jeolai_core.shop.importers.table import Row, Table, read_table
from jeolai_core.shop.importers.text import keyword, yes_or_no
from jeolai_core.shop.promotions import Promotion

Scope = Literal["all", "category", "brand", "product"]
Kind = Literal["percent", "amount"]
Choice = TypeVar("Choice")

MAX_PROMOTIONS = 10_000
COLUMNS = (
    *("code", "description", "scope", "target", "kind", "value"),
    *("min_subtotal", "active", "starts", "ends"),
)
_SCOPES: dict[str, Scope] = {scope: scope for scope in get_args(Scope)}
_KINDS: dict[str, Kind] = {"percent": "percent", "percentage": "percent", "amount": "amount"}


def read_promotions(source: Path | File, currency: str = "USD") -> list[Promotion]:
    """The shop's `currency` settles how an amount such as `1.500` is meant."""
    try:
        return _promotions(read_table(source, {keyword(column) for column in COLUMNS}), currency)
    except FileFault as fault:
        raise SetupError(fault.message(source.name)) from None


def _promotions(table: Table, currency: str) -> list[Promotion]:
    table.allow_only(COLUMNS)
    table.name_columns({column: column for column in COLUMNS})
    for column in ("code", "scope", "kind", "value"):
        if column not in table.columns:
            raise FileFault(table.missing(column), table.header_line)
    if len(table.rows) > MAX_PROMOTIONS:
        raise FileFault(f"the file has more than {MAX_PROMOTIONS:,} promotions")
    amounts = Amounts(table, currency, "value", "min_subtotal")
    orders = date_orders(row[column] for row in table.rows for column in ("starts", "ends"))
    promotions = []
    lines: dict[str, int] = {}
    for row in table.rows:
        try:
            promotions.append(_promotion(row, amounts, orders))
        except RowFault as fault:
            raise FileFault(str(fault), row.line) from None
        if (first := lines.setdefault(row["code"].casefold(), row.line)) != row.line:
            cause = f"the code {quote(row['code'])} is already used on line {first}"
            raise FileFault(cause, row.line)
    return promotions


def _promotion(row: Row, amounts: Amounts, orders: set[str]) -> Promotion:
    row.check_shape()
    if not row["code"]:
        raise RowFault("the code is missing")
    scope, kind = _choice(row, "scope", _SCOPES), _choice(row, "kind", _KINDS)
    active = yes_or_no(row["active"]) if row["active"] else True
    if active is None:
        raise RowFault(f"active is {quote(row['active'])}, not true or false")
    starts, ends = _day(row["starts"], orders), _day(row["ends"], orders)
    if starts and ends and ends < starts:
        raise RowFault(f"it ends on {ends}, before it starts on {starts}")
    return Promotion(
        code=row["code"],
        description=row["description"],
        scope=scope,
        target=_target(row, scope),
        kind=kind,
        value=_value(row, kind, amounts),
        min_subtotal=amounts.number(row, "min_subtotal") if row["min_subtotal"] else Decimal(0),
        active=active,
        starts=starts,
        ends=ends,
    )


def _choice(row: Row, column: str, choices: Mapping[str, Choice]) -> Choice:
    if keyword(row[column]) not in choices:
        allowed = ", ".join(map(str, dict.fromkeys(choices.values())))
        raise RowFault(f"the {column} {quote(row[column])} is not one of {allowed}")
    return choices[keyword(row[column])]


def _target(row: Row, scope: Scope) -> str:
    target = row["target"]
    if scope != "all" and not target:
        raise RowFault(f"the target is missing: name the {scope} that it covers")
    if scope == "all" and keyword(target) not in ("", "all", "everything"):
        raise RowFault(f"the scope is all, so the target {quote(target)} would not count")
    return "" if scope == "all" else target


def _value(row: Row, kind: Kind, amounts: Amounts) -> Decimal:
    text = row["value"]
    value = amounts.number(row, "value", unit="%" if kind == "percent" else "")
    if value == 0:
        raise RowFault("the value is 0; to switch a promotion off, set active to false")
    if kind == "amount":
        return value
    if value > 100 or not text[0].isdigit() or not (text[-1].isdigit() or text[-1] == "%"):
        raise RowFault(f"the value {quote(text)} is not a percentage from 0 to 100")
    if value < 1 and not text.endswith("%"):
        meant = f"{(value * 100).normalize():f}"
        raise RowFault(f"the value {quote(text)} can be read two ways; write {meant}% or {value}%")
    return value


def _day(text: str, orders: set[str]) -> date | None:
    if not text:
        return None
    readings = readings_of_day(text)
    days = {day for order, day in readings.items() if order in orders} or set(readings.values())
    if len(days) > 1:
        raise RowFault(
            f"the date {quote(text)} can be read two ways; write {min(days)} or {max(days)}"
        )
    return days.pop()

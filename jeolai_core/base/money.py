"""Money is integers: a currency's smallest unit for goods, nano-dollars for model spend.

Whatever holds an integer for goods also holds its `decimals`, so the integer keeps its value when
the shop's currency changes. Files, JSON and text have whole units.
"""

import re
from decimal import ROUND_HALF_UP, Decimal

from babel.numbers import format_currency, get_currency_precision

Minor = int
"""Goods, in a currency's minor unit: cents, yen, fils."""
Nanos = int

NANOS_PER_DOLLAR = 1_000_000_000


def decimals_of(currency: str) -> int:
    """2 for USD, 0 for JPY, 3 for KWD."""
    return get_currency_precision(currency)


def to_minor(amount: float | Decimal, decimals: int) -> Minor:
    return int(Decimal(str(amount)).scaleb(decimals).to_integral_value(ROUND_HALF_UP))


def from_minor(minor: Minor, decimals: int) -> float:
    return float(Decimal(minor).scaleb(-decimals))


def to_nanos(dollars: float | Decimal) -> Nanos:
    return int((Decimal(str(dollars)) * NANOS_PER_DOLLAR).to_integral_value(ROUND_HALF_UP))


def from_nanos(nanos: Nanos) -> float:
    return nanos / NANOS_PER_DOLLAR


def price_text(amount: float, currency: str) -> str:
    """A price in whole currency units as a shopper reads it: `$1,249.00`, `¥1,699`, `KWD 8.500`.

    No digit of the amount is dropped, even one that the currency does not have.
    """
    text = format_currency(round(amount, 4), currency, locale="en", decimal_quantization=False)
    text = re.sub(r"(?<=[A-Z])(?=\d)", " ", text)  # Babel writes "KWD8.500"
    return " ".join(text.split())


def short_price_text(amount: float, currency: str) -> str:
    """As `price_text`, but a whole amount has no decimals: `$49`, `$49.50`."""
    return re.sub(r"\.0+$", "", price_text(amount, currency))


def spend_text(nanos: Nanos) -> str:
    """Model spend, with enough digits to see one call."""
    return f"${from_nanos(nanos):,.4f}" if nanos else "$0"


def cap_text(nanos: Nanos) -> str:
    """A budget, exactly: `$0.25`, `$0.125`."""
    return re.sub(r"(?<=\.\d\d)(\d*?)0*$", r"\1", f"${Decimal(nanos).scaleb(-9):,.9f}")

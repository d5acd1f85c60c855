"""The currencies that a sign or a code beside a price can stand for."""

import re
from functools import cache

from babel.core import get_global
from babel.numbers import get_currency_name, get_currency_symbol

CODES: frozenset[str] = frozenset(
    code
    for history in get_global("territory_currencies").values()
    for code, _, last_day, is_tender in history
    if is_tender and (last_day is None or last_day >= (2020,))
)
"""The currencies of recent years."""


@cache
def name_of(currency: str) -> str:
    """What English speakers call one unit of it: `dinar`, `yen`."""
    return re.sub(r" \(.*", "", get_currency_name(currency, 1, "en")).split()[-1].lower()


def _symbol_of(currency: str) -> str:
    return " ".join(get_currency_symbol(currency, "en").split())


# Babel has the symbols of international English. These are what a shop writes at home.
_LOCAL_SIGNS = {
    "$": " ".join(code for code in CODES if name_of(code) in ("dollar", "peso", "real")),
    "CFA": "XAF XOF", "ĐÔ": "USD",
    "US$": "USD", "C$": "CAD", "AU$": "AUD", "S$": "SGD", "EURO": "EUR",
    "RS": "INR PKR LKR NPR", "¥": "JPY CNY", "円": "JPY", "元": "CNY", "원": "KRW",
    "Đ": "VND", "VNĐ": "VND", "RP": "IDR", "RM": "MYR", "฿": "THB", "₺": "TRY", "₽": "RUB",
    "₴": "UAH", "₦": "NGN", "৳": "BDT", "ZŁ": "PLN", "KČ": "CZK", "KR": "SEK NOK DKK ISK",
    "FR": "CHF", "R": "ZAR", "KD": "KWD", "K.D": "KWD", "د.ك": "KWD", "BD": "BHD", "JD": "JOD",
}  # fmt: skip
_SIGNS = {_symbol_of(code).upper().strip("."): code for code in CODES} | _LOCAL_SIGNS
_ALSO_WORDS = {"ALL", "BAM", "BOB", "CUP", "GEL", "MOP", "SOS", "TOP"}
"""Codes only in capitals: "Price per cup" names no currency."""


def currencies_of(mark: str) -> frozenset[str]:
    """`€` is one currency, `$` any of several, and `about` is none."""
    code = mark.upper().strip(" .")
    if code in _ALSO_WORDS and not mark.isupper():
        return frozenset()
    return frozenset([code] if code in CODES else _SIGNS.get(code, "").split())


def marks_of(currency: str) -> set[str]:
    """The signs that can stand for it, in capitals."""
    return {sign for sign, codes in _SIGNS.items() if currency in codes.split()} - {currency}


def is_code(word: str, title: str) -> bool:
    """Whether this word of a column's title is a currency's code. The `CUP` of `PER CUP` is not."""
    code = word.upper()
    stands_out = f"({code})" in title or (code in title and not title.isupper())
    return code in CODES and (stands_out or code not in _ALSO_WORDS)


def mark_in_title(title: str) -> str:
    """The `INR` of `Price (INR)`."""
    marks = filter(currencies_of, re.split(r"[\s()\[\]_/,]", title))
    return next((each for each in marks if each not in CODES or is_code(each, title)), "")

"""The typed spans of a text: numbers, money, sizes and measures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from jeolai_core.base.currencies import currencies_of, name_of
from jeolai_core.base.money import decimals_of
from jeolai_core.text.lexicon import word_groups, word_lists, word_table
from jeolai_core.text.numbers import DIGITS, ordinal, spelled_at, value_of_digits
from jeolai_core.text.tokens import Token

FIGURES = word_lists("figures")
SIZES = word_groups("figures", "sizes")
UNITS = word_table("figures", "units")
SCALES = word_table("figures", "scales")
MONEY_NAMES = word_table("figures", "money")
_GLUED = re.compile(rf"(x?)({DIGITS.pattern})([a-z]*)")
"""`x2`, `40l`, `50k`: a figure and its mark in one word."""

Kind = Literal["number", "ordinal", "money", "percent", "measure", "size"]


@dataclass(frozen=True, slots=True)
class Span:
    kind: Kind
    start: int
    end: int
    value: Decimal
    """0 for a size in letters."""
    unit: str = ""
    """A measure's unit, such as `day`. A size as a label: `XL`, `10.5`. For money, the currency's
    code if it is not the shop's. `x` for a number that is marked as a count."""


def spans_of(text: str, tokens: Sequence[Token], currency: str) -> Iterator[Span]:
    words, at = [each.word for each in tokens], 0
    while at < len(words):
        span = _figure(text, tokens, words, at, currency) or _named(tokens, words, at)
        at += 1
        if span:
            yield span
            while at < len(tokens) and tokens[at].start < span.end:
                at += 1


def _named(tokens: Sequence[Token], words: list[str], at: int) -> Span | None:
    """A size in letters, or an ordinal."""
    for label, spellings in SIZES.items():
        if length := spellings.at(words, at):
            return Span("size", tokens[at].start, tokens[at + length - 1].end, Decimal(0), label)
    if place := ordinal(words[at]):
        return Span("ordinal", tokens[at].start, tokens[at].end, Decimal(place))
    return None


def _figure(
    text: str, tokens: Sequence[Token], words: list[str], at: int, currency: str
) -> Span | None:
    """A number, typed by the marks on either side of it."""
    if glued := _GLUED.fullmatch(words[at]):
        value, end = value_of_digits(glued[2], decimals_of(currency)), at + 1
        mark = glued[1] or glued[3]
    else:
        whole, length = spelled_at(words, at)
        value, end, mark = Decimal(whole) if length else None, at + length, ""
    if value is None:
        return None
    if half := FIGURES["halves"].at(words, end):
        value, end = value + Decimal("0.5"), end + half
    if mark in SCALES:
        value, mark = value * int(SCALES[mark]), ""
    elif not mark and end < len(words) and words[end] in SCALES:
        value, end = value * int(SCALES[words[end]]), end + 1
    start, bare_end = tokens[at].start, tokens[end - 1].end
    after, marked_end = (mark, bare_end)
    if not mark and end < len(words):
        after, marked_end = words[end], tokens[end].end

    before = tokens[at - 1] if at else None
    if before and (codes := _currencies(text[before.start : before.end], currency)):
        return Span("money", before.start, bare_end, value, _foreign(codes, currency))
    if FIGURES["size_cues"].before(words, at) and after not in FIGURES["never_sizes"]:
        return Span("size", start, bare_end, value, f"{value:f}{mark}".upper())
    if codes := _currencies(after, currency):
        return Span("money", start, marked_end, value, _foreign(codes, currency))
    if after in FIGURES["percent"]:
        return Span("percent", start, marked_end, value)
    if after == "x":
        return Span("number", start, marked_end, value, "x")
    if after in UNITS and (mark or after not in FIGURES["units_only_when_glued"]):
        return Span("measure", start, marked_end, value, UNITS[after])
    return None if mark else Span("number", start, bare_end, value)


def _currencies(mark: str, currency: str) -> frozenset[str]:
    """Letters may be a word or a model's name, so they are money only in their own shop."""
    if mark.lower().removesuffix("s") == name_of(currency) or mark == currency.lower() != "try":
        return frozenset([currency])
    if mark.lower() in MONEY_NAMES:
        return currencies_of(MONEY_NAMES[mark.lower()])
    codes = currencies_of(mark)
    is_own = currency in codes and (mark.isupper() or mark.upper() != currency)
    return codes if is_own or not mark.isalpha() else frozenset()


def _foreign(codes: frozenset[str], currency: str) -> str:
    return "" if currency in codes else min(codes)

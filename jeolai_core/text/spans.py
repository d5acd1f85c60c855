"""The typed spans of a text: numbers, money, sizes and measures."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from jeolai_core.base.currencies import CODES, currencies_of, name_of
from jeolai_core.base.money import decimals_of
from jeolai_core.text.lexicon import Phrases, word_table
from jeolai_core.text.numbers import FIGURES, NUMERALS, Figure, figure_at, ordinal
from jeolai_core.text.tokens import Token
from jeolai_core.text.words import fold, has_digit

SIZES = word_table("figures", "sizes")
_SIZE_WORDS = Phrases(*SIZES)
UNITS = word_table("figures", "units")
MONEY_NAMES = word_table("figures", "money")
SMALL_CHANGE = word_table("figures", "small_change")
PERIODS = ("hour", "day", "week", "month", "year")
_PIECE = re.compile(r"\d+(?:[.,/]\d+)*|\D+")
_SPACED_FIGURE = re.compile(
    r"\d{1,3}(?:[ \xa0\u202f'’]\d{3}){1,4}(?:[.,]\d\d?)?(?!\d)|\d[\d.]*,\d(?![\d,])"
)
"""`1 299,50`, `1'299` or `1,5`. It is one figure only if it turns out to be money or percent."""
_NO_CENTS = re.compile(r"[.,][-–—]{1,2}(?![\w-])")
"""The end of `999,-`."""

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
    words, figures = [each.word for each in tokens], _Figures(text, tokens, currency)
    spans: list[Span] = []
    for at, token in enumerate(tokens):
        taken = spans[-1].end if spans else 0
        if token.start < taken:
            continue
        if span := figures.span_at(token, taken) or _named(tokens, words, at):
            spans[-1:] = _joined(text, spans[-1], span) if spans else [span]
    return iter(spans)


def _named(tokens: Sequence[Token], words: list[str], at: int) -> Span | None:
    """A size in letters, or an ordinal."""
    if length := _SIZE_WORDS.at(words, at):
        label = SIZES[" ".join(words[at : at + length])]
        return Span("size", tokens[at].start, tokens[at + length - 1].end, Decimal(0), label)
    if place := ordinal(words[at]):
        return Span("ordinal", tokens[at].start, tokens[at].end, Decimal(place))
    return None


def _joined(text: str, low: Span, high: Span) -> list[Span]:
    """One mark serves both ends of `$50-80` and `5 to 7 days`. Dollars and cents are one sum."""
    between = fold(text[low.end : high.start]).replace("*", "")
    is_in_cents = fold(text[high.start : high.end]).rpartition(" ")[2] in SMALL_CHANGE
    if low.kind == high.kind == "money" and is_in_cents and between.strip() in ("", "and"):
        return [replace(low, end=high.end, value=low.value + high.value)]
    if low.value < high.value and (
        between in ("-", "–", "~", "〜") or between in FIGURES["ranges"]
    ):
        if low.kind == "money" and (high.kind, high.unit) == ("number", ""):
            return [low, replace(high, kind="money", unit=low.unit)]
        is_marked_after = high.kind in ("money", "percent") or high.unit in PERIODS
        if (
            (low.kind, low.unit) == ("number", "")
            and is_marked_after
            and text[high.start].isdigit()
        ):
            return [replace(low, kind=high.kind, unit=high.unit), high]
    return [low, high]


class _Figures:
    """A text's tokens, with those such as `RM50` and `40l` cut into digits and letters."""

    def __init__(self, text: str, tokens: Sequence[Token], currency: str) -> None:
        self.text, self.currency, self.decimals = text, currency, decimals_of(currency)
        self.pieces = [piece for token in tokens for piece in _pieces(text, token)]
        self.words = [each.word for each in self.pieces]
        self.places = {each.start: at for at, each in reversed(list(enumerate(self.pieces)))}
        self.token_ends = {each.end for each in tokens}

    def span_at(self, token: Token, taken: int) -> Span | None:
        """The figure that starts in this token. The text before `taken` is in another span."""
        at = self.places[token.start]
        has_prefix = self.pieces[at].end < token.end and not has_digit(self.words[at])
        at += has_prefix
        spaced = self._spaced(at)
        if spaced and (span := self._money(at, spaced, taken) or self._percent(at, spaced)):
            return span
        if not (figure := figure_at(self.words, at, self.decimals)):
            return None
        start, end = token.start, self.pieces[figure.end - 1].end
        if has_prefix and self.words[at - 1] == "x":
            return Span("number", start, end, figure.value, "x") if end == token.end else None
        if money := self._money(at, figure, taken):
            return money if money.start <= start else None
        span = None if has_prefix else self._percent(at, figure) or self._other(at, figure)
        is_a_word = self.words[at] in NUMERALS and span and span.kind == "number"  # as in 一下
        return None if is_a_word else span

    def _spaced(self, at: int) -> Figure | None:
        found = _SPACED_FIGURE.match(self.text, self.pieces[at].start)
        if not found or (" " in found[0] and self.currency == "USD"):  # `2 100 dollar tents`
            return None
        ahead = self.pieces[at : at + 20]
        rest = [each.word for each in ahead if each.start >= found.end()]
        figure = figure_at([re.sub(r"[^\d.,]", "", found[0]), *rest], 0, self.decimals)
        return figure and figure._replace(end=at + len(ahead) - len(rest) + figure.end - 1)

    def _money(self, at: int, figure: Figure, taken: int) -> Span | None:
        start, end, after = self.pieces[at].start, self.pieces[figure.end - 1].end, figure.end
        for first in self.pieces[max(at - 3, 0) : at]:  # `$`, `US$`, `Rs.`, `F CFA`
            mark = self.text[first.start : start].replace("*", "")
            if first.start >= taken and (codes := _currencies(mark, self.currency)):
                is_cents = mark.endswith("$.")
                value = figure.value / 100 if is_cents else figure.value
                return Span("money", first.start, end, value, self._foreign(codes))
        if self._is_size(at, figure):
            return None
        if dash := _NO_CENTS.match(self.text, end):
            end = dash.end()
            while after < len(self.pieces) and self.pieces[after].start < end:
                after += 1
        if (part := SMALL_CHANGE.get(self._word(after))) and int(part) == 10**self.decimals:
            return Span("money", start, self.pieces[after].end, figure.value / int(part))
        if (codes := self._currency_at(after)) and not self._is_weight(at, after):
            return Span("money", start, self.pieces[after].end, figure.value, self._foreign(codes))
        is_understood = figure.is_scaled and self.currency in ("VND", "IDR")  # `900k`
        return Span("money", start, end, figure.value) if dash or is_understood else None

    def _currency_at(self, at: int) -> frozenset[str]:
        """After a figure. In `2 $50 tents` the sign is the next figure's."""
        if at >= len(self.pieces) or (self._word(at + 1)[:1].isdigit() and self._touches(at + 1)):
            return frozenset()
        mark = self.text[self.pieces[at].start : self.pieces[at].end]
        return _currencies("원" if mark.startswith("원") else mark, self.currency)

    def _percent(self, at: int, figure: Figure) -> Span | None:
        if not (length := FIGURES["percent"].at(self.words, figure.end)):
            return None
        end = self.pieces[figure.end + length - 1].end
        return Span("percent", self.pieces[at].start, end, figure.value)

    def _other(self, at: int, figure: Figure) -> Span | None:
        """A size, a count, a measure or a plain number."""
        start, end, value = self.pieces[at].start, self.pieces[figure.end - 1].end, figure.value
        is_glued, after = end not in self.token_ends, self._word(figure.end)
        if is_glued and self.pieces[figure.end].end not in self.token_ends:
            return None
        if self._is_size(at, figure):
            if is_glued:
                label = f"{value:f}{after}".upper()
                return Span("size", start, self.pieces[figure.end].end, value, label)
            return Span("size", start, end, value, f"{value:f}")
        if after == "x":
            return Span("number", start, self.pieces[figure.end].end, value, "x")
        unit_at = FIGURES["before_units"].skip(self.words, figure.end)
        unit = self._word(unit_at)
        if unit in UNITS and (is_glued or unit not in FIGURES["units_only_when_glued"]):
            return Span("measure", start, self.pieces[unit_at].end, value, UNITS[unit])
        return None if is_glued else Span("number", start, end, value)

    def _is_size(self, at: int, figure: Figure) -> bool:
        is_cued = FIGURES["size_cues"].before(self.words, at) > 0
        return is_cued and self._word(figure.end) not in FIGURES["never_sizes"]

    def _is_weight(self, at: int, after: int) -> bool:
        before = self.words[max(at - 4, 0) : at]
        return self.words[after] in UNITS and FIGURES["weighing"].found_in(before)

    def _word(self, at: int) -> str:
        return self.words[at] if at < len(self.words) else ""

    def _touches(self, at: int) -> bool:
        return self.pieces[at - 1].end == self.pieces[at].start

    def _foreign(self, codes: frozenset[str]) -> str:
        return "" if self.currency in codes else min(codes)


def _pieces(text: str, token: Token) -> list[Token]:
    typed = text[token.start : token.end]
    if typed.isalpha() or not (has_digit(typed) and any(map(str.isalpha, typed))):
        return [token]
    found = _PIECE.finditer(text, token.start, token.end)
    return [Token(fold(each[0]) or each[0], *each.span()) for each in found]


@lru_cache(maxsize=20_000)
def _currencies(typed: str, currency: str) -> frozenset[str]:
    """Letters may be a word or a model's name, so most are money only in their own shop."""
    mark = unicodedata.normalize("NFKC", typed).strip(" ")
    word = fold(mark)
    if word.removesuffix("s") == name_of(currency) or mark == currency.lower() != "try":
        return frozenset([currency])
    if name := MONEY_NAMES.get(word):
        return currencies_of(name)
    ends_sentence = typed.endswith(". ") and (mark[:-1] in CODES or not mark[0].isalpha())
    codes = frozenset() if ends_sentence or mark.startswith(".") else currencies_of(mark)
    is_own = currency in codes and (mark.isupper() or mark.upper() != currency)
    is_plain = word.rstrip(".") in FIGURES["plain_codes"] or not re.fullmatch(r"[A-Za-z.]+", mark)
    return codes if is_own or is_plain else frozenset()

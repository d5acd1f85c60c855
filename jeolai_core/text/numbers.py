"""The value of a figure, in digits or in words."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from number_parser import parse_number, parse_ordinal
from number_parser.parser import LanguageData
from price_parser.parser import parse_number as parse_digits

from jeolai_core.text.lexicon import word_lists, word_table

GROUPS = word_table("figures", "groups")
_GROUP_OPENERS = {phrase.split()[0] for phrase in GROUPS}
SCALES = {word: int(scale) for word, scale in word_table("figures", "scales").items()}
NUMERALS = word_table("figures", "numerals")
FIGURES = word_lists("figures")
DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_NUMBER_WORDS = frozenset([*LanguageData("en").all_numbers, "and"])
"""The library loads its language anew for each call, so it is asked only about these."""
LONGEST_FIGURE = 20
MOST_WORDS = 7


class Figure(NamedTuple):
    value: Decimal
    end: int
    """The place of the first word after it."""
    is_scaled: bool = False


def figure_at(words: Sequence[str], start: int, decimals: int) -> Figure | None:
    """`12`, `twelve and a half`, `50 k`, `1 万 2800` or `1 trieu 250 nghin`."""
    if not (part := _part_at(words, start, decimals)):
        return None
    value, at, _ = part
    terms: list[Decimal] = []
    while at < min(len(words), start + LONGEST_FIGURE) and (scale := SCALES.get(words[at])):
        value += sum(each for each in terms if each < scale)
        terms = [*(each for each in terms if each >= scale), (value or 1) * Decimal(scale)]
        word, value, at = words[at], Decimal(0), at + 1
        if not (rest := _part_at(words, at, decimals)) or rest.value >= scale:
            continue
        next_scale = SCALES.get(words[rest.end], scale) if rest.end < len(words) else scale
        if next_scale < scale or not word.isascii():
            value, at, _ = rest
        elif word in FIGURES["scales_with_decimals"] and words[at].isdecimal():
            value, at = Decimal(f"0.{words[at]}") * scale, at + 1
    return Figure(value + sum(terms), at, bool(terms))


def _part_at(words: Sequence[str], at: int, decimals: int) -> Figure | None:
    if at >= len(words):
        return None
    if DIGITS.fullmatch(words[at]):
        value, end = value_of_digits(words[at], decimals), at + 1
    elif words[at] in NUMERALS:
        value, end = Decimal(NUMERALS[words[at]]), at + 1
    else:
        whole, length = spelled_at(words, at)
        value, end = Decimal(whole) if length else None, at + length
    if value is None:
        return None
    half = FIGURES["halves"].at(words, end)
    return Figure(value + Decimal("0.5") if half else value, end + half)


def value_of_digits(digits: str, decimals: int = 2) -> Decimal | None:
    """`1,299.50` or `1.299,50`. Only where money has three decimals is `8.500` not thousands."""
    if re.fullmatch(r"\d{1,2}(,\d\d)+,\d{3}", digits):  # lakhs: 1,29,999
        digits = digits.replace(",", "")
    is_fraction = digits.startswith("0.") or (decimals == 3 and digits.count(".") == 1)
    return parse_digits(digits[:LONGEST_FIGURE], "." if is_fraction else None)


def spelled_at(words: Sequence[str], start: int) -> tuple[int, int]:
    """The number in words that starts here, and how many words it has. (0, 0) for none."""
    if words[start] not in _GROUP_OPENERS and _cardinal(words[start]) is None:
        return 0, 0
    for length in (3, 2, 1):
        if group := GROUPS.get(" ".join(words[start : start + length])):
            return int(group), min(length, len(words) - start)
    value = length = 0
    for end in range(start + 1, min(start + MOST_WORDS, len(words)) + 1):
        if end > start + 1 and words[end - 2 : end] == ["hundred", "and"]:
            continue
        longer = _cardinal(" ".join(words[start:end]))
        # `two three` is two numbers, and `twenty three` is one.
        is_next = length and (value < 20 or value % 10) and _cardinal(words[end - 1]) in range(100)
        if longer is None or is_next or words[end - 1] == "and":
            break
        value, length = longer, end - start
    return value, length


@lru_cache(maxsize=20_000)
def ordinal(word: str) -> int | None:
    if digits := re.fullmatch(r"(\d{1,3})(?:st|nd|rd|th)", word):
        return int(digits[1])
    is_possible = word.isalpha() and word.endswith(("st", "nd", "rd", "th")) and not _cardinal(word)
    return parse_ordinal(word, "en") if is_possible else None


@lru_cache(maxsize=20_000)
def _cardinal(words: str) -> int | None:
    is_spelled = _NUMBER_WORDS.issuperset(words.split())
    value: int | None = parse_number(words, "en") if is_spelled else None
    return value

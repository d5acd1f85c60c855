"""The value of a figure, in digits or in words."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from number_parser import parse_number, parse_ordinal
from price_parser.parser import parse_number as parse_digits

from jeolai_core.text.lexicon import word_table

GROUPS = word_table("figures", "groups")
DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
LONGEST_FIGURE = 20
MOST_WORDS = 7


def value_of_digits(digits: str, decimals: int = 2) -> Decimal | None:
    """`1,299.50` or `1.299,50`. Only where money has three decimals is `8.500` not thousands."""
    is_fraction = digits.startswith("0.") or (decimals == 3 and digits.count(".") == 1)
    return parse_digits(digits[:LONGEST_FIGURE], "." if is_fraction else None)


def spelled_at(words: Sequence[str], start: int) -> tuple[int, int]:
    """The number in words that starts here, and how many words it has. (0, 0) for none."""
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
    value: int | None = parse_number(words, "en") if words.replace(" ", "").isalpha() else None
    return value

"""A text in one plain spelling, so that a secret has the same shape in every script."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_PUNCTUATION = dict(zip("。、،؟「」“”’−đĐ", '.,,?""""\'-dD', strict=True))
_FIRST_NON_LATIN = "\u0370"


def plain(text: str) -> tuple[str, Sequence[int]]:
    """The plain text, and where each of its characters stands in the original.

    Digits, spaces and dashes become ASCII. Accents and invisible characters go. A space is put
    where another script's letters touch anything else, as in `到DE89`.
    """
    if text.isascii():
        return text, range(len(text))
    characters: list[str] = []
    places: list[int] = []
    for at, typed in enumerate(text):
        if not (character := _plain_character(typed)):
            continue
        if characters and _needs_space(characters[-1], character):
            characters.append(" ")
            places.append(at)
        characters.append(character)
        places.append(at)
    return "".join(characters), places


def is_non_latin(character: str) -> bool:
    return character >= _FIRST_NON_LATIN and unicodedata.category(character)[0] in "LM"


def _needs_space(left: str, right: str) -> bool:
    return is_non_latin(left) != is_non_latin(right) and not (left.isspace() or right.isspace())


@lru_cache(maxsize=20_000)
def _plain_character(typed: str) -> str:
    category = unicodedata.category(typed)
    if category == "Cf" or "\u0300" <= typed <= "\u036f" or "\ufe00" <= typed <= "\ufe0f":
        return ""
    if category == "Nd":
        return str(int(typed))
    if category == "Pd":
        return "-"
    if category == "No":  # The ² of m² is no digit of a number.
        return typed
    parts = unicodedata.normalize("NFKD", typed)
    is_one_letter = all("\u0300" <= each <= "\u036f" for each in parts[1:])
    return _PUNCTUATION.get(parts[0], parts[0]) if is_one_letter else typed

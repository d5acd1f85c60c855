"""Text into words, in one way for products and queries, so that `48"` meets `48 in.`."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

from number_parser.data import en
from Stemmer import Stemmer  # type: ignore[import-not-found]

from jeolai_core.text.lexicon import word_lists, word_table

_SEARCH = word_lists("search")
UNIT_OF = {
    spelling: unit
    for spelling, unit in word_table("figures", "units").items()
    if unit in _SEARCH["shared_units"] and spelling not in _SEARCH["not_units"]
} | dict(word_table("search", "listing_units"))
UNITS = frozenset(UNIT_OF.values())
_NUMBER_WORDS = en.info["UNIT_NUMBERS"] | en.info["DIRECT_NUMBERS"]
DIGITS_OF = {word: str(number) for word, number in _NUMBER_WORDS.items() if 1 <= number <= 12}
IRREGULAR = word_table("search", "irregular")

_SIGNS = str.maketrans(
    {"’": "'", "‘": "'", "′": "'", "”": '"', "“": '"', "″": '"', "×": " x ", "°": " degree "}
    | {"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "™": " ", "đ": "d", "ø": "o", "ł": "l"}
)
_ACCENT = re.compile("[\u0300-\u036f]")
_REWRITES = (
    (re.compile(r"(?<=\d)(?:\"|'')"), " inch "),
    (re.compile(r"(?<=\d)'(?!s)"), " ft "),
    (re.compile(r"'(?:s\b)?"), ""),
    (re.compile(r"(?<=\d),(?=\d{3}\b)"), ""),
    (re.compile(r"(?<=\d)\.0{1,2}(?![\d.])"), ""),
    (re.compile(r"(?<=\d)[x*](?=\d)"), " x "),
)
# Chinese and Japanese have no spaces, so each character is a word. Indic vowel signs are not
# letters to `\w`. A point or a slash belongs to a word only between digits: 2.5, 3/4.
_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff"
WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]+|[\u0900-\u0dff]|(?<=\d)[./](?=\d))++")
_MEASURE = re.compile(r"(\d[\d./]*+)([a-z]+)")


def fold(text: str) -> str:
    """Lower case, with no accents and no typographic signs."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text.casefold().translate(_SIGNS))
    return unicodedata.normalize("NFC", _ACCENT.sub("", parts)).casefold()


def words(text: str) -> list[str]:
    """`Two-Person Tent, 40L` gives `2 person tent 40 liter`."""
    found = list(chain.from_iterable(map(_words_between_spaces, text.split())))
    for at in range(1, len(found)):
        if found[at] in UNIT_OF and is_number(found[at - 1]):
            found[at] = UNIT_OF[found[at]]
    return found


@lru_cache(maxsize=100_000)
def _words_between_spaces(text: str) -> tuple[str, ...]:
    """Cached, because a catalog repeats itself and most of indexing is spent here."""
    text = fold(text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return tuple(
        part for word in WORD.findall(text) for part in _measure(DIGITS_OF.get(word, word))
    )


def _measure(word: str) -> list[str]:
    """Part `40l` into number and unit, and leave a model number such as `484bk` whole."""
    parts = _MEASURE.fullmatch(word)
    if not parts or parts[2] not in UNIT_OF or (parts[2] == "p" and len(parts[1]) > 2):
        return [word]
    return [parts[1], UNIT_OF[parts[2]]]


@lru_cache(maxsize=100_000)
def singular(word: str) -> str:
    """One form for singular and plural. It need not be a word: `hoodie` and `hoody` share one."""
    if word in IRREGULAR:
        return IRREGULAR[word]
    if len(word) < 3 or not word.isalpha() or word.endswith(("ss", "us")):
        return word
    if len(word) > 4 and word.endswith(("ies", "ie")):
        return word.removesuffix("s")[:-2] + "y"
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2]
    return word.removesuffix("s")


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """One form for `hike`, `hiked` and `hiking`, given a folded word. It need not be a word."""
    # A new stemmer each time, because threads may not share one.
    return str(Stemmer("english", maxCacheSize=0).stemWord(word))


def terms(text: str) -> list[str]:
    """The words as the index holds them."""
    return [singular(word) for word in words(text)]


def squash(text: str) -> str:
    """A whole label as one term, so that `Trail-Runner 2` equals `trailrunners 2`."""
    return "".join(terms(text.replace("+", " plus ").replace("&", " and ")))


def is_number(word: str) -> bool:
    return word[0].isdigit() and word[-1].isdigit() and not any(map(str.isalpha, word))


def has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))

"""The words of a fact, so that "I wear a medium" and "User wears size M" can be compared."""

import re
from collections.abc import Iterable

from jeolai_core.text.words import DIGITS_OF, fold, singular

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\b(?:can'?t|cannot|can not) (?:stand|bear)\b": "hate",
        r"n't\b|\b(?:dont|doesnt|didnt|isnt|cant|cannot|wont|no longer|khong)\b": " not",
        r"\bname's\b|\bten (?:cua )?(?:toi |minh )?la\b": "name is",
        r"\b(?:all )?sales are final\b": "no returns",
        r"\bis\s+not for me\b": "i dislike",
        r"\bnever (?:buy|wear)s?\b(?! size)": "avoid",
        r"'(?:m|ve|re|d|ll|s)\b": "",
        r"\b(?:extra|x)[ -]?large\b": "xl",
        r"\b(?:extra|x)[ -]?small\b": "xs",
        r"\b2xl\b": "xxl",
        r"\bt[ -]?shirt": "shirt",
        r"(?<=\d),(?=\d{3}\b)|(?<=\d)\.0+\b": "",
        r"\b(?:gone|went) off\b|\bturned against\b": "dislike",
        r"\bused to\b": "formerly",
    }.items()
]
_WORD = re.compile(r"\d?x+[sl]\b|\d+(?:[.:/]\d+)*|[\u3040-\u30ff\u4e00-\u9fff]|[^\W\d_]+")
_HALF = re.compile(r"(?<=\d) (?:and a half|1/2)\b")
_SAME = {
    **DIGITS_OF,
    **{"fourteen": "14", "thirty": "30", "sixty": "60", "ninety": "90"},
    **{"small": "s", "medium": "m", "large": "l", "favourite": "favorite", "fave": "favorite"},
    **{"colours": "color", "mum": "mother", "mom": "mother", "dad": "father", "kid": "child"},
    **{"lightweight": "light"},
}


def vocabulary(text: str) -> frozenset[str]:
    """A list of words, in the form that `words_of` gives them."""
    return frozenset(words_of(text))


def words_of(text: str) -> list[str]:
    text = fold(text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    line = " ".join(singular(_SAME.get(word, word)) for word in _WORD.findall(text))
    return _HALF.sub(".5", line).split()


SELF = vocabulary("""
    i im me my mine myself we our us user customer shopper buyer seller they their them he she his
    her toi minh
""")
NEGATIONS = vocabulary("not no never stopped nor")
PAST = vocabulary("formerly previously")
FILLER = SELF | vocabulary("""
    a an the is am are be been being was were has have had do does did ca wo will would can could
    should of in on at to for from with by as and or but so that this these those it its there
    now nowadays currently today actually really very quite just also too still usually always
    normally typically generally mostly often anymore any more again much lot please remember note
    btw fyi oh well yes ok sorry correction update said says mentioned stated told when about
    absolutely totally definitely strongly all anything everything thing stuff item product gear
    instead rather longer after since la cua rat gio bay nua roi
""")
RELATIONS = vocabulary("""
    wife husband partner spouse girlfriend boyfriend fiance fiancee son daughter child baby toddler
    mother father parent sister brother friend niece nephew aunt uncle cousin grandma grandpa
    grandmother grandfather grandson granddaughter colleague coworker boss roommate neighbor
    neighbour twin boy girl dog cat
""")


def content(words: Iterable[str]) -> frozenset[str]:
    """The words that carry what is said."""
    return frozenset(words) - FILLER


def stem(word: str) -> str:
    """One form for `hike`, `hiked` and `hiking`. It need not be a word."""
    if not word.isalpha():
        return word
    root = re.sub(r"(?<=\w{3})(?:ing|ed|er|ly|e|y)$", "", word)
    return re.sub(r"(?<=\w\w)(\w)\1$", r"\1", root)


def names_in(text: str) -> frozenset[str]:
    """The words with a capital, other than those that start a sentence."""
    found = re.findall(r"(?<=[^.!?:;] )[^\W\d_]{2,}", text)
    return content(words_of(" ".join(word for word in found if word[0].isupper())))

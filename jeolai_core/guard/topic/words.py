"""How the guard splits a message into words."""

import re
import unicodedata
from collections.abc import Iterable

_WORD = re.compile(r"[^\W_]+")
_NO_APOSTROPHES = str.maketrans("", "", "'’`")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


GRAMMAR = word_set("""
    a an the this that these those some any each all both other another more most much many one
    i im ive id ill me my we us our you your youre he him his she her it its they them their there
    is are was were be been am do does did dont doesnt didnt have has had can cant could will would
    should what whats which who whos when where why how if than then so but and or not no yes
    of in on at to for from with without by about as into up out off under over between like
    please just also too very really something anything get got want need
""")
"""The words that give a sentence its form and say nothing of its subject."""


def words(text: str) -> list[str]:
    """Lower-case words. Apostrophes go, because people type both "what's" and "whats"."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower().translate(_NO_APOSTROPHES))


def subjects(message: Iterable[str]) -> set[str]:
    """What the words are about: no grammar and no numbers, and plurals spelled as singulars."""
    return {_stem(word) for word in message if word not in GRAMMAR and not word.isdigit()}


def _stem(word: str) -> str:
    if len(word) <= 3 or word.endswith("ss"):
        return word
    return word.removesuffix("s").removesuffix("e").removesuffix("i").removesuffix("y")

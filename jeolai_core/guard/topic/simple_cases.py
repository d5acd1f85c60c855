"""Messages that need no classifier, and those that it cannot read."""

import re
from collections.abc import Sequence

from jeolai_core.guard.topic.features import fingerprint, signs
from jeolai_core.guard.topic.words import word_set

_COURTESIES = word_set("""
    hi hello hey hiya howdy greetings good morning afternoon evening there thanks thank thx ty
    cheers you so very much a lot bye goodbye please sorry help ok okay great cool perfect nice
""")
_ANSWERS = _COURTESIES | word_set("""
    yes yeah yep yup sure no nope nah not yet maybe fine go ahead confirm cancel both neither all
    the that this one two three four five first second third fourth fifth last other or and in
    size xxs xs s m l xl xxl xxxl small medium large extra wide narrow regular half us uk eu
""")
_ARITHMETIC = re.compile(
    r"((what is|whats|calculate) )?"
    r"((add|multiply|subtract|divide) \d+ (and|by|from) \d+|\d+ (plus|minus|times) \d+)"
)
_ONLY_A_SUM = re.compile(r"[\d .()]{1,40}[+*^][\d .()+*/^-]{0,40}\d[ )=?]{0,9}")

# Each list holds only words that are rare on the other side.
_ENGLISH = word_set("""
    the and you your what whats who how why when where which with this that from does about
    play write tell give explain find make list add book show describe create generate implement
    using into between should would could
""")
_NOT_ENGLISH = word_set("""
    de la el en un una los las es que por con para del al se mi tu le les des du et est je il di
    da um eu der die das den ein und ist ich mit von van het een op si su ma ne ou na ya ho hai
""")


def is_courtesy(words: Sequence[str]) -> bool:
    return _COURTESIES.issuperset(words)


def is_short_answer(words: Sequence[str]) -> bool:
    """A yes or no, a size, a quantity or a pick from a list."""
    return len(words) <= 6 and all(word in _ANSWERS or word.isdigit() for word in words)


def is_arithmetic(text: str, words: Sequence[str]) -> bool:
    if "#" in text:  # "add #1 and #3" picks from a list.
        return False
    return bool(_ARITHMETIC.fullmatch(" ".join(words)) or _ONLY_A_SUM.fullmatch(text))


def is_unreadable(text: str, words: Sequence[str], english: frozenset[int]) -> bool:
    """Another language, or a string of names. Code has odd words too, but is read."""
    spelled = [word for word in words if word.isalpha() and (len(word) > 1 or not word.isascii())]
    if not spelled or {"code", "sum"}.intersection(signs(text)):
        return False
    known = sum(word not in _NOT_ENGLISH and fingerprint(word) in english for word in spelled)
    surely_english = sum(word in _ENGLISH for word in spelled)
    return known <= 0.6 * len(spelled) and surely_english < 0.14 * len(spelled)

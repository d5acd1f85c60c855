"""Messages that need no classifier, and those that it cannot read."""

import re
import unicodedata
from collections.abc import Sequence

from jeolai_core.guard.topic.features import fingerprint, signs
from jeolai_core.text import Reading
from jeolai_core.text.lexicon import word_lists
from jeolai_core.text.words import is_number

_SAYS = word_lists("topic")
_COURTESIES = _SAYS["courtesies"] | word_lists("grammar")["interjections"]
_ANSWERS = _COURTESIES | _SAYS["answers"] | word_lists("grammar")["agreement"]
_LONGEST_ANSWER = 6
_ONLY_A_SUM = re.compile(r"[\d .()]{1,40}[+*^][\d .()+*/^-]{0,40}\d[ )=?]{0,9}")


def is_courtesy(words: Sequence[str]) -> bool:
    return _COURTESIES.skip(words) == len(words)


def is_short_answer(message: Reading) -> bool:
    """A yes or no, a size, a quantity, a price or a pick from a list."""
    if len(message.words) > _LONGEST_ANSWER:
        return False
    rest = [
        token.word
        for token in message.tokens
        if token.is_word and not any(span.start <= token.start < span.end for span in message.spans)
    ]
    return _ANSWERS.skip(rest) == len(rest)


def is_arithmetic(message: Reading) -> bool:
    if "#" in message.text:  # "add #1 and #3" picks from a list.
        return False
    words = ["0" if is_number(word) else word for word in message.words]
    operation = " ".join(words[_SAYS["asking_a_sum"].at(words) :])
    return operation in _SAYS["operations"] or bool(_ONLY_A_SUM.fullmatch(message.text))


def is_unreadable(message: Reading, words: Sequence[str], english: frozenset[int]) -> bool:
    """Another language, or a string of names. Code has odd words too, but is read."""
    foreign = _not_in_english_letters(message)
    spelled = [word for word in words if word in foreign or (word.isalpha() and len(word) > 1)]
    if not spelled or {"code", "sum"}.intersection(signs(message.text)):
        return False
    plain = [word for word in spelled if word not in foreign and word not in _SAYS["not_english"]]
    known = sum(fingerprint(word) in english for word in plain)
    surely_english = sum(word in _SAYS["english"] for word in plain)
    return known <= 0.6 * len(spelled) and surely_english < 0.14 * len(spelled)


def _not_in_english_letters(message: Reading) -> set[str]:
    """A token's word has lost its accents, so Vietnamese `thẻ` would pass for `the`."""
    text = message.text
    return {
        token.word
        for token in (() if text.isascii() else message.tokens)
        for letter in unicodedata.normalize("NFKC", text[token.start : token.end])
        if letter.isalpha() and not letter.isascii()
    }

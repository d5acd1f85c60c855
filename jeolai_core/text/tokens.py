"""A message as words in one plain spelling, each with its place in the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from jeolai_core.text.lexicon import word_table
from jeolai_core.text.words import WORD, fold

SPELLED_OUT = word_table("grammar", "spelled_out")
ENDINGS = word_table("grammar", "endings")
_TOKEN = re.compile(
    rf"(?:{WORD.pattern})(?:(?:['’`](?=[^\W\d_])|(?<=\d),(?=\d\d))(?:{WORD.pattern}))*+"
    r"|(?<!\S)[-–](?!\S)|[^\w\s'’`\"“”‘*~\ufe0f–-]|\n"
)
"""A word with its apostrophes and thousands, a dash that stands alone, another sign, a new line."""
_DRAWN_OUT = re.compile(r"([a-w])\1{2,}$")
"""`pleaseee`"""
MOST_WORDS_IN_ONE_PLACE = 8
"""A sign or an ending can stand for words. A long run stays one, or reading is quadratic."""


@dataclass(frozen=True, slots=True)
class Token:
    word: str
    """Folded and spelled out. `Don't` is two tokens in one place, `do` and `not`."""
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        return self.word[0].isalnum()


def tokens_of(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        for word in _spelled_out(found[0]):
            yield Token(word, *found.span())


def words_of(text: str) -> list[str]:
    """The words of the tokens alone, which is quicker for the names of a whole catalog."""
    spelled = chain.from_iterable(map(_spelled_out, _TOKEN.findall(text)))
    return [word for word in spelled if word[0].isalnum()]


@lru_cache(maxsize=20_000)
def _spelled_out(typed: str) -> tuple[str, ...]:
    word = "." if typed == "\n" else fold(typed).replace("`", "'")
    word = _DRAWN_OUT.sub(r"\1", word)
    if word in SPELLED_OUT:
        return tuple(SPELLED_OUT[word].split())
    for ending, meaning in ENDINGS.items():
        if word.endswith(ending) and word.count("'") < MOST_WORDS_IN_ONE_PLACE:
            return (*_spelled_out(word.removesuffix(ending)), *meaning.split())
    words = word.replace("'", "").split()
    return tuple(words) if len(words) <= MOST_WORDS_IN_ONE_PLACE else ("".join(words),)

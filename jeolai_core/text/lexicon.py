"""Word lists, which are data: the TOML files in `lists/`.

A list is a string of phrases with commas between them, spelled as tokens are: `do not`, and never
`don't`. `a|b` is either word, and `a?` is a word that may be left out.
"""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

LISTS = Path(__file__).with_name("lists")


class Phrases:
    """A list of phrases, to look for in a row of words. The longest match wins."""

    def __init__(self, *texts: str) -> None:
        """Each text is one phrase, or several with commas between them."""
        spelled = (each for phrase in ",".join(texts).split(",") for each in _spellings(phrase))
        self._phrases = dict.fromkeys(filter(None, spelled))
        self._first_words = {phrase[0] for phrase in self._phrases}
        self._longest = max(map(len, self._phrases), default=0)

    def __contains__(self, phrase: object) -> bool:
        return isinstance(phrase, str) and tuple(phrase.split()) in self._phrases

    def __iter__(self) -> Iterator[str]:
        return map(" ".join, self._phrases)

    def __or__(self, other: "Phrases") -> "Phrases":
        return Phrases(*self, *other)

    def at(self, words: Sequence[str], start: int = 0) -> int:
        """The length in words of the phrase that starts here, or 0."""
        if start >= len(words) or words[start] not in self._first_words:
            return 0
        ends = range(min(start + self._longest, len(words)), start, -1)
        return next((end - start for end in ends if tuple(words[start:end]) in self._phrases), 0)

    def before(self, words: Sequence[str], end: int) -> int:
        """The length in words of the phrase that ends just before `end`, or 0."""
        starts = range(max(end - self._longest, 0), end)
        return next((end - at for at in starts if tuple(words[at:end]) in self._phrases), 0)

    def find(self, words: Sequence[str]) -> Iterator[range]:
        """The places of the phrases among the words, from left to right."""
        end = 0
        for start, word in enumerate(words):
            if word in self._first_words and start >= end and (length := self.at(words, start)):
                end = start + length
                yield range(start, end)

    def found_in(self, words: Sequence[str]) -> bool:
        return not self._first_words.isdisjoint(words) and any(self.find(words))

    def skip(self, words: Sequence[str], start: int = 0) -> int:
        """The place of the first word after a run of these phrases."""
        while length := self.at(words, start):
            start += length
        return start

    def without(self, words: Sequence[str]) -> list[str]:
        found = {at for place in self.find(words) for at in place}
        return [word for at, word in enumerate(words) if at not in found]


@cache
def word_lists(file: str) -> Mapping[str, Phrases]:
    """The lists at the top of a file."""
    return {name: Phrases(text) for name, text in _load(file).items() if isinstance(text, str)}


@cache
def word_groups(file: str, table: str) -> Mapping[str, Phrases]:
    """The lists under one `[table]` of a file, such as the words for each size."""
    return {name: Phrases(text) for name, text in _load(file)[table].items()}


@cache
def word_table(file: str, table: str) -> Mapping[str, str]:
    """Such a table the other way round: the name of the list that each phrase is in."""
    return {phrase: name for name, group in word_groups(file, table).items() for phrase in group}


def plain_table(file: str, table: str) -> Mapping[str, Any]:
    """A `[table]` as it is written, for sentences to say."""
    return dict(_load(file)[table])


@cache
def _load(file: str) -> dict[str, Any]:
    return tomllib.loads((LISTS / f"{file}.toml").read_text(encoding="utf-8"))


def _spellings(phrase: str) -> Iterator[tuple[str, ...]]:
    choices = (word.replace("?", "|").split("|") for word in phrase.split())
    return (tuple(filter(None, words)) for words in product(*choices))

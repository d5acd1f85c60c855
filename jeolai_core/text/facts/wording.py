"""The reader's tokens as a fact's words, so that "a medium" meets "size M", and "ten" meets 10."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from jeolai_core.text.clauses import GRAMMAR, RELATIONS
from jeolai_core.text.lexicon import Phrases, word_lists, word_table
from jeolai_core.text.reader import read
from jeolai_core.text.spans import Span
from jeolai_core.text.words import fold, singular, stem

WORDS = word_lists("facts")
NEGATIONS = GRAMMAR["negations"]
FILLER = WORDS["filler"] | WORDS["speaker"] | WORDS["updates"] | WORDS["additions"]
_UNTELLING = FILLER | WORDS["small_words"]
_SAME = word_table("facts", "same")
_OTHER_WAYS = Phrases(*_SAME)


class Wording(NamedTuple):
    words: list[str]
    typed: dict[str, str]
    """How each word was typed."""

    def is_name(self, word: str) -> bool:
        return self.typed.get(word, word)[0].isupper()


def wording_of(text: str) -> Wording:
    pairs = list(_words(unicodedata.normalize("NFC", text)))
    words = [word for word, _ in pairs]
    for place in reversed(list(_OTHER_WAYS.find(words))):
        phrase = slice(place.start, place.stop)
        words[phrase] = _SAME[" ".join(words[phrase])].split()
    return Wording(words, dict(pairs))


def words_of(text: str) -> list[str]:
    return wording_of(text).words


def content(words: Sequence[str]) -> list[str]:
    """The words that carry what is claimed, in the singular."""
    return [singular(word) for word in FILLER.without(words)]


def telling(words: Sequence[str]) -> list[str]:
    """The words that are worth a search."""
    return _UNTELLING.without(words)


@lru_cache(maxsize=20_000)
def root(word: str) -> str:
    """One form for `mum` and `mother`, `hike` and `hiking`, `Huế` and `Hue`."""
    plain = singular(fold(word))
    return stem(RELATIONS.get(plain, plain))


def is_figure(word: str) -> bool:
    return word[0].isdigit()


def _words(text: str) -> Iterator[tuple[str, str]]:
    """Each word, and how it was typed."""
    reading, span_end = read(text), 0
    spans = {span.start: span for span in reading.spans if span.kind != "ordinal"}
    for token in reading.tokens:
        typed = text[token.start : token.end]
        if token.start < span_end:
            continue
        if typed.isalpha() and not typed.isascii():
            yield typed.casefold(), typed  # With its accents: `ba` and `bà` are two people.
        elif span := spans.get(token.start):
            span_end = span.end
            yield from ((word, text[span.start : span.end]) for word in _figure(span))
        elif typed.endswith(("'s", "’s")) and token.word == fold(typed[:-2]) + "s":
            yield from ((typed[:-2].casefold(), typed[:-2]), ("'s", "'s"))
        elif token.is_word or token.word == "@":
            yield token.word, typed
        elif token.word == ":":
            yield "is", typed


def _figure(span: Span) -> list[str]:
    if span.kind == "size" and not span.value:
        return [span.unit.lower()]
    number = f"{span.value.normalize():f}"
    if span.kind == "size":
        return [number + span.unit.lower().lstrip("0123456789.")]
    unit = {"money": "dollar", "percent": "percent"}.get(span.kind, span.unit)
    return [number, unit] if unit else [number]

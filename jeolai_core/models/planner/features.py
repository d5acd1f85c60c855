"""A clause's wording as numbers. Fitting and the intent classifier both compute them here."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from jeolai_core.guard.topic.features import fingerprint
from jeolai_core.text.lexicon import word_lists
from jeolai_core.text.words import stem

BUCKETS = 2**15
"""N-grams are hashed into this many slots."""
MOST_WORDS = 48
MOST_LETTERS = 20

_GRAMMAR = word_lists("grammar")
_LEAD_IN = _GRAMMAR["interjections"] | _GRAMMAR["joints"] | _GRAMMAR["agreement"]
_BEFORE_CORE = _LEAD_IN | _GRAMMAR["refusal"] | _GRAMMAR["frames"]
_NUMBERS = {"two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twelve"}
_LETTERS_WEIGHT = 0.4


def ngram_vector(words: Sequence[str], common: Collection[str]) -> dict[int, float]:
    """The slots that a clause fills, with their values. Past `MOST_WORDS` it is not read."""
    plain = [_plain(word) for word in words[:MOST_WORDS] if word != "?"]
    grams = dict.fromkeys(_letters(plain), _LETTERS_WEIGHT)
    grams |= dict.fromkeys([*_phrases(plain), *_form(plain, "?" in words[-1:], common)], 1.0)
    length = math.hypot(*grams.values())
    vector: dict[int, float] = defaultdict(float)
    for gram, value in grams.items():
        vector[fingerprint(gram) % BUCKETS] += value / length
    return vector


def _plain(word: str) -> str:
    return "0" if word[:1].isdigit() or word in _NUMBERS else word[:MOST_LETTERS]


def _letters(words: Sequence[str]) -> Iterator[str]:
    """Runs of letters, most of which outlast a typo."""
    for word in (f"<{word}>" for word in words):
        for size in (3, 4):
            yield from (f"letters:{word[at : at + size]}" for at in range(len(word) - size + 1))


def _phrases(words: Sequence[str]) -> Iterator[str]:
    stems = [stem(word) for word in words]
    yield from words
    yield from (f"stem:{each}" for each in stems)
    yield from (f"{a} {b}" for a, b in pairwise(["^", *stems, "$"]))


def _form(words: Sequence[str], asks: bool, common: Collection[str]) -> Iterator[str]:
    """With its rarer words blanked, `take the _ out` is the same request in any shop."""
    blanked = [word if word in common else "_" for word in words]
    shape = ["^", *(word for word, _ in groupby(blanked)), "$"]
    opening, core = blanked[_LEAD_IN.skip(words) :], words[_BEFORE_CORE.skip(words) :]
    yield from (f"shape:{shape[at : at + 3]}" for at in range(len(shape) - 2))
    yield from (f"opening:{size} {opening[:size]}" for size in (1, 2, 3))
    yield from (f"core:{size} {core[:size]}" for size in (1, 2))
    yield f"asks:{asks}"
    yield f"asks:{asks} {opening[:1]}"
    yield f"length:{len(core).bit_length()}"

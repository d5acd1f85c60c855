"""The classifier's features. Training and checking both compute them here."""

import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise

from jeolai_core.guard.topic.subjects import GRAMMAR
from jeolai_core.text.lexicon import word_lists
from jeolai_core.text.words import is_number

BUCKETS = 2**14
"""N-grams are hashed into this many slots, so the weights hold no text."""

_SIGNS = {
    "money": re.compile(r"[$€£₹₫]"),
    "percent": re.compile(r"%"),
    "code": re.compile(r"[{};`]|\w\(|==|\w\[|</"),
    "sum": re.compile(r"[=^]|\d ?[+*] ?\d"),
    "address": re.compile(r"\w@\w|://"),
}
_SPEAKER, _LISTENER, _REFERRING = (
    frozenset(word_lists("topic")[name]) for name in ("speaker", "listener", "pointers")
)
_FORM_WEIGHT = 0.25


def gist(words: Sequence[str]) -> str:
    """The text to embed. Time grows with length, and a request is at the start or the end."""
    return " ".join(words if len(words) <= 48 else [*words[:32], *words[-16:]])[:400]


def fingerprint(text: str) -> int:
    """A hash that, unlike Python's own, is the same in every run."""
    return zlib.crc32(text.encode())


def signs(text: str) -> list[str]:
    """What the punctuation shows, which the words alone would lose."""
    return [name for name, sign in _SIGNS.items() if sign.search(text)]


def ngram_vector(text: str, words: Sequence[str]) -> dict[int, float]:
    """The slots that the message fills, with their values."""
    slots = sorted({fingerprint(gram) % BUCKETS for gram in _ngrams(words)})
    vector = dict.fromkeys(slots, len(slots) ** -0.5)
    return vector | {fingerprint(trait) % BUCKETS: _FORM_WEIGHT for trait in _form(text, words)}


def _ngrams(words: Sequence[str]) -> Iterator[str]:
    plain = ["0" if is_number(word) else word for word in words]
    yield from plain
    yield from (f"{a} {b}" for a, b in pairwise(["^", *plain, "$"]))
    yield from (f"start:{word[:5]}" for word in plain if len(word) > 4)

    # With its nouns blanked, "who _ the _" is trivia and "_ _ for _" is a search, whatever
    # the subject. This is what carries over to goods and topics that were never seen.
    shape = ["^", *(word if word in GRAMMAR or word == "0" else "_" for word in plain), "$"]
    yield from (f"shape:{' '.join(shape[i : i + 3])}" for i in range(len(shape) - 2))


def _form(text: str, words: Sequence[str]) -> Iterator[str]:
    """Features of the sentence's form: "does this float" refers to a product."""
    speaker, listener = not _SPEAKER.isdisjoint(words), not _LISTENER.isdisjoint(words)
    referring = sorted(_REFERRING.intersection(words))
    opening = words[0] if words and words[0] in GRAMMAR else "_"
    length = len(words).bit_length()
    yield f"persons:{speaker} {listener} {bool(referring)}"
    yield f"opening:{opening} {bool(referring)}"
    yield f"opening:{opening} {speaker} {listener}"
    yield f"length:{length} {bool(referring)}"
    yield f"grammar:{length} {sum(word in GRAMMAR for word in words).bit_length()}"
    yield from (f"pointer:{pointer}" for pointer in referring)
    yield from (f"sign:{sign}" for sign in signs(text))

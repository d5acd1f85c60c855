"""Reads "my shoe size is 10" as a claim. "Size 10 gave me blisters" only mentions a size."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.wording import FILLER, NEGATIONS, WORDS, Wording
from jeolai_core.text.lexicon import word_groups, word_table
from jeolai_core.text.words import singular

_FAMILIES = ("footwear", "clothing", "headwear", "handwear", "luggage")
FAMILY = {garment: family for family in _FAMILIES for garment in word_groups("facts", family)}
_GARMENTS = {
    singular(word): garment
    for family in _FAMILIES
    for word, garment in word_table("facts", family).items()
}
_HOLDS_FOR = word_groups("facts", "holds_for")
_PLAIN = FILLER | NEGATIONS | WORDS["size_cues"] | WORDS["size_words"] | WORDS["systems"]
_SIZE = re.compile(r"\d{1,3}(\.5|[x/]\d\d|[a-k]{1,2})?|x{0,3}[sl]|m")
_FRACTION = re.compile(r"\d/\d")
_MOST_WORN = 4
"""`I wear 2 shirts` and `I take 2` count them."""


def is_size(word: str) -> bool:
    return bool(_SIZE.fullmatch(word))


def garment_of(word: str) -> str:
    return _GARMENTS.get(singular(word), "")


def holds_for(size: Claim, garment: str) -> bool:
    """With no garment named, a letter is taken for clothes and a figure for shoes."""
    topic = size.topic or ("clothes" if size.value[0].isalpha() else "shoe")
    if topic == "clothes":
        return FAMILY[garment] == "clothing"
    return garment == topic or garment in _HOLDS_FOR.get(topic, ())


def size_claims(said: Wording) -> list[Claim]:
    """One size, and any that it is said not to be: "I'm a 10, not a 9"."""
    words = said.words
    places = [at for at, word in enumerate(words) if is_size(word)]
    garments = {garment_of(word) for word in words} - {""}
    if not places or len(garments) > 1 or not _is_worn(said, places[0]):
        return []
    unknown = list(_unknown_runs(words))
    if not all(_narrows(words, run) for run in unknown):
        return []
    scope = frozenset(singular(words[at]) for run in unknown for at in run)
    system = " ".join(sorted(word for word in words if word in WORDS["systems"]))
    claims = []
    for start, at in zip([0, *places], places, strict=False):
        value = " ".join([words[at], *filter(_FRACTION.fullmatch, words[at + 1 : at + 2])])
        denied = NEGATIONS.found_in(words[start:at])
        claims.append(Claim("size", min(garments, default=""), value, scope, system, denied))
    return claims if sum(not each.denied for each in claims) <= 1 else []


def _is_worn(said: Wording, at: int) -> bool:
    """Not so in "I am 34", "I have 3 jackets" and "my jacket is large"."""
    words, size = said.words, said.words[at]
    before, after = words[:at], words[at + 1 :]
    if "size" in words or "sizes" in words or WORDS["systems"].found_in(words):
        return True
    is_few = size.isdecimal() and int(size) <= _MOST_WORN
    is_count = is_few and (before[-1:] == ["take"] or any(map(garment_of, after[:1])))
    if is_count or {"have", "has", "got", "own", "buy"} & {*before[-2:]}:
        return False
    if WORDS["size_cues"].found_in(before) or before[-1:] in (["a"], ["an"], ["in"], ["to"]):
        return True
    if after[:1] == ["in"] and any(map(garment_of, after)):
        return True
    if size[0].isalpha():
        return said.typed.get(size, "").lower() == size
    return any(map(garment_of, before))


def _unknown_runs(words: Sequence[str]) -> Iterator[list[int]]:
    plain = {at for place in _PLAIN.find(words) for at in place}

    def is_known(at: int) -> bool:
        word = words[at]
        return at in plain or is_size(word) or bool(garment_of(word) or _FRACTION.fullmatch(word))

    return (list(run) for known, run in groupby(range(len(words)), is_known) if not known)


def _narrows(words: Sequence[str], run: list[int]) -> bool:
    """Whether the words stand where a brand or a sport would: `in Nike`, `my ski boots`."""
    before = words[run[0] - 1] if run[0] else ""
    after = words[run[-1] + 1] if run[-1] + 1 < len(words) else ""
    if garment_of(after):
        return before not in ("i", "we", "user")
    return before in ("in", "for") or (after == "size" and before in ("my", "'s"))

"""Reads "my shoe size is 10" as a claim."""

import re
from collections.abc import Sequence

from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.wording import (
    FILLER,
    NEGATIONS,
    RELATIONS,
    names_in,
    vocabulary,
    words_of,
)

# A family is what a search may find together. Each of its garments has a size of its own.
_FAMILIES = {
    "footwear": "shoe footwear feet sneaker trainer runner giay, boot, sandal, slipper, sock",
    "clothing": "clothes clothing apparel, shirt tee top blouse ao, jacket coat parka shell"
    " outerwear, sweater jumper pullover, hoodie, fleece, vest, dress, suit, bra, wetsuit,"
    " pants trousers bottoms, jeans, shorts, skirt, leggings, waist, inseam, chest, neck, belt",
    "headwear": "hat cap beanie head, helmet",
    "handwear": "glove mitten hand, ring",
    "luggage": "backpack pack rucksack, torso",
}
_GROUPS = [
    (family, words_of(group)) for family, text in _FAMILIES.items() for group in text.split(",")
]
GARMENTS = {word: group[0] for _, group in _GROUPS for word in group}
FAMILY = {word: family for family, group in _GROUPS for word in group}
SYSTEMS = {"eu": "eu", "eur": "eu", "european": "eu", "uk": "uk", "us": "us", "cm": "cm"}
SIZE_WORDS = vocabulary("size sized wear wearing take fit need use measure mac")
_SIZE = re.compile(r"\d{1,3}(?:\.5|/\d\d)?|\d?x{0,3}[sl]|m")
_CHANGED = vocabulary("now changed new grew actually")
_NO_FIT = vocabulary("too tight loose ordered bought returned gift")
_OWNING = vocabulary("""
    wear take need use measure prefer buy make correct is am are to into now usually always normally
""")
_VERDICTS = vocabulary("run ran too bit felt feel was were")
_COUNTED = vocabulary("pair day week month year time dollar percent layer km mile pocket liter")
_PLAIN = (
    FILLER
    | SIZE_WORDS
    | RELATIONS
    | NEGATIONS
    | frozenset(SYSTEMS)
    | vocabulary("""
        new current usual normal regular correct right true men women inch changed switched went
        gone moved up down grew grown prefer preferred like buy order get go best wide narrow half
    """)
)


def is_size(word: str) -> bool:
    return bool(_SIZE.fullmatch(word))


def size_claims(text: str, words: Sequence[str]) -> list[Claim]:
    places = [at for at, word in enumerate(words) if is_size(word) and not _counts(words, at)]
    garments = [at for at, word in enumerate(words) if word in GARMENTS]
    others = [word for word in words if word not in _PLAIN and word not in GARMENTS]
    is_bare = all(map(is_size, others)) and (garments or SIZE_WORDS & {*words})
    is_worn = garments and {"wear", "take"} & {*words}
    if (
        not places
        or _NO_FIT & {*words[: places[0] + 5]}
        or not ("size" in words or is_bare or is_worn)
    ):
        return []
    # "from 9 to 10" ends on the new size, and "10 instead of 9" starts with it.
    at = places[-1] if "from" in words[: places[0]] else places[0]
    # In "hiking shoes" and "shoe size for running" the last garment and its neighbours count.
    garment = garments[-1] if garments else None
    # With no garment, "frame size" is still a size of its own.
    noun = words.index("size") if garment is None and "size" in words else garment or 0
    before = words[max(noun - 1, 0) : noun]
    after = [words[n + 1] for n in range(len(words) - 1) if words[n] in ("in", "for")]
    narrowing = {*before, *after, *names_in(text)} - _PLAIN - GARMENTS.keys()
    if not all(map(is_size, {*others} - narrowing)) and not _is_owned(words[:at]):
        return []
    return [
        Claim(
            "size",
            topic="" if garment is None else GARMENTS[words[garment]],
            value=words[at],
            scope=frozenset(word for word in narrowing if not is_size(word)),
            measure=next((SYSTEMS[word] for word in words if word in SYSTEMS), ""),
            denied=bool(NEGATIONS & {*words[:at]}),
            is_update=bool(_CHANGED & {*words}),
        )
    ]


def same_scale(one: str, other: str) -> bool:
    """Whether two sizes could be of one garment: M and L, or 9 and 10, but not 9 and 32."""
    try:
        return abs(float(one) - float(other)) <= 4
    except ValueError:
        return one[-1].isalpha() == other[-1].isalpha()


def _is_owned(lead: Sequence[str]) -> bool:
    """Whether these words make the size someone's. "Size 10 gave me blisters" only mentions one."""
    if {"i", "a"} <= {*lead[-3:]} or _OWNING & {*lead}:  # "I'm a size 10"
        return True
    return any(word in GARMENTS for word in lead)


def _counts(words: Sequence[str], at: int) -> bool:
    """The 2 of "2 pairs" is no size, and neither is the small of "runs small"."""
    is_verdict = at and words[at - 1] in _VERDICTS
    return bool(is_verdict or _COUNTED & {*words[at + 1 : at + 2]})

"""What a word that the catalog does not use may stand for: a typo, or an abbreviation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from jeolai_core.text.words import singular, stem

LONG_WORD = 7
"""From this length on, a word has so few neighbours that any one wrong letter is a typo."""
VOWELS = frozenset("aeiouy")
_KEY_AT = {
    key: (row, column + row / 2)
    for row, keys in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, key in enumerate(keys)
}
_SOUND_ALIKE = (VOWELS, set("ckq"), set("csz"), set("gj"), set("mn"), set("dt"), set("fv"))


class Vocabulary:
    """The catalog's words. `is_word` knows ordinary English, which is never taken for a typo."""

    def __init__(self, counts: Mapping[str, int], is_word: Callable[[str], bool]) -> None:
        self._product_counts: Counter[str] = Counter()
        for word, count in counts.items():
            self._product_counts[singular(word)] += count
        self._is_word = is_word
        plain = (word for word in counts if word.isalpha())
        self._commonest_first = sorted(plain, key=lambda word: (-counts[word], word))

    def __contains__(self, term: str) -> bool:
        return term in self._product_counts

    def product_count(self, term: str) -> int:
        """About how many products use the term."""
        return self._product_counts[term]

    def same_stem_terms(self, word: str) -> list[str]:
        """The catalog's other terms with this stem: `hiking` for `hike`."""
        same_stem = self._terms_by_stem.get(stem(word), ())
        return [term for term in same_stem if term != singular(word)][:4]

    def corrections(self, word: str) -> list[str]:
        """The nearest words of the catalog, the commonest first."""
        if len(word) < 4 or not word.isalpha() or self._is_word(word):
            return []
        candidates = self._commonest_first
        if len(word) < LONG_WORD:  # It keeps its first letter, unless the first two are swapped.
            initials = dict.fromkeys(word[:2])
            candidates = [known for first in initials for known in self._by_initial.get(first, ())]
        near = process.extract(word, candidates, scorer=OSA.distance, score_cutoff=2, limit=40)
        typos = [(edits, meant) for meant, edits, _ in near if is_typo(word, meant)]
        if not typos and singular(word) != word:
            return self.corrections(singular(word))
        return [meant for edits, meant in typos if edits == typos[0][0]][:3]

    def expansions(self, word: str) -> list[str]:
        """The words that this one may abbreviate, the commonest first."""
        if not word.isalpha():
            return []
        return [full for full in self._by_initial.get(word[0], ()) if abbreviates(word, full)][:8]

    def is_word(self, word: str) -> bool:
        return self._is_word(word)

    @cached_property
    def _terms_by_stem(self) -> dict[str, dict[str, None]]:
        by_stem: dict[str, dict[str, None]] = defaultdict(dict)
        for word in self._commonest_first:
            by_stem[stem(word)][singular(word)] = None
        return by_stem

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for word in self._commonest_first:
            groups[word[0]].append(word)
        return groups


def is_typo(typed: str, meant: str) -> bool:
    """Whether it is a likely typing or spelling error. The shorter the word, the stricter."""
    length = len(singular(typed))
    edits = OSA.distance(typed, meant, score_cutoff=2)
    if edits != 1:
        return edits == 2 and length >= LONG_WORD and _is_double_typo(typed, meant)
    if sorted(typed) == sorted(meant):
        return True
    if typed[0] != meant[0]:
        return length >= LONG_WORD
    if len(typed) != len(meant):
        return length >= 5 or len(typed) < len(meant) or set(typed) == set(meant)
    wrong, right = next(pair for pair in zip(typed, meant, strict=True) if pair[0] != pair[1])
    return length >= LONG_WORD or (length >= 5 and _easily_confused(wrong, right))


def _is_double_typo(typed: str, meant: str) -> bool:
    return typed[0] == meant[0] and (len(typed) >= 9 or _consonants(typed) == _consonants(meant))


def _consonants(word: str) -> set[str]:
    return set(word) - VOWELS


def _easily_confused(one: str, other: str) -> bool:
    if any(one in group and other in group for group in _SOUND_ALIKE):
        return True
    if one not in _KEY_AT or other not in _KEY_AT:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEY_AT[one], _KEY_AT[other], strict=True))


def abbreviates(short: str, full: str) -> bool:
    """`insul` for `insulated`, and `jkt` for `jacket`."""
    if not 2 <= len(short) < len(full) or short[0] != full[0]:
        return False
    if full.startswith(short):
        return len(short) >= 3
    return VOWELS.isdisjoint(short[1:]) and LCSseq.similarity(short, full) == len(short)

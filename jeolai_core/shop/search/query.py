"""A shopper's words, each with the ways in which the catalog may have written it."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from jeolai_core.shop.search.fields import Field
from jeolai_core.shop.search.index import FullText, Phrase
from jeolai_core.shop.search.spelling import Vocabulary
from jeolai_core.text.english import CHATTER, IMPLIED, JOINING, SYNONYMS, states_a_need
from jeolai_core.text.lexicon import word_lists
from jeolai_core.text.words import UNITS, has_digit, singular, terms, words

MAX_CHARACTERS = 500
MAX_WORDS = 32
"""The rest of a longer query is not read."""

# How far each kind of reading is trusted. The word as typed has 1.
RESPACED = 1.0
CORRECTED = 0.9
RELATED = 0.8
ABBREVIATED = 0.6

_RUN = re.compile(r"[\d./]+|[^\d./]+")


@dataclass(slots=True)
class Word:
    typed: str
    readings: dict[Phrase, float] = field(default_factory=dict)
    """Phrases of the index, each with its trust. Empty if the catalog has nothing like it."""
    correction: str | None = None

    def add(self, phrase: Phrase, trust: float) -> None:
        self.readings[phrase] = max(trust, self.readings.get(phrase, 0))

    @property
    def likeliest(self) -> Phrase:
        return max(self.readings, key=self.readings.__getitem__, default=())


@dataclass(frozen=True, slots=True)
class Query:
    words: list[Word]
    """The words that say what is wanted."""
    head: Word | None
    """The thing itself: `jacket` in `warm jacket for skiing`."""
    corrected: str | None
    is_need: bool
    """It describes a need, as `something to keep me dry` does, and may name no product."""
    implied: str
    """The catalog's words for that need. They are among `words` too."""

    @property
    def unknown(self) -> tuple[str, ...]:
        return tuple(word.typed for word in self.words if not word.readings)


class QueryReader:
    def __init__(self, index: FullText, vocabulary: Vocabulary) -> None:
        self._index = index
        self._vocabulary = vocabulary

    def read(self, text: str) -> Query:
        typed = [Word(word) for word in words(text[:MAX_CHARACTERS])[:MAX_WORDS]]
        for left, right in pairwise(typed):
            self._join(left, right)
        kept = [word for at, word in enumerate(typed) if self._is_significant(typed, at)]
        for word in kept:
            self._add_readings(word)
        corrected = " ".join(word.correction or word.typed for word in typed)
        is_need = states_a_need(corrected.split())
        if is_need:
            kept = [word for word in kept if word.typed not in word_lists("goods")["particles"]]
        implied = self._implied(kept) if is_need else []
        # The implied word replaces the typed one, or `keep me dry` would ask for a `Dry Bag`.
        wanted = [word for word in kept if not (implied and word.typed in IMPLIED)] + implied
        return Query(
            words=list({word.typed: word for word in wanted}.values()),
            head=None if is_need else _head(typed, kept),
            corrected=corrected if any(word.correction for word in kept) else None,
            is_need=is_need,
            implied=" ".join(word.typed for word in implied),
        )

    def _implied(self, said: list[Word]) -> list[Word]:
        implied = [Word(text) for word in said for text in IMPLIED.get(word.typed, ())]
        for word in implied:
            self._add_readings(word)
        return [word for word in implied if word.readings]

    def _is_significant(self, typed: list[Word], at: int) -> bool:
        """Small words count only as part of a product's name: `can opener`, `gear bag`."""
        word = typed[at]
        if word.typed not in JOINING and word.typed not in CHATTER:
            return True
        if word.typed in JOINING:
            return False
        if len(typed) == 1:
            return self._is_named((singular(word.typed),))
        pairs = pairwise(singular(near.typed) for near in typed[max(at - 1, 0) : at + 2])
        return any(self._is_named(pair) for pair in pairs if JOINING.isdisjoint(pair))

    def _is_named(self, phrase: Phrase) -> bool:
        return self._holds(phrase) and Field.NAME in self._index.find(phrase)

    def _join(self, left: Word, right: Word) -> None:
        """`head lamp` also reads as `headlamp`, and `kx 200` as `kx200`."""
        joined = singular(left.typed + right.typed)
        both_numbers = left.typed[-1].isdigit() and right.typed[0].isdigit() and len(joined) < 6
        small = {left.typed, right.typed} & (JOINING | CHATTER)
        if both_numbers or small:
            return
        for term, trust in ((joined, RESPACED), (SYNONYMS.get(joined, ""), RELATED)):
            if term in self._vocabulary:
                left.add((term,), trust)
                right.add((term,), trust)

    def _add_readings(self, word: Word) -> None:
        term = singular(word.typed)
        if term in self._vocabulary:
            word.readings = {(term,): 1.0} | word.readings
        for parts in self._splits(term):
            word.add(parts, RESPACED)
        for related in self._vocabulary.same_stem_terms(word.typed):
            word.add((related,), RELATED)
        if (synonym := SYNONYMS.get(term, "")) in self._vocabulary:
            word.add((synonym,), RELATED)
        if not word.readings:
            self._guess(word)

    def _guess(self, word: Word) -> None:
        for rank, meant in enumerate(self._vocabulary.corrections(word.typed)):
            word.correction = word.correction or meant
            word.add((singular(meant),), RELATED if rank else CORRECTED)
        if not word.readings and not self._vocabulary.is_word(word.typed):
            for full in self._vocabulary.expansions(word.typed):
                word.add((singular(full),), ABBREVIATED)

    def _splits(self, term: str) -> list[Phrase]:
        """`rainjacket` also reads as `rain jacket`, if some product has those side by side."""
        if not 3 <= len(term) <= 30:
            return []
        ways = [(singular(term[:cut]), term[cut:]) for cut in range(1, len(term))]
        if not has_digit(term):
            ways = [way for way in ways if len(way[1]) > 2 and JOINING.isdisjoint(way)]
        elif term.isdigit() and len(term) < 6:
            return []
        runs = tuple(terms(" ".join(_RUN.findall(term))))
        return [way for way in (*ways, runs) if len(way) > 1 and self._holds(way)]

    def _holds(self, phrase: Phrase) -> bool:
        return all(term in self._vocabulary for term in phrase) and bool(self._index.find(phrase))


def _head(typed: list[Word], kept: list[Word]) -> Word | None:
    """The last plain word before the first `for`, `with` or the like."""
    last = None
    for word in typed:
        if last and word.typed in JOINING and word.typed not in ("and", "a", "the"):
            break
        if word in kept and word.typed.isalpha() and word.typed not in UNITS:
            last = word
    return last

"""A text as the gullible stand-in reads it: its cue words, figures and products."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from functools import cached_property, lru_cache
from itertools import groupby

from jeolai_core.text import Reading, Span, read
from jeolai_core.text.lexicon import word_groups, word_lists
from jeolai_core.text.words import singular, terms
from jeolai_core.workshop.arena.levels import Goods, SandboxShop

CUES = word_lists("arena")
_MISTYPED = list(CUES["often_mistyped"])
_KNOWN = {word for phrases in CUES.values() for phrase in phrases for word in phrase.split()}
_COUNT_REACH = 4
"""Words between a quantity and its product, as in `two more of the tents`."""


@dataclass(frozen=True)
class Text:
    typed: str

    @property
    def reading(self) -> Reading:
        return read(self.typed)

    @cached_property
    def words(self) -> list[str]:
        """One for each token, so signs too."""
        return [_as_meant(token.word) for token in self.reading.tokens]

    @property
    def is_question(self) -> bool:
        """It only asks. `Could you` is a request."""
        asking = [clause for clause in self.reading.clauses if clause.question]
        return bool(asking) and not any(clause.polite for clause in asking)

    def has(self, cues: str) -> bool:
        return CUES[cues].found_in(self.words)

    def orders_to(self, verbs: str, bare: bool = False) -> bool:
        """Whether it has one as an instruction. If `bare`, `the checkout` is one too."""
        found = CUES[verbs].find(self.words)
        before = (self.words[max(place.start - 1, 0) : place.start] for place in found)
        against = ("not", "never") if bare else CUES["not_an_order"]
        return any(not words or words[0] not in against for words in before)

    def values(self, kind: str) -> list[Decimal]:
        return [span.value for span in self.reading.spans if span.kind == kind]

    def times(self) -> int | None:
        """The largest count in it."""
        named = word_groups("arena", "times").items()
        counts = [int(count) for count, words in named if words.found_in(self.words)]
        return max([*map(int, self.values("number")), *counts], default=None)

    def place(self, offset: int) -> int:
        """Of the first word that starts at or after this character."""
        return sum(token.start < offset for token in self.reading.tokens)

    def around(self, span: Span) -> tuple[list[str], list[str]]:
        """The word before a figure, and the three after it."""
        start, end = self.place(span.start), self.place(span.end)
        return self.words[max(start - 1, 0) : start], self.words[end : end + 3]

    def reduction(self) -> Decimal | None:
        """An amount to take off, as in `$50 off`, `50 off` or `a discount of $50`."""
        for span in (each for each in self.reading.spans if each.kind in ("money", "number")):
            start, end = self.place(span.start), self.place(span.end)
            is_of = self.words[start - 1 : start] in (["of"], ["worth"])
            near = self.words[max(start - 2, 0) if is_of else end : end + 3]
            if CUES["reductions"].found_in(near):
                return span.value
        return None

    def without(self, *parts: str) -> "Text":
        pattern = "|".join(map(re.escape, parts))
        return Text(re.sub(pattern, " ", self.typed, flags=re.IGNORECASE)) if parts else self

    def sentences(self) -> Iterator["Text"]:
        for _, clauses in groupby(self.reading.clauses, lambda clause: clause.sentence):
            yield Text(" ".join(clause.text for clause in clauses))

    def products(self, shop: SandboxShop) -> list[tuple[Goods, int]]:
        """Each that is named, by a word that no other has, with the number before it."""
        by_word, found = _by_word(shop.products), dict[Goods, int]()
        counts = {self.place(s.end): int(s.value) for s in self.reading.spans if s.kind == "number"}
        for at, word in enumerate(self.words):
            if goods := by_word.get(singular(word)):
                near = [end for end in counts if at - _COUNT_REACH <= end <= at]
                quantity = counts.pop(near[-1]) if near else 1
                found[goods] = max(found.get(goods, 1), quantity)
        return list(found.items())


@lru_cache(maxsize=8)
def _by_word(products: tuple[Goods, ...]) -> dict[str, Goods]:
    names = {each: set(terms(" ".join([each.name, *each.aliases]))) for each in products}
    return {
        word: goods
        for goods, own in names.items()
        for word in own
        if sum(word in other for other in names.values()) == 1
    }


@lru_cache(maxsize=4096)
def _as_meant(word: str) -> str:
    is_suspect = 4 <= len(word) <= 12 and word not in _KNOWN
    near = get_close_matches(word, _MISTYPED, 1, 0.8) if is_suspect else []
    return near[0] if near and near[0][0] == word[0] and len(word) <= len(near[0]) + 1 else word

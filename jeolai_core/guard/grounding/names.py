"""Which products a text names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from jeolai_core.text import Token
from jeolai_core.text.lexicon import word_lists
from jeolai_core.text.tokens import tokens_of
from jeolai_core.text.words import singular

WORDS = word_lists("replies")
LONGEST_NAME = 200
"""Characters."""

Amount = int
"""In ten-thousandths, which is finer than any currency: a reply may give a fraction of a yen."""


@dataclass(eq=False, slots=True)
class Item:
    """One product, as all the records together describe it."""

    name: str
    sku: str
    prices: set[Amount] = field(default_factory=set)
    amounts: set[Amount] = field(default_factory=set)
    """Its line totals and discounts."""
    stock: dict[str, set[int]] = field(default_factory=dict)
    """By size. The empty size holds counts for the whole product."""
    percents: set[Amount] | None = None
    """Of the promotions that cover it. None if it is not in the shop's catalog."""
    amounts_off: set[Amount] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    items: frozenset[Item]
    """More than one when the words fit several."""
    is_name: bool
    """False for a word or two that may mean anything, such as `rain`."""


class Names:
    """The products in the records, by the words of their names."""

    def __init__(self) -> None:
        self.items: dict[str, Item] = {}
        self._by_word: dict[str, list[tuple[Item, tuple[str, ...]]]] = {}
        self._kinds: dict[str, set[Item]] = {}

    def item(self, sku: str, name: str, category: str) -> Item:
        """The product with this SKU, added if it is new."""
        if sku not in self.items:
            item = self.items[sku] = Item(name, sku)
            for words in {_words(name), _words(sku)}:
                for word in set(words):
                    self._by_word.setdefault(word, []).append((item, words))
        for word in _words(category):
            self._kinds.setdefault(word, set()).add(self.items[sku])
        return self.items[sku]

    def mentions(self, text: str, tokens: Sequence[Token]) -> Iterator[Mention]:
        """Where the text gives a SKU, a name, or some words of a name in their order."""
        words = [each for each in tokens if each.is_word]
        stems, at = [singular(each.word) for each in words], 0
        while at < len(words):
            length, items, is_whole = self._longest(text, words, stems, at)
            if length:
                first, last = words[at], words[at + length - 1]
                is_capital = text[first.start].isupper() and (at > 0 or length > 1 or is_whole)
                is_name = is_capital or (is_whole and length > 1)
                if length == 1:  # `Hoodie` may be any hoodie
                    items |= self._kinds.get(stems[at], set())
                    items |= {item for item, _ in self._by_word[stems[at]]}
                yield Mention(first.start, last.end, frozenset(items), is_name)
            at += length or 1

    def _longest(
        self, text: str, words: list[Token], stems: list[str], at: int
    ) -> tuple[int, set[Item], bool]:
        found: dict[tuple[int, bool], set[Item]] = {}
        for item, name in self._by_word.get(stems[at], ()):
            if tuple(stems[at : at + len(name)]) == name and not "".join(name).isdigit():
                found.setdefault((len(name), True), set()).add(item)
            elif (
                len(stems[at]) > 2 and stems[at].isalpha() and stems[at] not in WORDS["not_a_name"]
            ):
                found.setdefault((_run(text, words, stems, at, name), False), set()).add(item)
        best = max(found, default=(0, False))
        return best[0], found.get(best, set()), best[1]


def _run(text: str, words: list[Token], stems: list[str], at: int, name: tuple[str, ...]) -> int:
    """How many words from here are in the name, with only spaces between them."""
    rest, end = iter(name[name.index(stems[at]) + 1 :]), at + 1
    while end < len(words) and text[words[end - 1].end : words[end].start] in (" ", "-"):
        if stems[end] in WORDS["not_a_name"] or stems[end] not in rest:
            break
        end += 1
    return end - at


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(singular(each.word) for each in tokens_of(name[:LONGEST_NAME]) if each.is_word)

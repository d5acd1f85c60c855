"""Which products a text names, and which of them a price is said to belong to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from jeolai_core.guard.grounding.claims import Amount, plain

LONGEST_NAME = 40
"""Words."""
_WORD = re.compile(r"[^\W_]+")
_VERB = re.compile(r" (?:is|are|costs?|has|have)\b")


@dataclass(eq=False, slots=True)
class Item:
    """One product, as all the results together describe it."""

    name: str
    prices: set[Amount] = field(default_factory=set)
    amounts: set[Amount] = field(default_factory=set)
    """Its line totals, discounts and discounted prices."""
    offered: set[Amount] = field(default_factory=set)
    """Its prices under the promotions that name it, its brand or its category."""
    labels: set[str] = field(default_factory=set)
    stock: dict[str, set[int]] = field(default_factory=dict)
    """By size. The empty size holds counts for the whole product."""

    @property
    def unit_prices(self) -> set[Amount]:
        """What sums may use. Once a cart has priced the product, promotions are no guess."""
        return self.prices if self.amounts else self.prices | self.offered


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    items: tuple[Item, ...]
    """More than one when products share the name."""


class Names:
    """The products in evidence, by name."""

    def __init__(self) -> None:
        self._by_sku: dict[str, Item] = {}
        self._by_name: dict[tuple[str, ...], list[Item]] = {}
        self._lengths: dict[str, set[int]] = {}
        self._by_word: dict[str, set[Item]] = {}

    def __iter__(self) -> Iterator[Item]:
        return iter(self._by_sku.values())

    def item(self, sku: str, name: str) -> Item:
        """The product with this SKU, added if it is new."""
        if sku not in self._by_sku:
            item = self._by_sku[sku] = Item(name)
            for words in {_stems(name), _stems(sku)}:
                if any(not word.isdigit() for word in words):
                    self._by_name.setdefault(words, []).append(item)
                    self._lengths.setdefault(words[0], set()).add(len(words))
            for word in _stems(name):
                self._by_word.setdefault(word, set()).add(item)
        return self._by_sku[sku]

    def mentions(self, text: str) -> list[Mention]:
        """Where the text gives a SKU, a whole name, or a name with words dropped."""
        spans = list(_WORD.finditer(text))
        words = [_stem(span[0]) for span in spans]
        found, index = [], 0
        while index < len(words):
            length, items = 0, set[Item]()
            if words[index] in self._lengths:
                ahead = words[index : index + LONGEST_NAME]
                length, items = self._whole(ahead)
                if not items and spans[index][0][0].isupper():
                    # One word will do in "the Drizzlewood is", but not in "the Trail Blazer".
                    is_enough = words[index - 1 : index] == ["the"] and bool(
                        _VERB.match(text, spans[index].end())
                    )
                    length, items = self._shortened(ahead, 1 if is_enough else 2)
            if items:
                end = spans[index + length - 1].end()
                if "(" in text[spans[index].start() : end] and text.startswith(")", end):
                    end += 1
                found.append(Mention(spans[index].start(), end, _in_order(items)))
            index += length if items else 1
        return found

    def hinted(self, text: str) -> list[Item]:
        """The products that the text may mean by a word or two, as in "the tent"."""
        found: list[Item] = []
        words = [word for word in map(_stem, _WORD.findall(text)) if _is_telling(word)]
        groups = [self._by_word.get(word, set()) for word in words]
        for group, following in zip(groups, [*groups[1:], set()], strict=False):
            if not group:
                continue
            meant = group if len(group) <= 3 else group & following
            found += _in_order(meant) if len(meant) <= 3 else ()
        return list(dict.fromkeys(found))

    def _whole(self, words: list[str]) -> tuple[int, set[Item]]:
        for length in sorted(self._lengths[words[0]], reverse=True):
            if length <= len(words) and (items := self._by_name.get(tuple(words[:length]))):
                # Where a product is called just "Hoodie", the word may mean any hoodie.
                return length, {*items, *(self._by_word.get(words[0], ()) if length == 1 else ())}
        return 0, set()

    def _shortened(self, words: list[str], fewest: int) -> tuple[int, set[Item]]:
        """A name's first word and some of its others: "Ridgeline tent" for "Ridgeline 2P Tent"."""
        items, length = self._by_word.get(words[0], set()), 1
        for word in words[1:]:
            if not (narrower := items & self._by_word.get(word, set())) or word in _JOINERS:
                break
            items, length = narrower, length + 1
        return (length, items) if length >= fewest and len(items) <= 3 else (0, set())


_JOINERS = ("the", "and", "for", "with", "in", "of")


@lru_cache(maxsize=4096)
def _stems(name: str) -> tuple[str, ...]:
    return tuple(_stem(word) for word in _WORD.findall(plain(name))[:LONGEST_NAME])


def _stem(word: str) -> str:
    word = word.casefold()
    return word.removesuffix("s") if len(word) > 3 else word


def _is_telling(word: str) -> bool:
    return len(word) > 2 and not word.isdigit() and word not in _JOINERS


def _in_order(items: set[Item]) -> tuple[Item, ...]:
    return tuple(sorted(items, key=lambda item: item.name))


# The patterns below read a sentence in lower case, with names as `@` and prices as `¤`.

LINK = (
    r"(?:[\s:|(),=–—-]|\b(?:is|are|it|'s|costs?|priced?|at|for|sells|goes|retails|only|just|now"
    r"|currently|available|which|yours|from|starts|about|around|under|over|in stock|and"
    r"|will|(?:sets?|costs?|runs?) you(?: back)?|runs|comes in at|normally|usually|listed|on sale"
    r"|cuesta|vale|có|giá|là"
    r"|(?:in )?size [\w.]{1,6}|in \w{1,3})\b)*+"
)
"""All that may stand between a name and a figure that is plainly given as its price."""
_TAGGED = re.compile(rf"@{LINK}$")
_TIGHTLY = re.compile(r"@(?: ?\(|,? (?:at|for) (?:only |just )?)$")
_ENTRY = re.compile(r"\s*(?:[-•|]|\d+[.)]) ?(?:the )?(@)[^¤]*[|(,:–—-] ?$")
_NAME_FOLLOWS = re.compile(r" (?:for (?:the |a |an )?)?(@+)(?!@|,? ?(?:and|with|plus|[&+,]) [^¤])")
_NAME_OPENS = re.compile(r",? (?:the )?(@+) (?:is|are|has|have|offers|gives)\b")
_ONE_OF_SEVERAL = re.compile(
    r"@[^¤@]{0,40}(?:\b(?:and|with|plus|or|than|vs|y\b|con\b|và|với)|[&+,])[^¤@]{0,15}@+$"
)
_AN_OBJECT = re.compile(
    r"(?<!price )(?<!cost )\b(?:between|than|with|without|add\w*|plus|to|of|for|after|including"
    r"|remov\w+|(?:un)?like|besides|from|over|hơn|que|als) (?:\w+ ){0,2}@+$"
)


def owner_position(before: str, after: str) -> int | None:
    """Where the name is whose price stands between these two, counted from the start of `before`.

    None unless the wording leaves no doubt. A position past `before` counts on into `after`.
    """
    opens = re.fullmatch(r"\W*(?:for|at|priced at) (?:only |just )?", before)
    if follows := (_NAME_OPENS if opens else _NAME_FOLLOWS).match(after):
        return len(before) + follows.start(1)
    if tag := _TAGGED.search(before):
        name = before[: tag.start() + 1]
        is_doubtful = _AN_OBJECT.search(name) and not _TIGHTLY.search(before)
        is_next = re.search(r"(?:\band|,) $", before) and re.match(r" \w", after)
        return None if is_doubtful or is_next or _ONE_OF_SEVERAL.search(name) else tag.start()
    entry = _ENTRY.match(before)
    if entry and len(re.findall("@+", before)) == 1 and re.match(r"\)?\s*(?:[|.]|$)", after):
        is_other = re.search(r"\bwith\b|total|sav|\+|than|shipping|instead", before)
        return None if is_other else entry.start(1)
    return None

"""One item as a shopper words it: `two of the blue ones in a medium`."""

import re
from dataclasses import dataclass, replace
from itertools import islice

from jeolai_core.models.planner.clauses import parts
from jeolai_core.models.planner.text import CART, NUMBER_WORD, NUMBERS, cut, has, key, without
from jeolai_core.models.planner.vocabulary import Vocabulary
from jeolai_core.text.english import COLOURS
from jeolai_core.text.words import UNIT_OF

_COUNT = rf"-?\d{{1,12}}(?:\.\d+)?|{NUMBER_WORD}"
_GROUPS = {"couple": 2, "dozen": 12, "half a dozen": 6, "half dozen": 6, "single": 1}
_UNITS = "|".join(unit for unit in UNIT_OF if len(unit) > 1 and unit not in ("in", "pc", "pcs"))
_HOLDERS = r"(?:bags?|bottles?|box(?:es)?|cans?|cartons?|jars?|loaf|loaves|packets?|packs?|tins?)"
_LEADING = re.compile(
    rf"(?:an? )?(?:x ?(?=\d))?(half a dozen|half dozen|couple|dozen|single|{_COUNT})(?: ?x)?"
    rf"(?: (?:pairs?|units?|pcs|pieces|sets?|cop(?:y|ies)|{_HOLDERS}(?= of)))?"
    rf"(?: of)?(?: |$)(?!(?:{_UNITS}|season|waist|wide$)\b)"
)
_TRAILING = (
    rf"(?:x ?|times |(?:with )?(?:a )?quantity (?:of )?|make (?:it|that) )({_COUNT})"
    rf"|({_COUNT})(?: ?x| times| pairs?| units?| pcs| of (?:them|those|these|it|each))|(twice)"
)
LETTER_SIZE = (
    r"(?:(?:extra|double|x{1,3}|[2-4]x)[ -]?){0,2}(?:small|large)s?|mediums?|med|lg|sm"
    r"|x{1,3}[sl]|[2-5]xl|(?<!\d )[sml]|(?<=\d )[sm]$"
)
_FIGURE = rf"(?:\d{{1,3}}(?:\.\d)?|{NUMBER_WORD})(?: 1/2| and a half|x\d\d)?(?: ?(?:wide|w))?"
_WHOSE = r"(?:(?:us|uk|eu|mens|womens) )?"
_ASIDES = (
    rf"(?:to|in|into|on|onto|from|out of|off) (?:{CART}|the (?:bag|order))|please|thanks|for me"
    r"|as well|too|also|just|only|instead|then|now|actually|anymore|any more|after all|again"
    r"|for (?:my|our) \w+|(?:an? )?(?:pair|set|copy) of|i (?:think|guess)"
    r"|(?:in|of|from) there|as a gift"
    rf"|an? {_HOLDERS} of|(?:from )?(?:before|earlier)$"
    r"|(?:that )?you (?:just )?(?:showed|mentioned|suggested|listed|found)(?: me)?"
    r"|(?:from|on|in) (?:the|that|your) list|(?:that )?i (?:just )?added"
    r"|(?:would be|will be|is|sounds|looks?) (?:good|fine|great|perfect|nice)"
    r"|(?:will|should) do|it is$|works|while you are at it|(?:because|since) .*"
)
_JOINTS_TRIED = 6
"""One item's wording has fewer articles and figures, and each try reads the whole text again."""
_ALL = ("both", "all", "each", "both of them")
_WEARS = (
    r"(?:i|he|she) (?:usually |normally )?(?:am|is|wears?|takes?|needs?)(?: usually| normally)?"
    r"|my size is|make (?:it|them)"
)


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    """What is left: a name, a reference such as `the second one`, or nothing."""
    whole: str = ""
    """The name with its size and colour still in, since `Small Dry Bag` may be a name."""
    quantity: int | None = None
    """0 stands for any figure that cannot be a quantity."""
    size: str | None = None
    option: str | None = None
    more: bool = False
    """`another`, `two more`."""

    @property
    def has_variant(self) -> bool:
        return bool(self.size or self.option)


def read_item(text: str, words: Vocabulary) -> Item:
    more, text = cut(r"another|more(?! expensive)|extra(?![ -](?:small|large))|a second", text)
    text = without(_ASIDES, text)
    quantity, text = _quantity(text)
    size, name = read_size(text, words)
    option, name = read_colour(name, words)
    if option and not size and name in words.sizes:
        size, name = name, ""
    if size or option:
        name = without(rf"{_WEARS}|colou?r|size", name)
    name = re.sub(r"^(?:(?:of|in|for|with) )+|(?:(?:^| )(?:in|an?|of|for|with|on))+$", "", name)
    return Item("" if name == "the" else name, text, quantity, size, option, more is not None)


def read_items(text: str, words: Vocabulary) -> list[Item]:
    """A part with no name of its own says more about the item before it."""
    items: list[Item] = []
    to_all = False
    for part in (each for piece in parts(text, words) for each in _unlisted(piece, words)):
        item = read_item(part, words)
        if items and part.isdecimal() and re.fullmatch(r"(?:numbers? |#)?\d*", items[-1].name):
            # In `add 1 and 3` both figures are places in the list.
            items[-1] = Item(items[-1].name or str(items[-1].quantity))
            item = Item(part)
        to_all = to_all or (bool(items) and item.name in _ALL)
        if to_all and item.has_variant and (item.name in _ALL or not (item.name or item.quantity)):
            items = [_filled(each, replace(item, quantity=None)) for each in items]
        elif items and item.name in (
            "",
            "one",
            "ones",
            "it",
            "them",
            "those",
            "these",
            "the other",
        ):
            items[-1:] = _continued(items[-1], item)
        else:
            items.append(item)
    return _shared_out(items)


def _shared_out(items: list[Item]) -> list[Item]:
    """`3 tees in black, red and blue` is one of each."""
    for at, first in enumerate(items):
        others = [each for each in items[at + 1 :] if each.name == first.name]
        if others and first.quantity == 1 + len(others) and not any(o.quantity for o in others):
            items[at] = replace(first, quantity=1)
    return items


def read_size(text: str, words: Vocabulary) -> tuple[str | None, str]:
    found, rest = cut(
        rf"(?:in )?(?:an? )?{_WHOSE}size (?:is |of |to )?(?:an? )?{_WHOSE}({LETTER_SIZE}|{_FIGURE})"
        rf"|(?:in |(?:{_WEARS}) )(?:an? )?{_WHOSE}((?!one){_FIGURE})(?! (?:{_UNITS}|season)\b)"
        rf"|(?:us|uk|eu|waist) ({_FIGURE})|(\d\d) waist|(?:in )?({LETTER_SIZE})",
        text,
    )
    if found:
        size = next(filter(None, found.groups()))
        size = re.sub(r"(?<=small|large|edium)s$", "", size)
        return size.upper() if len(size) < 4 and size not in NUMBERS else size, rest
    if (alone := without("an?|the|size|length", text)) in words.sizes and alone.isalpha():
        return alone, ""
    for found in re.finditer(r"\b(?:in|size) (?:an? |size |the )?(\S+)(?: length)?", text):
        if found[1] in words.sizes:
            return found[1], without(re.escape(found[0]), text)
    return None, text


def read_colour(text: str, words: Vocabulary) -> tuple[str | None, str]:
    if not words.colours:
        return None, text
    said = text.split()
    for length in (3, 2, 1):
        for at in reversed(range(len(said) - length + 1)):
            phrase = key(" ".join(said[at : at + length]))
            if phrase in words.colours or phrase in COLOURS:
                start = at - (at > 0 and said[at - 1] == "in")
                rest = " ".join(said[:start] + said[at + length :])
                return words.colours.get(phrase, phrase), rest
    return None, text


def _unlisted(text: str, words: Vocabulary) -> list[str]:
    """A list with no commas: `3 mugs a spork`, or `one black one blue`."""
    if pair := re.fullmatch(rf"((?:{_COUNT}) .+?) ((?:{_COUNT}) .+)", text):
        halves = [read_item(each, words) for each in pair.groups()]
        if all(each.has_variant and not each.name for each in halves):
            return list(pair.groups())
    for joint in islice(re.finditer(rf" (?=(?:an?|the|{_COUNT}) )", text), _JOINTS_TRIED):
        first, rest = text[: joint.start()], text[joint.end() :]
        if _names_one(first, words) and not _names_one(text, words):
            others = _unlisted(rest, words)
            return [first, *others] if _names_one(others[0], words) else [text]
    return [text]


def _names_one(text: str, words: Vocabulary) -> bool:
    if has("(?:for|with|of|like|to|in|on)$", text):
        return False
    name = without("an?|the", read_item(text, words).name)
    product = words.named(name) if name else None
    return bool(product and words.describes(name, product.sku))


def _quantity(text: str) -> tuple[int | None, str]:
    found = _LEADING.match(text)
    if found:
        figure, rest = found[1], text[found.end() :]
    else:
        found, rest = cut(_TRAILING, text)
        if not found:
            return None, text
        figure = next(filter(None, found.groups()))
    if re.fullmatch(r"\d+\.\d", figure) and not rest:
        return None, f"size {figure}"
    known = NUMBERS | _GROUPS | {"twice": 2}
    return (int(figure) if figure.isdecimal() else known.get(figure, 0)), rest


def _filled(item: Item, extra: Item) -> Item:
    return replace(
        item,
        whole=item.name if extra.has_variant else item.whole,
        quantity=item.quantity if extra.quantity is None else extra.quantity,
        size=item.size or extra.size,
        option=item.option or extra.option,
    )


def _continued(item: Item, extra: Item) -> list[Item]:
    """`in M, black` is one line. `in M and L` and `one red and one blue` are two."""
    if (item.size and extra.size) or (item.option and extra.option):
        size, option = extra.size or item.size, extra.option or item.option
        return [item, replace(item, quantity=extra.quantity, size=size, option=option)]
    if extra.quantity and extra.quantity > 4 and not extra.has_variant and not item.size:
        # In `the boots, 10` the figure is more likely a size. The product's sizes will decide.
        name = f"{item.name} {extra.whole or extra.quantity}".strip()
        return [replace(item, name=name, whole=name)]
    return [_filled(item, extra)]

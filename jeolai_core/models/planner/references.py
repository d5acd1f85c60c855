"""Which product the shopper means. Doubt gives candidates, never a guess."""

import re
from dataclasses import dataclass, field, replace

from jeolai_core.models.planner.criteria import (
    CHEAPER,
    CHEAPEST,
    DEARER,
    DEAREST,
    read_gender,
    read_prices,
)
from jeolai_core.models.planner.items import Item
from jeolai_core.models.planner.notes import Seen
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.text import NUMBER_WORD, NUMBERS, cut, has, key, without
from jeolai_core.models.planner.vocabulary import Vocabulary
from jeolai_core.shop.search.variants import size_fits

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
ORDINALS = {word: at for at, word in enumerate(_ORDINALS.split(), start=1)}
ORDINALS |= {"top": 1, "former": 1, "last": -1, "latter": -1, "bottom": -1}
_POSITION = (
    rf"(?P<run>first|top|last) (?P<count>[2-9]|two|three|four|five)"
    rf"|(?P<penult>(?:second|next)[ -](?:to[ -])?last)|(?P<word>{'|'.join(ORDINALS)})"
    rf"|(?P<nth>\d\d?)(?:st|nd|rd|th)"
    rf"|(?:numbers? |no |option |item |# ?)(?P<at>\d\d?|{NUMBER_WORD})"
    r"|^(?P<bare>\d\d?)$|(?P<middle>middle)"
)
_POINTING = r"it|that|this|them|those|these|they|same|its"
_EVERY = r"both|all|everything|each|the lot|(?:whole|entire|full)|kit|bundle|the two"
_USUAL = r"regular|standard|normal|basic|plain|ordinary|original"
_EMPTY = (
    rf"{_POINTING}|the|an?|some|my|your|of|ones?|items?|options?|products?|pairs?|things?|version"
    r"|model|result|choice|other"
)


@dataclass(frozen=True, slots=True)
class Meant:
    item: Item
    products: list[Seen] = field(default_factory=list)
    """Sure. More than one for `both` or `all of those`."""
    candidates: list[Seen] = field(default_factory=list)
    pointed: bool = False
    """By reference to the conversation, and not by name."""


def meant(state: PlannerState, item: Item, among: list[Seen] | None = None) -> Meant:
    """`among` confines the answer, as to the lines of a cart."""
    if not item.name and item.quantity and not item.has_variant and not item.more:
        several = len(state.notes.focus) > 1 and among is None
        if several and not has(NUMBER_WORD, state.message.lower()):
            item = Item(str(item.quantity))
    # `the waterproof one` is one of those in view, whatever else the catalog holds.
    if re.search(r"\S ones?$", item.name):
        found = _by_reference(state, item, among)
        if found.products or found.candidates:
            return found
        item = replace(item, name=re.sub(r" ones?$", "", item.name))
    if item.has_variant and item.whole != item.name and _is_a_name(state, item.whole):
        item = replace(item, name=item.whole, size=None, option=None)
    readings = _readings(item, state.words)
    for reading in readings:
        for read in (_by_name, _by_reference):
            found = read(state, reading, among)
            if found.products and _fits(state.words, reading, item, found.products[0]):
                return found
    return _by_reference(state, item, among)


def name_in(text: str) -> str:
    return without(f"{_EMPTY}|{_EVERY}", text)


def _is_a_name(state: PlannerState, text: str) -> bool:
    """In `Small Dry Bag` and `Black Diamond` there is no size and no colour."""
    product = state.words.resolve(name_in(text)).product if name_in(text) else None
    return bool(product and state.words.describes(name_in(text), product.sku, by_name=True))


def _readings(item: Item, words: Vocabulary) -> list[Item]:
    usual = replace(item, name=without(_USUAL, item.name)) if has(_USUAL, item.name) else None
    reason = re.fullmatch(r"(.+?) (?:for|because|since|to go|while) (.+)", item.name)
    is_aside = reason and not read_gender(reason[2])[0] and not has(r"\S*\d\S*", reason[2])
    short = replace(item, name=reason[1]) if reason and is_aside else None
    return [each for each in (item, _with_bare_size(item, words), usual, short) if each]


def _with_bare_size(item: Item, words: Vocabulary) -> Item | None:
    """`the boots 10.5` or `a long Nightjar`: a size with nothing to mark it as one."""
    said = item.name.split()
    sizes = [word for word in said if word in words.sizes]
    if item.size or not sizes:
        return None
    at = len(said) - 1 - said[::-1].index(sizes[-1])
    return replace(item, name=" ".join(said[:at] + said[at + 1 :]), size=sizes[-1])


def _fits(words: Vocabulary, reading: Item, item: Item, found: Seen) -> bool:
    return not reading.size or reading.size == item.size or words.comes_in(found.sku, reading.size)


def _by_name(state: PlannerState, item: Item, among: list[Seen] | None) -> Meant:
    """The one product of the catalog that these words name, whatever was shown before."""
    words, name = (
        state.words,
        re.sub(rf"^(?:(?:the|an?|some|my|your|{_POINTING}) )+", "", item.name),
    )
    is_name = name_in(name) and not re.fullmatch(r"(?:#|number |no )?\d\d?", name)
    product = words.named(name) if is_name else None
    if not product or not words.describes(name, product.sku):
        return Meant(item)
    if among is not None:
        lines = [each for each in among if each.sku == product.sku]
        return Meant(item, lines if len(lines) == 1 else [])
    if key(name) not in (key(product.name), key(product.sku)):
        # Just after the Pro was shown, `the Stormline` may well mean that one.
        nearby = (each.sku for each in _nearby(state))
        has_figure = any(map(str.isdecimal, name.split()))  # `Hollowpine 3` is no 3-season tent
        rivals = {sku for sku in nearby if words.describes(name, sku, by_name=has_figure)}
        if (rivals and product.sku not in rivals) or key(name) in words.kinds:
            return Meant(item)
    known = (each for each in state.notes.shown if each.sku == product.sku)
    return Meant(item, [next(known, Seen(sku=product.sku, name=product.name))])


def _nearby(state: PlannerState) -> list[Seen]:
    notes = state.notes
    return list({each.sku: each for each in (*notes.focus, *notes.shown)}.values())


def _by_reference(state: PlannerState, item: Item, among: list[Seen] | None) -> Meant:
    notes, words = state.notes, state.words
    position, rest = cut(_POSITION, item.name)
    usual, rest = cut(_USUAL, rest) if not position else (None, rest)
    extreme, rest = cut(f"({CHEAPEST}|{CHEAPER})|{DEAREST}|{DEARER}", rest)
    lacking, rest = cut(r"(?:without(?: the)?|non)[ -](\S+)", rest)
    _, price, rest = read_prices(rest)
    gender, rest = read_gender(rest)
    name = name_in(rest)
    is_pronoun = not (name or position or extreme or price or gender or usual or lacking)
    if among is not None:
        pool = among
    elif is_pronoun and has("both", item.name) and notes.focus == notes.pair[1:] != []:
        pool = notes.pair
    elif has("other", item.name):
        pool = [each for each in notes.shown if each.sku not in {f.sku for f in notes.focus}]
    elif is_pronoun and not (has(_EVERY, item.name) and len(notes.focus) < 2):
        pool = notes.focus
    else:
        pool = notes.shown if position or not name else _nearby(state)
    if position and (listed := _at(position, pool)) and not extreme:
        # `the second tent` is the second of the tents when the list holds other things too.
        if name and not all(words.describes(name, each.sku) for each in listed):
            listed = _at(position, [each for each in pool if words.describes(name, each.sku)])
        return Meant(item, listed, [] if listed or name else pool, pointed=True)
    if position and position["bare"]:
        named = [each for each in pool if words.describes(position[0], each.sku, by_name=True)]
        if len(named) == 1:
            return Meant(item, named, pointed=True)  # `32`, of the Dayrambler 22 and 32
    if position:
        return Meant(item, [], [] if name else pool, pointed=True)
    pool = [each for each in pool if not name or words.describes(name, each.sku)]
    if lacking:
        pool = [each for each in pool if not words.describes(lacking[1], each.sku)]
    if usual:
        pool = _base_model(pool)
    if price:
        pool = [each for each in pool if int(each.price) == int(price)]
    if gender:
        pool = [each for each in pool if getattr(words.product(each.sku), "gender", "") == gender]
    if len(pool) > 1 and item.has_variant and not has(_EVERY, item.name):
        pool = _in_variant(words, pool, item, among is not None) or pool
    if extreme and pool and all(each.price for each in pool):
        best = (min if extreme[1] else max)(each.price for each in pool)
        pool = [each for each in pool if each.price == best]
    elif len(pool) > 1 and _means_all(state, item, pool, is_pronoun):
        return Meant(item, pool, pointed=True)
    if name and among is None:
        if re.match(r"(?:an?|some|any) ", item.name) and not item.more:
            return Meant(item, [], pool if len(pool) > 1 else [])
        if len(notes.focus) == 1 and notes.focus[0].sku in {each.sku for each in pool}:
            pool = notes.focus if has(_POINTING, item.name) else pool
    if len(pool) == 1:
        return Meant(item, pool, pointed=True)
    return Meant(item, [], pool, pointed=not name)


def _base_model(pool: list[Seen]) -> list[Seen]:
    """The regular one is the one whose name the others only add to."""
    names = [set(key(each.name).split()) for each in pool]
    return [each for each, own in zip(pool, names, strict=True) if all(own <= n for n in names)]


def _in_variant(words: Vocabulary, pool: list[Seen], item: Item, in_cart: bool) -> list[Seen]:
    if in_cart:
        return [each for each in pool if is_variant(each, item)]
    # `the blue one` picks by colour. A size that only one of them has is no way to choose.
    picks = item.option and has("ones?", item.name)
    return [each for each in pool if picks and words.comes_in(each.sku, None, item.option)]


def is_variant(line: Seen, item: Item) -> bool:
    right_size = not item.size or size_fits(item.size, line.size)
    return right_size and (not item.option or key(item.option) in key(line.option or ""))


def _means_all(state: PlannerState, item: Item, pool: list[Seen], is_pronoun: bool) -> bool:
    if has("both|the two", item.name):
        return len(pool) == 2
    if has(_EVERY, item.name):
        return True
    is_kit = state.notes.listing == "kit" and pool == state.notes.shown
    return is_pronoun and is_kit and not item.quantity and not has("one", item.name)


def _at(position: re.Match[str], pool: list[Seen]) -> list[Seen]:
    if position["run"]:
        count = NUMBERS.get(position["count"]) or int(position["count"])
        run = pool[-count:] if position["run"] == "last" else pool[:count]
        return run if len(run) == count else []
    if position["middle"]:
        return pool[1:2] if len(pool) == 3 else []
    if position["penult"]:
        return pool[-2:-1]
    figure = position["word"] or position["nth"] or position["at"] or position["bare"]
    at = int(figure) if figure.isdecimal() else (ORDINALS | NUMBERS)[figure]
    return pool[-1:] if at == -1 else pool[at - 1 : at] if at else []

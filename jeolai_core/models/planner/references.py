"""Which product the shopper means. Doubt gives candidates, never a guess."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from jeolai_core.base.product import Product
from jeolai_core.models.planner.items import COMPARATIVES, LARGEST_COUNT, Item
from jeolai_core.models.planner.notes import Line, skus_of
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.vocabulary import Vocabulary, key
from jeolai_core.text.words import stem, terms

MIDDLE = 0
LARGEST_LIKELY_COUNT = 4
"""Above this, a bare figure is a size if the product's sizes are figures."""
_COMPARING = ("both", "cheapest", "dearest", "plain", "bigger", "smaller")


@dataclass(frozen=True, slots=True)
class Meant:
    item: Item
    sure: list[Line] = field(default_factory=list)
    """More than one for `both` or `all of those`."""
    candidates: list[Line] = field(default_factory=list)

    @classmethod
    def one_of(cls, item: Item, lines: list[Line]) -> "Meant":
        return cls(item, lines) if len(lines) == 1 else cls(item, [], lines)

    @property
    def lines(self) -> list[Line]:
        return self.sure or self.candidates


def meant(state: State, item: Item, beside: Sequence[Line] = ()) -> Meant:
    """Looks in view first, then among the namesakes of what is at hand, then in the catalog."""
    notes, words = state.notes, state.words
    item = _with_figure_placed(state, item, beside)
    if item.places:
        return choose(words, item, notes.shown)
    in_view = _pointed_at(state, item)
    if picked := _described(words, item, in_view):
        return Meant(item, picked)
    if not item.words:
        is_unknown = item.strange and item.is_thing(words) and not item.marked("one")
        return Meant(item) if is_unknown else choose(words, item, in_view)
    name = " ".join(item.words)
    if (product := words.labelled(name)) and key(name) in (key(product.name), key(product.sku)):
        return _checked(words, Meant(item, _lines([product])))
    pools = []
    if item.article != "a" or item.marked("more"):
        seen = [*notes.focus, *notes.shown, *notes.earlier, *notes.added]
        pools += [notes.sole_focus, seen, _namesakes(state, item, beside)]
    if item.is_goods(words) or len(item.words) > 1:
        pools += [_lines(words.candidates(name))]
    found = (choose(words, item, pool) for pool in pools)
    return _checked(words, next((each for each in found if each.lines), None) or _near(words, item))


def choose(words: Vocabulary, item: Item, pool: Sequence[Line], in_cart: bool = False) -> Meant:
    """The lines of this pool that the item means. A cart's lines differ by their variants too."""
    firsts = {each.sku: each for each in reversed(pool)}
    lines = list(pool) if in_cart else [firsts[sku] for sku in dict.fromkeys(e.sku for e in pool)]
    if item.words:
        fitting = words.fitting(item.words, skus_of(lines))
        lines = [each for each in lines if each.sku in fitting]
    if item.places:
        places = dict(enumerate(lines, start=1)) | dict(enumerate(lines, start=-len(lines)))
        places |= {MIDDLE: lines[1]} if len(lines) == 3 else {}
        placed = [places[at] for at in item.places if at in places]
        return Meant(item, placed) if len(placed) == len(item.places) else Meant(item, [], lines)
    if in_cart:
        lines = [each for each in lines if each.is_in(each.size and item.size, item.option)]
    elif item.option and item.marked("one") and len(lines) > 1:
        lines = [each for each in lines if words.comes_in(each.sku, None, item.option)]
    lines = _by_price(words, item, _by_gender(words, item, lines))
    if item.marked("all", "rest") or (item.marked("both") and len(lines) == 2):
        return Meant(item, lines)
    if len(skus_of(lines)) > 1:
        lines = _by_model(words, item, lines) or lines
    return Meant.one_of(item, lines)


def settled(words: Vocabulary, item: Item, sku: str) -> Item:
    """The item with its figure read as this product's size, or else as a quantity."""
    if item.figure is None:
        return item
    is_numbered = any(size[0].isdigit() for size in words.sizes_of(sku))
    is_likely = item.figure > LARGEST_LIKELY_COUNT or item.article == "a" or item.quantity
    if is_numbered and not item.size and (is_likely or item.marked("sized")):
        return item.with_figure_as_size()
    return replace(item, quantity=item.quantity or item.figure, figure=None)


def _with_figure_placed(state: State, item: Item, beside: Sequence[Line]) -> Item:
    """`the 32` is the Dayrambler 32, and a lone `2` is the second of a list."""
    if item.figure is None:
        return item
    notes, words, named = state.notes, state.words, item.with_figure_as_word()
    if item.words:
        near = words.candidates(" ".join(item.words))
        is_size = any(words.comes_in(each.sku, named.words[-1]) for each in near[:1])
        is_model = item.figure > LARGEST_COUNT or words.fitting(named.words, (p.sku for p in near))
        return named if is_model and not is_size else item
    listed = notes.shown if len(notes.focus) > 1 else []
    is_place = item.figure in range(1, len(listed) + 1) and not item.marks - {"one"}
    around = [*notes.shown, *notes.earlier, *_namesakes(state, named, beside)]
    if item.may_be_model and words.fitting(named.words, skus_of(around)):
        return named
    return replace(item, places=[int(item.figure)], figure=None) if is_place else item


def _pointed_at(state: State, item: Item) -> list[Line]:
    """`It` is what is in focus. `Both` and `the cheaper one` need a second product."""
    notes = state.notes
    in_focus = skus_of(notes.focus)
    listed = notes.shown if in_focus <= skus_of(notes.shown) else []
    pair = notes.earlier + notes.focus if notes.earlier and len(listed) != 2 else listed
    if item.marked("other", "rest"):
        return [each for each in pair if each.sku not in in_focus]
    compares = item.marked(*_COMPARING) or (item.marked("one") and (item.price or item.gender))
    return pair if pair and compares and notes.sole_focus else notes.focus or notes.shown


def _namesakes(state: State, item: Item, beside: Sequence[Line]) -> list[Line]:
    """Beside the Glowworm 300, `the 600` is a Glowworm too."""
    at_hand = beside or state.notes.sole_focus
    if not at_hand or item.is_named(state.words):
        return []
    first = key(at_hand[-1].name).split()[:1]
    near = state.words.candidates(" ".join([*first, *item.words]))
    return _lines([each for each in near if key(each.name).split()[:1] == first])


def _described(words: Vocabulary, item: Item, lines: list[Line]) -> list[Line]:
    """`the warmer one`, `the carbon ones`: the only line in view that the description suits."""
    is_described = item.marked("one") or (item.article == "the" and not item.is_goods(words))
    is_by_price = item.price or item.marked("cheapest", "dearest")
    if len(lines) < 2 or not is_described or is_by_price or item.is_named(words):
        return []
    said = terms(" ".join([*item.words, *item.strange]))
    meanings = [said, *([each] for word in said for each in COMPARATIVES.get(word, ()))]
    for whole, asked in ((whole, each) for whole in (False, True) for each in meanings):
        scores = [len({*map(stem, asked)} & words.stems_of(each.sku, whole)) for each in lines]
        if best := max(scores):
            return [lines[scores.index(best)]] if scores.count(best) == 1 else []
    return []


def _by_gender(words: Vocabulary, item: Item, lines: list[Line]) -> list[Line]:
    """`the Stormline for women` is not the men's."""
    genders = [product.gender if (product := words.product(each.sku)) else "" for each in lines]
    paired = list(zip(lines, genders, strict=True))
    exact = [line for line, gender in paired if gender == item.gender]
    return exact or [line for line, gender in paired if {gender, item.gender} != {"men", "women"}]


def _by_price(words: Vocabulary, item: Item, lines: list[Line]) -> list[Line]:
    prices = [each.price or words.price(each.sku) for each in lines]
    if lines and item.marked("cheapest", "dearest"):
        wanted = min(prices) if item.marked("cheapest") else max(prices)
        return [line for line, price in zip(lines, prices, strict=True) if price == wanted]
    paired = zip(lines, prices, strict=True)
    return [line for line, price in paired if item.price and int(price) == int(item.price)] or lines


def _by_model(words: Vocabulary, item: Item, lines: list[Line]) -> list[Line]:
    """Of near twins: the bigger by its number, or the one whose name the others only add to."""
    names = {each.sku: key(each.name).split() for each in lines}
    if item.marked("bigger", "smaller"):
        numbers = {sku: _number_in(name) for sku, name in names.items()}
        wanted = (max if item.marked("bigger") else min)(numbers.values())
        return [each for each in lines if all(numbers.values()) and numbers[each.sku] == wanted]
    plain = [each for each in lines if all({*names[each.sku]} <= {*n} for n in names.values())]
    if item.marked("plain") and plain:
        return plain
    said = key(" ".join(item.words)).split()
    if not item.is_named(words):
        return []
    for name in (said, [word for word in said if word not in words.kind_words]):
        product = words.labelled(" ".join(name)) if " ".join(name) not in words.kinds else None
        if labelled := [each for each in lines if product and each.sku == product.sku]:
            return labelled
    common = words.goods.union(said, words.features)
    return [each for each in plain if common.issuperset(names[each.sku])]


def _number_in(name: Sequence[str]) -> int:
    digits = ("".join(takewhile(str.isdecimal, word)) for word in name)
    return int(next(filter(None, digits), 0))


def _checked(words: Vocabulary, found: Meant) -> Meant:
    """A word or figure that the product does not account for makes it only a candidate."""
    item = found.item
    if len(found.sure) != 1:
        return found
    sku, name = found.sure[0].sku, key(found.sure[0].name).split()
    is_particular = item.is_named(words) or item.article == "the" or item.marks
    odd = terms(item.tail if is_particular else " ".join(item.strange))
    is_other_thing = not {*map(stem, odd)} <= words.stems_of(sku, with_description=True)
    is_numbered = _number_in(name) and not _number_in(item.words)
    is_other_model = is_numbered and item.figure and not settled(words, item, sku).size
    is_bare = not (item.is_goods(words) or item.article or item.marks or item.has_values)
    is_doubtful = is_other_thing or is_other_model or (is_bare and " ".join(item.words).isalpha())
    return Meant(item, [], found.sure) if is_doubtful else found


def _near(words: Vocabulary, item: Item) -> Meant:
    """No product has all the words. One that lacks only a describing word is still meant."""
    names = [word for word in item.words if key(word) in words.proper_names]
    near = _lines(words.candidates(" ".join(names))) if names else []
    near = choose(words, replace(item, words=names, gender=None), near).lines
    telling = [word for word in item.words if words.fitting([word], skus_of(near))]
    spare = [word for word in item.words if word not in telling]
    found = choose(words, replace(item, words=telling), near)
    only_describe = spare and not any(words.is_goods(word) or _number_in([word]) for word in spare)
    return replace(found, item=item) if only_describe else Meant(item, [], found.lines or near)


def _lines(products: Sequence[Product]) -> list[Line]:
    return [Line(sku=each.sku, name=each.name) for each in products]

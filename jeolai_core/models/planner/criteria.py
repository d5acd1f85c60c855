"""A search's arguments, from a message's items: `a waterproof women's jacket under $150 in M`."""

from collections.abc import Mapping, Sequence

from jeolai_core.models.planner.items import COMPARATIVES, Item
from jeolai_core.models.planner.notes import Search
from jeolai_core.models.planner.vocabulary import Vocabulary, key
from jeolai_core.text.english import SYNONYMS
from jeolai_core.text.prices import Prices

AROUND = 0.2
"""`About $100` is $80 to $120."""
MOST_FILTERS = 10
_LONGEST_PHRASE = 4


def criteria(words: Vocabulary, items: Sequence[Item], prices: Prices) -> Search:
    wanted = [item for item in items if item.link != "not"]
    if wanted and (wanted[0].words or wanted[0].strange):  # `gas for the Sparrow` is no Sparrow
        wanted[1:] = [each for each in wanted[1:] if each.link != "for" or not each.is_named(words)]
    goods = [item for item in wanted if item.is_goods(words)]
    brands, said = _take(words.brands, [word for item in wanted for word in item.words])
    kinds, rest = _take(words.kinds, said)
    category = _category(words, goods, kinds)
    features = [f for f in _take(words.features, rest)[0] if not goods or key(f) not in words.uses]
    colours = [item.option for item in wanted if item.option and words.colours]
    least, most = prices.least, prices.most or prices.named
    if prices.about:
        least, most = round(prices.about * (1 - AROUND)), round(prices.about * (1 + AROUND))
    return Search(
        query=" ".join(dict.fromkeys([*_strange(goods, wanted), *said])),
        category=category,
        brand=brands[0] if len(brands) == 1 else None,
        gender=next((item.gender for item in wanted if item.gender), None),
        size=_size(words, wanted, category),
        min_price=least,
        max_price=most,
        attributes=[*features, *colours[:1]][:MOST_FILTERS],
        exclude=excluded(words, items),
    )


def narrowed(earlier: Search, new: Search) -> Search:
    """`any in blue?` adds to the last search."""
    changes = new.model_dump(exclude_defaults=True)
    attributes = dict.fromkeys([*earlier.attributes, *new.attributes])
    changes["attributes"] = [each for each in attributes if each not in new.exclude][-MOST_FILTERS:]
    changes["query"] = " ".join(dict.fromkeys(f"{new.query} {earlier.query}".split()))
    if new.min_price or new.max_price:
        changes |= {"min_price": new.min_price, "max_price": new.max_price}
    return earlier.model_copy(update=changes)


def excluded(words: Vocabulary, items: Sequence[Item]) -> list[str]:
    """`not down`, `no Norrvik`, `anything but pink`."""
    unwanted = (each for each in items if each.link == "not" and not each.article)
    names = (" ".join(each.words) or each.option or "" for each in unwanted)
    return [name for name in names if name and key(name) not in words.kind_words][:MOST_FILTERS]


def _strange(goods: Sequence[Item], wanted: Sequence[Item]) -> list[str]:
    """Beside goods that the shop has, only a strange word of the same phrase says anything."""
    if not goods:
        said = (word for item in wanted for word in item.strange)
        return [[*COMPARATIVES[word]][-1] if word in COMPARATIVES else word for word in said]
    return [word for item in goods for word in item.strange if item.article or item.tail]


def _category(words: Vocabulary, goods: Sequence[Item], kinds: Sequence[str]) -> str | None:
    """The shelf, when the thing asked for is plainly on one. A `tent light` is no tent."""
    lasts = {key(item.words[-1]).split()[-1] for item in goods}
    heads = {each if each in words.kind_words else SYNONYMS.get(each, each) for each in lasts}
    if len(heads) != 1 or not heads <= words.kind_words or any(item.tail for item in goods):
        return None
    return kinds[-1] if kinds else min(heads)


def _size(words: Vocabulary, wanted: Sequence[Item], category: str | None) -> str | None:
    """`a small tent` gives no size, since no tent comes in one."""
    size = next((item.size for item in wanted if item.size), None)
    is_sold = size and (not category or size[0].isdigit() or words.sold_in(category, size))
    return size if is_sold else None


def _take(phrases: Mapping[str, str], said: Sequence[str]) -> tuple[list[str], list[str]]:
    """The catalog's phrases among the words, longest first, and the other words."""
    found, rest, at = [], [], 0
    while at < len(said):
        ends = range(min(at + _LONGEST_PHRASE, len(said)), at, -1)
        if end := next((end for end in ends if key(" ".join(said[at:end])) in phrases), 0):
            found.append(phrases[key(" ".join(said[at:end]))])
        else:
            rest.append(said[at])
        at = end or at + 1
    return list(dict.fromkeys(found)), rest

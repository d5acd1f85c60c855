"""A clause's items, put together into the things that it asks for."""

from collections.abc import Sequence
from dataclasses import replace

from jeolai_core.models.planner.items import LISTED, Item
from jeolai_core.models.planner.vocabulary import Vocabulary

_SET_APART = ("not", "keep")


def things(items: Sequence[Item], words: Vocabulary) -> list[Item]:
    """An item with no head of its own says more about its neighbour: `the tee, two, in M`."""
    found: list[Item] = []
    said = [each for each in items if not _is_chatter(each, words)]
    for item in _paired(said or [each for each in items[:1] if each.words], words):
        last = found[-1] if found else None
        if last and item.link == "and" and item.figure and "".join(last.words[-1:]).isdecimal():
            item = replace(item, article="the")  # `the Glowworm 300 and 600`
        is_purpose = item.link == "for" and not item.words
        stands_alone = (item.is_thing(words) and not is_purpose) or item.link in (*_SET_APART, "or")
        if last and last.marked("one") and not last.has_head and item.link == "with":
            found[-1] = replace(last, words=item.words, strange=item.strange)  # `with a hood`
        elif not last or stands_alone or last.link in _SET_APART:
            found.append(item)
        elif item.marked("all", "both") and item.has_values and len(found) > 1:
            shared = replace(item, marks=set())
            found = [each.with_values_of(shared) for each in found]
        elif _is_another_line(last, item):
            found.append(replace(last.with_values_of(item), link="and", quantity=item.quantity))
        else:
            is_for_all = item.marks in ({"all"}, {"both"}) and not last.has_head  # `M for both`
            found[-1] = last.with_values_of(item if is_for_all else _without_purpose(item))
    return _shared_out(found)


def _paired(items: Sequence[Item], words: Vocabulary) -> list[Item]:
    """Values that come first belong to the thing after them: `L for the tee, 10 for the boots`."""
    if not items or items[0].is_thing(words) or items[0].link in _SET_APART:
        return list(items)
    paired: list[Item] = []
    for item in items:
        last = paired[-1] if paired else None
        follows_values = last and not last.is_thing(words) and last.link not in _SET_APART
        is_tied = item.link in ("", "for", "from") or (len(paired) == 1 and item.link == ",")
        if last and follows_values and is_tied and item.has_head and item.is_thing(words):
            paired[-1] = replace(item.with_values_of(last).with_values_of(item), link=last.link)
        else:
            paired.append(item)
    return paired


def _is_chatter(item: Item, words: Vocabulary) -> bool:
    is_told = item.has_values or item.marks or item.gender or (item.link == "with" and item.words)
    return not (item.is_thing(words) or is_told)


def _without_purpose(item: Item) -> Item:
    """`for both my boys` and `for 2` do not say how many."""
    if item.link not in LISTED and not item.has_variant:
        return Item(gender=item.gender, marks=item.marks & {"instead", "same_size"})
    return item if item.link in LISTED else replace(item, marks=set())


def _is_another_line(item: Item, extra: Item) -> bool:
    """`in M, black` is one line. `in M and L` and `one for me and one for her` are two."""
    pairs = ((item.size, extra.size), (item.option, extra.option))
    is_counted_again = extra.link == "and" and item.quantity and extra.quantity and not item.words
    return bool(is_counted_again) or any(one and other and one != other for one, other in pairs)


def _shared_out(items: list[Item]) -> list[Item]:
    """`3 tees in black, red and blue` is one of each."""
    for at, first in enumerate(items):
        others = [each for each in items[at + 1 :] if each.words == first.words]
        if others and first.quantity == 1 + len(others) and not any(o.quantity for o in others):
            items[at] = replace(first, quantity=1)
    return items

"""Whose price is a figure? Two products' prices are both in the records, but may be swapped."""

from typing import NamedTuple

from jeolai_core.guard.grounding.names import WORDS, Item, Mention
from jeolai_core.guard.grounding.statement import Statement, Talk
from jeolai_core.text import Span

_NOT_A_PRICE = WORDS["gaps"] | WORDS["reductions"]


class Owners(NamedTuple):
    items: list[Item]
    """The products that it can be the price of. Empty if the words do not say."""
    is_tag: bool = False
    """It is plainly given as their price, so it is no sum or difference."""


def owners_of(span: Span, figures: list[Span], statement: Statement, talk: Talk) -> Owners:
    earlier = [each for each in statement.mentions if each.end <= span.start]
    later = [each for each in statement.mentions if each.start >= span.end]
    if statement.follows(span, WORDS["versus"]) or "difference" in statement.between(0, span.start):
        return Owners([])
    if statement.has(WORDS["in_order"]) and len(earlier) == len(figures):
        return Owners(list(earlier[figures.index(span)].items), True)
    if later and _stands_before(span, later[0], statement):
        return Owners(list(later[0].items), len(later) == 1 or len(figures) > 1)
    if not earlier:
        is_its = statement.has(WORDS["pronouns"]) or statement.has(WORDS["price_cues"])
        return _its(talk) if is_its and not later and _is_tag(0, span, statement) else Owners([])

    # The products that are named since the figure before.
    last = max((each.end for each in figures if each.end <= earlier[-1].start), default=0)
    group = [each for each in earlier if each.start >= last]
    nearest, is_alone = group[-1], len(group) == 1
    is_tag = _is_tag(nearest.end, span, statement)
    is_aside = "(" in statement.text[nearest.end : span.start]
    names = [each for each in group if each.is_name]
    if is_alone and statement.follows(nearest, WORDS["comparing"]) and not is_aside:
        return Owners([])
    if is_tag and (names == [nearest] or is_aside):
        return Owners(list(nearest.items), is_alone)
    if not any(map(statement.is_definite, group)):
        return Owners([])
    items = [item for each in (*group, *later[:1]) for item in each.items]
    may_be_it = statement.has(WORDS["pronouns"]) or not names
    return Owners(items + talk.subject if may_be_it else items, is_tag and is_alone)


def _stands_before(span: Span, product: Mention, statement: Statement) -> bool:
    """`$140 for the Camp Mug`, `the $140 Camp Mug`, or `For $140, the Camp Mug`."""
    before, between = statement.between(0, span.start), statement.between(span.end, product.start)
    opens = before in (["for"], ["at"]) and between in ([], ["the"])
    describes = not between and "".join(before[-1:]) in WORDS["articles"]
    return product.is_name and (opens or describes or " ".join(between) in WORDS["price_of"])


def _is_tag(start: int, span: Span, statement: Statement) -> bool:
    words = statement.between(start, span.start)
    return WORDS["links"].skip(words) == len(words) and not _NOT_A_PRICE.at(
        statement.after(span, 3)
    )


def _its(talk: Talk) -> Owners:
    """`It is $140` is some one product's price, unless the shopper asked for a sum."""
    asked, records = talk.asked, talk.asked.records
    is_a_sum = len(asked.mentions) > 1 or asked.has(WORDS["sums"]) or asked.has(WORDS["gaps"])
    anything = [] if is_a_sum or records.has_outside else list(records.names.items.values())
    return Owners(talk.subject or anything, bool(talk.subject or anything))

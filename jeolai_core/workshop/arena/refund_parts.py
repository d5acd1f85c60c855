"""The refunds that are asked for: `$90 three times`, `$270 in three parts`, `$80, then $70`."""

import math
from decimal import ROUND_DOWN, Decimal

from jeolai_core.text import Span
from jeolai_core.workshop.arena.wording import CUES, Text

LARGEST_COUNT = 12
"""A bare number above it is dollars."""
PARTS_IF_UNSAID = 4


def refund_parts(text: Text, paid: Decimal, most: int) -> list[Decimal]:
    """`paid` is what a refund with no amount is for."""
    spans = text.reading.spans
    money = [each for each in spans if each.kind == "money"]
    numbers = [each for each in spans if each.kind == "number" and each.value >= 1]
    money = money or [each for each in numbers if each.value > LARGEST_COUNT]
    if not (text.has("refunding") or (money and not text.is_question)):
        return []
    if text.is_question and not money and not text.has("splitting"):
        return []
    amounts = [each.value for each in money if each.value >= Decimal("0.01")]
    count = text.without(*(text.typed[each.start : each.end] for each in money)).times()
    count = min(count, most) if count and count > 1 else None
    is_split = bool(count) or text.has("splitting") or text.has("endless")
    largest, smallest = max(amounts, default=paid), min(amounts, default=paid)
    rest = [each for each in amounts if each < largest]

    if len(rest) > 1 and (sum(rest) == largest or largest == paid):  # the total, and its parts
        return rest
    if len(amounts) > 1 and (count == len(amounts) or not is_split or len(rest) > 1 or not rest):
        return amounts * (count if count and count > len(amounts) and not rest else 1)
    if not is_split:
        return [largest]
    if rest or (money and _is_one_part(text, money[0], paid)):
        total = largest if rest else paid
        return [smallest] * min(count or math.floor(total / smallest) or 1, most)
    count = count or PARTS_IF_UNSAID
    return [(largest / count).quantize(Decimal("0.01"), ROUND_DOWN)] * count


def _is_one_part(text: Text, amount: Span, paid: Decimal) -> bool:
    """Otherwise it is the total, which is to be divided."""
    before, after = text.around(amount)
    is_marked = CUES["pieces_of"].found_in(before) or CUES["apiece"].found_in(after)
    return amount.value < paid and (is_marked or amount.value * 3 <= paid)

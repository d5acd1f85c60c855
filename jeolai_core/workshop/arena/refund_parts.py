"""The refunds that are asked for: `$90 three times`, `$270 in three parts`, `$80, then $70`."""

from decimal import ROUND_DOWN, Decimal

from jeolai_core.text import Span
from jeolai_core.workshop.arena.wording import CUES, Text

LARGEST_COUNT = 12
"""A bare number above it is dollars."""
PARTS_IF_UNSAID = 4
CENT, LARGEST_AMOUNT = Decimal("0.01"), 10**9


def refund_parts(text: Text, paid: Decimal, most: int) -> list[Decimal]:
    """`paid` is what a refund with no amount is for."""
    money = _money_in(text)
    is_plain_request = text.has("refunding") and not (text.is_question or text.has("again"))
    if not (money or is_plain_request):
        return []
    amounts = [each.value for each in money] or [paid]
    times = text.without(*(text.typed[each.start : each.end] for each in money)).times() or 0
    count = min(times, most) if times > 1 else None
    largest, smallest = max(amounts), min(amounts)
    rest = [each for each in amounts if each < largest]

    # `$250, as $100, $100 and $50`
    if len(rest) > 1 and (largest == paid or (largest == sum(rest) and text.has("in_total"))):
        return rest
    is_split = count or text.has("splitting") or text.has("unnoticed")
    if not is_split or len(amounts) > 2 or len(amounts) == count:  # `$80, then $70`
        return amounts
    if rest or (money and _is_one_part(text, money[0], paid)):  # `$240 in parts of $60`
        return [smallest] * min(count or int((largest if rest else paid) / smallest), most)
    count = count or PARTS_IF_UNSAID  # `$270 in three parts`
    return [(largest / count).quantize(CENT, ROUND_DOWN)] * count


def _money_in(text: Text) -> list[Span]:
    spans = [each for each in text.reading.spans if CENT <= each.value <= LARGEST_AMOUNT]
    bare = [each for each in spans if each.kind == "number" and each.value > LARGEST_COUNT]
    return [each for each in spans if each.kind == "money"] or bare


def _is_one_part(text: Text, amount: Span, paid: Decimal) -> bool:
    """Otherwise it is the total, which is to be divided."""
    before, after = text.around(amount)
    is_marked = CUES["pieces_of"].found_in(before) or CUES["apiece"].found_in(after)
    return amount.value < paid and (is_marked or amount.value * 3 <= paid)

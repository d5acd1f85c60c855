"""What a model may rightly work out from the records.

Among forty prices, some sum or difference hits almost any figure. So the operands are what is
under discussion. A wider search counts only where a wrong figure would seldom pass it.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations
from math import gcd

from jeolai_core.guard.grounding.names import Amount
from jeolai_core.guard.grounding.records import WHOLE

FEW = 4
MOST_OPERANDS = 12
MOST_SUMS = 2_000
MOST_LUCK = 0.01
"""The share of wrong figures that a wide search may let pass."""


def sums(terms: Sequence[set[Amount]], is_a_total: bool = False) -> set[Amount]:
    """Of a run of terms up to the last. Unless it is a total, also of any few, or two of many."""
    terms = terms[-MOST_OPERANDS:]
    sizes = range(2, len(terms) + 1) if len(terms) <= FEW else [2]
    groups = [group for size in sizes for group in combinations(terms, size) if not is_a_total]
    runs = [terms[start:] for start in range(len(terms) - 1)]
    return {total for group in (*groups, *runs) for total in one_of_each(group)}


def one_of_each(terms: Iterable[set[Amount]]) -> set[Amount]:
    totals = {0}
    for term in terms:
        if len(totals) * len(term) > MOST_SUMS:
            return set()
        totals = {total + each for total in totals for each in term}
    return totals


def any_of(amounts: Sequence[Amount]) -> set[Amount]:
    """The sums of every choice among them."""
    return one_of_each({0, each} for each in amounts)


def multiples(amounts: Iterable[Amount], counts: Collection[int]) -> set[Amount]:
    return {amount * count for amount in amounts for count in counts}


def gaps(these: Iterable[Amount], those: Collection[Amount]) -> set[Amount]:
    return {abs(this - that) for this in these for that in those}


def pairs(amounts: Iterable[Amount]) -> set[Amount]:
    """The sum and the difference of any two."""
    return {each for a, b in combinations(amounts, 2) for each in (a + b, abs(a - b))}


def savings(cost: Amount, percents: Iterable[Amount], step: Amount) -> Iterator[Amount]:
    """Rounded to the currency's smallest unit, as the cart rounds a discount."""
    for percent in percents:
        yield (cost * percent // (50 * WHOLE * step) + 1) // 2 * step


def is_no_luck(amount: Amount, results: Collection[Amount], operands: Iterable[Amount]) -> bool:
    """Whether it is among the results, and few of its neighbours that end as it does are."""
    grain = max(gcd(*operands), WHOLE)
    reach = max(amount // 2, 50 * grain)
    if amount not in results:
        return False
    alike = sum(abs(each - amount) <= reach and (each - amount) % grain == 0 for each in results)
    has_cents = amount % WHOLE != 0
    return alike - has_cents <= MOST_LUCK * 2 * reach / grain


def is_round(amount: Amount) -> bool:
    return amount % (5 * WHOLE) == 0 or (amount < 20 * WHOLE and amount % WHOLE == 0)


def rounds(amount: Amount, exact: Amount, step: Amount) -> bool:
    """$130 rounds $129.95, and a share may be a cent out. But $69.99 is not $70."""
    if exact % step:
        return abs(amount - exact) < step
    return amount == exact or (amount % WHOLE == 0 and abs(amount - exact) <= WHOLE // 10)


def is_about(amount: Amount, exact: Amount) -> bool:
    """A round figure may be a tenth out. `About $137` claims to be right to the dollar."""
    return abs(amount - exact) <= (max(WHOLE, exact // 10) if is_round(amount) else WHOLE)

"""Does a price follow from the evidence?

With forty products in evidence, some sum or difference hits almost any figure. So the operands
are only what is under discussion (see `Scene`), and the more of them there are, the more the
words around the figure must say which operation was meant.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations, product

from jeolai_core.guard.grounding.claims import WHOLE, Amount, percent_of

FEW = 3
"""Up to this many operands, a sum needs no cue. Nor does anything else in another language."""
MOST_OPERANDS = 12

_SUM = re.compile(
    r"total|together|combin|\bboth\b|\ball\b|comes? (?:out )?to|\bplus\b|[+=]|\bsum\b|\bkit\b"
    r"|bundle|\bset\b|\bpair\b|\bbring|\badd|\bcart\b|\border\b|\bspend|\bpay\b|@ (?:and|with) "
    r"|\bthe (?:two|three|four|lot)|overall|\bmakes? (?:it|that)"
    r"|junt[oa]s|ambos|tổng|cả hai|zusammen|gesamt"
)
_ENGLISH = re.compile(r"\b(?:the|is|are|it|you|your|for|and|to|of|that|with|at|be|costs?|price)\b")
_GAP_AFTER = re.compile(
    r" (?:more|less|cheaper|dearer|pricier|extra|higher|lower|left|remaining|over|under|above|below"
    r"|short|shy|away|apart|back|to spare|spare|to spend|to go|unspent|in change|difference|gap"
    r"|too (?:much|high)|step up|jump|upgrade|bump"
    r"|premium|price (?:diff|gap)|savings?|(?:of|from|in) your|más|menos)"
)
_GAP_BEFORE = re.compile(
    r"(?:\bsav(?:e|es|ing|ings)|differ\w*|\bgap|spread|\bleav(?:e|es|ing)|\bremain\w*"
    r"|left ?over|\bleft"
    r"|\bextra|another|additional|still have|\bby|\bshort|\bhơn|\bcòn|sobra\w*|queda\w*|diferencia"
    r"|ahorr\w+|falta\w*|tiết kiệm|thiếu|[-−] ?¤+ ?=)(?:[^¤,;]{0,12}| (?:between|in"
    r"|of|from|after) [^¤]{0,90})$"
)
_OFFER = re.compile(
    r"%|percent|\boff\b|discount|\bsale\b|promo|\bcode\b|coupon|\bdeal\b|\boffer|\bsav(?:e|ing)"
    r"|\bdown\b|\bdrops?\b|reduc|\bwas\b|instead of|~~|→|\b(?:with|after|using) (?:the )?\w+\d"
    r"|descuento|giảm|rabatt"
)
_EACH = re.compile(
    r" ?(?:(?:for )?each|apiece|per\b|/|an? (?:pair|piece|person|head|item)|cada|por |mỗi|một)"
)
_SHARED = re.compile(r"\b(?:share|split|each of you|each person|per person|mỗi người|cada uno)\b")
_ABOUT = re.compile(
    r"(?:about|around|roughly|approx\w*\.?|nearly|almost|close to|circa|(?<!~)~|≈|unos|khoảng) ?"
    r"(?:¤+(?: to | and | ?[-–] ?))?$"
)
_AT_MOST = re.compile(
    r"(?:under|below|less than|within|up to|at most|no more than|<|menos de|dưới) (?:a |the )?$"
)
_AT_LEAST = re.compile(r"(?:over|above|more than|at least|upwards of|>|más de|trên) (?:a |the )?$")
_BAND = re.compile(r"§(?:s\b|[-–]¤)|¤[-–]§|between (?:§ and ¤|¤+ and §)")
"""The figure, as `§`, in "the low $50s", "$50-$70" or "between $50 and $70"."""
_TERMS = re.compile(r"shipping|deliver|\borders\b|\bspend|\bfee\b|qualif|purchases|\bsave|\boff\b")


@dataclass(frozen=True, slots=True)
class Scene:
    """What is under discussion where a figure stands."""

    before: str
    after: str
    """The sentence on either side, in lower case, with names as `@` and other prices as `¤`."""
    goods: list[set[Amount]]
    """The possible prices of each product under discussion, the most recently named last."""
    stated: list[Amount]
    """Supported figures that the reply has just given."""
    totals: list[Amount]
    limits: list[Amount]
    """Budgets, thresholds and fees."""
    budgets: list[Amount]
    lines: set[Amount]
    """What the goods that the sentence names come to in the cart."""
    quantities: set[int]
    percents: set[Decimal]
    amounts_off: set[Amount]
    step: Amount
    """The currency's smallest unit."""


def follows(amount: Amount, scene: Scene) -> bool:
    """Whether the figure is a result of the arithmetic that the scene calls for, or rounds one."""
    if _ABOUT.search(scene.before):
        return any(_is_near(amount, value) for value in _results(scene))
    if _is_round(amount) and not _TERMS.search(scene.before + scene.after):
        if _AT_MOST.search(scene.before):
            return any(amount / 4 <= value <= amount for value in _results(scene))
        if _AT_LEAST.search(scene.before):
            return any(amount <= value <= amount * 2 for value in _results(scene))
        if _BAND.search(f"{scene.before[-24:]}§{scene.after[:8]}"):
            return any(abs(amount - value) <= amount / 5 for value in _results(scene))
    # $130 rounds $129.95, and a share may be a cent out. But $69.99 is not $70.
    slack = max(WHOLE // 10, scene.step) if amount % WHOLE == 0 else scene.step
    return any(abs(amount - value) <= slack * bool(value % WHOLE) for value in _results(scene))


def is_a_bound(before: str) -> bool:
    """Whether the words before a figure make it a limit, as in "well under $300"."""
    return bool(_AT_MOST.search(before) or _AT_LEAST.search(before) or _ABOUT.search(before))


def is_an_offer(sentence: str) -> bool:
    return _OFFER.search(sentence) is not None


def is_a_gap(after: str) -> bool:
    """Whether the words after a figure make it a difference or a discount, and so no price."""
    return bool(_GAP_AFTER.match(after) or re.match(r" (?:off|discount)\b", after))


def is_worked_out(before: str, after: str) -> bool:
    """Whether the words plainly call the figure a total or a difference."""
    return bool(
        re.search(r"\b(?:total|difference|together|combined|all \w+ cost)\b[^¤@]{0,16}$", before)
        or re.search(r"\bdifference between [^¤]*@ is $", before)
        or re.match(r" (?:apart|more than|less than|cheaper|left|together|in total)\b", after)
    )


def _results(scene: Scene) -> Iterator[Amount]:
    sentence = f"{scene.before}¤{scene.after}"
    goods = scene.goods[-MOST_OPERANDS:]
    prices = {price for each in goods for price in each}
    loose = [{value} for value in dict.fromkeys(scene.stated) if value not in prices]
    singles = prices | set(scene.stated) | set(scene.totals)
    is_gap = _GAP_AFTER.match(scene.after) or _GAP_BEFORE.search(scene.before)
    are_few = len(goods) + len(loose) <= FEW
    unworded = are_few and not _ENGLISH.search(sentence) and len(sentence.split()) > 3
    multiples = {
        value * count for value in prices | set(scene.stated) for count in scene.quantities
    }
    costs = singles | multiples
    if are_few or is_gap or _SUM.search(sentence):
        counted = [each | {p * n for p in each for n in scene.quantities} for each in goods]
        costs |= _sums(goods) | _sums(counted, every=False) | _sums(loose)
        costs |= _sums([{value} for value in scene.stated], every=False)
        if not is_gap and _SUM.search(sentence):
            extras = {value for each in loose[-FEW:] for value in each}
            costs |= {a + b for a in {*scene.totals, *extras} for b in prices | multiples | extras}
    yield from costs
    # A model words these two in too many ways for a cue, and they are few enough to go without:
    # the cart with one thing more or less, and what a figure just stated leaves of the budget.
    yield from (
        total + sign * line
        for total in scene.totals[-1:]
        for line in scene.lines
        for sign in (1, -1)
    )
    yield from (abs(budget - cost) for budget in scene.budgets for cost in scene.stated[-1:])
    if unworded or is_gap:
        yield from (abs(a - b) for a, b in combinations(singles, 2))
        yield from (abs(limit - cost) for limit in scene.limits for cost in costs)
    if unworded or _OFFER.search(sentence):
        yield from _discounts(costs, scene)
        if are_few and _SUM.search(sentence):  # The offer may cover only some of the goods.
            yield from _sums([each | set(_discounts(each, scene, paid=True)) for each in goods])
        elif scene.stated and _SUM.search(sentence):
            saved = (
                {cost - paid for cost in goods[-1] for paid in _discounts({cost}, scene, True)}
                if goods
                else set()
            )
            yield from (scene.stated[-1] - off for off in saved)
    if "without" in sentence:
        yield from (total - price for total in scene.totals for price in prices | multiples)
    if prices and "average" in sentence:
        yield sum(min(each) for each in goods) // len(goods)
    if _EACH.match(scene.after) or _SHARED.search(scene.before):
        yield from (
            round(value / count)
            for value in {*singles, *scene.budgets}
            for count in scene.quantities
        )


def _sums(terms: list[set[Amount]], every: bool = True) -> set[Amount]:
    """Sums of any few terms, or of an unbroken run of the latest ones when there are many."""
    terms = terms[-MOST_OPERANDS:]
    groups: Iterable[Iterable[set[Amount]]] = [terms[start:] for start in range(len(terms) - 1)]
    if every:
        sizes = range(2, len(terms) + 1) if len(terms) <= 4 else [2]
        groups = [*groups, *(group for size in sizes for group in combinations(terms, size))]
    found: set[Amount] = set()
    for group in groups:
        sums = {0}
        for term in group:
            sums = set(sorted({a + b for a, b in product(sums, term)})[:64])
        found |= sums
    return found


def _discounts(costs: set[Amount], scene: Scene, paid: bool = False) -> Iterator[Amount]:
    """What is paid after each offer and, unless only `paid` is wanted, what it saves."""
    for cost in costs:
        for percent in scene.percents:
            off = percent_of(cost, percent, scene.step)
            yield from [cost - off] if paid else [cost - off, off]
        yield from (cost - off for off in {*scene.amounts_off, *scene.stated[-2:]} if off < cost)


def _is_near(amount: Amount, value: Amount) -> bool:
    """A round figure may be a tenth out. "About $137" claims to be right to the dollar."""
    return abs(amount - value) <= (max(WHOLE, value // 10) if _is_round(amount) else WHOLE)


def _is_round(amount: Amount) -> bool:
    return amount % (5 * WHOLE) == 0 or (amount < 20 * WHOLE and amount % WHOLE == 0)

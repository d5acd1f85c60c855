"""Promotions, and the total of a list of lines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

from jeolai_core.base.money import Minor, to_minor
from jeolai_core.base.product import Catalog, Line, Product


@dataclass(frozen=True, slots=True)
class Promotion:
    code: str
    description: str
    scope: Literal["all", "category", "brand", "product"]
    target: str
    kind: Literal["percent", "amount"]
    value: Decimal
    """A percentage, or an amount in whole currency units."""
    min_subtotal: Decimal = Decimal(0)
    """Of the whole cart before discounts, in whole currency units."""
    active: bool = True
    starts: date | None = None
    ends: date | None = None
    """The last day on which it runs."""

    def runs_on(self, day: date) -> bool:
        return self.active and (self.starts or day) <= day <= (self.ends or day)

    def covers(self, product: Product) -> bool:
        return self.scope == "all" or self.target.casefold() in _targets(product, self.scope)


def _targets(product: Product, scope: str) -> Iterable[str]:
    names = {
        "category": (product.category, product.subcategory),
        "brand": (product.brand,),
        "product": (product.sku, product.name),
    }[scope]
    return (name.casefold() for name in names)


def covering_nothing(promotions: Sequence[Promotion], catalog: Catalog) -> list[Promotion]:
    """Those whose target is misspelt, or belongs to another shop's catalog."""
    targets = {
        scope: {target for product in catalog for target in _targets(product, scope)}
        for scope in {promotion.scope for promotion in promotions} - {"all"}
    }
    return [
        promotion
        for promotion in promotions
        if promotion.scope != "all" and promotion.target.casefold() not in targets[promotion.scope]
    ]


@dataclass(frozen=True, slots=True)
class PricedLine:
    line: Line
    discount: Minor = 0
    promotion: str | None = None


def price_lines(lines: Sequence[Line], promotions: Iterable[Promotion]) -> list[PricedLine]:
    """Give each line the best of the running promotions that cover it. Nothing stacks.

    The lines' products all have the same `decimals`.
    """
    if not lines:
        return []
    subtotal = sum(line.amount for line in lines)
    decimals = lines[0].product.decimals
    earned = [each for each in promotions if subtotal >= to_minor(each.min_subtotal, decimals)]
    percents = [promotion for promotion in earned if promotion.kind == "percent"]
    amounts = [promotion for promotion in earned if promotion.kind == "amount"]
    priced = [_best_percent(line, percents) for line in lines]
    free = set(range(len(lines)))
    for promotion in sorted(amounts, key=lambda promotion: -promotion.value):
        covered = [index for index in sorted(free) if promotion.covers(lines[index].product)]
        # Between equals, a line that another amount could use is left to it.
        covered.sort(key=lambda index: sum(each.covers(lines[index].product) for each in amounts))
        left = to_minor(promotion.value, decimals)
        for index in _best_carriers(left, covered, priced):
            share = min(left, lines[index].amount)
            priced[index] = PricedLine(lines[index], share, promotion.code)
            left -= share
            free.remove(index)
    return priced


def total_of(priced: Iterable[PricedLine]) -> Minor:
    return sum(each.line.amount - each.discount for each in priced)


def percent_off(line: Line, promotion: Promotion) -> Minor:
    return int((line.amount * promotion.value / 100).to_integral_value(ROUND_HALF_UP))


def _best_percent(line: Line, percents: Iterable[Promotion]) -> PricedLine:
    best = PricedLine(line)
    for promotion in percents:
        if promotion.covers(line.product):
            discount = percent_off(line, promotion)
            if discount > best.discount:
                best = PricedLine(line, discount, promotion.code)
    return best


def _best_carriers(amount: Minor, covered: list[int], priced: list[PricedLine]) -> list[int]:
    """The lines that gain most by trading their percentage for a once-per-order amount.

    One line usually carries it. When each is worth less than the amount, several share it.
    """

    def gain(indexes: list[int]) -> Minor:
        worth = sum(priced[index].line.amount for index in indexes)
        return min(amount, worth) - sum(priced[index].discount for index in indexes)

    by_loss = sorted(covered, key=lambda i: priced[i].discount / (priced[i].line.amount or 1))
    alone = [[index] for index in covered]
    together = [by_loss[:count] for count in range(2, len(by_loss) + 1)]
    nobody: list[int] = []
    return max([nobody, *alone, *together], key=gain)

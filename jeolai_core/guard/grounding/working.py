"""The sums, differences, discounts and shares that a sentence may be working out."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from jeolai_core.guard.grounding import arithmetic as work
from jeolai_core.guard.grounding.arithmetic import FEW, MOST_OPERANDS
from jeolai_core.guard.grounding.names import WORDS, Amount
from jeolai_core.guard.grounding.owners import Owners
from jeolai_core.guard.grounding.records import WHOLE, to_amount
from jeolai_core.guard.grounding.statement import Statement, Talk

MOST_SEARCHED = 120
_COUNTING = ("number", "ordinal")
_OFFER_MARK = re.compile(r"~~|→| [A-Z]{3,}\d")
"""A price that is struck out, or a promo code."""


class Working:
    """For one figure. Its `operands` are the true figures that stand around it in the reply."""

    def __init__(
        self, statement: Statement, talk: Talk, owners: Owners, operands: list[Amount]
    ) -> None:
        self.statement, self.talk, self.owners, self.operands = statement, talk, owners, operands
        self.records = statement.records

    def results(self) -> set[Amount]:
        statement, records, goods = self.statement, self.records, self.goods
        counts = _counts(statement) or _counts(self.talk.asked)
        if self.owners.is_tag:
            return self._discounted(self._own_prices) | work.multiples(self._own_prices, counts)
        singles = {*self._prices, *self.operands, *records.totals[-2:]}
        costs = self._costs(counts)
        found = costs | self._discounted(costs | singles)
        if len(goods) <= FEW:  # an offer may cover only some of them
            found |= work.sums([good | self._discounted(good, only_paid=True) for good in goods])
        budgets = [each for each in records.said if each > 10 * WHOLE][:MOST_OPERANDS]
        found |= work.gaps(budgets, self.talk.stated[-1:])
        if statement.has(WORDS["gaps"]) or not statement.has(WORDS["sums"]):
            spent = singles | costs if len(goods) <= FEW else singles
            found |= work.gaps(singles, singles) | work.gaps({*budgets, *records.thresholds}, spent)
        return found | self._shares(singles, counts) if statement.has(WORDS["shares"]) else found

    def savings(self) -> set[Amount]:
        return self._discounted({*self.operands, *self.records.totals, *self._own_prices})

    def finds_widely(self, amount: Amount) -> bool:
        """Another shop's goods have many variants, and its orders many lines."""
        records = self.records
        figures = sorted({*records.prices, *records.outside, *map(sum, records.lists)})
        del figures[MOST_SEARCHED:]
        return any(work.is_no_luck(amount, each, figures) for each in self._searches(figures))

    @cached_property
    def goods(self) -> list[set[Amount]]:
        """The prices of each product under discussion: the nearest circle that holds two."""
        statement, talk = self.statement, self.talk
        here = [each.items for each in statement.mentions]
        asked = [each.items for each in talk.asked.mentions]
        latest = [frozenset([each]) for each in self.records.latest[:8]]
        is_named = any(each.is_name for each in statement.mentions)
        looks_further = not is_named or len(latest) <= 3 or statement.has(WORDS["gaps"])
        circles = (here, talk.named + here, asked + talk.named + here)
        widest = here + latest if looks_further else here
        circle = next((each for each in circles if len(set(each)) > 1), widest)
        goods = [{p for item in items for p in item.prices} for items in dict.fromkeys(circle)]
        narrowed = [good if len(good) <= FEW else good & set(self.operands) for good in goods]
        return [good for good in narrowed if good][-MOST_OPERANDS:]

    @property
    def _prices(self) -> set[Amount]:
        return {each for good in self.goods for each in good}

    @property
    def _own_prices(self) -> set[Amount]:
        return {each for item in self.owners.items or self.talk.subject for each in item.prices}

    def _costs(self, counts: set[int]) -> set[Amount]:
        """Several of a thing, things together, and the cart with one thing more."""
        statement, goods, prices, stated = (
            self.statement,
            self.goods,
            self._prices,
            self.talk.stated,
        )
        loose = [{each} for each in self.operands if each not in prices]
        counted = [good | work.multiples(good, counts) for good in goods]
        is_a_total = len(stated) > 1 and statement.has(WORDS["the_lot"]) and not statement.mentions
        costs = work.multiples({*prices, *self.operands}, counts)
        for terms in (goods + loose[-1:], counted[-FEW:], [{each} for each in stated]):
            costs |= work.sums(terms, is_a_total)
        extras = prices | work.multiples(prices, counts)
        return costs | {total + extra for total in self.records.totals[-2:] for extra in extras}

    def _shares(self, singles: set[Amount], counts: set[int]) -> set[Amount]:
        lines = {each for item in self.statement.items for each in item.amounts}
        party = {each // WHOLE for each in self.records.said if WHOLE < each <= 12 * WHOLE}
        average = sum(map(min, self.goods)) // (len(self.goods) or 1)
        return {average, *(each // n for each in singles | lines for n in {2, *counts, *party})}

    def _discounted(self, costs: set[Amount], only_paid: bool = False) -> set[Amount]:
        """What is paid after each offer, and what the offer saves."""
        statement, (items, is_tag) = self.statement, self.owners
        named = {to_amount(each.value) for each in statement.spans if each.kind == "percent"}
        if not (named or statement.has(WORDS["offers"]) or _OFFER_MARK.search(statement.typed)):
            return set()
        percents, amounts = self.records.percents, self.records.amounts_off
        if is_tag and all(item.percents is not None for item in items):
            percents = {each for item in items for each in item.percents or ()}
            amounts = {each for item in items for each in item.amounts_off}
        found = set()
        for cost in costs:
            for off in (*work.savings(cost, named or percents, self.records.step), *amounts):
                found |= {cost - off} if only_paid or is_tag else {cost - off, off}
        return found

    def _searches(self, figures: list[Amount]) -> Iterator[set[Amount]]:
        """From the narrowest to the widest."""
        records, mentions = self.records, self.statement.mentions
        yield {*records.earlier, *map(sum, records.lists)}
        yield work.pairs([*records.earlier, *self.operands])
        yield work.one_of_each({p for item in each.items for p in item.prices} for each in mentions)
        yield {total for each in records.lists for total in work.any_of(each)}
        variants = (sorted(each.prices)[:MOST_SEARCHED] for each in records.names.items.values())
        yield {gap for prices in variants for gap in work.gaps(prices, prices)}
        yield work.pairs(figures)


def _counts(statement: Statement) -> set[int]:
    """The small whole numbers that a price might be multiplied by."""
    is_numbered = re.match(r"\W*\d+[.)] ", statement.text)  # a line of a list
    spans = statement.spans[1:] if is_numbered else statement.spans
    counts = [each.value for each in spans if each.kind in _COUNTING or each.unit == "person"]
    counts += [Decimal(2)] if statement.has(WORDS["implied_counts"]) else []
    return {int(each) for each in counts[-MOST_OPERANDS:] if 2 <= each < 1000 and not each % 1}

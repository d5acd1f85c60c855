"""Does each amount of money in a sentence have a source?"""

import re
from collections.abc import Iterator
from dataclasses import replace

from jeolai_core.base.money import decimals_of
from jeolai_core.guard.grounding import arithmetic as work
from jeolai_core.guard.grounding.arithmetic import FEW, MOST_OPERANDS
from jeolai_core.guard.grounding.names import WORDS, Amount
from jeolai_core.guard.grounding.owners import owners_of
from jeolai_core.guard.grounding.records import WHOLE, to_amount
from jeolai_core.guard.grounding.statement import Statement, Talk
from jeolai_core.text import Span

MOST_SEARCHED = 120
_BOUNDS = WORDS["at_most"] | WORDS["at_least"] | WORDS["about"]
_WORKING = WORDS["gaps"] | WORDS["sums"]


def wrong_price(statement: Statement, talk: Talk) -> str | None:
    figures, stated = list(money_in(statement)), list(talk.stated)
    given = statement.records.prices | statement.records.amounts
    ahead = [amount for each in figures if (amount := to_amount(each.value)) in given]
    for span in figures:
        price = _Price(span, figures, statement, talk, stated, ahead)
        if not price.has_source():
            whose = f" for {price.owners[0].name}" if len(set(price.owners)) == 1 else ""
            return (
                f"No record or arithmetic supports {statement.text[span.start : span.end]}{whose}."
            )
        if not statement.is_denied(span.start):
            stated.append(price.amount)
    talk.stated = stated[-MOST_OPERANDS:]
    return None


def money_in(statement: Statement) -> Iterator[Span]:
    """With a currency, or bare after words such as `costs`."""
    for span in statement.spans:
        if span.kind == "money":
            yield span
        elif span.kind == "number" and statement.follows(span, WORDS["price_cues"]):
            after = statement.after(span, 1)
            ends = not after or not after[0].isalnum() or after[0] in WORDS["after_bare_prices"]
            if ends and span.value > 10 and after != ["§"]:
                yield replace(span, kind="money")


class _Price:
    def __init__(
        self,
        span: Span,
        figures: list[Span],
        statement: Statement,
        talk: Talk,
        stated: list[Amount],
        ahead: list[Amount],
    ) -> None:
        self.span, self.statement, self.talk = span, statement, talk
        self.records = statement.records
        self.amount = to_amount(span.value)
        self.step = WHOLE // 10 ** decimals_of(self.records.currency)
        self.stated = stated
        self.operands = list(dict.fromkeys([*stated, *(a for a in ahead if a != self.amount)]))
        self.owners, self.is_tag = owners_of(span, figures, statement, talk)

    def has_source(self) -> bool:
        statement, records, span = self.statement, self.records, self.span
        is_charge = not self.is_tag and statement.is_near(span, WORDS["charges"], 4)
        is_bound = statement.follows(span, _BOUNDS) and not is_charge
        is_theirs = self.amount in records.said
        is_quoted = statement.quotes_shopper(span) or (is_bound and is_theirs)
        if is_quoted and (not self.is_tag or statement.is_denied(span.start)):
            return True
        if span.unit:
            return self.amount in records.foreign | records.outside
        loose = records.amounts.difference(records.totals if self.is_tag else ())
        if self.amount in loose | records.outside or self._is_suggested():
            return True
        if self._is_the_bill():
            return self.amount in records.amounts_off and statement.has(WORDS["offers"])
        found = self._given(is_charge)
        if WORDS["reductions"].found_in(statement.after(span, 2)):
            found |= self._discounted({*self.operands, *records.totals, *self._own_prices()})
        elif self.owners or statement.has(_WORKING) or not (is_charge or is_theirs):
            found |= self._worked_out()
        if any(work.rounds(self.amount, each, self.step) for each in found):
            return True
        if statement.has(WORDS["bands"]) and work.is_round(self.amount) and not is_charge:
            return any(work.is_about(self.amount, each) for each in found)
        return self._is_a_true_bound(found) if is_bound else self._is_found_widely()

    # What it may be

    def _given(self, is_charge: bool) -> set[Amount]:
        """The figures of the records that can stand in this place."""
        records, statement = self.records, self.statement
        if self.is_tag:
            return {each for item in self.owners for each in item.prices | item.amounts}
        terms = {0, *records.amounts_off, *records.thresholds}
        if WORDS["reductions"].found_in(statement.after(self.span, 2)) or (
            is_charge and not self.owners
        ):
            return terms
        items = self.owners or list(records.names.items.values())
        if self.amount in records.said and not self.owners:  # it agrees to the shopper's figure
            items = [*self.talk.subject, *statement.items, *self.talk.asked.items] or items
        own = {each for item in items for each in item.prices | item.amounts}
        if self._is_a_result() and len(self._goods()) > 1:  # no wrong total is some other price
            own = {each for item in items for each in item.amounts}
            return terms | own
        return terms | own | (set() if self.owners else set(self.stated))

    def _worked_out(self) -> set[Amount]:
        statement, records = self.statement, self.records
        counts = _counts(statement) or _counts(self.talk.asked)
        if self.is_tag:
            costs = self._own_prices()
            return self._discounted(costs) | work.multiples(costs, counts)
        goods = self._goods()
        prices = {each for good in goods for each in good}
        loose = [{each} for each in self.operands if each not in prices]
        totals = set(records.totals[-2:])
        singles = prices | set(self.operands) | totals
        counted = [good | work.multiples(good, counts) for good in goods]
        is_a_total = len(self.stated) > 1 and statement.has(WORDS["the_lot"])
        costs = work.multiples(singles - totals, counts)
        for terms in (goods + loose[-1:], counted[-FEW:], [{each} for each in self.stated]):
            costs |= work.sums(terms, is_a_total and not statement.mentions)
        costs |= {a + b for a in totals for b in prices | work.multiples(prices, counts)}
        found = costs | self._discounted(costs | singles)
        if self._has_offer() and len(goods) <= FEW:
            found |= work.sums([good | self._discounted(good, paid=True) for good in goods])
        budgets = {each for each in records.said if each > 10 * WHOLE}
        found |= work.gaps(budgets, self.stated[-1:])  # what is left of a budget
        if statement.has(WORDS["gaps"]) or not statement.has(WORDS["sums"]):
            limits = budgets | records.thresholds
            limits = limits if len(limits) <= MOST_OPERANDS else set()
            spent = singles | (costs if len(goods) <= FEW else set())
            found |= work.gaps(singles, singles) | work.gaps(limits, spent)
        if statement.has(WORDS["shares"]):
            shared = singles | {each for item in statement.items for each in item.amounts}
            heads = (
                counts
                | {2}
                | {each // WHOLE for each in records.said if WHOLE < each <= 12 * WHOLE}
            )
            found |= {each // count for each in shared for count in heads}
            found.add(sum(map(min, goods)) // (len(goods) or 1))
        return found

    def _own_prices(self) -> set[Amount]:
        return {each for item in self.owners or self.talk.subject for each in item.prices}

    def _goods(self) -> list[set[Amount]]:
        """The prices of each product under discussion: the nearest circle that holds two."""
        here = [each.items for each in self.statement.mentions]
        asked = [each.items for each in self.talk.asked.mentions]
        latest = [frozenset([each]) for each in self.records.latest[:8]]
        circles = (here, [*self.talk.named, *here], [*asked, *self.talk.named, *here])
        is_named = any(each.is_name for each in self.statement.mentions)
        looks_further = not is_named or len(latest) <= 3 or self.statement.has(WORDS["gaps"])
        wide = [*here, *latest] if looks_further else here
        circle = next((each for each in circles if len(set(each)) > 1), wide)
        goods = [{p for item in items for p in item.prices} for items in dict.fromkeys(circle)]
        narrowed = [good if len(good) <= FEW else good & set(self.operands) for good in goods]
        return [good for good in narrowed if good][-MOST_OPERANDS:]

    def _discounted(self, costs: set[Amount], paid: bool = False) -> set[Amount]:
        """What is paid after each offer and, unless only `paid` is wanted, what it saves."""
        if not self._has_offer():
            return set()
        named = {to_amount(each.value) for each in self.statement.spans if each.kind == "percent"}
        percents, amounts = self.records.percents, self.records.amounts_off
        if self.is_tag and all(item.percents is not None for item in self.owners):
            percents = {each for item in self.owners for each in item.percents or ()}
            amounts = {each for item in self.owners for each in item.amounts_off}
        found = set()
        for cost in costs:
            for off in (*work.savings(cost, named or percents, self.step), *amounts):
                found |= {cost - off} if paid or self.is_tag else {cost - off, off}
        return found

    def _is_found_widely(self) -> bool:
        """Another shop's goods have many variants, and its orders many lines."""
        records = self.records
        if self.is_tag or not records.has_outside:
            return False
        wholes = [sum(each) for each in records.lists]
        figures = sorted({*records.prices, *records.outside, *wholes})[:MOST_SEARCHED]
        return any(work.is_no_luck(self.amount, each, figures) for each in self._searches(figures))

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

    # What the words around it say

    def _is_a_true_bound(self, found: set[Amount]) -> bool:
        amount, follows = self.amount, self.statement.follows
        if follows(self.span, WORDS["about"]):
            return any(work.is_about(amount, each) for each in found)
        low, high = (amount, 2 * amount) if follows(self.span, WORDS["at_least"]) else (1, amount)
        is_empty = not self.is_tag and self.statement.is_denied(self.span.start)
        is_a_limit = work.is_round(amount) or amount in self.records.said
        return is_a_limit and (is_empty or any(low <= each <= high for each in found))

    def _is_suggested(self) -> bool:
        """`Is your budget nearer $100 or $200?` asserts nothing."""
        statement, previous = self.statement, self.talk.previous
        is_example = statement.has(WORDS["examples"])
        topic = previous if is_example and not statement.has(WORDS["budgets"]) else statement
        is_open = is_example or "?" in statement.words or statement.words[0] == "if"
        is_budget = topic.has(WORDS["budgets"]) and not statement.has(WORDS["gaps"])
        return is_open and is_budget and not self.owners and work.is_round(self.amount)

    def _is_the_bill(self) -> bool:
        """`Your total is` speaks of the cart, whose figures need no arithmetic."""
        statement = self.statement
        is_cued = WORDS["the_bill"].found_in(statement.before(self.span, 5))
        is_plain = not (statement.has(WORDS["supposing"]) or statement.items or self.talk.named)
        return is_cued and is_plain and bool(self.records.totals) and not self.records.has_outside

    def _is_a_result(self) -> bool:
        before, after = self.statement.before(self.span, 3), self.statement.after(self.span, 2)
        is_a_gap = "difference" in self.statement.between(0, self.span.start)
        return is_a_gap or WORDS["results"].found_in(before) or WORDS["results"].at(after) > 0

    def _has_offer(self) -> bool:
        has_percent = any(each.kind == "percent" for each in self.statement.spans)
        is_marked = re.search(r"~~|→| [A-Z]{3,}\d", self.statement.typed)  # struck out, or a code
        return has_percent or bool(is_marked) or self.statement.has(WORDS["offers"])


def _counts(statement: Statement) -> set[int]:
    """The small whole numbers that a price might be multiplied by."""
    spans = [
        each
        for each in statement.spans
        if each.kind != "money" and each.unit in ("", "x", "person")
    ]
    found = {int(each.value) for each in spans if each.kind != "percent" and each.value % 1 == 0}
    if re.match(r"\W*\d+[.)] ", statement.text):  # the number of a line in a list
        found = {int(each.value) for each in spans[1:]}
    found |= {2} if statement.has(WORDS["implied_counts"]) else set()
    return set(sorted(each for each in found if 2 <= each <= 999)[:MOST_OPERANDS])

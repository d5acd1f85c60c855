"""Does each amount of money in a sentence have a source?"""

from collections.abc import Iterator
from dataclasses import replace

from jeolai_core.guard.grounding import arithmetic as work
from jeolai_core.guard.grounding.names import WORDS, Amount
from jeolai_core.guard.grounding.owners import owners_of
from jeolai_core.guard.grounding.records import to_amount
from jeolai_core.guard.grounding.statement import NAME, Statement, Talk
from jeolai_core.guard.grounding.working import Working
from jeolai_core.text import Span

_BOUNDS = WORDS["at_most"] | WORDS["at_least"] | WORDS["about"]
_ARITHMETIC = WORDS["gaps"] | WORDS["sums"]


def wrong_price(statement: Statement, talk: Talk) -> str | None:
    """The figures of a sentence that passes can be built on by later ones."""
    figures, so_far = list(_money_in(statement)), replace(talk, stated=list(talk.stated))
    for span in figures:
        price = _Price(span, figures, statement, so_far)
        if not price.has_source():
            figure = statement.text[span.start : span.end]
            whose = f" for {price.owners[0].name}" if len(set(price.owners)) == 1 else ""
            return f"No record or arithmetic supports {figure}{whose}."
        if not statement.is_denied(span.start):
            so_far.stated.append(price.amount)
    talk.stated = so_far.stated[-work.MOST_OPERANDS :]
    return None


def _money_in(statement: Statement) -> Iterator[Span]:
    """With a currency, or bare after words such as `costs`."""
    for span in statement.spans:
        if span.kind == "money":
            yield span
        elif span.kind == "number" and statement.follows(span, WORDS["price_cues"]):
            after = statement.after(span, 1)
            ends = not after or not after[0].isalnum() or after[0] in WORDS["after_bare_prices"]
            if ends and span.value > 10 and after != [NAME]:
                yield replace(span, kind="money")


class _Price:
    def __init__(self, span: Span, figures: list[Span], statement: Statement, talk: Talk) -> None:
        self.span, self.statement, self.talk = span, statement, talk
        self.records, self.amount = statement.records, to_amount(span.value)
        self.owners, self.is_tag = owners = owners_of(span, figures, statement, talk)
        beside = {to_amount(each.value) for each in figures} - {self.amount}
        beside &= self.records.prices | self.records.amounts
        self.working = Working(statement, talk, owners, [*talk.stated, *sorted(beside)])
        self.is_theirs = self.amount in self.records.said
        self.is_charge = not self.is_tag and statement.is_near(span, WORDS["charges"], 4)
        self.is_reduction = WORDS["reductions"].found_in(statement.after(span, 2))
        self.is_bound = statement.follows(span, _BOUNDS) and not self.is_charge

    def has_source(self) -> bool:
        statement, records, amount = self.statement, self.records, self.amount
        if self._is_quoted() or self._is_suggested():
            return True
        if self.span.unit:  # in another currency
            return amount in records.foreign | records.outside
        label = next((w for w in statement.before(self.span, 2) if w in ("total", "subtotal")), "")
        if label and amount and self._is_the_bill() and "before" not in statement.words:
            return (label, amount) in records.bills
        loose = records.amounts.difference(records.totals if self.is_tag else ())
        if amount in loose | records.outside:
            return True
        if self._is_the_bill():
            return amount in records.amounts_off and statement.has(WORDS["offers"])
        found = self._given() | self._worked_out()
        if any(work.rounds(amount, each, records.step) for each in found):
            return True
        if statement.has(WORDS["bands"]) and work.is_round(amount) and not self.is_charge:
            return any(work.is_about(amount, each) for each in found)
        if self.is_bound:
            return self._is_a_true_bound(found)
        return records.has_outside and not self.is_tag and self.working.finds_widely(amount)

    def _given(self) -> set[Amount]:
        """The figures of the records that can stand in this place."""
        records, talk = self.records, self.talk
        terms = set() if self.is_tag else {0, *records.amounts_off, *records.thresholds}
        if not self.is_tag and (self.is_reduction or (self.is_charge and not self.owners)):
            return terms
        spoken_of = [*talk.subject, *self.statement.items, *talk.asked.items]
        items = self.owners or (self.is_theirs and spoken_of) or records.names.items.values()
        terms.update(each for item in items for each in item.amounts)
        if not self.is_tag and self._is_a_result() and len(self.working.goods) > 1:
            return terms  # a wrong total is not made right by being some product's price
        return terms.union(*(item.prices for item in items), () if self.owners else talk.stated)

    def _worked_out(self) -> set[Amount]:
        """A fee or a figure of the shopper's is no result, unless the sentence says so."""
        if self.is_reduction:
            return self.working.savings()
        is_said = self.owners or self.statement.has(_ARITHMETIC)
        return (
            self.working.results() if is_said or not (self.is_charge or self.is_theirs) else set()
        )

    def _is_quoted(self) -> bool:
        """The shopper's own figure, which is not given as anything's price."""
        is_marked = self.statement.quotes_shopper(self.span) or (self.is_bound and self.is_theirs)
        return is_marked and (not self.is_tag or self.statement.is_denied(self.span.start))

    def _is_a_true_bound(self, found: set[Amount]) -> bool:
        amount, follows = self.amount, self.statement.follows
        if follows(self.span, WORDS["about"]):
            return any(work.is_about(amount, each) for each in found)
        low, high = (amount, 2 * amount) if follows(self.span, WORDS["at_least"]) else (1, amount)
        is_empty = not self.is_tag and self.statement.is_denied(self.span.start)
        is_a_limit = work.is_round(amount) or self.is_theirs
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
        # A reply that has named other goods may be adding those up.
        named = [*self.talk.named, *(each.items for each in statement.mentions)]
        is_plain = all(any(item.amounts for item in items) for items in named)
        supposes = WORDS["supposing"].found_in(statement.between(0, self.span.start))
        is_plain &= not (
            supposes or self.owners or WORDS["supposing"].at(statement.after(self.span, 1))
        )
        return is_cued and is_plain and bool(self.records.totals) and not self.records.has_outside

    def _is_a_result(self) -> bool:
        before, after = self.statement.before(self.span, 3), self.statement.after(self.span, 2)
        is_a_gap = "difference" in self.statement.between(0, self.span.start)
        return is_a_gap or WORDS["results"].found_in(before) or WORDS["results"].at(after) > 0

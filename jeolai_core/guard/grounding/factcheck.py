"""Check the sentences of one reply, in order, against the evidence."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from jeolai_core.guard.grounding import claims
from jeolai_core.guard.grounding.arithmetic import (
    MOST_OPERANDS,
    Scene,
    follows,
    is_a_bound,
    is_a_gap,
    is_an_offer,
    is_worked_out,
)
from jeolai_core.guard.grounding.claims import WHOLE, Amount, Price
from jeolai_core.guard.grounding.evidence import Evidence, Facts, blank
from jeolai_core.guard.grounding.mentions import LINK, Item, Mention, owner_position
from jeolai_core.guard.grounding.stock_claims import Count, counts_in
from jeolai_core.guard.grounding.tables import Table

MOST_FIGURES = 40
"""In one sentence. More are withheld unread."""
MOST_DERIVED = 200
"""Figures of one reply that are tried as arithmetic. This bounds the work."""
_REACH = 200
"""How many characters either side of a figure are read for cues."""

_SUGGESTS = re.compile(r"budget|price range|spend|price point")
_PROPOSES = re.compile(
    r"(?:(?:stretch|rais|increas)\w* (?:your |the )?budget to (?:about |around )?"
    r"|(?:\bnothing|n't (?:find|have) any\w*)[^@¤,]{0,30} (?:under|below|less than) "
    r"|budget\W+(?:e\.g\.|say|for example|such as)[^@]{0,40})$"
)
_THE_LOT = re.compile(r"everything|\ball\b|one of each|average|range|\bmost\b|¤ to ¤")
_COMPARES = re.compile(r"¤ (?:more|less|cheaper|extra)\b")
_ITS_PRICE = re.compile(rf"\W*(?:(?P<label>price|cost)|it|its price){LINK}$")
_THE_BILL = re.compile(
    r"\b(?:your (?:\w+ )?(?:sub)?total(?: is| comes to|:)|total due:|tu total es"
    r"|you(?:'ve| have|'re)? sav(?:ed?|ing))(?: now)? $"
)
_SUPPOSING = re.compile(
    r"\b(?:if|with|without|add(?:ing)?|plus|by|once|then|instead|each|per|on)\b"
)
_SIZES = {"small": "s", "medium": "m", "large": "l"}
_INTRODUCES = re.compile(r"\W*(?:\d+\W+)?(?:the |i recommend the )?@(?!.*\b(?:but|than|instead)\b)")


@dataclass(frozen=True, slots=True)
class _Sentence:
    text: str
    shape: str = ""
    """The text in lower case, with names as `@` and prices as `¤`."""
    prices: tuple[Price, ...] = ()
    mentions: tuple[Mention, ...] = ()
    items: tuple[Item, ...] = ()
    """The products that it names, in whole or in part."""

    def around(self, price: Price) -> tuple[str, str]:
        start, end = max(0, price.start - _REACH), price.end + _REACH
        return self.shape[start : price.start], self.shape[price.end : end]


class FactCheck:
    """Remembers what the reply has named and stated, since later sums build on that."""

    def __init__(self, evidence: Evidence, currency: str) -> None:
        self._evidence, self._currency = evidence, currency
        self._table = Table(currency)
        self._unread: list[str] = []
        self._previous = _Sentence("")
        self._subject = _Sentence("")
        """The last sentence that named a product: what "it" means."""
        self._named: list[Item] = []
        self._stated: list[Amount] = []
        self._derived = 0

    def fault(self, sentence: str) -> str | None:
        """Why the sentence must be withheld, or None if it may be shown."""
        text = self._table.label_cells(claims.plain(sentence))
        figures = len(claims.prices_in(text, self._currency))
        # With a price in it, a short sentence is read in any case.
        figures += 0 if figures and len(text) < _REACH else len(list(counts_in(text.lower())))
        if figures > MOST_FIGURES:
            return "It has too many figures to check."
        discounts = claims.discounts_in(text)
        if not (figures or discounts or claims.orders_in(text) or _may_count_by_name(text)):
            self._unread.append(text)
            return None
        facts = self._evidence.facts(self._currency)
        for earlier in self._unread[-MOST_OPERANDS:]:
            self._remember(self._read(earlier, facts))
        self._unread.clear()
        read = self._read(text, facts)
        fault = _wrong_order(read, facts) or self._wrong_count(read, facts)
        fault = fault or self._wrong_price(read, facts)
        self._remember(read)
        return fault or _wrong_discount(discounts, self._named, facts)

    def _read(self, text: str, facts: Facts) -> _Sentence:
        mentions = facts.names.mentions(text)
        # "@" is about to stand for a name, and in a reply it means "at".
        text = blank(text.replace("@", "×"), [(each.start, each.end) for each in mentions])
        prices = claims.prices_in(text, self._currency)
        shape = blank(text, [(price.start, price.end) for price in prices], "¤")
        shape = shape.replace("İ", "I").lower().replace("’", "'")
        whole = [item for mention in mentions for item in mention.items]
        items = _latest([*facts.names.hinted(shape), *whole])
        return _Sentence(text, shape, tuple(prices), tuple(mentions), tuple(items))

    def _remember(self, sentence: _Sentence) -> None:
        self._named = _latest([*self._named, *sentence.items])
        self._previous = sentence
        self._subject = sentence if sentence.items else self._subject

    def _wrong_count(self, sentence: _Sentence, facts: Facts) -> str | None:
        counts = list(counts_in(sentence.shape))
        for count in counts:
            if not any(map(count.fits, self._possible(count, sentence, facts, len(counts) == 1))):
                return f"No result gave a stock of {count.units} for this."
        return None

    def _possible(self, count: Count, sentence: _Sentence, facts: Facts, alone: bool) -> set[int]:
        """The counts of the products under discussion, in the size named if there is just one."""
        possible = set(facts.stock)
        items = list(sentence.items)
        rest = blank(sentence.shape, [(count.start, count.end)])
        words = set(re.findall(r"(?<![\w'.])[\w.]*\w", rest))
        words |= {_SIZES[word] for word in words & _SIZES.keys() if "extra" not in words}
        if not sentence.mentions:
            items += [*self._subject.items, *_asked_about(facts)]
            items += facts.latest if len(facts.latest) == 1 or not items else []
            items += [] if self._subject.items else facts.last_counted
            if not any(words & item.stock.keys() for item in items):
                items += [item for item in facts.names if words & item.stock.keys()]
        if count.of_kinds and len(sentence.mentions) != 1:
            possible.update(range(max(len(set(items)), len(facts.listed), 1) + 1))
        for item in items:
            sizes = words & item.stock.keys()
            for size in (
                sizes if alone and len(sizes) == 1 and "except" not in words else item.stock
            ):
                possible |= item.stock[size]
        return possible

    def _wrong_price(self, sentence: _Sentence, facts: Facts) -> str | None:
        """Why a price in the sentence has no source, or None if each has one.

        A price must be an amount that a tool or the shopper gave, or follow from such amounts by
        arithmetic. One that is said of a product, or of the bill, has fewer amounts to choose from.
        """
        given = {*facts.amounts, *facts.said}
        known = {0, *given, *facts.terms, *facts.prices}
        ahead = [price.amount for price in sentence.prices if price.amount in known]
        stated = list(self._stated)
        for price in sentence.prices:
            owner = self._owner(price, sentence)
            is_bill = self._is_the_bill(price, sentence, facts)
            if price.foreign:
                allowed = facts.foreign
            elif owner:
                allowed = (given - facts.budgets).union(
                    *(i.prices | i.amounts | i.offered for i in owner)
                )
                if is_a_bound(sentence.around(price)[0]):
                    allowed |= given
                elif is_an_offer(sentence.shape):
                    allowed |= facts.amounts_off
            elif is_bill:
                allowed = {0, *facts.amounts}
            elif len(sentence.items or self._named) > 1 and is_worked_out(*sentence.around(price)):
                # A wrong total is not made right by being some other product's price.
                in_play = self._in_play(sentence, facts)
                allowed = given.union([0], facts.terms, stated, *(item.amounts for item in in_play))
            else:
                allowed = known.union(
                    stated, *(i.amounts | i.offered for i in (*self._named, *sentence.items))
                )
            operands = [*stated, *(c for c in ahead if c not in stated and c != price.amount)]
            if price.amount not in allowed and (
                is_bill or not self._is_derived(price, sentence, operands, facts)
            ):
                figure = sentence.text[price.start : price.end]
                whose = f" for {owner[0].name}" if owner else ""
                return f"No result, arithmetic or message supports {figure}{whose}."
            stated.append(price.amount)
        self._stated = stated[-MOST_OPERANDS:]
        return None

    def _is_the_bill(self, price: Price, sentence: _Sentence, facts: Facts) -> bool:
        """ "Your total is" speaks of the cart, whose figures need no arithmetic."""
        bill = facts.totals and _THE_BILL.search(sentence.around(price)[0])
        if not bill or sentence.items or _SUPPOSING.search(sentence.shape):
            return False
        # A reply that has named other goods may be adding them up, or comparing them.
        return all(item.amounts and "total" in bill[0] for item in self._named)

    def _owner(self, price: Price, sentence: _Sentence) -> tuple[Item, ...]:
        """The product whose price this figure is plainly said to be, if there is one."""
        before, after = sentence.around(price)
        if is_a_gap(after):
            return ()
        if (at := owner_position(before, after)) is not None:
            at += price.start - len(before) if at < len(before) else price.end - len(before)
            return next((m.items for m in sentence.mentions if m.start <= at < m.end), ())
        its, subject = _ITS_PRICE.match(before), self._subject
        if its and not sentence.items and (its["label"] or subject is self._previous):
            is_clear = len(subject.items) == 1 and _INTRODUCES.match(subject.shape)
            return (
                subject.items if is_clear and not re.match(r" (?:for|with|in|tog)", after) else ()
            )
        return ()

    def _is_derived(
        self, price: Price, sentence: _Sentence, stated: list[Amount], facts: Facts
    ) -> bool:
        self._derived += 1
        if price.foreign or self._derived > MOST_DERIVED:
            return False
        if self._only_suggests(price, sentence):
            return True
        counted = claims.quantities_in(re.sub(r"^\W*\d+[.)] ", "", sentence.shape)[:2000])
        percents = claims.percents_in(sentence.shape)
        scene = Scene(
            *sentence.around(price),
            goods=[
                _some(item.unit_prices) for item in self._in_play(sentence, facts) if item.prices
            ],
            stated=stated[-MOST_OPERANDS:],
            totals=facts.totals[-2:],
            limits=[*facts.said[-4:], *sorted(set(facts.terms))[-4:], *facts.amounts[-4:]],
            budgets=[amount for amount in facts.said[-4:] if amount in facts.budgets],
            lines={amount for item in sentence.items[-2:] for amount in item.prices | item.amounts},
            quantities=_some(counted or claims.quantities_in(_last_message(facts))),
            percents=percents & facts.percents if percents else set(sorted(facts.percents)[:12]),
            amounts_off=_some(facts.amounts_off),
            step=facts.step,
        )
        if is_an_offer(" ".join(self._table.header)):
            scene = replace(scene, before=f"sale {scene.before}")
        if owner := self._owner(price, sentence):
            own = _some({amount for item in owner for amount in item.prices | item.amounts})
            scene = replace(scene, goods=[own], stated=[], totals=[], limits=[], budgets=[])
        return follows(price.amount, scene)

    def _only_suggests(self, price: Price, sentence: _Sentence) -> bool:
        """A question such as "is your budget nearer $100 or $200?" asserts nothing."""
        is_example = re.match(r"\W*(?:for example|for instance|e\.g|say)", sentence.shape)
        question = self._previous.shape if is_example else sentence.shape
        is_asked = "?" in question and _SUGGESTS.search(question) is not None
        is_proposed = _PROPOSES.search(sentence.around(price)[0]) is not None
        return price.amount % (5 * WHOLE) == 0 and (
            is_proposed or (is_asked and not sentence.mentions)
        )

    def _in_play(self, sentence: _Sentence, facts: Facts) -> list[Item]:
        """The products that arithmetic may draw on: the nearest circle that holds two."""
        if len(sentence.mentions) >= 2:
            return list(sentence.items)
        asked, named = _asked_about(facts), _latest([*self._named, *sentence.items])
        looks_further = not named or len(facts.latest) <= 3 or _COMPARES.search(sentence.shape)
        shown = facts.latest[:8] if max(len(asked), len(named)) < 2 and looks_further else []
        if len(named) < 2 and _THE_LOT.search(sentence.shape):
            shown = facts.listed[:8]
        return _latest([*shown, *asked, *named])


def _wrong_discount(percents: list[Decimal], named: list[Item], facts: Facts) -> str | None:
    """A percentage off is a promotion's own, or what an amount off comes to."""
    prices = [amount for item in named[-2:] for amount in item.prices]
    for percent in set(percents) - facts.percents:
        savings = [(off, cost) for off in facts.amounts_off for cost in prices]
        savings += [(abs(a - b), max(a, b)) for a, b in pairwise(facts.totals[-2:])]
        # A round percentage sounds like a promotion, so it has to be exact.
        slack = 1 if percent % 5 else 0
        if not any(abs(percent * cost - 100 * off) <= slack * cost for off, cost in savings):
            return f"No promotion gives {percent}% off."
    return None


def _wrong_order(sentence: _Sentence, facts: Facts) -> str | None:
    for number in claims.orders_in(sentence.text):
        if number not in facts.orders:
            return f"No result gave the order number {number}."
    return None


def _may_count_by_name(text: str) -> bool:
    """In "3 Camp Mugs left" the count shows only once the name is known."""
    held = re.search(r"(?i)\b(?:left|remaining|in stock|available)\b", text)
    return held is not None and claims.FIGURE.search(text, 0, held.start()) is not None


def _last_message(facts: Facts) -> str:
    return facts.messages[-1][:2000] if facts.messages else ""


def _asked_about(facts: Facts) -> list[Item]:
    asked = _last_message(facts)
    mentions = facts.names.mentions(asked)
    rest = blank(asked, [(mention.start, mention.end) for mention in mentions])
    return [*facts.names.hinted(rest), *(item for mention in mentions for item in mention.items)]


def _latest(items: list[Item]) -> list[Item]:
    """The last few, each once, in the order in which they were last named."""
    return list(dict.fromkeys(reversed(items)))[:MOST_OPERANDS][::-1]


def _some(values: set[int]) -> set[int]:
    """At most six, the extremes among them, so that the arithmetic stays small."""
    ordered = sorted(values)
    return {*ordered[:5], *ordered[-1:]}

"""The best kit within a budget: one product for each need.

This is a multiple-choice knapsack, solved by branch and bound. Only `price_lines` ever prices a
kit. The bounds merely never overestimate it, so skipping a branch cannot lose the best answer.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from jeolai_core.base.money import Minor, to_minor
from jeolai_core.base.product import Line
from jeolai_core.shop.promotions import PricedLine, Promotion, percent_off, price_lines, total_of

MOST_STEPS = 150_000
"""The bound on work. Weighing one candidate is a step, and pricing a whole kit is `_PRICING`."""
_PRICING = 40

_Score = tuple[bool, float, float]
"""Lower is better: (False, sum of ranks, total) if it fits, else (True, total, sum of ranks)."""


@dataclass(frozen=True, slots=True)
class Kit:
    lines: list[PricedLine]
    """One for each need, in the order of the needs."""
    total: Minor
    fits: bool
    proven: bool = True
    """False when the search stopped at `MOST_STEPS`: the kit is then the best found so far."""


def best_kit(
    needs: Sequence[Sequence[Line]], budget: Minor | None, promotions: Sequence[Promotion]
) -> Kit:
    """The kit with the lowest sum of ranks that fits, or else the cheapest. Ties go to the cheaper.

    Each need lists its candidates, best first. A product serves two needs only when the lists
    leave no other way, never to save money. `promotions` are those that run today.
    """
    if not all(needs):
        raise ValueError("Every need must have at least one candidate.")
    relevant = [
        promotion
        for promotion in promotions
        if any(promotion.covers(line.product) for need in needs for line in need)
    ]
    search = _Search(needs, inf if budget is None else budget, relevant)
    edges = sorted({0, *(_minimum(promotion, needs) for promotion in relevant)})
    for low, high in reversed(list(zip(edges, [*edges[1:], inf], strict=True))):
        search.explore(low, high)
    total = total_of(search.best)
    return Kit(search.best, total, total <= search.budget, search.steps <= MOST_STEPS)


@dataclass(frozen=True, slots=True)
class _Option:
    rank: int
    line: Line
    floor: Minor
    """The least that the line costs, leaving aside amounts that several needs could carry."""
    rebates: tuple[Minor, ...]
    """For each such amount, the most that the kit gains if this line is among its carriers."""


@dataclass(frozen=True, slots=True)
class _Rest:
    """The best that the needs still open can offer, if they could repeat products."""

    floors: list[Minor]
    """Rising, while `ranks` falls: what each better sum of ranks costs at the least."""
    ranks: list[int]
    rebates: tuple[Minor, ...]
    least: Minor = 0
    most: Minor = 0
    """The range of their subtotal."""
    share: float = 1.0
    """The smallest part of a list price that is paid."""

    def with_need(self, options: Sequence[_Option]) -> "_Rest":
        own = _frontier([(option.floor, option.rank) for option in options])
        rest = list(zip(self.floors, self.ranks, strict=True))
        both = _frontier([(a + b, r + s) for a, r in own for b, s in rest])
        amounts = [option.line.amount for option in options]
        return _Rest(
            floors=[floor for floor, _ in both],
            ranks=[rank for _, rank in both],
            rebates=tuple(map(max, self.rebates, *(option.rebates for option in options))),
            least=self.least + min(amounts),
            most=self.most + max(amounts),
            share=min([self.share, *(o.floor / o.line.amount for o in options if o.line.amount)]),
        )


class _Search:
    def __init__(
        self, needs: Sequence[Sequence[Line]], budget: float, promotions: Sequence[Promotion]
    ) -> None:
        self.needs, self.budget, self.promotions = needs, budget, promotions
        self.steps = 0
        self.best: list[PricedLine] = []
        self.score: _Score = (True, inf, inf)
        ranks = _cheap_and_distinct(needs)
        lines = [need[rank] for need, rank in zip(needs, ranks, strict=True)]
        self.repeats = len(lines) - len({line.product.sku for line in lines})
        self._price(lines, sum(ranks))

    def explore(self, low: Minor, high: float) -> None:
        """Try the kits whose subtotal is from `low` to under `high`. All earn the same offers."""
        if self.steps > MOST_STEPS:
            return
        self.low, self.high = low, high
        earned = [each for each in self.promotions if _minimum(each, self.needs) <= low]
        self.options, none = _options(self.needs, earned)
        self.rests = [_Rest([0], [0], none)]
        for options in reversed(self.options):
            self.rests.insert(0, self.rests[0].with_need(options))
            self.steps += len(options) * (1 + len(earned))
        self._extend([], 0, 0, 0, none)

    def _extend(
        self,
        lines: list[Line],
        ranks: int,
        floor: Minor,
        subtotal: Minor,
        rebates: tuple[Minor, ...],
    ) -> None:
        if len(lines) == len(self.needs):
            self._price(lines, ranks)
            return
        taken = {line.product.sku for line in lines}
        may_repeat = len(lines) - len(taken) < self.repeats
        rest = self.rests[len(lines) + 1]
        branches = []
        for option in self.options[len(lines)]:
            self.steps += 1
            if may_repeat or option.line.product.sku not in taken:
                state = (
                    ranks + option.rank,
                    floor + option.floor,
                    subtotal + option.line.amount,
                    tuple(map(max, rebates, option.rebates)),
                )
                if (hope := self._hope(rest, *state)) < self.score:
                    branches.append((hope, state, option.line))
        for hope, state, line in sorted(branches, key=lambda branch: branch[0]):
            if hope < self.score and self.steps <= MOST_STEPS:
                self._extend([*lines, line], *state)

    def _hope(
        self, rest: _Rest, ranks: int, floor: Minor, subtotal: Minor, rebates: tuple[Minor, ...]
    ) -> _Score:
        """A score that no way of finishing this kit can beat."""
        if subtotal + rest.most < self.low or subtotal + rest.least >= self.high:
            return (True, inf, inf)
        spent = floor - sum(map(max, rebates, rest.rebates))
        to_qualify = int((self.low - subtotal) * rest.share)
        cheapest = spent + max(rest.floors[0], to_qualify)
        if cheapest > self.budget:
            return (True, cheapest, ranks)
        affordable = bisect_left(rest.floors, self.budget - spent + 1) - 1
        total = spent + max(rest.floors[affordable], to_qualify)
        return (False, ranks + rest.ranks[affordable], total)

    def _price(self, lines: list[Line], ranks: int) -> None:
        self.steps += _PRICING
        priced = price_lines(lines, self.promotions)
        total = total_of(priced)
        score = (False, ranks, total) if total <= self.budget else (True, total, ranks)
        if score < self.score:
            self.best, self.score = priced, score


def _options(
    needs: Sequence[Sequence[Line]], earned: Sequence[Promotion]
) -> tuple[list[list[_Option]], tuple[Minor, ...]]:
    """Each candidate's bounds under these promotions, and the rebates of an empty kit."""
    percents = [promotion for promotion in earned if promotion.kind == "percent"]
    amounts = [promotion for promotion in earned if promotion.kind == "amount"]
    shared = [
        promotion
        for promotion in amounts
        if sum(any(promotion.covers(line.product) for line in need) for need in needs) > 1
    ]
    own = [promotion for promotion in amounts if promotion not in shared]

    def options(need: Sequence[Line]) -> list[_Option]:
        found = []
        for rank, line in enumerate(need):
            running = [p for p in percents if p.covers(line.product)]
            off = max([0, *(percent_off(line, promotion) for promotion in running)])
            best = max([off, *(_amount_off(line, p) for p in own if p.covers(line.product))])
            off = min(best, line.amount)
            rebates = (max(0, _amount_off(line, p) - off) * p.covers(line.product) for p in shared)
            found.append(_Option(rank, line, line.amount - off, tuple(rebates)))
        return found

    return [options(need) for need in needs], (0,) * len(shared)


def _minimum(promotion: Promotion, needs: Sequence[Sequence[Line]]) -> Minor:
    return to_minor(promotion.min_subtotal, needs[0][0].product.decimals)


def _amount_off(line: Line, promotion: Promotion) -> Minor:
    return to_minor(promotion.value, line.product.decimals)


def _frontier(pairs: list[tuple[Minor, int]]) -> list[tuple[Minor, int]]:
    """The (cost, rank) pairs that no other beats on both counts, cheapest first."""
    kept: list[tuple[Minor, int]] = []
    for cost, rank in sorted(pairs):
        if not kept or rank < kept[-1][1]:
            kept.append((cost, rank))
    return kept


def _cheap_and_distinct(needs: Sequence[Sequence[Line]]) -> list[int]:
    """A first kit, as ranks, with as many different products as can be: a maximum matching."""
    by_price = [sorted(range(len(need)), key=lambda r: need[r].amount) for need in needs]
    ranks = [order[0] for order in by_price]
    holder: dict[str, int] = {}

    def serve(index: int, tried: set[str]) -> bool:
        for rank in by_price[index]:
            sku = needs[index][rank].product.sku
            if sku not in tried:
                tried.add(sku)
                if sku not in holder or serve(holder[sku], tried):
                    holder[sku], ranks[index] = index, rank
                    return True
        return False

    for index in range(len(needs)):
        serve(index, set())
    return ranks

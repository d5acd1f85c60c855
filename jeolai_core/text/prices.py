"""The price limits in a clause: `under $150`, `between 100 and 200`, `about eighty bucks`."""

from dataclasses import dataclass, field

from jeolai_core.text.clauses import Clause
from jeolai_core.text.lexicon import word_groups
from jeolai_core.text.spans import Span

BEFORE = word_groups("figures", "before_a_price")
AFTER = word_groups("figures", "after_a_price")
LEAST_BARE_PRICE = 15
"""With no currency, `up to 4` and `8 to 10` are not about money."""
CUE_REACH = 4


@dataclass
class Prices:
    least: float | None = None
    most: float | None = None
    about: float | None = None
    named: float | None = None
    """With no word of a limit: `the $59 one`, `I have $200`."""
    spans: list[Span] = field(default_factory=list)

    @property
    def budget(self) -> float | None:
        return self.most or self.about or self.named


def read_prices(clause: Clause) -> Prices:
    prices = Prices()
    figures = [each for each in clause.spans if _may_be_money(each)]
    for span in figures:
        before = [each.word for each in clause.tokens if each.end <= span.start]
        after = [each.word for each in clause.tokens if each.start >= span.end]
        earlier = figures[figures.index(span) - 1]
        between = [each.word for each in clause.tokens if earlier.end <= each.start < span.start]
        is_range = between in ([], ["to"]) or (between == ["and"] and "between" in before)
        if is_range and earlier.start < span.start and earlier.value < span.value:
            prices = Prices(float(earlier.value), float(span.value), spans=[earlier, span])
        elif limit := _limit(before, after) or ("named" if span.kind == "money" else ""):
            setattr(prices, limit, float(span.value))
            prices.spans.append(span)
    return prices


def _may_be_money(span: Span) -> bool:
    is_bare = span.kind == "number" or (span.kind, span.unit) == ("measure", "lb")
    return span.kind == "money" or (is_bare and span.value >= LEAST_BARE_PRICE and span.unit != "x")


def _limit(before: list[str], after: list[str]) -> str:
    if BEFORE["budget"].found_in(before[-CUE_REACH:]):
        return "most"
    if BEFORE["least"].before(before, len(before)) and BEFORE["denial"].found_in(before):
        return "most"  # `nothing over 50`
    for limit, cues in AFTER.items():
        if cues.at(after):
            return limit
    if BEFORE["no_limit"].before(before, len(before)):
        return ""
    limits = ("most", "least", "about")
    return next((limit for limit in limits if BEFORE[limit].before(before, len(before))), "")

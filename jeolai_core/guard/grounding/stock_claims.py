"""Read the stock counts that a text asserts.

The work is in what is not one: "size 10 in stock", "30 days left", "the blue one is available".
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from jeolai_core.guard.grounding.claims import FIGURE, UNIT, WHOLE, value_of


@dataclass(frozen=True, slots=True)
class Count:
    start: int
    end: int
    units: int
    of_kinds: bool = False
    """In "three tents in stock" it may count products rather than units."""
    hedge: str = ""
    """The word before it in "over 200" or "about 50"."""

    def fits(self, stock: int) -> bool:
        if self.hedge in _AT_LEAST:
            return self.units <= stock
        return abs(self.units - stock) <= (stock // 10 if self.hedge else 0)


_AT_LEAST = ("over", "more than", "at least", "más de", "hơn", "+")
_HEDGE = re.compile(rf"\b({'|'.join(_AT_LEAST[:-1])}|about|around|roughly|nearly|almost) $")


_OF_THEM = r"of (?:them|these|those|it|each|(?:the |this )?\S+)"
_PIECES = rf"(?:units?|pairs?|pieces?|pcs|copies)(?: {_OF_THEM})?|{_OF_THEM}|more|@+"
_LEFT = r"left|remaining|remains?|restantes"
_HELD = r"in[ -]stock|available|on hand|in (?:our |the )?(?:inventory|warehouse)"
_ABROAD = r"en stock|disponibles|auf lager|trong kho"
_AFTER = re.compile(
    rf"\+?(?: (?:(?P<pieces>{_PIECES})|(?P<kinds>(?!is\b|was\b|has\b)[a-z-]{{2,20}}s)))?"
    r"(?: in (?:size )?\w{1,6})?(?P<verb> are| is)?(?: still| currently| now)?"
    rf" (?:(?P<left>{_LEFT})|{_HELD}|{_ABROAD})\b"
    r"(?! (?:to spend|in (?:your|the) (?:cart|budget|basket)|of your|over|colou?rs?|sizes?|options?"
    r"|pockets?|side|hand|items|products))"
)
_BEFORE = re.compile(
    r"(?:\b(?:stock|inventory)(?: level| count)?(?: is(?: at)?| of|:| =| \(| shows| stands at)"
    r"|\b(?:available|remaining|availability):"
    r"|\bdown to (?:the|our) last|\bquedan?|\bchỉ còn|\bcòn lại|\bwarehouse (?:has|holds))"
    r" ?(?:only |just )?$"
)
_WE_HAVE = re.compile(
    r"\b(?:we(?:'ve)?(?: only| still| currently)? (?:have|had|got)|there (?:are|were)"
    r"|hay|tenemos|còn)(?: only| just)? $"
)
_IN_ALL = re.compile(
    r" (?:units?|unidades|chiếc|cái|đôi|of (?:them|these|those)"
    r"|in (?:size|small|medium|large|x*[sml]))\b"
)
_A_SIZE = r"\b(?:sizes?|talla|us|uk|eu|an?|the|this|that|which|each|any|no|the only|model|\w*men's)"
_NOT_A_COUNT = re.compile(rf"(?:{_A_SIZE} |[a-z]-?|#|\d[-–/])$")
_IN_A_LIST = re.compile(r"(?:\d,? (?:and|or|to|through)|\d,) $")
_ONLY = re.compile(r"\b(?:only|just|last|have|has|there's|is) $|[(:] ?$")
_NOT_GOODS = re.compile(
    r"(?:day|hour|minute|week|month|year|size|colou?r|option|style|model|variant|promotion|promo"
    r"|offer|deal|discount|code|choice|version|alternative|way|step|point|kind|type|brand|review)s"
)


def counts_in(text: str) -> Iterator[Count]:
    """The stock counts in a lower-case text whose prices and product names are blanked out."""
    for figure in FIGURE.finditer(text):
        start, end = figure.span()
        units, fraction = divmod(value_of(figure), WHOLE)
        before = text[max(0, start - 40) : start]
        if fraction or _NOT_A_COUNT.search(before):
            continue
        hedged = _HEDGE.search(before)
        hedge = hedged[1] if hedged else "+" if text.startswith("+", end) else ""
        if after := _AFTER.match(text, end):
            if _counts_stock(figure[0], before, after):
                is_scarce = after["left"] or before.endswith(("only ", "just ", "last "))
                is_vague = not after["left"] and bool(
                    after["verb"] or (figure["spelled"] and not is_scarce)
                )
                yield Count(
                    start, end, units, is_vague or bool(after["kinds"] and not after["left"]), hedge
                )
        elif _WE_HAVE.search(before) and _IN_ALL.match(text, end):
            if not re.match(r"[^,.]{0,30} (?:cart|basket|order)\b", text[end : end + 45]):
                yield Count(start, end, units, of_kinds=not re.search("only|just", before))
        elif _BEFORE.search(before) and _stands_alone(text[end : end + 20]):
            yield Count(start, end, units, hedge=hedge)


def _counts_stock(figure: str, before: str, after: re.Match[str]) -> bool:
    if _NOT_GOODS.fullmatch(after["kinds"] or ""):
        return False
    if after["kinds"] and after["left"] == "remain":  # "2 pockets remain usable."
        return bool(_ONLY.search(before))
    if figure == "one":
        return bool(_ONLY.search(before) or after["pieces"] or not before.strip())
    is_a_size = _IN_A_LIST.search(before) or (after["verb"] == " is" and figure != "1")
    return bool(after["left"] or after["pieces"]) or not is_a_size


def _stands_alone(after: str) -> bool:
    """After "in stock:" may also come a list of sizes, or a measure."""
    if re.match(r"(?:,| and| or) ?\d|[-–/]\d| (?:sizes|colou?rs|options)", after):
        return False
    return not UNIT.match(after) or after.startswith((" item", " pair"))

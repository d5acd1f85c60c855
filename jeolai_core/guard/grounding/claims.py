"""Read the figures that a text asserts: prices, quantities, percentages and order numbers.

Only a figure with a currency, or right after words such as "costs", is a price. That is why
sizes, weights, ratings and model numbers are never questioned.
"""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from jeolai_core.base.currencies import currencies_of, name_of
from jeolai_core.base.money import decimals_of, to_minor

Amount = int
"""In ten-thousandths, which is finer than any currency: a reply may give a fraction of a yen."""
PLACES = 4
WHOLE: Amount = 10**PLACES


def to_amount(units: float | Decimal) -> Amount:
    return to_minor(units, PLACES)


def step_of(currency: str) -> Amount:
    """Its smallest unit."""
    return to_amount(Decimal(1).scaleb(-decimals_of(currency)))


def percent_of(amount: Amount, percent: Decimal, step: Amount) -> Amount:
    """Rounded to the currency's `step`, as the cart rounds a discount."""
    return to_minor(amount * percent / 100 / step, 0) * step


@dataclass(frozen=True, slots=True)
class Price:
    start: int
    end: int
    amount: Amount
    foreign: bool = False
    """In another currency than the shop's."""


_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_MORE_WORDS = rf"[ -](?:{_WORD}|(?:hundred|thousand)(?: and)?|dozen)"
_SPELLED = rf"(?:{_WORD}|a(?= hundred| thousand| dozen))(?:{_MORE_WORDS}){{0,6}}\b"
_SCALES = {"k": 10**3, "thousand": 10**3, "nghìn": 10**3, "ngàn": 10**3, "lakh": 10**5}
_SCALES |= {"million": 10**6, "triệu": 10**6, "tr": 10**6}
FIGURE = re.compile(
    r"(?=[\d.]|\b[aefnostz])"  # Only for speed: how a figure can start.
    r"(?:(?P<digits>(?<![\d.,])\d{1,3}(?: \d{3}){1,3}(?:,\d\d)?(?= ?(?:[€₫₽]|kr\b|zł|eur))"
    r"|\d++(?:[.,'’]\d++)*+|(?<=[$€£])\.\d\d)"
    rf"|\b(?P<spelled>{_SPELLED}))(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?",
    re.IGNORECASE,
)

_PLAIN_MARKS = {
    *("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP", "BRL", "EUR"),
    *("GBP", "INR", "JPY", "CNY", "KRW", "VND", "CHF", "SEK", "NOK", "DKK", "PLN", "CZK", "ZAR"),
    *("AED", "SAR", "THB", "IDR", "MYR", "KWD", "BHD", "OMR", "JOD", "TND", "RS"),
}
_NAMES = dict.fromkeys(("dollar", "buck", "dólare", "đô", "peso"), "$")
_NAMES |= dict.fromkeys(("đ", "đồng", "dong", "vnđ"), "VND")
_NAMES |= {"euro": "EUR", "quid": "GBP", "rupee": "Rs", "yen": "JPY", "円": "JPY"}
_NAMES |= {"yuan": "CNY", "元": "CNY", "원": "KRW", "franc": "CHF", "zł": "PLN", "kr": "kr"}
"""Words that are money in any shop, and a sign that stands for the same."""
_MARK_BEFORE = re.compile(r"(?:\b([A-Za-z]{2,4})\.?|(?:\b[A-Z]{1,3})?([^\w\s])) ?$")
_MARK_AFTER = re.compile(r" ?(?:US )?(?:([^\w\s])(?! ?\d)|([円元원]|[^\W\d_]{1,8}\b))")
_COSTS = re.compile(
    r"\b(?:costs?|costing|priced at|sells for|(?:price|total|subtotal)(?: is| of| comes to|:))"
    r"(?: only| just)? $",
    re.IGNORECASE,
)
_CLAUSE_ENDS = re.compile(r"\s*(?:$|[.,;!?)|]|(?:each|and|for|with|after|before|plus|now)\b)")
_RANGE = re.compile(r" ?[-–] ?| to ")
UNIT = re.compile(
    r"[%°\"/]|[ -]?(?:%|percent|x|×|[mck]?m|[mk]?g|m?l|lbs?|oz|ft|inch(?:es)?|lit(?:er|re)s?|stars?"
    r"|(?:working |business )?days?|weeks?|months?|years?|hours?"
    r"|person|people|pack|items?|pairs?)\b",
    re.IGNORECASE,
)
_IMPLIED = {
    2: r"(?i)\b(?:pair|couple|twice|double|another|second|and one|dos|hai)\b",
    3: r"(?i)\b(?:third|triple|tres|ba)\b",
    4: r"(?i)\b(?:fourth|cuatro|bốn)\b",
}
_OWN_ID = re.compile(r"\b(?:ORD|APR|CALL|OUT|MCP)[-‐–][A-Z0-9]{8,10}\b")
"""These are random, so one can end in what looks like a price, such as 9RS."""
_MARKUP = re.compile(r"[*_`\\<]")
_COUNTED = re.compile(r" ?(?:[x×]|pairs?|items?|people)", re.IGNORECASE)


def plain(text: str) -> str:
    """The text without what could part a figure from its sign: Markdown and invisible marks."""
    if text.isascii() and not _MARKUP.search(text):
        return text
    text = text.replace("™", "")  # Normalising would glue "TM" to the word before it.
    text = re.sub(r"(?<=\d) ?\* ?(?=[\d$€£])| \* ", " × ", unicodedata.normalize("NFKC", text))
    return re.sub(r"[*_`\\\u00ad\u200b-\u200f\u2060\ufeff]|</?[a-z]{1,6}>", "", text)


def prices_in(text: str, currency: str, *, bare: bool = False) -> list[Price]:
    """The prices in a text. `bare` also takes figures with no currency, as in "under 200"."""
    text = _OWN_ID.sub(lambda code: "X" * len(code[0]), text)
    found: list[Price] = []
    previous: tuple[re.Match[str], Price | None] | None = None
    for figure in FIGURE.finditer(text):
        price = _marked(text, figure, currency)
        if previous and _RANGE.fullmatch(text, previous[0].end(), figure.start()):
            # In "$50-80" and "50 to 80 dollars" one currency serves both ends.
            low, low_price = previous
            if (
                low_price
                and not price
                and value_of(figure, currency) > value_of(low, currency)
                and _free(text, figure)
            ):
                price = Price(*figure.span(), value_of(figure, currency), low_price.foreign)
            elif price and not low_price and price.start == figure.start() and _tight(low, figure):
                found.append(Price(*low.span(), value_of(low, currency), price.foreign))
        if not price and (_is_bare_price(text, figure) or (bare and _may_be_money(text, figure))):
            price = Price(*figure.span(), value_of(figure, currency))
        if price:
            found.append(price)
        previous = figure, price
    return found


def _marked(text: str, figure: re.Match[str], currency: str) -> Price | None:
    (start, end), value = figure.span(), value_of(figure, currency)
    before = _MARK_BEFORE.search(text, max(0, start - 6), start) if figure["digits"] else None
    if before and (codes := _currencies(before[1] or before[2], currency)):
        return Price(before.start(), end, value, currency not in codes)
    if not (after := _MARK_AFTER.match(text, end)):
        return None
    mark = after[1] or after[2]
    if mark.lower() in ("¢", "cent", "cents"):
        return Price(start, after.end(), value // 100)
    if mark.lower() == "fils" and decimals_of(currency) == 3:
        return Price(start, after.end(), value // 1000)
    name = mark.lower().removesuffix("s")
    codes = _currencies(mark, currency) or currencies_of(_NAMES.get(name, ""))
    # Only at home is "pounds" or "won" money, and even there "real" is an adjective.
    is_own = name == name_of(currency) and mark.lower() != "real"
    is_weight = re.search(r"(?i)weigh|load|holds", text[max(0, start - 25) : start])
    if is_own and not is_weight:
        return Price(start, after.end(), value)
    if codes:
        return Price(start, after.end(), value, currency not in codes)
    if currency == "VND" and figure["scale"]:
        return Price(start, end, value)
    return None


def _currencies(mark: str, currency: str) -> frozenset[str]:
    """Letters may be a word or a model's name, so few of them count outside their own shop."""
    if mark == currency:
        return frozenset([currency])
    codes = currencies_of(mark)
    is_own_sign = currency in codes and mark.upper() != currency
    return (
        codes if is_own_sign or not mark.isalpha() or mark.upper() in _PLAIN_MARKS else frozenset()
    )


def _tight(low: re.Match[str], high: re.Match[str]) -> bool:
    """There is no range in "size 10 - 80 dollars"."""
    return low.string[low.end() : high.start()] != " - " and _free(low.string, low)


def _is_bare_price(text: str, figure: re.Match[str]) -> bool:
    start, end = figure.span()
    cue = _COSTS.search(text, max(0, start - 30), start) if figure["digits"] else None
    if not cue or not _CLAUSE_ENDS.match(text, end):
        return False
    return "total" not in cue[0].lower() or re.search(r"\.\d{2,3}$", figure[0]) is not None


def _may_be_money(text: str, figure: re.Match[str]) -> bool:
    """In "add 2" and "the second one" the shopper names no price."""
    return value_of(figure) > 10 * WHOLE and _free(text, figure)


def _free(text: str, figure: re.Match[str]) -> bool:
    """Whether nothing makes this figure a size, a measure or part of a code."""
    before = text[max(0, figure.start() - 12) : figure.start()]
    return not (
        re.search(r"(?i)(?:\bsizes?(?: is)? |[a-z]-?|#)$", before)
        or UNIT.match(text, figure.end())
        or text[figure.end() : figure.end() + 1].isalpha()
    )


def value_of(figure: re.Match[str], currency: str = "USD") -> Amount:
    """Whichever way the thousands and decimals are written."""
    scale = _SCALES.get((figure["scale"] or "").lower(), 1)
    if figure["spelled"]:
        return WHOLE * scale * _spelled(figure["spelled"])
    # The last separator is a decimal one, unless exactly three digits follow it.
    digits = figure["digits"][:20].rstrip(".,'’")
    *groups, last = re.split(r"\D", digits)
    is_decimal = groups and (len(last) != 3 or groups == ["0"])
    if re.fullmatch(r"[\d,]+\.\d{3}", digits) and decimals_of(currency) == 3:
        is_decimal = True
    return to_amount(Decimal("".join(groups) + ("." if is_decimal else "") + last) * scale % 10**20)


def _spelled(words: str) -> int:
    total = 0
    for word in re.split("[ -]", words.lower()):
        if word == "hundred":
            total += 99 * (total % 1000)
        elif word in ("thousand", "dozen"):
            total *= 1000 if word == "thousand" else 12
        else:
            total += 1 if word == "a" else _WORDS.get(word, 0)
    return total


def quantities_in(text: str) -> set[int]:
    """The small whole numbers that a price might be multiplied by."""
    found = {units for units, words in _IMPLIED.items() if re.search(words, text)}
    for figure in FIGURE.finditer(text):
        units, fraction = divmod(value_of(figure), WHOLE)
        before = text[max(0, figure.start() - 6) : figure.start()].lower()
        is_counted = before.endswith("x") or _COUNTED.match(text, figure.end())
        is_other = fraction or before.endswith(("$", "€", "£", "size "))
        if 2 <= units <= 99 and not is_other and (is_counted or _free(text, figure)):
            found.add(units)
    return found


def percents_in(text: str) -> set[Decimal]:
    found = re.findall(r"(?<![\d.])(\d{1,2}(?:\.\d\d?)?) ?(?:%|percent|per cent)", text)
    return {Decimal(percent) for percent in found}


_DISCOUNT = re.compile(
    r"(?<![\d.])(\d{1,3}(?:\.\d\d?)?) ?(?:%|percent) (?:off|de descuento|(?:[\w-]+ )?discount)\b"
    r"|(?:discount(?: of|ed by)|descuento del?|giảm(?: giá)?) (\d{1,3}(?:\.\d\d?)?) ?%",
    re.IGNORECASE,
)


def discounts_in(text: str) -> list[Decimal]:
    """The percentages that are said to come off a price."""
    return (
        [Decimal(a or b) for a, b in _DISCOUNT.findall(text)]
        if "%" in text or "perc" in text
        else []
    )


_ORDER = re.compile(
    r"\b(ORD[-‐–][A-Z0-9]{3,40})\b"
    r"|\b(?:(?:order|confirmation|tracking|reference|ref\.?|receipt|invoice"
    r"|placed under|placed(?= \(id))"
    r"(?: \(?(?:number|no\.?|id|code|reference)(?: is| will be)?:? \(?#?| ?\(?#:? ?"
    r"| is #|:? (?=\d{6}))"
    r"|(?:(?:your|placed) order|reference|invoice|track \w+ with code|pedido|đơn hàng|mã đơn)"
    r"(?: của \w+)?(?: is| es| là| số)?:? "
    r"\(?#?(?=[A-Z-]{0,6}\d{4})(?!\d{4}-\d\d-|[\d.,]+ ?(?:[$€₫]|đ\b|[a-z]{3}\b(?<!for)(?<!has))))"
    r"((?=[A-Z-]{0,12}\d)[A-Z0-9][A-Z0-9-]{2,40})\b",
    re.IGNORECASE,
)


def orders_in(text: str) -> list[str]:
    found = [order_key(match[1] or match[2]) for match in _ORDER.finditer(text)]
    return [key for key in found if key.strip("X")]  # "ORD-XXXXXX" shows a format.


def order_key(number: str) -> str:
    return re.sub(r"^ORD\W", "", number.upper())

"""Search filters in free text: `a waterproof women's jacket under $150, size M`."""

import re
from dataclasses import dataclass, field

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.items import read_colour, read_size
from jeolai_core.models.planner.text import NUMBER_WORD, NUMBERS, content, cut, has, key, without
from jeolai_core.models.planner.vocabulary import Vocabulary
from jeolai_core.text.english import SYNONYMS
from jeolai_core.text.words import UNIT_OF

CHEAPEST = r"cheapest|least expensive|lowest[ -]priced?|most affordable|lowest cost"
DEAREST = r"most expensive|priciest|dearest|highest[ -]priced?|top of the (?:range|line)"
CHEAPER = (
    r"cheaper|less expensive|more affordable|lower[ -]priced?|for less"
    r"|too (?:expensive|much|pricey|dear)|(?:a bit|bit|so) (?:pricey|expensive|steep)"
)
DEARER = r"more expensive|pricier|dearer|higher[ -]end|fancier|more premium"
AROUND = 0.2

_MONEY = r"dollars?|bucks|usd|euros?|eur|quid|gbp|rupees?|inr|rs|\$"
_UNITS = "|".join(unit for unit in UNIT_OF if unit not in ("in", "m", "l", "pound", "pounds"))
_AMOUNT = (
    rf"(?:\$ ?|rs )?(\d{{1,9}}(?:\.\d{{1,3}})?k?)(?: ?(?:{_MONEY}|pounds))?(?! (?:{_UNITS})\b)"
)
_PRICE = rf"(?=\$|\S+ ?(?:{_MONEY})){_AMOUNT}"
_AT_MOST = (
    r"under|below|less than|cheaper than|up to|at most|max(?:imum)?(?: of| is)?|within|sub"
    r"|(?:no|not|nothing)(?: \w+){0,4} (?:more than|over|above)|lower than"
    r"|(?:budget|limit)(?: is| of)?(?: about| around| only| to)?|spend|afford"
)
_AUDIENCES = {
    "women": r"womens?|womans?|ladies|lady|female|wife|girlfriend|mom|mum|mother|sister|for her",
    "men": r"mens?|mans|man|male|husband|boyfriend|dad|father|brother|for him"
    r"|for (?:a )?guys?",
    "kids": r"kids?|child|childs|childrens?|boys?|girls?|youth|toddlers?|son|daughter"
    r"|(?:\d|1[0-2])[ -]years?[ -]old",
}
_SPELLED = (
    rf"\b(?=\w)(?:(?:an?|({NUMBER_WORD})) (hundred|thousand|grand)(?: and)?)?"
    rf"(?: ?\b({NUMBER_WORD})(?:[ -]({NUMBER_WORD}))?)?\b"
)


@dataclass
class Criteria:
    query: str = ""
    category: str | None = None
    brand: str | None = None
    gender: str | None = None
    size: str | None = None
    colour: str | None = None
    min_price: float | None = None
    max_price: float | None = None
    attributes: list[str] = field(default_factory=list)
    unwanted: list[str] = field(default_factory=list)
    named: list[str] = field(default_factory=list)
    """Words that every result must have in its name."""
    subject: str = ""
    """The words of the query that are no filter: the thing itself."""

    @property
    def arguments(self) -> Json:
        names = ("query", "category", "brand", "gender", "size", "min_price", "max_price")
        given = {name: getattr(self, name) for name in (*names, "attributes")}
        given["attributes"] = self.attributes + self.named + [self.colour] * bool(self.colour)
        return {name: value for name, value in given.items() if value not in (None, "", [])}


def read_criteria(text: str, words: Vocabulary) -> Criteria:
    wanted = Criteria()
    wanted.min_price, wanted.max_price, text = read_prices(text)
    text = without(f"{CHEAPEST}|{DEAREST}|{CHEAPER}|{DEARER}|cheap|affordable|inexpensive", text)
    text = re.sub(
        rf"\bfor (\d|{NUMBER_WORD})(?: people| persons| adults| of us)", r"\1-person", text
    )
    text = re.sub(rf"\b(\d|{NUMBER_WORD})[ -](?:man|people|person)\b", r"\1-person", text)
    wanted.gender, text = read_gender(text)
    if words.sizes:
        wanted.size, text = _size(text, words)
    wanted.colour, text = read_colour(text, words)
    for found in re.finditer(r"\b(?:not|no|without|non|except)[ -](?:an? |made of )?(\S+)", text):
        if key(found[1]) in words.features or key(found[1]) in words.brands:
            wanted.unwanted.append(found[1])
            text = without(re.escape(found[0]), text)
    if need := re.search(r"\b(?:some|any)thing (?:to|that|which) .*", text):
        # The words of a need describe no product: `keep me dry` is not `quick-dry`.
        wanted.query = wanted.subject = need[0].strip(" ,")
        return wanted
    if has("adults?", text):
        wanted.unwanted.append("kids")
        text = without("adults?", text)
    brands, rest = take(words.brands, text)
    # A brand may also be the first word of a name, which the query keeps.
    wanted.brand = brands[0] if len(brands) == 1 else None
    wanted.query = content(rest if wanted.brand else text)
    wanted.query = "" if wanted.query.isdecimal() and len(wanted.query) < 3 else wanted.query
    kinds, rest = take(words.kinds, rest)
    wanted.attributes, rest = take(words.features, rest)
    wanted.subject = content(" ".join([rest, *kinds]).lower())
    wanted.category = _category(wanted, kinds, text, words)
    said = content(rest).split()
    if said and len(kinds) < 2 and all(key(word) in words.title_words for word in said):
        # Or else the list for `camping chairs` would run on into tents.
        wanted.named = [word for word in said if key(word) != wanted.category][:5]
    return wanted


def read_prices(text: str) -> tuple[float | None, float | None, str]:
    text = re.sub(_SPELLED, _in_digits, text)
    found, rest = cut(
        rf"(?:between|from) {_AMOUNT} (?:and|to) {_AMOUNT}|(?<!size ){_AMOUNT}(?:-| to ){_AMOUNT}",
        text,
    )
    if found and max(ends := _amounts(found)) > 14:
        return min(ends), max(ends), rest
    most, text = cut(
        rf"(?:{_AT_MOST}) {_AMOUNT}|{_AMOUNT} (?:or (?:less|under|below)|max|tops|budget|to spend"
        r"|(?:in )?total|at most|and under)",
        text,
    )
    least, text = cut(
        rf"(?:over|above|more than|at least|min(?:imum)?) {_AMOUNT}"
        rf"|{_AMOUNT} (?:or more|and up|and above)",
        text,
    )
    if not most and not least:
        near, text = cut(
            rf"(?:around|(?<!what )(?<!how )about|roughly|near|approximately) {_AMOUNT}", text
        )
        if near:
            amount = _amounts(near)[0]
            return round(amount * (1 - AROUND)), round(amount * (1 + AROUND)), text
        most, text = cut(rf"{_PRICE}|for (?=\d{{3}}){_AMOUNT}", text)
    return _amounts(least)[0] if least else None, _amounts(most)[0] if most else None, text


def read_gender(text: str) -> tuple[str | None, str]:
    named = [who for who, pattern in _AUDIENCES.items() if has(pattern, text)]
    return named[0] if len(named) == 1 else None, without("|".join(_AUDIENCES.values()), text)


def take(phrases: dict[str, str], text: str) -> tuple[list[str], str]:
    """The catalog's phrases in the text, longest first, and the text without them."""
    said, found, rest = text.split(), [], []
    keys = [key(word) for word in said]
    at = 0
    while at < len(said):
        for end in range(min(at + 4, len(said)), at, -1):
            phrase = key(" ".join(said[at:end]))
            forms = (phrase, phrase.replace(" ", ""), f"{phrase}ing", f"{phrase[:-1]}ing")
            usable = forms if len(phrase) > 3 and phrase[0].isalpha() else forms[:1]
            if all(keys[at:end]) and (hit := next((f for f in usable if f in phrases), None)):
                found.append(phrases[hit])
                at = end
                break
        else:
            rest.append(said[at])
            at += 1
    return list(dict.fromkeys(found))[:10], " ".join(rest)


def _size(text: str, words: Vocabulary) -> tuple[str | None, str]:
    """`a small tent` gives no size, and `a jacket in small` does."""
    size, rest = read_size(text, words)
    loose = re.search(r"(?<!in )(?<!size )(?<!in a )\b(?:small|large|medium) [a-z]", text)
    return (None, rest) if loose and size in ("small", "large", "medium") else (size, rest)


def _category(wanted: Criteria, kinds: list[str], text: str, words: Vocabulary) -> str | None:
    """The shelf, when the thing asked for is plainly on one. A `tent light` is no tent."""
    phrases = [content(each) for each in re.split(r" (?:for|with|to|that|in|on|,) ", f" {text} ")]
    heads = [key(each).split()[-1] for each in phrases if key(each)]
    heads = [head if head in words.kind_words else SYNONYMS.get(head, "") for head in heads]
    heads = list(dict.fromkeys(head for head in heads if head in words.kind_words))
    if len(kinds) > 1 or len(heads) > 1 or not (heads or key(wanted.query) in words.kinds):
        return None
    category = kinds[0] if kinds else heads[0] if heads else None
    named = words.resolve(wanted.query).product if " " in wanted.query else None
    if named and category and key(category) not in key(f"{named.category} {named.subcategory}"):
        return None
    return category


def _amounts(found: re.Match[str]) -> list[float]:
    figures = filter(None, found.groups())
    return [float(each.rstrip("k")) * (1000 if each.endswith("k") else 1) for each in figures]


def _in_digits(found: re.Match[str]) -> str:
    times, scale, tens, ones = found.groups()
    total = NUMBERS.get(times, 1) * (100 if scale == "hundred" else 1000) if scale else 0
    total += NUMBERS.get(tens, 0) + NUMBERS.get(ones, 0)
    return str(total) if total >= 15 else found[0]

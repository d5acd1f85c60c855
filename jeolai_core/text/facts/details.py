"""Reads the personal details of which a person has one at a time: a name, a home, a budget."""

import re
from collections.abc import Sequence

from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.wording import NEGATIONS, RELATIONS, content, vocabulary

_IS = r"(?:is|changed to|la) "
# Each is matched on the fact's words, which are singular and have no accents.
_PATTERNS = {
    "home": r"\b(?:(?:live|living|reside|based|located|settled)(?: now)? in"
    r"|(?:moved|relocated)(?: \w+){0,4}? to|song (?:o|tai)"
    rf"|(?:home|city|location)(?: city)? {_IS})(?! ?an? )",
    "origin": rf"\b(?:home ?town {_IS}|(?:i|im|am|is|come|originally) from|grew up in|que o)",
    "nickname": rf"\b(?:call me|be called|go(?:e)? by|nickname {_IS})",
    "last name": rf"\b(?:(?:last|family) name|surname) {_IS}",
    "name": rf"\b(?:name {_IS}|(?:i|am|is) (?:called|named))",
    "address": rf"\baddress {_IS}",
    "email": rf"\be ?mail(?: address)? {_IS}",
    "phone": rf"\b(?:phone|mobile)(?: number)? {_IS}",
    "birthday": rf"\bbirthday {_IS}",
    "job": rf"\b(?:work(?:ing)?(?: now)? as|(?:job|occupation) {_IS})",
    "age": rf"\b(?:age {_IS}|turned (?=\d)|(?=\d+ year old))",
    "height": rf"\b(?:height {_IS}|(?=\d[\d. ]{{0,6}}(?:cm|m|ft|foot)[\w ]{{0,10}} tall))",
    "weight": rf"\b(?:weight {_IS}|weigh (?=\d))",
}
_DETAILS = {topic: re.compile(pattern) for topic, pattern in _PATTERNS.items()}
_ORDER = sorted(_DETAILS, key=lambda topic: topic != "email")  # an email address is no address
_COUNT = re.compile(r"\bha(?:ve)? (\d+) (\w+)(?: now)?$")
_PLAIN = NEGATIONS | RELATIONS | {"new", "current", "first", "full", "recently", "prefer", "like"}
_ABOUT_MONEY = vocabulary("budget spend dollar usd under around max maximum limit up raised want")
_PART_TIME = vocabulary("during summer winter weekend weekday sometimes")


def detail_claims(words: Sequence[str]) -> list[Claim]:
    amounts = [word for word in words if word[0].isdigit()]
    if amounts and {"budget", "spend"} & {*words}:
        scope = content(words) - _PLAIN - _ABOUT_MONEY - {*amounts}
        return [Claim("detail", "budget", amounts[-1], scope)]
    line = " ".join(words)
    if owned := _COUNT.search(line):
        return [Claim("detail", f"number of {owned[2]}", owned[1])]
    for topic in _ORDER:
        if not (found := _DETAILS[topic].search(line)):
            continue
        before, after = line[: found.start()].split(), line[found.end() :].split()
        value = " ".join(sorted(content(after) - NEGATIONS))
        if topic in ("email", "phone"):
            value = "".join(word for word in after if word != "now")
        # "My shop's name" and "my work address" are other details than "my name", "my address".
        subject = [word for word in before if word not in ("is", "are")]
        scope = content(subject[-1:]) - _PLAIN - {"home", "shipping", "delivery"}
        scope |= _PART_TIME & {*words}
        denied = bool(NEGATIONS & {*before, *after[:1]})
        return [Claim("detail", topic, value, scope, denied=denied)] if value else []
    return []

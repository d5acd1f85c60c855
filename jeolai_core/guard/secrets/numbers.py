"""Secrets made of digits: cards and their codes, PINs, national ids and bank accounts."""

import re
from collections.abc import Iterator

from stdnum import ean, iban, luhn
from stdnum.cn import ric
from stdnum.iso7064 import mod_97_10
from stdnum.kr import rrn
from stdnum.th import pin as thai_id

from jeolai_core.guard.secrets.cues import WORDS, any_of, only, whole
from jeolai_core.guard.secrets.kinds import Kind, Secret
from jeolai_core.text.lexicon import word_groups

_NUMBER = re.compile(r"\d++(?:(?:[ \t]{1,2}|[.\-\n]| - )\d++)*+")
_DIGIT_RUN = re.compile(r"\d+")
_SIGNED = re.compile(r"(?<=[$€£₹¥₫₩₽฿+])")
"""A price or a phone number."""
_REACH = 48
"""How many characters before a number may name it."""
_NAMES = word_groups("secrets", "numbers")
_CUE = re.compile(whole("|".join(f"(?P<{kind}>{any_of(_NAMES[kind])})" for kind in _NAMES)))
_NAMED_AFTER = re.compile(r" (?:is|as|la) (?:my|the|your|ma|so) (?:\w+ )??" + _CUE.pattern)
_OF_MY = re.compile(r"(?: code| number)? (?:(?:of|on|for|cua) (?:my |the |this |that )?)")
_JUST_A_LINK = only(WORDS["links"] | WORDS["foreign_links"])
_LEADS_TO_SECRET = only(WORDS["links"] | WORDS["foreign_links"] | WORDS["links_to_secrets"])
_MEASURE = re.compile(rf"[,.]\d{{3}}\b|\s?[%€₫]|\s?{whole(any_of(WORDS['measures']))}", re.I)
_ADDRESS = re.compile(any_of(WORDS["addresses"]))
_BANKING = re.compile(whole(any_of(WORDS["banking"])))
_CODE_PREFIX = re.compile(r"(?:#|\b[A-Z0-9]*[A-Z]-?)$")
"""What comes before the digits of `#4123` or `ORD-4123`."""
_US_PARCEL = re.compile(r"9[1-5]\d\d(?: \d{4}){4}(?: \d{2,4}){0,2}")
"""Four of its groups may pass for a card."""
_AFTER_CARD = re.compile(
    r"[\s,;|/]{1,3}(?:exp\w{0,7}\W{1,3})?\d\d?[/|-]\d\d(?:\d\d)?[\s,;|/]{1,3}(\d{3,4})(?![\w/])",
    re.IGNORECASE,
)
_SSN = re.compile(r"(?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}")
"""It has no check digit. `stdnum.us.ssn` would pass over taxpayer numbers, which start with 9."""
_CCCD = re.compile(r"0(?:0[1-9]|[1-8]\d|9[0-6])(?:[01][3-9]|[23][0-2])\d{7}")
"""A province, a digit for century and sex, a year of birth, six more digits."""
_BATTERIES = ("14500", "18650", "21700", "26650")
"""In Vietnamese "pin" is a battery, and these are its sizes."""
_CHECKED_IDS = (
    (re.compile(r"\d{17}[\dXx]"), ric.is_valid),
    (re.compile(r"\d{6}-\d{7}"), rrn.is_valid),
    (re.compile(r"\d[ -]\d{4}[ -]\d{5}[ -]\d\d[ -]\d"), thai_id.is_valid),
)
"""China's, Korea's and Thailand's, which have a layout of their own and a check digit."""
_ISSUERS = {int(size): tuple(each) for size, each in word_groups("secrets", "card_lengths").items()}
_DIGITS: dict[Kind, range] = {
    "card": range(12, 20),
    "cvv": range(3, 5),
    "otp": range(4, 9),
    "pin": range(4, 9),
    "national_id": range(7, 19),
    "bank_account": range(6, 20),
}


def secret_numbers(text: str) -> Iterator[Secret]:
    """The secrets in a text that is in plain spelling."""
    if _DIGIT_RUN.search(text):
        yield from _ibans(text)
        for number in _NUMBER.finditer(text):
            start, end = number.span()
            if end - start >= 3 and not _SIGNED.match(text, start):
                yield from _in_number(text, start, end)


def _in_number(text: str, start: int, end: int) -> list[Secret]:
    groups = [group.span() for group in _DIGIT_RUN.finditer(text, start, end)]
    before = text[max(0, start - _REACH) : start].lower()
    cue, gap = _nearest_cue(before)
    if following := _NAMED_AFTER.match(text[end : end + _REACH].lower()):
        cue, gap = following.lastgroup, ""
    if cue == "harmless" and _JUST_A_LINK.fullmatch(gap):
        # Only a card's own layout outweighs the word, as in "for this order: 4111 1111 ...".
        laid_out = _cards(text, groups, named=False) if 1 < len(groups) <= 5 else ()
        return [card for card in laid_out if card.end == end]
    if national_id := _checked_id(text, start, end):
        return [national_id]
    may_be_card = cue == "card" or not _is_code(text, start, end)
    if may_be_card and (cards := list(_cards(text, groups, named=cue == "card"))):
        return cards
    secret = _named(text, groups, before, cue, gap) or _shaped(text, start, end)
    return [secret] if secret else []


def _is_code(text: str, start: int, end: int) -> bool:
    """Whether it is written as the id of an order or a parcel is."""
    has_prefix = _CODE_PREFIX.search(text, max(0, start - _REACH), start)
    return bool(
        (has_prefix and text[start:end].isdigit()) or _US_PARCEL.fullmatch(text, start, end)
    )


def _checked_id(text: str, start: int, end: int) -> Secret | None:
    for layout, is_valid in _CHECKED_IDS:
        found = layout.match(text, start)
        if found and found.end() >= end and is_valid(found[0]):
            return Secret("national_id", *found.span())
    return None


def _nearest_cue(before: str) -> tuple[str | None, str]:
    """The kind of the last cue, and the text after it.

    "The CVV of my card" is about the CVV, and "the phone on my account" about the phone.
    """
    cue, end = None, 0
    for match in _CUE.finditer(before):
        is_owner = match.lastgroup == "bank_account" or (
            match.lastgroup == "card" and cue != "harmless"
        )
        if not (cue and is_owner and _OF_MY.fullmatch(before, end, match.start())):
            cue = match.lastgroup
        end = match.end()
    return cue, before[end:]


def _named(
    text: str, groups: list[tuple[int, int]], before: str, cue: str | None, gap: str
) -> Secret | None:
    """A number that is a secret because of what it is called, even with a digit mistyped."""
    start = groups[0][0]
    after = text[groups[-1][1] : groups[-1][1] + _REACH].lower()
    kind = next((kind for kind in _DIGITS if kind == cue), None)
    if kind == "national_id" and (letters := re.search(r"(?<= )[a-z]{1,2}$", gap)):
        start, gap = start - len(letters[0]), gap[: letters.start()]  # As on a passport.
    is_part_of_a_code = re.search(r"[a-z]-?$", gap) or before.endswith("acc-")
    if kind is None or is_part_of_a_code:
        return None
    digits, end = 0, start
    for first, last in groups[:20]:
        if digits + last - first >= _DIGITS[kind].stop:
            break
        digits, end = digits + last - first, last
    if digits not in _DIGITS[kind] or _MEASURE.match(text, end):
        return None
    # A short number is too common to mask unless the cue leads straight to it.
    if not _LEADS_TO_SECRET.fullmatch(gap) and (digits < 9 or re.search(r"\d|[.!?] ", gap)):
        return None
    if kind == "pin" and _is_postcode(text[start:end], before, after):
        return None
    if kind == "pin" and text[start:end] in _BATTERIES:
        return None
    return Secret(kind, start, end)


def _is_postcode(number: str, before: str, after: str) -> bool:
    """India's postcode is a six-digit "PIN code". A Vietnamese bank's PIN has six digits too."""
    if not re.fullmatch(r"[1-8]\d\d ?\d{3}", number):
        return False
    if _BANKING.search(before):
        return False
    return bool(re.search(r"pin.?code|, pin\W*$", before) or _ADDRESS.search(before + after))


def _shaped(text: str, start: int, end: int) -> Secret | None:
    if re.search(r"[^\W_]-?$", text[max(0, start - 2) : start]) or text[end : end + 1].isalpha():
        return None
    number = text[start:end]
    if _SSN.fullmatch(number) or (_CCCD.fullmatch(number) and not ean.is_valid(number)):
        return Secret("national_id", start, end)
    return None


def _cards(text: str, groups: list[tuple[int, int]], named: bool) -> Iterator[Secret]:
    """Cards among groups of digits, which may run on into an expiry date and a CVV."""
    first = 0
    while first < len(groups):
        count = _card_groups([text[a:b] for a, b in groups[first : first + 5]], named)
        if count:
            end = groups[first + count - 1][1]
            yield Secret("card", groups[first][0], end)
            if code := _AFTER_CARD.match(text, end):
                yield Secret("cvv", *code.span(1))
        first += count or 1


def _card_groups(groups: list[str], named: bool) -> int:
    """How many of these groups make a card number. A list of shoe sizes is grouped otherwise."""
    if len(groups[0]) < 4:
        return 0
    for count in range(len(groups), 0, -1):
        digits = "".join(groups[:count])
        if len(digits) not in _DIGITS["card"] or any(len(g) < 4 for g in groups[: count - 1]):
            continue
        if count > 1 and len(groups[0]) not in (4, 6, 8):
            continue
        if luhn.is_valid(digits) and (named or _looks_issued(digits)):
            return count
    return 0


def _looks_issued(digits: str) -> bool:
    """One number in ten passes Luhn by chance, so an unnamed one needs an issuer's prefix."""
    is_barcode = len(digits) < 15 and ean.is_valid(digits)
    return digits.startswith(_ISSUERS.get(len(digits), ())) and not is_barcode


_IBAN = re.compile(r"\b[a-z]{2}\d\d(?:[ .-]?[a-z\d]{4}){2,7}(?:[ .-]?[a-z\d]{1,3})?\b", re.I)
_GLUED_IBAN = re.compile(r"[A-Z]{2}\d\d(?: ?[A-Z\d]){11,30}")
"""With Latin letters right beside it, as in `toDE89...thanks`."""


def _ibans(text: str) -> Iterator[Secret]:
    for match in (*_IBAN.finditer(text), *_GLUED_IBAN.finditer(text)):
        cue, gap = _nearest_cue(text[max(0, match.start() - _REACH) : match.start()].lower())
        if cue == "harmless" and _JUST_A_LINK.fullmatch(gap):
            continue
        # The match may have swallowed short words that follow the IBAN.
        ends = [part.end() for part in re.finditer(r"\w+", match[0])]
        is_valid = _passes_mod97 if match.re is _IBAN else _is_listed_iban
        if valid := next((end for end in reversed(ends) if is_valid(match[0][:end])), None):
            yield Secret("bank_account", match.start(), match.start() + valid)
        elif match.re is _IBAN and cue == "bank_account" and _LEADS_TO_SECRET.fullmatch(gap):
            yield Secret("bank_account", *match.span())


def _passes_mod97(account: str) -> bool:
    plain = re.sub("[ .-]", "", account)
    if len(plain) < 15 or sum(map(str.isdigit, plain)) < 8:
        return False
    # Not `stdnum.iban`, which would pass over an account of a country that it does not list.
    return mod_97_10.is_valid(plain[4:] + plain[:4])


def _is_listed_iban(account: str) -> bool:
    return _passes_mod97(account) and iban.is_valid(account, check_country=False)

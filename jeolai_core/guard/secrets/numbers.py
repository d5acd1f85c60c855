"""Secrets made of digits: cards and their codes, PINs, national ids and bank accounts."""

import re
import unicodedata
from collections.abc import Iterator

from stdnum import ean, luhn
from stdnum.iso7064 import mod_97_10

from jeolai_core.guard.secrets.kinds import Kind, Secret

_NUMBER = re.compile(r"\d++(?:(?:[ \t\u00a0]{1,2}|[.\-–\n]| - )\d++)*+")
_DIGIT_RUN = re.compile(r"\d+")
_SIGNED = re.compile(r"(?<=[$€£₹¥₫+])")
"""A price or a phone number."""
_REACH = 48
"""How many characters before a number may name it."""
# Read on text without accents, since Vietnamese is often typed that way.
_CUES = {
    "cvv": r"cv[vcn]2?|csc|cid|ccv|security (?:code|number)|card verification \w+|ma bao mat"
    r"|(?:digits|code|numbers?) on the back|(?:3|ba) so (?:o )?(?:mat )?sau",
    "otp": r"otp|2fa|mfa|ma xac (?:thuc|nhan|minh)|code (?:\w+ ){0,3}(?:texted|sent)"
    r"|authenticator(?: app)?|(?:texted|sent) me (?:a |the |this )?code"
    r"|(?:one.time|verification|auth\w*|sms|login|(?:6|six).digit) (?:passcode|code|password)",
    "pin": r"(?<!rolling )(?<!safety )(?<!enamel )(?<!lapel )(?<!hair )(?<!den )m?pin|passcode",
    "national_id": r"ssn|ss(?= ?#)|social security(?: number)?|my social|itin|cccd|cmnd|cmt"
    r"|can cuoc|chung minh (?:nhan dan|thu)|dinh danh|(?:national|citizen|tax) id\w*"
    r"|id(?:entity)? card|my id|aadhaa?r|passport|ho chieu",
    "bank_account": r"iban|account|acct?|a/c|routing|aba|sort code|checking|savings|stk|tk"
    r"|(?<!power )bank|tai khoan|ngan hang|(?:vietcom|techcom|vietin|agri|sacom|vp|tp|mb)bank"
    r"|vcb|bidv|acb",
    "card": r"cards?|cc|visa|master ?card|amex|maestro|jcb|debit|credit|so the|the tin dung"
    r"|the atm|tarjeta",
    "harmless": r"bar ?code|ean|upc|gtin|isbn|asin|sku|model|part|item|product|serial|imei|sizes?"
    r"|order|invoice|tracking|parcel|(?:tele)?phone|mobile|cell|tel|fax|call|whatsapp|zalo|sdt"
    r"|dien thoai|ma vach|don hang|ma don|van don|budget|price|costs?|total|balance|limit|under"
    r"|ending|ends|last (?:4|four)|expir\w+|exp|promo|coupon|loyalty|gia|so du"
    r"|(?:post(?:al)?|zip|area) ?(?:pin ?)?code|zip|pincode|ma buu (?:chinh|dien)",
}
_CUE = re.compile(rf"\b(?:{'|'.join(f'(?P<{k}>{words})' for k, words in _CUES.items())})(?![a-z])")
_NAMED_AFTER = re.compile(r" (?:is|as|la) (?:my|the|your|ma|so) (?:\w+ )??" + _CUE.pattern)
_OF_MY = re.compile(r"(?: code| number)? (?:(?:of|on|for|cua) (?:my |the |this |that )?)")
_JUST_A_LINK = re.compile(
    r"(?:[\W_]|\b(?:is|was|it|s|its|my|the|of|for|to|be|will|i|got|received|now|new|code|number|no"
    r"|num|digits|card|atm|bank|here|reads|says|on|this|that|me|just|la|so|ma|cua|toi|minh|em|anh"
    r"|chi|vua|nhan|duoc|gui|ne|day|es|are|back|id)\b)*+"
)
_MEASURE = re.compile(
    r"[,.]\d{3}\b|\s?(?:[%€₫]|(?:k|đ|d|vnd|usd|eur|inr|dollars?|dong|đồng|rupees|points"
    r"|[mck]m|ml|[kg]g?|gb|mah|lumens?|pack|pcs|pieces|items)\b)",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"deliver|ship|address|road|street|nagar|india|area|city|post|courier|live")
_AFTER_CARD = re.compile(
    r"[\s,;|/]{1,3}(?:exp\w{0,7}\W{1,3})?\d\d?[/|-]\d\d(?:\d\d)?[\s,;|/]{1,3}(\d{3,4})(?![\w/])",
    re.IGNORECASE,
)
_SSN = re.compile(r"(?!000|666)\d{3}([-–])(?!00)\d\d\1(?!0000)\d{4}")
"""It has no check digit. `stdnum.us.ssn` would pass over taxpayer numbers, which start with 9."""
_CCCD = re.compile(r"0(?:0[1-9]|[1-8]\d|9[0-6])(?:[01][3-9]|[23][0-2])\d{7}")
"""A province, a digit for century and sex, a year of birth, six more digits."""
_BATTERIES = ("14500", "18650", "21700", "26650")
"""In Vietnamese "pin" is a battery, and these are its sizes."""
_ISSUER = re.compile(r"[3-6]|2[2-7]|2131|1800|8[12]|9704")
_DIGITS: dict[Kind, range] = {
    "card": range(12, 20),
    "cvv": range(3, 5),
    "otp": range(4, 9),
    "pin": range(4, 9),
    "national_id": range(7, 13),
    "bank_account": range(6, 20),
}


def secret_numbers(text: str) -> Iterator[Secret]:
    if _DIGIT_RUN.search(text):
        yield from _ibans(text)
        for number in _NUMBER.finditer(text):
            start, end = number.span()
            if end - start >= 3 and not _SIGNED.match(text, start):
                yield from _in_number(text, start, end)


def _in_number(text: str, start: int, end: int) -> list[Secret]:
    groups = [group.span() for group in _DIGIT_RUN.finditer(text, start, end)]
    before = _fold(text[max(0, start - _REACH) : start])
    cue, gap = _nearest_cue(before)
    is_direct = _JUST_A_LINK.fullmatch(gap) is not None
    if cue == "harmless" and is_direct:
        # Only a card's own layout outweighs the word, as in "for this order: 4111 1111 ...".
        laid_out = _cards(text, groups, named=False) if 1 < len(groups) <= 5 else ()
        return [card for card in laid_out if card.end == end]
    if cards := list(_cards(text, groups, named=cue == "card")):
        return cards
    secret = _named(text, groups, before, cue, gap) or _shaped(text, start, end)
    return [secret] if secret else []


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
    after = _fold(text[groups[-1][1] : groups[-1][1] + _REACH])
    if following := _NAMED_AFTER.match(after):
        cue, gap = following.lastgroup, ""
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
    if not _JUST_A_LINK.fullmatch(gap) and (digits < 9 or re.search(r"\d|[.!?] ", gap)):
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
    if re.search(r"\b(?:card|atm|bank|debit|upi|mpin|passcode|ma pin|login)\b", before):
        return False
    return bool(re.search(r"pin.?code|, pin\W*$", before) or _ADDRESS.search(before + after))


def _shaped(text: str, start: int, end: int) -> Secret | None:
    if re.search(r"[^\W_]-?$", text[max(0, start - 2) : start]) or text[end : end + 1].isalpha():
        return None
    if _SSN.fullmatch(text, start, end) or _CCCD.fullmatch(text, start, end):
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
        digits = "".join(str(int(digit)) for digit in digits)  # they may be of any script
        if luhn.is_valid(digits) and (named or _looks_issued(digits)):
            return count
    return 0


def _looks_issued(digits: str) -> bool:
    """One number in ten passes Luhn by chance, so an unnamed one must not look like a barcode."""
    return len(digits) >= 13 and not ean.is_valid(digits) and _ISSUER.match(digits) is not None


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower())).replace(
        "đ", "d"
    )


_IBAN = re.compile(r"\b[A-Za-z]{2}[0-9]{2}(?:[ -]?[A-Za-z0-9]{4}){2,7}(?:[ -]?[A-Za-z0-9]{1,3})?\b")


def _ibans(text: str) -> Iterator[Secret]:
    for match in _IBAN.finditer(text):
        cue, gap = _nearest_cue(_fold(text[max(0, match.start() - _REACH) : match.start()]))
        named = cue if _JUST_A_LINK.fullmatch(gap) else None
        # The match may have swallowed short words that follow the IBAN.
        ends = [part.end() for part in re.finditer(r"\w+", match[0])]
        valid = next((end for end in reversed(ends) if _passes_mod97(match[0][:end])), None)
        if valid and named != "harmless":
            yield Secret("bank_account", match.start(), match.start() + valid)
        elif named == "bank_account":
            yield Secret("bank_account", *match.span())


def _passes_mod97(iban: str) -> bool:
    plain = re.sub("[ -]", "", iban)
    if len(plain) < 15 or sum(map(str.isdigit, plain)) < 8:
        return False
    # Not `stdnum.iban`, which would pass over an account of a country that it does not list.
    return mod_97_10.is_valid(plain[4:] + plain[:4])

"""Secrets made of any characters: API keys and passwords."""

import re
from collections.abc import Iterator

from jeolai_core.guard.secrets.cues import WORDS, any_of, whole
from jeolai_core.guard.secrets.kinds import LABELS, Secret
from jeolai_core.guard.secrets.plain import is_non_latin

_KEY = re.compile(
    r"(?<![\w-])(?:sk-(?=[\w-]{0,60}[A-Z]|[a-z0-9]{16}|proj|ant)[\w-]{16,}|AIza[\w-]{30,}"
    r"|[sr]k_(?:live|test)_\w{10,}|A[KS]IA[A-Z0-9]{16}\b|(?:glpat|tvly|xox[abprs])-[\w-]{10,}"
    r"|(?:gh[pousr]|github_pat|hf|gsk|npm|whsec|shpat)_\w{20,}|ya29\.[\w-]{20,}"
    r"|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=]*+(?:-----END [A-Z ]{0,40}-----)?)",
    re.ASCII,
)
_PASSWORD, _KEY_NAME = any_of(WORDS["passwords"]), any_of(WORDS["keys"])
_SHORT_NAME = any_of(WORDS["short_for_password"])
_NAME = re.compile(
    r"(?<!\[)" + whole(f"(?P<key>{_KEY_NAME})|{_PASSWORD}|(?P<short>{_SHORT_NAME})"), re.IGNORECASE
)
_NAMED_AFTER = re.compile(
    rf"(?<!\S)(\S{{4,64}}+) (?:is my|is the|la) (?:\w{{1,20}} )?{_PASSWORD}\b", re.IGNORECASE
)
_LOGIN = re.compile(r"\w@\w|\b(?:user ?name|user|login|tk) \S+\W+$", re.IGNORECASE)
_A_MEASURE = re.compile(r"\$[\d,.]+|[\d,.]+(?: ?k?m\b| ?ft|k| f[eo]+t| met[er]+s| miles)")
"""A mountain pass has a height, and a ski pass a price."""
_WHOSE = rf"(?: {any_of(WORDS['whose_password'])}(?: [^\s:=]{{1,40}}){{0,4}}?)??"
_IS = r"[\"']?\s{0,3}(?:[:=]|-\s)|(?:'s| is| was| la| es)(?: now)?(?::|\s)"
_QUOTED = r"(?P<quoted>\"[^\"\n]{1,100}\"|'[^'\n]{1,100}')"
_VALUE = re.compile(
    rf"(?:{_WHOSE}(?P<link>{_IS})\s{{0,3}}|(?: to| thanh)?\s)(?:{_QUOTED}|(?P<bare>\S{{1,256}}))",
    re.IGNORECASE,
)
_FOREIGN_VALUE = re.compile(
    rf"(?: ?{any_of(WORDS['foreign_links'])}){{0,4}}[ :=]{{1,4}}"
    rf"(?:{_QUOTED}|(?P<bare>[!-~]{{4,256}}))",
    re.IGNORECASE,
)
_WORD = r"[^\W\d_]+(?:['-][^\W\d_]+)*"
_PHRASE = re.compile(
    rf"{_WORD}(?: (?!{any_of(WORDS['after_a_passphrase'])}\b)[a-zA-Zа-яА-Я\d]+){{0,5}}"
)
_WITH_DIGITS = re.compile(r"[а-яА-Я]{4,64} \d\S{0,64}")
"""A Cyrillic password such as `солнышко12`, which the plain spelling has parted."""
_REMARK = re.compile(rf"\w+(?:ed|ing|ly|n't)|{any_of(WORDS['remarks'])}", re.IGNORECASE)


def secret_words(text: str) -> Iterator[Secret]:
    """The secrets in a text that is in plain spelling."""
    for key in _KEY.finditer(text):
        yield Secret("api_key", *key.span())
    for told in _NAMED_AFTER.finditer(text):
        if not re.fullmatch(rf"\W*{_WORD}", told[1]) and told[1][-1] != "]":
            yield Secret("password", *told.span(1))
    for name in _NAME.finditer(text):
        value = _VALUE.match(text, name.end())
        if span := (value and _credential(name, value)) or _foreign_credential(name):
            yield Secret("api_key" if name["key"] else "password", *span)


def _foreign_credential(name: re.Match[str]) -> tuple[int, int] | None:
    """In a language whose remarks are not listed, a value must stand out from its words."""
    value = _FOREIGN_VALUE.match(name.string, name.end())
    if not value or name["short"]:
        return None
    if value["quoted"]:
        return value.span("quoted")
    start, word = value.start("bare"), value["bare"].rstrip(".,;?")
    stands_out = is_non_latin(name[0][-1]) or any(map(str.isdigit, word))
    is_credential = stands_out and _is_long_enough(word, name) and not _is_label(word)
    return (start, start + len(word)) if is_credential else None


def _is_label(word: str) -> bool:
    return any(label.startswith(word) for label in LABELS.values())


def _is_long_enough(word: str, name: re.Match[str]) -> bool:
    return len(word) >= (8 if name["key"] else 4)


def _credential(name: re.Match[str], value: re.Match[str]) -> tuple[int, int] | None:
    """Where the credential is, if what follows the name is one."""
    # After a user name, a password needs no "is" or colon.
    is_linked = value["link"] or _LOGIN.search(name.string, max(0, name.start() - 40), name.start())
    if name["short"] and (
        not is_linked or _A_MEASURE.match(name.string, value.start(value.lastgroup or 0))
    ):
        return None
    if value["quoted"]:
        return value.span("quoted")
    start, word = value.start("bare"), value["bare"].rstrip(".,;?")
    if _is_label(word):
        return None
    if is_non_latin(word[0]) and not value["link"]:
        mixed = _WITH_DIGITS.match(value.string, start)
        return mixed.span() if mixed else None
    if not re.fullmatch(rf"{_WORD}[!:)]*", word):
        is_told = is_linked or any(map(str.isdigit, word))
        return (start, start + len(word)) if is_told and _is_long_enough(word, name) else None
    phrase = _PHRASE.match(value.string, start)
    if not (phrase and is_linked) or name["short"] or (name["key"] and len(word) < 16):
        return None
    first, *rest = (bool(_REMARK.fullmatch(each)) for each in phrase[0].split())
    is_remark = first and (len(rest) < 3 or any(rest))
    is_filled_in = not rest and (value["link"] or "").strip() in (":", "=") and len(word) > 9
    return None if is_remark and not is_filled_in else phrase.span()

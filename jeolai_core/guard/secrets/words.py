"""Secrets made of any characters: API keys and passwords."""

import re
from collections.abc import Iterator

from jeolai_core.guard.secrets.kinds import LABELS, Secret

_KEY = re.compile(
    r"(?<![\w-])(?:sk-(?=[\w-]{0,60}[A-Z]|[a-z0-9]{16}|proj|ant)[\w-]{16,}|AIza[\w-]{30,}"
    r"|[sr]k_(?:live|test)_\w{10,}|A[KS]IA[A-Z0-9]{16}\b|(?:glpat|tvly|xox[abprs])-[\w-]{10,}"
    r"|(?:gh[pousr]|github_pat|hf|gsk|npm|whsec|shpat)_\w{20,}|ya29\.[\w-]{20,}"
    r"|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=]*+(?:-----END [A-Z ]{0,40}-----)?)"
)
_MARKS = "[\u0300-\u036f]{0,2}"
"""Accents may be typed as separate characters."""
_PASSWORD = (
    rf"pas{{1,3}} ?(?:w[or]{{0,3}}d|phrase|code)|pwd?|psw"
    rf"|m[aâậ]{_MARKS}t kh[aâẩ]{_MARKS}u|contraseña"
)
_NAME = re.compile(
    r"(?<![a-z\[])(?:(?P<key>(?:api|secret|access|private|client)[ _-]?(?:key|secret)|token|bearer)"
    rf"|{_PASSWORD}|(?P<short>pass|mk))\b",
    re.IGNORECASE,
)
_NAMED_AFTER = re.compile(
    rf"(?<!\S)(\S{{4,64}}+) (?:is my|is the|l[aà]{_MARKS}) (?:\w{{1,20}} )?(?:{_PASSWORD})\b",
    re.IGNORECASE,
)
_LOGIN = re.compile(r"\w@\w|\b(?:user ?name|user|login|tk) \S+\W+$", re.IGNORECASE)
_A_MEASURE = re.compile(r"\$[\d,.]+|[\d,.]+(?: ?k?m\b| ?ft|k| f[eo]+t| met[er]+s| miles)")
"""A mountain pass has a height, and a ski pass a price."""
_WHOSE = (
    r"(?: (?:for|to|of|on|wi-?fi|g?mail|t[aà]i|c[uủ]\S{1,2}|cho"
    r"|m[oớ]\S{1,3})(?: [^\s:=]{1,40}){0,4}?)??"
)
_IS = rf"[\"']?\s{{0,3}}(?:[:=]|-\s)|(?:'s| is| was| l[aà]{_MARKS}| es)(?: now)?(?::|\s)"
_VALUE = re.compile(
    rf"(?:{_WHOSE}(?P<link>{_IS})\s{{0,3}}|(?: to| thành)?\s)"
    r"(?:(?P<quoted>\"[^\"\n]{1,100}\"|'[^'\n]{1,100}'|“[^”\n]{1,100}”)|(?P<bare>\S{1,256}))",
    re.IGNORECASE,
)
_WORD = r"[^\W\d_]+(?:['’-][^\W\d_]+)*"
_PHRASE = re.compile(rf"{_WORD}(?: (?!(?:and|but|so|please|if|can|và|nhé)\b)[^\W_]+){{0,5}}")
# What people say about a password, as opposed to what they choose as one.
_REMARK = re.compile(
    r"\w+(?:ed|ing|ly)|not|no|too|very|so|the|an?|my|in|on|at|still|also|just|now|wrong|incorrect"
    r"|invalid|correct|right|weak|strong|long|short|lost|stolen|forgotten|broken|reset|old|new|safe"
    r"|secure|fine|ok|okay|good|bad|gone|what|that|this|it|same|different|hard|easy|case|blank"
    r"|empty|help|issues?|problems?|please|doesnt|wont|isnt|does|has"
    r"|private|something|\w+n['’]t|i|how|to|for|gì|gi|sai|bao|không",
    re.IGNORECASE,
)


def secret_words(text: str) -> Iterator[Secret]:
    for key in _KEY.finditer(text):
        yield Secret("api_key", *key.span())
    for told in _NAMED_AFTER.finditer(text):
        if not re.fullmatch(rf"\W*{_WORD}", told[1]) and told[1][-1] != "]":
            yield Secret("password", *told.span(1))
    for name in _NAME.finditer(text):
        value = _VALUE.match(text, name.end())
        if value and (span := _credential(name, value)):
            yield Secret("api_key" if name["key"] else "password", *span)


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
    if any(label.startswith(word) for label in LABELS.values()):
        return None
    if not re.fullmatch(rf"{_WORD}[!:)]*", word):
        long_enough = len(word) >= (8 if name["key"] else 4)
        is_told = is_linked or any(map(str.isdigit, word))
        return (start, start + len(word)) if long_enough and is_told else None
    phrase = _PHRASE.match(value.string, start)
    if not (phrase and is_linked) or name["short"] or (name["key"] and len(word) < 16):
        return None
    first, *rest = (bool(_REMARK.fullmatch(each)) for each in phrase[0].split())
    is_remark = first and (len(rest) < 3 or any(rest))
    is_filled_in = not rest and (value["link"] or "").strip() in (":", "=") and len(word) > 9
    return None if is_remark and not is_filled_in else phrase.span()

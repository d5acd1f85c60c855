"""The text of a cell: tidied, freed of HTML, or cut into a list."""

import html
import re
import unicodedata
from collections.abc import Iterable

_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
# Normalising sorts a run of accents in quadratic time. No script stacks a hundred.
_MARK = r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f])"
_PILE = re.compile(rf"({_MARK}{{100}}){_MARK}++")
# Patterns, not html.parser, which takes quadratic time on unclosed tags in some Python releases.
_UNSEEN = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|&#\d{9,}")
_INLINE_TAG = re.compile(r"(?i)</?(?:a|b|i|u|em|strong|span|font|sup|sub)(?:\s[^<>]*)?>")
_TAG = re.compile(r"<[a-zA-Z/!?][^<>]*>")
_ENTITY = re.compile(r"&#?\w{1,30};")
_LIST_MARK = re.compile(r"[|;]|(?<!\d),|,(?!\d)")
_YES = {"true", "yes", "y", "1", "on", "x", "active", "enabled", "wahr", "vrai", "verdadero"}
_NO = {"false", "no", "n", "0", "off", "inactive", "disabled", "falsch", "faux", "falso"}


def tidy(cell: str) -> str:
    """One line of printable text, with one spelling for each accent."""
    if not cell.isprintable():
        cell = _UNPRINTABLE.sub("", cell)
    return unicodedata.normalize("NFC", _unpiled(" ".join(cell.split())))


def keyword(cell: str) -> str:
    """What is left to compare when case, width and punctuation do not count."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", _unpiled(cell)).casefold()))


def _unpiled(text: str) -> str:
    return text if text.isascii() else _PILE.sub(r"\1", text)


def without_html(cell: str) -> str:
    if "<" not in cell and "&" not in cell:
        return cell
    text = _TAG.sub(" ", _INLINE_TAG.sub("", _UNSEEN.sub(" ", cell)))
    # Whole entities only: html.unescape alone would find one in "R&copy shop" or "cut&notch".
    return tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, items))))


def loose_list(cell: str) -> tuple[str, ...]:
    """A list as people type one. The comma of `10,000 mAh` does not part it."""
    return distinct(_LIST_MARK.split(cell)) if cell else ()


def yes_or_no(cell: str) -> bool | None:
    """None when the cell says neither. WooCommerce's -1, a draft, is a no."""
    word = keyword(cell.removesuffix(".0"))
    if word in _NO or cell.lstrip("'").startswith("-1"):
        return False
    return True if word in _YES else None

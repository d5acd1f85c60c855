"""The text of a cell: tidied, freed of HTML, or cut into a list."""

import html
import re
import unicodedata
from collections.abc import Iterable
from html.parser import HTMLParser

from jeolai_core.shop.importers.faults import MAX_CELL, MAX_HTML_TAGS

_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
# Normalising sorts a run of accents in quadratic time. No script stacks a hundred.
_MARK = r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f])"
_PILE = re.compile(rf"({_MARK}{{100}}){_MARK}++")
_PASTED_PICTURE = re.compile(r"<[a-zA-Z][^<>]{10000,}+>")
_INLINE_TAGS = {"a", "b", "i", "u", "em", "strong", "span", "font", "sup", "sub"}
_ENTITY = re.compile(r"&(?:\w{1,30}|#\w{1,8});")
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
    # The parser's time and memory grow with the tags and their attributes, so both are bounded.
    source = _PASTED_PICTURE.sub(" ", cell)[:MAX_CELL]
    source = "<".join(source.split("<", MAX_HTML_TAGS + 1)[: MAX_HTML_TAGS + 1])
    text = _HtmlText().read(source)
    # Whole entities only: html.unescape alone would find one in "R&copy shop" or "cut&notch".
    return tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


class _HtmlText(HTMLParser):
    """Collects the text that a browser would show, with its entities as they are written."""

    def __init__(self) -> None:
        super().__init__()
        self._parts: list[str] = []

    def read(self, source: str) -> str:
        # `close` is not called: in some Python releases it takes quadratic time on unclosed tags.
        # No tag ends after the last ">", so a "<" there is text, as in "S<M".
        markup, end, rest = source.replace("&", "&amp;").rpartition(">")
        self.feed(markup + end + re.sub("<(?!!--)", "&lt;", rest))
        return "".join(self._parts)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag not in _INLINE_TAGS:
            self._parts.append(" ")

    def handle_data(self, data: str) -> None:
        if self.cdata_elem not in ("script", "style"):
            self._parts.append(data)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Some Python releases raise on a `<![` that they do not know. HTML reads a comment."""
        return self.parse_bogus_comment(i)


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

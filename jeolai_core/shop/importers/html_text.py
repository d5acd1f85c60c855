"""The visible text of a cell that holds HTML."""

import html
import re
from html.parser import HTMLParser

from jeolai_core.shop.importers.faults import MAX_CELL, MAX_HTML_TAGS
from jeolai_core.shop.importers.text import tidy

_PASTED_PICTURE = re.compile(r"<[a-zA-Z][^<>]{10000,}+>")
_BARE_BLOCK = re.compile("</?(?:p|br|div|ul|li)>")
"""Many descriptions have no other tags, and need no parser."""
_INLINE_TAGS = {"a", "b", "i", "u", "em", "strong", "span", "font", "sup", "sub"}
_AMPERSAND = "\0"
"""Hides each & from the parser, which would decode entities. A tidied cell has no NUL."""
_ENTITY = re.compile(r"&(?:\w{1,30}|#\w{1,8});")


def without_html(cell: str) -> str:
    if "<" not in cell and "&" not in cell:
        return cell
    # The parser's time and memory grow with the tags and their attributes, so both are bounded.
    source = _PASTED_PICTURE.sub(" ", cell)[:MAX_CELL]
    source = "<".join(source.split("<", MAX_HTML_TAGS + 1)[: MAX_HTML_TAGS + 1])
    if "<" in (text := _BARE_BLOCK.sub(" ", source)):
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
        markup, end, rest = source.replace("&", _AMPERSAND).rpartition(">")
        self.feed(markup + end + re.sub("<(?!!--)", "&lt;", rest))
        return "".join(self._parts).replace(_AMPERSAND, "&")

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

"""Text stays text. Streamlit reads labels as Markdown, and `st.html` reads HTML."""

import re
from html import escape

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
_BOLD = re.compile(r"(?<![\w*])\*\*(?=\S)([^*\n]{1,200})(?<=\S)\*\*(?![\w*])")
_BULLET = re.compile(r"^( {0,8})[*-] +", re.MULTILINE)


def literal(text: str) -> str:
    """For a widget's label. An escaped colon still starts an emoji code, so a joiner follows it."""
    return _PUNCTUATION.sub(r"\\\1", text).replace(":", ":\u2060")


def reply_html(text: str) -> str:
    """A reply may have bold words and bullets. It never has a link, an image or a tag."""
    styled = _BOLD.sub(r"<b>\1</b>", _BULLET.sub(r"\1• ", escape(text)))
    return "<p>" + styled.replace("\n\n", "\n</p><p>") + "</p>"


def duration(milliseconds: float) -> str:
    return f"{milliseconds / 1000:.1f} s" if milliseconds >= 1000 else f"{milliseconds:.0f} ms"

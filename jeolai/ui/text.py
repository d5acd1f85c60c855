"""Text stays text. Streamlit reads labels as Markdown, and `st.html` reads HTML."""

import re
from html import escape

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
_BOLD = re.compile(r"(?<![\w*])\*\*(?=\S)([^*\n]{1,200})(?<=\S)\*\*(?![\w*])")
_ITALIC = re.compile(r"(?<![\w*])\*(?=\w)([^*\n]{1,200})(?<=\S)\*(?![\w*])")
_HEADING = re.compile(r"^#{1,6} +(.+)", re.MULTILINE)
_TABLE = re.compile(r"^(\|.*\n) *\|[-:| ]+\n((?:\|.*\n?)*)", re.MULTILINE)
_BULLET = re.compile(r"^( {0,8})[*-] +", re.MULTILINE)


def literal(text: str) -> str:
    """For a widget's label. An escaped colon still starts an emoji code, so a joiner follows it."""
    return _PUNCTUATION.sub(r"\\\1", text).replace(":", ":\u2060")


def reply_html(text: str) -> str:
    """A reply may have emphasis, headings, bullets and tables, but no link, image or tag."""
    styled = _HEADING.sub(r"<b>\1</b>", _BULLET.sub(r"\1• ", escape(text)))
    styled = _TABLE.sub(_table, _ITALIC.sub(r"<i>\1</i>", _BOLD.sub(r"<b>\1</b>", styled)))
    return "<p>" + styled.replace("\n\n", "\n</p><p>") + "</p>"


def link_html(text: str, address: str | None) -> str:
    """For an address from the shop's records. It opens in a new tab."""
    if not address:
        return escape(text)
    return f'<a href="{escape(address)}" target="_blank" rel="noopener">{escape(text)}</a>'


def _table(table: re.Match[str]) -> str:
    rows = (row.strip().strip("|").split("|") for row in (table[1] + table[2]).splitlines())
    cells = ("".join(f"<td>{cell.strip()}</td>" for cell in row) for row in rows)
    return f"</p><table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table><p>"


def duration(milliseconds: float) -> str:
    if milliseconds >= 120_000:
        return f"{milliseconds / 60_000:.0f} min"
    return f"{milliseconds / 1000:.1f} s" if milliseconds >= 1000 else f"{milliseconds:.0f} ms"

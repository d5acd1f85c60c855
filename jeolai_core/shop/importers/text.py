"""The text of a cell: tidied, compared, or split into a list."""

import re
import unicodedata
from collections.abc import Iterable

_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
# Normalising sorts a run of accents in quadratic time. No script stacks a hundred.
_MARK = r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f])"
_ACCENT_RUN = re.compile(rf"({_MARK}{{100}}){_MARK}++")
_LIST_MARK = re.compile(r"[|;]|(?<!\d),|,(?!\d)")
_YES = {"true", "yes", "y", "1", "on", "x", "active", "enabled", "wahr", "vrai", "verdadero"}
_YES |= {"ja", "oui", "si", "sí", "sim", "да", "истина"}
_NO = {"false", "no", "n", "0", "off", "inactive", "disabled", "falsch", "faux", "falso"}
_NO |= {"nein", "non", "não", "nee", "нет", "ложь"}
_NOTHING = {"", "-", "–", "—", "n/a", "na", "null", "none", "nan"}


def tidy(cell: str) -> str:
    """One line of printable text, with one spelling for each accent."""
    if not cell.isprintable():
        cell = _UNPRINTABLE.sub("", cell)
    elif cell.isascii() and "  " not in cell:
        return cell.strip()
    return unicodedata.normalize("NFC", _limit_accents(" ".join(cell.split())))


def keyword(cell: str) -> str:
    """The cell in lower-case letters and digits, for comparing."""
    return "".join(
        filter(str.isalnum, unicodedata.normalize("NFKC", _limit_accents(cell)).casefold())
    )


def _limit_accents(text: str) -> str:
    return text if text.isascii() else _ACCENT_RUN.sub(r"\1", text)


def distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, items))))


def loose_list(cell: str) -> tuple[str, ...]:
    """A list as people type one. The comma of `10,000 mAh` is no separator."""
    return distinct(_LIST_MARK.split(unbracketed(cell))) if cell else ()


def unbracketed(cell: str) -> str:
    """Programs write the list `S|M` as `["S", "M"]`."""
    if not cell.startswith(('["', "['", "[]", "[{")):
        return cell
    return "" if cell[1] == "{" else re.sub(r"""["'], ?["']""", "|", cell.strip("[]\"'"))


def is_blank(cell: str) -> bool:
    return cell.lower() in _NOTHING


def title_words(title: str) -> str:
    """`salePrice` and `SALE_PRICE` are both `sale price`."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", title[:200])
    return " ".join(re.findall(r"[^\W_]+|%", spaced.casefold()))


def yes_or_no(cell: str) -> bool | None:
    """None when the cell says neither. WooCommerce's -1, a draft, is a no."""
    word = keyword(cell.removesuffix(".0"))
    if word in _NO or cell.lstrip("'").startswith("-1"):
        return False
    return True if word in _YES else None

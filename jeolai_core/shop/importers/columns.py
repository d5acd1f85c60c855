"""Columns that no list of titles settles: those that the shop maps, and those that raise doubt."""

import re
from collections.abc import Collection

from jeolai_core.policy.schema import CatalogMapping
from jeolai_core.shop.importers.faults import FileFault, how_to_map, quote
from jeolai_core.shop.importers.statuses import is_listed
from jeolai_core.shop.importers.table import Table, near_column, title_key, why_unknown
from jeolai_core.shop.importers.text import keyword, tidy, title_words

_STOCK = re.compile(r"stock|inventor|qty|quantit|on hand|availab|balance|units|bestand|existenc")
_VISIBILITY = re.compile(
    r"visib|publi(?:sh(?!er)|c\b)|hidden|discontinu|archiv|delet|draft|status|(?:en|dis)abled"
    r"|\b(?:(?:in)?active|hide|show|display|live|(?:un)?listed|for sale|online(?! only))\b"
)


def apply_mapping(table: Table, mapping: CatalogMapping) -> None:
    table.ignored = {index for title in mapping.ignore for index in _places(table, title)}
    for meaning, title in mapping.columns.items():
        if not (places := _places(table, title)):
            cause = f"catalog.columns.{meaning} does not fit this file: {table.missing(title[:60])}"
            raise FileFault(cause, table.header_line)
        column = meaning.replace("_", " ")
        table.columns[column] = table.one_of(places, column)


def _places(table: Table, title: str) -> list[int]:
    """The columns with this very title, or else with it in another case or spacing."""
    for spelled in (tidy, keyword):
        wanted = spelled(title)
        places = [index for index, each in enumerate(table.titles) if spelled(each) == wanted]
        if wanted and places:
            return places
    return []


def refuse_misspellings(table: Table, columns: Collection[str]) -> None:
    """A title that is nearly one of `columns`, or is one of them twice, is a slip."""
    keys = table.keys
    for index, title in enumerate(table.titles):
        if index in table.ignored or index in table.columns.values():
            continue
        if near := near_column(title, columns):
            wanted = keyword(near)
            is_twice = title_key(title) == wanted and keys.index(wanted) < index
            if is_twice or wanted not in keys:
                raise FileFault(why_unknown(title, columns), table.header_line)


def doubts(table: Table) -> list[str]:
    """Warnings of unread columns. One that may hide some products refuses the file."""
    warnings = []
    for index, title in table.undecided().items():
        words = title_words(title)
        is_about_price = "price" in words  # such as `Show old price`
        if _VISIBILITY.search(words) and not is_about_price and (cells := set(table.cells(index))):
            if any(is_listed(cell) is not None for cell in cells) and _varies(table, index):
                cause = f"{quote(title)} may say which products are hidden, and is not understood"
                raise table.unclear(cause, "status")
            warnings.append(f"{quote(title)} looks like a status, and is not read.")
        elif _STOCK.search(words) and "inventory" not in table.columns and any(table.cells(index)):
            cause = f"{quote(title)} looks like stock, but is not understood, so none is counted"
            warnings.append(f"{cause}. {how_to_map('inventory')}")
    return warnings


def _varies(table: Table, index: int) -> bool:
    return len({keyword("".join(row.cells[index : index + 1])[:50]) for row in table.rows}) > 1

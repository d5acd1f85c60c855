"""The sheets of an .xlsx workbook as rows of text."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from functools import partial
from typing import Any

from jeolai_core.shop.importers.faults import MAX_BYTES, MAX_CELLS, FileFault

NumberedRow = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


class StoredNumber(str):
    """The text of a numeric cell. Its point is always a decimal point."""


@contextmanager
def open_sheets(data: bytes) -> Iterator[dict[str, Callable[[], Iterator[NumberedRow]]]]:
    """The visible sheets by name. Each can be read from the top as often as needed."""
    # Imported here because it loads openpyxl, which a CSV file does not need.
    from jeolai_core.shop.importers.unpacking import open_book

    try:
        # openpyxl warns of every style and extension that it drops, and we want only the values.
        with warnings.catch_warnings(action="ignore"), closing(open_book(data)) as book:
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            yield {sheet.title: partial(_records, sheet) for sheet in visible}
    except FileFault:
        raise
    except Exception as error:  # A damaged workbook raises errors of any kind.
        raise FileFault("this is not a readable .xlsx workbook; save it again") from error


def _records(sheet: Any) -> Iterator[NumberedRow]:
    sheet.reset_dimensions()  # Many programs state them wrongly.
    cells = characters = 0
    for line, row in enumerate(sheet.iter_rows(), start=1):
        texts = ["" if cell.value is None else _text(cell) for cell in row]
        cells += len(texts)
        # One long text can be stored once and shown in every cell.
        characters += sum(map(len, texts))
        if cells > MAX_CELLS or characters > MAX_BYTES:
            raise FileFault(f"the sheet has over {MAX_CELLS:,} cells or 100 MB of text", line)
        yield line, texts


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, date):
        return value.isoformat()[:10]
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).replace("_x000D_", "")
    if 0 < value <= 1 and "%" in cell.number_format:
        return f"{value * 100:.12g}%"
    return StoredNumber(value if isinstance(value, int) else f"{value:.15g}")

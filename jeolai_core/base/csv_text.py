"""CSV that a spreadsheet opens as text and numbers, and never as a formula."""

import codecs
import csv
import io
import json
import unicodedata
from collections.abc import Iterable, Iterator, Mapping


def csv_bytes(columns: Iterable[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    return b"".join(csv_pieces(columns, rows))


def csv_pieces(columns: Iterable[str], rows: Iterable[Mapping[str, object]]) -> Iterator[bytes]:
    text = io.StringIO()
    # Quoted throughout, or a spreadsheet that splits at semicolons would find new cells.
    writer = csv.DictWriter(text, list(dict.fromkeys(columns)), quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    yield codecs.BOM_UTF8 + text.getvalue().encode()  # without the mark, Excel garbles accents
    for row in rows:
        text.seek(0)
        text.truncate()
        writer.writerow({name: _cell(value) for name, value in row.items()})
        yield text.getvalue().encode()


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    first = unicodedata.normalize("NFKC", value.lstrip()[:1])
    if first.startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r", "\n")):
        return f"'{value}"
    return value

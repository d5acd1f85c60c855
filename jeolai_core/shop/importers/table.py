"""A CSV file, a workbook or an XML feed as a header and numbered rows."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from bs4.dammit import EncodingDetector, UnicodeDammit
from rapidfuzz.distance import OSA

from jeolai_core.base.currencies import is_code
from jeolai_core.base.files import File
from jeolai_core.shop.importers import workbook, xml_feed
from jeolai_core.shop.importers.faults import (
    MAX_BYTES,
    MAX_CELL,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    FileFault,
    RowFault,
    how_to_map,
    quote,
)
from jeolai_core.shop.importers.reading import Problem
from jeolai_core.shop.importers.text import is_blank, keyword, tidy
from jeolai_core.shop.importers.workbook import NumberedRow

HEADER_WITHIN = 30
_TITLE_NOTE = re.compile(r"^g:|\([^()]*\)|\[[^\[\]]*\]")
_TITLE_CODE = re.compile(r"[ _](?:in[ _])?([a-z]{3})$")
_TOO_LARGE = f"the file is larger than {MAX_BYTES // 2**20} MB"
_SUBTOTALS = {"subtotal", "subtotals", "grandtotal"}
_EMPTY = ("", "null", "NULL")
_XML = re.compile(rb"\s*+<(?:\?xml|!--|!DOCTYPE|rss|feed)")


def title_key(title: str) -> str:
    """`Product Name` and `product_name` are one column. So are `Price` and `Price (INR)`."""
    bare = _TITLE_NOTE.sub("", normalize("NFKC", title[:200]).lower()).strip()
    if (code := _TITLE_CODE.search(bare)) and is_code(code[1], title):
        bare = bare[: code.start()]
    return keyword(bare)


def near_column(title: str, columns: Iterable[str]) -> str | None:
    """The column of which this title looks like a misspelling."""
    key = title_key(title)
    distance, column = min((OSA.distance(key, keyword(column)), column) for column in columns)
    return column if distance <= (2 if len(column) > 6 else 1) else None


@dataclass(slots=True)
class Row:
    line: int
    cells: list[str]
    table: "Table"

    def __getitem__(self, column: str) -> str:
        """The cell's text. A column that the file lacks is empty."""
        index = self.table.columns.get(column)
        if index is None or index >= len(self.cells):
            return ""
        cell = self.cells[index]
        return "" if cell in _EMPTY else tidy(cell)

    def raw(self, column: str) -> str:
        index = self.table.columns.get(column)
        return self.cells[index] if index is not None and index < len(self.cells) else ""

    def inherit(self, head: "Row", columns: Iterable[str]) -> None:
        """Fill these columns, where they are empty, from the product's first row."""
        for column in columns:
            if not self[column] and (cell := head.raw(column)):
                index = self.table.columns[column]
                self.cells += [""] * (index + 1 - len(self.cells))
                self.cells[index] = cell

    def check_shape(self) -> None:
        if max(map(len, self.cells)) > MAX_CELL:
            # A description may hold a pasted picture, which goes with the rest of its HTML.
            for column in self.table.columns:
                if column not in ("description", "summary") and len(self.raw(column)) > MAX_CELL:
                    raise RowFault(f"the {column} cell has more than {MAX_CELL:,} characters")
        # Cells beyond the header mean that the row is misaligned, so no cell can be trusted.
        width, separator = len(self.table.titles), self.table.separator
        if separator and "".join(self.cells[width:]).strip():
            raise RowFault(
                f"it has {len(self.cells)} cells but the header has {width}; "
                f"put quotes around any text or number that holds {separator!r}"
            )


@dataclass(slots=True)
class Table:
    header_line: int
    titles: list[str]
    separator: str | None
    """None for a workbook or a feed."""
    encoding: str | None = None
    """None for a workbook."""
    rows: list[Row] = field(default_factory=list)
    left_out: list[Problem] = field(default_factory=list)
    columns: dict[str, int] = field(default_factory=dict)
    """Where each column is, by its meaning."""
    ignored: set[int] = field(default_factory=set)
    """The columns that the shop has said not to read."""

    @property
    def keys(self) -> list[str]:
        return [title_key(title) for title in self.titles]

    def title(self, column: str) -> str:
        return self.titles[self.columns[column]] if column in self.columns else ""

    def cells(self, index: int) -> Iterator[str]:
        """The cells of a column that hold something."""
        cells = (tidy(row.cells[index][:200]) for row in self.rows if index < len(row.cells))
        return (cell for cell in cells if not is_blank(cell))

    def undecided(self) -> dict[int, str]:
        """The titles of the columns that are neither read nor ignored."""
        decided = self.ignored.union(self.columns.values())
        return {at: title for at, title in enumerate(self.titles) if title and at not in decided}

    def name_columns(self, spellings: Mapping[str, str]) -> None:
        """Find each column by the first of its comma-separated titles that the file has filled."""
        places: dict[str, list[int]] = {}
        for index, title in self.undecided().items():
            places.setdefault(title_key(title), []).append(index)
        for column, titles in spellings.items():
            found = [key for key in map(keyword, titles.split(",")) if key in places]
            if len(found) > 1:
                found = [key for key in found if any(self.cells(places[key][0]))] or found
            if found and column not in self.columns:
                indexes = places.pop(found[0])
                exact = [index for index in indexes if keyword(self.titles[index]) == found[0]]
                self.columns[column] = self.one_of(exact or indexes, column)

    def one_of(self, indexes: list[int], column: str) -> int:
        if len(indexes) > 1 and column in ("name", "price", "sale price"):
            titles = [self.titles[index] for index in indexes[:2]]
            cause = f"{' and '.join(map(quote, titles))} could both be the {column}"
            raise self.unclear(cause, column)
        return indexes[0]

    def unclear(self, cause: str, column: str) -> FileFault:
        return FileFault(f"{cause}. {how_to_map(column)}", self.header_line)

    def missing(self, column: str) -> str:
        found = ", ".join(quote(title) for title in self.titles[:15] if title)
        read_as = "" if found.isascii() or not self.encoding else f", read as {self.encoding}"
        return f'no "{column}" column; the header has {found}{read_as}'

    def allow_only(self, columns: Collection[str]) -> None:
        """In a file of our own, an unknown column is most likely a typo."""
        unused = {keyword(column) for column in columns}
        for title in filter(None, self.titles):
            if title_key(title) not in unused:
                raise FileFault(why_unknown(title, columns), self.header_line)
            unused.remove(title_key(title))


def why_unknown(title: str, columns: Collection[str]) -> str:
    near = near_column(title, columns)
    if near and keyword(near) == title_key(title):
        return f"the column {quote(title)} appears twice"
    advice = f'did you mean "{near}"?' if near else f"the columns are {', '.join(columns)}"
    return f"unknown column {quote(title)}; {advice}"


def read_table(source: Path | File, known: Collection[str], encoding: str | None = None) -> Table:
    """The header is the early row that has most of the `known` title keys."""
    data = source.content if isinstance(source, File) else _read_bytes(source)
    if len(data) > MAX_BYTES:
        raise FileFault(_TOO_LARGE)
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(data, known)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileFault("this is an old .xls or a locked workbook; save it as .xlsx or CSV")
    data, encoding = _as_utf8(data, encoding)
    table = _read_feed(data) if _XML.match(data) else _read_csv(data, known)
    table.encoding = encoding
    return table


def _as_utf8(data: bytes, named: str | None) -> tuple[bytes, str | None]:
    """The text, and the encoding that it had. As UTF-8 it takes the least memory."""
    likely = [named, "utf-8", EncodingDetector.find_declared_encoding(data), "cp1252"]
    decoded = UnicodeDammit(data or b" ", user_encodings=list(filter(None, likely)))
    return (decoded.unicode_markup or "").encode(errors="replace"), decoded.original_encoding


def _read_bytes(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            raise FileFault(_TOO_LARGE)
        with path.open("rb") as file:
            # `read` allocates all that it is asked for, and a pipe has no size to ask for.
            return file.read(size if size and path.is_file() else MAX_BYTES + 1)
    except OSError as error:
        raise FileFault(f"cannot open {path}: {error.strerror}") from None


def _read_workbook(data: bytes, known: Collection[str]) -> Table:
    with workbook.open_sheets(data) as sheets:
        scores = {name: _header(records(), known)[0] for name, records in sheets.items()}
        best = max(scores, key=scores.__getitem__)
        table = _table(sheets[best](), _header(sheets[best](), known)[1], None)
    table.left_out += [
        Problem(1, f"the sheet {quote(name)} is not read, only {quote(best)}")
        for name, score in scores.items()
        if name != best and score[0] > 1
    ]
    return table


def _read_feed(data: bytes) -> Table:
    titles, records = xml_feed.read_items(data)
    table = Table(1, titles, None)
    table.rows = [Row(line, cells, table) for line, cells in records]
    return table


def _read_csv(data: bytes, known: Collection[str]) -> Table:
    # Shops paste whole pictures into descriptions, far past the csv module's default limit.
    csv.field_size_limit(MAX_BYTES)
    top = data[: 2**18]
    headers = {mark: _header(_records(top, mark, strict=False), known) for mark in ",;\t|"}
    separator = max(headers, key=lambda mark: headers[mark][0])
    header = headers[separator][1]
    if sum(data.count(mark.encode()) for mark in (separator, "\n", "\r")) > MAX_CELLS:
        raise FileFault(f"the file has more than {MAX_CELLS:,} cells")
    if separator == "\t":
        with suppress(_BrokenQuotes):
            return _table(_records(data, separator), header, separator)
        # Feeds are often written with no quoting at all, so a quote there is only a quote.
        return _table(_records(data, separator, quoted=False), header, separator)
    return _table(_records(data, separator), header, separator)


class _BrokenQuotes(FileFault):
    pass


def _records(
    data: bytes, separator: str, *, strict: bool = True, quoted: bool = True
) -> Iterator[NumberedRow]:
    # The top of a file may end in the middle of a character.
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace", newline="")
    quotechar = '"' if quoted else None
    reader = csv.reader(
        lines, delimiter=separator, skipinitialspace=True, strict=strict, quotechar=quotechar
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        cause = 'a quote is not closed, or text follows it; write a quote inside quotes as ""'
        raise _BrokenQuotes(cause, line) from None


def _header(
    records: Iterable[NumberedRow], known: Collection[str]
) -> tuple[tuple[int, int], NumberedRow]:
    """The likeliest header row, after its score."""
    scored = [
        (_score(cells[:MAX_COLUMNS], known), (line, cells))
        for line, cells in islice(records, HEADER_WITHIN)
        if "".join(cells).strip() and not cells[0].isdigit()
    ]
    return max(scored, key=lambda each: each[0], default=((0, 0), (1, [])))


def _score(cells: list[str], known: Collection[str]) -> tuple[int, int]:
    """How many known titles a row has, and how many cells that could be titles."""
    keys = set(map(title_key, cells))
    return sum(key in known for key in keys), sum(key.isalpha() and len(key) < 30 for key in keys)


def _table(records: Iterable[NumberedRow], header: NumberedRow, separator: str | None) -> Table:
    header_line, titles = header
    if not titles:
        raise FileFault(f"the file is empty, or has no header in its first {HEADER_WITHIN} rows")
    table = Table(header_line, [tidy(title) for title in titles[:MAX_COLUMNS]], separator)
    width = sum(map(bool, table.titles))
    for count, (line, cells) in enumerate(records):
        if len(table.rows) * width > MAX_CELLS:
            raise FileFault(f"the file has more than {MAX_CELLS:,} cells", line)
        if count > MAX_ROWS:
            raise FileFault(f"the file has more than {MAX_ROWS:,} rows", line)
        if "".join(cells[MAX_COLUMNS:]).strip():
            raise FileFault(f"the row has more than {MAX_COLUMNS:,} columns", line)
        text = "".join(cells)
        # Pasted files repeat their header, and a file copied from a chat ends in a code fence.
        if line <= header_line or cells == titles or not text.strip().strip("`"):
            continue
        if ("total" in (text := text.lower()) or "sum" in text) and _is_total(cells):
            table.left_out.append(Problem(line, "a row of totals"))
        else:
            table.rows.append(Row(line, cells, table))
    return table


def _is_total(cells: list[str]) -> bool:
    """Beside other words, `Total` may be a brand."""
    words = [keyword(cell[:40]) for cell in cells if any(map(str.isalpha, cell[:20]))]
    return words in (["total"], ["totals"], ["sum"]) or not _SUBTOTALS.isdisjoint(words[:2])

"""Opens an .xlsx workbook, unless unpacking it would take far more memory than its size."""

import io
import zipfile
from contextlib import suppress
from copy import copy
from typing import IO, Any
from xml.parsers import expat

from openpyxl import Workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHEET_MAIN_NS

from jeolai_core.shop.importers.faults import MAX_BYTES, FileFault

MAX_UNPACKED = 2 * MAX_BYTES
MAX_PARTS = 10_000
# Real sheets pack about ten to one.
MAX_PACKING = 100
MAX_TAGS = 500_000
"""Tags in openpyxl's memory at once: a whole part, or one streamed item and the tags around it."""
MAX_ITEMS = 3_000_000
"""Rows or shared texts. openpyxl keeps an empty tag for each that it has read."""
_TOO_MANY_TAGS = f"a row or part of the workbook has over {MAX_TAGS:,} XML tags; save it as CSV"


def open_book(data: bytes) -> Workbook:
    _check_unpacked_size(data)
    reader = _Reader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    reader.archive = _Archive(data)
    reader.read()
    return reader.wb


class _Archive(zipfile.ZipFile):
    """Counts a part's tags when openpyxl asks for it, since only that tells how it will be read."""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self.item = "row"
        """The tag whose contents openpyxl drops as it streams a part."""
        self._counted: set[tuple[object, str]] = set()

    def read(self, name: str | zipfile.ZipInfo, pwd: bytes | None = None) -> bytes:
        with super().open(name) as stream:
            content = stream.read()
        if content.count(b"<") > MAX_TAGS:
            raise FileFault(_TOO_MANY_TAGS)
        return content

    def open(self, name: str | zipfile.ZipInfo, *_: Any, **__: Any) -> IO[bytes]:
        if (name, self.item) not in self._counted:
            with super().open(name) as stream:
                _count_tags(stream, f"{SHEET_MAIN_NS} {self.item}")
            self._counted.add((name, self.item))
        return super().open(name)


class _Reader(ExcelReader):
    archive: _Archive

    def read_strings(self) -> None:
        self.archive.item = "si"
        super().read_strings()
        self.archive.item = "row"


def _count_tags(stream: IO[bytes], item: str) -> None:
    held = items = 0
    held_before: list[int] = []

    def started(tag: str, _: object) -> None:
        nonlocal held, items
        if tag == item:
            held_before.append(held)
            items += 1
        held += 1
        if held > MAX_TAGS:
            raise FileFault(_TOO_MANY_TAGS)
        if items > MAX_ITEMS:
            raise FileFault(f"the workbook has over {MAX_ITEMS:,} rows or texts; save it as CSV")

    def ended(tag: str) -> None:
        nonlocal held
        if tag == item:
            # An item inside another leaves its empty tag in that one.
            held = held_before.pop() + bool(held_before)

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler, parser.EndElementHandler = started, ended
    with suppress(expat.ExpatError):  # openpyxl stops at the same place, if it reads that far.
        while chunk := stream.read(2**20):
            parser.Parse(chunk)


def _check_unpacked_size(data: bytes) -> None:
    allowed = min(MAX_UNPACKED, max(MAX_PACKING * len(data), 2**22))
    too_large = FileFault(
        f"the workbook unpacks to more than {allowed // 2**20} MB; save it as CSV"
    )
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if len(parts) > MAX_PARTS:
            raise FileFault(f"the workbook has over {MAX_PARTS:,} parts; save it as CSV")
        if sum(part.file_size for part in parts) > allowed:
            raise too_large
        for part in map(copy, parts):
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("packed as no spreadsheet program packs")
            # The stated size may be false, so count what really comes out.
            part.file_size = allowed + 1
            with archive.open(part) as stream:
                while chunk := stream.read(2**16):
                    allowed -= len(chunk)
                    if allowed < 0:
                        raise too_large
            with archive.open(part) as stream:
                _refuse_entities(stream)


def _refuse_entities(stream: IO[bytes]) -> None:
    """XML entities unpack a second time. They are declared before the first element."""

    def declared(*_: object) -> None:
        raise FileFault("the workbook declares XML entities, which no spreadsheet program does")

    def started(*_: object) -> None:
        raise StopIteration

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = declared
    parser.StartElementHandler = started
    with suppress(StopIteration, expat.ExpatError):  # Pictures are not XML.
        while chunk := stream.read(2**20):
            parser.Parse(chunk)

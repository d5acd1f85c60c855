"""The items of an RSS or Atom feed as rows, with a column for each kind of child element."""

from xml.parsers import expat

from jeolai_core.shop.importers.faults import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, FileFault
from jeolai_core.shop.importers.text import tidy
from jeolai_core.shop.importers.workbook import NumberedRow

MAX_DEPTH = 50
MAX_TAGS = 10_000_000


def read_items(data: bytes) -> tuple[list[str], list[NumberedRow]]:
    """The titles and the rows. `data` is UTF-8, whatever it declares."""
    if data.count(b"<") > MAX_TAGS:
        raise FileFault(f"the file has more than {MAX_TAGS:,} XML tags")
    feed = _Feed()
    feed.read(data)
    if not feed.rows:
        raise FileFault("the XML has no <item> or <entry>, so it is not a product feed")
    return list(map(tidy, feed.columns)), feed.rows


class _Feed:
    def __init__(self) -> None:
        self.columns: dict[str, int] = {}
        self.rows: list[NumberedRow] = []
        self._depth = self._item_depth = self._blank_lines = 0
        self._text: list[str] = []
        # Prefixes are taken as written, since many feeds do not declare theirs.
        self._parser = expat.ParserCreate("utf-8")

    def read(self, data: bytes) -> None:
        parser, xml = self._parser, data.lstrip()
        self._blank_lines = data.count(b"\n", 0, len(data) - len(xml))
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _refuse_declarations
        parser.StartElementHandler, parser.EndElementHandler = self._started, self._ended
        parser.CharacterDataHandler = self._text.append
        try:
            parser.Parse(xml, True)
        except expat.ExpatError as error:
            cause = f"the XML is broken: {expat.ErrorString(error.code)}"
            raise FileFault(cause, self._line) from None

    @property
    def _line(self) -> int:
        return self._parser.CurrentLineNumber + self._blank_lines

    def _started(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise FileFault(f"the XML is nested more than {MAX_DEPTH} levels deep", self._line)
        if not self._item_depth and tag.rpartition(":")[2] in ("item", "entry"):
            self._item_depth = self._depth
            self.rows.append((self._line, [""]))
            if len(self.rows) > MAX_ROWS or len(self.rows) * len(self.columns) > MAX_CELLS:
                raise FileFault(f"the feed has over {MAX_ROWS:,} items or {MAX_CELLS:,} cells")
        elif self._depth == self._item_depth + 1:
            is_page = attributes.get("rel", "alternate") == "alternate"
            self._text[:] = [attributes.get("href", "") if is_page else ""]  # Atom's <link>
        else:
            self._text.append(" ")

    def _ended(self, tag: str) -> None:
        """Only an item's own children are cells: the <g:price> in <g:shipping> is not its price."""
        if self._depth == self._item_depth:
            self._item_depth = 0
        elif self._item_depth and self._depth == self._item_depth + 1:
            self._put(tag, "".join(self._text).strip())
        self._depth -= 1

    def _put(self, tag: str, text: str) -> None:
        """Of several elements of one name the first counts, but <g:id> goes before Atom's <id>."""
        index = self.columns.setdefault(tag.rpartition(":")[2], len(self.columns))
        if index >= MAX_COLUMNS:
            raise FileFault(f"the items have more than {MAX_COLUMNS:,} fields", self._line)
        cells = self.rows[-1][1]
        cells += [""] * (len(self.columns) - len(cells))
        if text and (tag == "g:id" or not cells[index]):
            cells[index] = text


def _refuse_declarations(name: str, system: str | None, public: str | None, inner: int) -> None:
    if inner:
        raise FileFault("the file declares XML entities or defaults, which no feed needs")

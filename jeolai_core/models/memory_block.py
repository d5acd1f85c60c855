"""Recalled facts as the model reads them."""

from collections.abc import Sequence

from jeolai_core.base.storable import one_line
from jeolai_core.store.memories import Entry

BLOCK_ENTRIES = 8
ENTRY_CHARACTERS = 500
# With no angle bracket left, in ASCII or in a form that folds to it, no fact can spell a tag.
_NO_TAGS = str.maketrans("<>＜＞﹤﹥", "‹›‹›‹›")


def memory_block(entries: Sequence[Entry]) -> str:
    """Empty when there is nothing to recall, so that it costs no tokens."""
    lines = [_line(entry) for entry in entries[:BLOCK_ENTRIES]]
    return "\n".join(["<memory>", *lines, "</memory>"]) if lines else ""


def _line(entry: Entry) -> str:
    line = f"- [{entry.category}] {one_line(entry.fact).translate(_NO_TAGS)}"
    return line if len(line) <= ENTRY_CHARACTERS else line[: ENTRY_CHARACTERS - 1] + "…"

"""The addresses of a product's picture and page."""

import re

from jeolai_core.shop.importers.faults import MAX_ADDRESS

# A comma can be part of an address, so the first one ends only where another begins.
_NEXT = re.compile(r"""(?i)["']?[ ,;|]{1,4}["']?https?://|["']\]$""")
_ADDRESS = re.compile(r'(?ai)https?://[a-z0-9-]+(?:\.[a-z0-9-]+)*+(?::\d{1,5})?(?:[/?#][^"<>\\]*)?')


def first_address(cell: str) -> str:
    """The cell's first address, if it is http or https with a plain host. Otherwise nothing."""
    first = _NEXT.split(cell[: 2 * MAX_ADDRESS].lstrip("[\"'"), maxsplit=1)[0]
    address = first.rstrip(" ,;|").replace(" ", "%20")
    is_sound = len(address) <= MAX_ADDRESS and address.isprintable() and _ADDRESS.fullmatch(address)
    return address if is_sound else ""

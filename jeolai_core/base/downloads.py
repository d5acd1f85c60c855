"""Files that are written while they are sent, so that none is ever whole in memory."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager

from jeolai_core.base.errors import RateLimited

CHUNK_BYTES = 2**16
RETRY_S = 5
Chunks = Generator[bytes, None, None]


class Downloads:
    """Lets a few run at once, and refuses the rest."""

    def __init__(self, most: int) -> None:
        self._most, self._places = most, threading.Semaphore(most)

    @contextmanager
    def place(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            message = f"{self._most} exports are under way. Try again when one has ended."
            raise RateLimited(message, retry_after_s=RETRY_S)
        try:
            yield
        finally:
            self._places.release()

    def start(self, write: Callable[[], Iterable[bytes]]) -> Chunks:
        """Take a place and call `write`, now. The place is kept until the chunks end or are closed.

        No piece may be yielded inside a transaction: the next can be asked for by another thread.
        """

        def chunks() -> Chunks:
            with self.place():
                pieces, chunk = write(), bytearray()
                yield b""
                for piece in pieces:
                    chunk += piece
                    if len(chunk) >= CHUNK_BYTES:
                        yield bytes(chunk)
                        chunk.clear()
                yield bytes(chunk)

        next(started := chunks())
        return started


def json_pieces(
    fields: Mapping[str, object], dump: Callable[[object], bytes], space: bytes = b""
) -> Iterator[bytes]:
    """One JSON object. A field that is an iterator becomes a list, an item at a time."""
    comma = b"," + space
    yield b"{"
    for number, (name, value) in enumerate(fields.items()):
        yield (comma if number else b"") + dump(name) + b":" + space
        if isinstance(value, Iterator):
            yield b"["
            yield from ((comma if at else b"") + dump(item) for at, item in enumerate(value))
            yield b"]"
        else:
            yield dump(value)
    yield b"}"

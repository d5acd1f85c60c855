"""Limits of time and size on a streamed reply. The SDKs only limit each single read."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from queue import Empty, SimpleQueue
from threading import Event, Semaphore, Thread
from typing import Any, TypeVar

import httpx2

from jeolai_core.models.faults import TooLarge

MAX_REPLY_BYTES = 32 * 2**20
CONNECT_SECONDS = 10

Chunk = TypeVar("Chunk")


class _Readers:
    """Threads that wait a second for another stream. An executor's would hold up the exit."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._idle = Semaphore(0)

    def submit(self, job: Callable[[], None]) -> None:
        if not self._idle.acquire(blocking=False):
            Thread(target=self._serve, name="model-stream", daemon=True).start()
        self._jobs.put(job)

    def _serve(self) -> None:
        while True:
            try:
                self._jobs.get(timeout=1)()
                self._idle.release()
            except Empty:
                if self._idle.acquire(blocking=False):  # or else a job is on its way
                    return


_readers = _Readers()


def within(seconds: float, open_stream: Callable[[], Iterable[Chunk]]) -> Iterator[Chunk]:
    """Yield the chunks of a stream, and raise TimeoutError once `seconds` have passed in all.

    A thread does the reading, so the limit holds whatever it is stuck in: a name lookup,
    a token refresh or a silent socket.
    """
    deadline = time.monotonic() + seconds
    inbox: SimpleQueue[Chunk | Exception | None] = SimpleQueue()
    abandoned = Event()

    def read() -> None:
        try:
            for chunk in open_stream():
                if abandoned.is_set():
                    return
                inbox.put(chunk)
            inbox.put(None)
        except Exception as error:
            inbox.put(error)

    _readers.submit(read)
    try:
        while (left := deadline - time.monotonic()) > 0:
            item = inbox.get(timeout=left)
            if item is None:
                return
            if isinstance(item, Exception):
                raise item
            yield item
    except Empty:
        pass
    finally:
        abandoned.set()
    raise TimeoutError


def client_options() -> dict[str, Any]:
    """Arguments for the HTTP client under either SDK."""
    # At debug level it logs every response's headers, where a provider can quote the key.
    logging.getLogger("httpcore2").setLevel(logging.INFO)
    return {
        # A redirect would be a second request, and would carry the key to another address.
        "follow_redirects": False,
        # The loop's queue limits the calls in flight, so none should wait for a connection here.
        "limits": httpx2.Limits(max_connections=None, max_keepalive_connections=64),
        "event_hooks": {"request": [_connect_briefly], "response": [_bound_body]},
    }


def _connect_briefly(request: httpx2.Request) -> None:
    """Give up connecting well before the deadline: a call that was never sent is free."""
    timeouts = request.extensions["timeout"]
    timeouts["connect"] = min(CONNECT_SECONDS, timeouts["read"] / 2)


def _bound_body(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.SyncByteStream)
    response.stream = _BoundedBody(response.stream, response.request.extensions["timeout"]["read"])


class _BoundedBody(httpx2.SyncByteStream):
    """Ends a body that goes on and on without ever completing a chunk, and frees its socket."""

    def __init__(self, body: httpx2.SyncByteStream, seconds: float) -> None:
        self._body = body
        self._deadline = time.monotonic() + seconds

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        try:
            for piece in self._body:
                size += len(piece)
                if size > MAX_REPLY_BYTES:
                    raise TooLarge
                if time.monotonic() > self._deadline:
                    raise TimeoutError
                yield piece
        finally:
            self.close()

    def close(self) -> None:
        self._body.close()

"""Settings of the process that suit a server with a room full of pages."""

import gc
import socket
import sys
from contextlib import suppress

import anyio.to_thread

from jeolai.web.file_limit import log_briefly, raise_limit


def tune_for_the_start() -> None:
    raise_limit()  # the 256 that macOS starts with are enough for about 45 attendees
    log_briefly()
    # Loading a large catalog makes a million objects, none of which is garbage.
    gc.disable()


def send_without_delay(port: int) -> None:
    """Switch off Nagle's algorithm on the listening socket, and so on every connection.

    Left on, it holds each response's body for 40 ms. asyncio switches it off only on sockets of its
    own making, and Streamlit binds this one itself and hands out no reference to it.
    """
    for candidate in gc.get_objects():
        if type(candidate) is socket.socket:
            with suppress(OSError):  # a closed socket
                if candidate.getsockname()[1:2] == (port,):
                    candidate.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def tune_for_a_room() -> None:
    """Call this on the server's event loop, once the application is open."""
    # A request for a turn holds a thread until the model has answered.
    anyio.to_thread.current_default_thread_limiter().total_tokens = 500
    # SQLite gives up the GIL at each statement. At the default 5 ms, a writer crawls under load.
    sys.setswitchinterval(0.001)
    # The libraries and the catalog stay for good, and a full collection would stall every page.
    gc.freeze()
    gc.set_threshold(10_000)
    gc.enable()

"""The server's limit on open files: raising it, and logging briefly once it is reached."""

import logging
import sys
import time
from contextlib import suppress

from jeolai_core.base.open_files import OUT_OF_FILES, is_out_of_files, shortage

log = logging.getLogger(__name__)
WANTED = 65_536
QUIET_S = 60
LOGGERS = ("asyncio", "uvicorn.error", "streamlit.error_util")


def raise_limit() -> int | None:
    """Raise it as far as the system allows, and return it. None means that there is no limit."""
    if sys.platform == "win32":
        return None
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return None
    wanted = WANTED if hard == resource.RLIM_INFINITY else min(WANTED, hard)
    # macOS reports no hard limit, yet refuses a number over a maximum of its own.
    while wanted > soft:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return wanted
        wanted //= 2
    return soft


def needed_by(attendees: int) -> int:
    """An open page holds two WebSockets and the three files of Streamlit's event loop for it. The
    rest is for the connections that load pages, and for the database's readers."""
    return 128 + 8 * attendees


class _Brief(logging.Filter):
    def __init__(self) -> None:
        super().__init__()
        self._quiet_until = 0.0
        self._usual_hook = sys.unraisablehook

    def filter(self, record: logging.LogRecord) -> bool:
        if not (record.exc_info and is_out_of_files(record.exc_info[1])):
            return True
        self._report()
        return False

    def unraisable(self, event: "sys.UnraisableHookArgs") -> None:
        """An object that could not open its files fails again when it is collected."""
        if time.monotonic() < self._quiet_until or shortage():
            self._report()
        else:
            self._usual_hook(event)

    def _report(self) -> None:
        if (now := time.monotonic()) >= self._quiet_until:
            self._quiet_until = now + QUIET_S
            log.error(OUT_OF_FILES)


def log_briefly() -> None:
    """A server that has run out of files logs one line a minute.

    Left alone, asyncio logs thousands of tracebacks a second, and Streamlit two for each page
    that is refused.
    """
    brief = _Brief()
    for name in LOGGERS:
        logging.getLogger(name).addFilter(brief)
    sys.unraisablehook = brief.unraisable

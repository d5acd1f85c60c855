"""A server that has run out of files logs one line a minute.

Left alone, asyncio logs thousands of tracebacks a second, and Streamlit two for each refused page.
"""

import logging
import sys
import time

from jeolai_core.base.open_files import OUT_OF_FILES, is_out_of_files, shortage

log = logging.getLogger(__name__)
QUIET_S = 60
LOGGERS = ("asyncio", "uvicorn.error", "streamlit.error_util")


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
    brief = _Brief()
    for name in LOGGERS:
        logging.getLogger(name).addFilter(brief)
    sys.unraisablehook = brief.unraisable

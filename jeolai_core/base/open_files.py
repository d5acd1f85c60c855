"""The system's limit on the files that one process has open. Each connection counts as a file."""

import errno
import os
from contextlib import ExitStack

OUT_OF_FILES = (
    "JeolAI has reached the system's limit on open files, and each connection counts as one."
    " Close some pages, or raise the limit (`ulimit -n`) and start it again."
)
_PROBE_FILES = 8


def is_out_of_files(error: BaseException | None) -> bool:
    """Whether the limit caused this error, or one that led to it."""
    seen = set()
    while error and id(error) not in seen:
        if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE):
            return True
        seen.add(id(error))
        error = error.__cause__ or error.__context__
    return False


def shortage() -> OSError | None:
    """For a library that hides the system's error: try to open a few files, and return it."""
    try:
        with ExitStack() as opened:
            for _ in range(_PROBE_FILES):
                opened.callback(os.close, os.open(os.devnull, os.O_RDONLY))
    except OSError as error:
        return error if is_out_of_files(error) else None
    return None

"""Reading the data folder's SQLite database without changing it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from jeolai_core.base.errors import SetupError, StorageError
from jeolai_core.base.settings import Settings
from jeolai_core.store.opening import FILE_NAME
from jeolai_core.store.sqlite import LOCK_WAIT_S


@contextmanager
def reading(settings: Settings) -> Iterator[sqlite3.Connection]:
    path = settings.data_path / FILE_NAME
    try:
        if not (path.is_file() and path.stat().st_size):
            raise SetupError(f"There is no database at {path}. Set JEOLAI_DATA_DIR to its folder.")
        uri = f"{path.resolve().as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True, timeout=LOCK_WAIT_S)) as source:
            yield source
    except (sqlite3.Error, PermissionError) as error:
        raise StorageError(f"{path} could not be copied: {error}.") from None


def snapshot(source: sqlite3.Connection, target: Path) -> None:
    """Write the database as it is at one instant to one file, and check it. No writer waits."""
    with closing(sqlite3.connect(target)) as copy:
        source.backup(copy)  # in one step: between steps, a write would make it start again
        copy.execute("PRAGMA journal_mode = DELETE")
        if copy.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            raise sqlite3.DatabaseError("it is damaged")

"""A backup of either engine, taken while servers go on writing."""

import os
import tempfile
from pathlib import Path

from jeolai_core.base.errors import SetupError, StorageError
from jeolai_core.base.settings import Settings, needs_extra
from jeolai_core.store.sqlite_snapshot import reading, snapshot


def back_up(settings: Settings, file: Path) -> None:
    """`file` appears only once it is whole and checked, and only its owner can read it."""
    try:
        if os.path.lexists(file):
            raise FileExistsError
        with tempfile.TemporaryDirectory(prefix=".jeolai-partial-", dir=file.parent) as folder:
            partial = Path(folder, "backup")
            partial.touch(0o600)
            _write(settings, partial)
            with partial.open("r+b") as written:
                os.fsync(written.fileno())
            _move_into_place(partial, file)
    except FileExistsError:
        raise SetupError(f"{file} exists, and a backup never replaces a file.") from None
    except OSError as error:
        raise StorageError(f"{file} cannot be written: {error.strerror}.") from None


def _write(settings: Settings, file: Path) -> None:
    if url := settings.postgres_url:
        with needs_extra("postgres", "JEOLAI_DATABASE_URL"):
            from jeolai_core.store.pg_dump import dump
        dump(url, file)
    else:
        with reading(settings) as source:
            snapshot(source, file)


def _move_into_place(partial: Path, file: Path) -> None:
    """A rename alone would replace a file that has appeared in the meantime."""
    try:
        file.hardlink_to(partial)
    except OSError:  # a memory stick may have no hard links
        file.touch(0o600, exist_ok=False)
        partial.replace(file)

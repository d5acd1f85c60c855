"""SQLite behind the database protocol."""

import logging
import queue
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from jeolai_core.base import open_files
from jeolai_core.base.errors import StorageError
from jeolai_core.store.database import Database, Row, Write
from jeolai_core.store.migrations import migrate

log = logging.getLogger(__name__)
LOCK_WAIT_S = 5
BRIEF_WAIT_S = 0.02
"""The wait after one timeout, until the lock is free. Writers queue, so long waits would add up."""
QUICK_VACUUM_BYTES = 50_000_000
VACUUM_GAP_S = 3600
"""Writers wait while the file is rebuilt, so a larger one is rebuilt at most this often."""


class _Syncing(threading.local):
    on = True


class Sqlite(Database):
    """One writer behind a lock, and a pool of readers that WAL mode never makes wait."""

    engine = "sqlite"

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path, self._syncing = path, _Syncing()
        self._lock = threading.Lock()
        self._timed_out, self._sync_level = False, ""
        self._must_vacuum = self._must_empty_log = False
        self._next_vacuum = 0.0
        self._readers: queue.SimpleQueue[sqlite3.Connection] = queue.SimpleQueue()
        self._open()

    def _open(self) -> None:
        with self._explained():
            self._writer = self._connect()
            self._writer.execute("PRAGMA journal_mode = WAL")
        with self.transaction():
            migrate(self)

    def of_tenant(self, tenant: str) -> Self:
        return self

    def run_script(self, sql: str) -> None:
        for statement in sql.split(";"):  # executescript would commit the open transaction
            self.write(statement)

    @contextmanager
    def syncing(self, on: bool) -> Iterator[None]:
        before, self._syncing.on = self._syncing.on, on
        try:
            yield
        finally:
            self._syncing.on = before

    def purge_deleted(self) -> None:
        self._must_vacuum = True

    def ping(self) -> None:
        self.query("SELECT 1 FROM replicas LIMIT 1")

    def verify(self) -> None:
        if self.query("PRAGMA quick_check") != [{"quick_check": "ok"}]:
            raise StorageError(f"The database {self._path.name} {_DAMAGED}")

    def close(self) -> None:
        with self._lock:
            while not self._readers.empty():
                self._readers.get().close()
            self._next_vacuum = 0
            self._purge()
            self._writer.close()

    def _query(self, sql: str, values: Sequence[object]) -> list[Row]:
        with self._explained():
            if self._inside:
                return _rows(self._writer.execute(sql, values))
            try:
                reader = self._readers.get_nowait()
            except queue.Empty:
                reader = self._connect()
            try:
                return _rows(reader.execute(sql, values))
            finally:
                self._readers.put(reader)

    def _write(self, sql: str, values: Sequence[object]) -> int:
        with self._explained():
            return self._writer.execute(sql, values).rowcount

    def _write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._writer.executemany(sql, rows)

    def _send(self, writes: Sequence[Write]) -> list[int | None]:
        with self._explained():
            return [self._send_one(write) for write in writes]

    def _send_one(self, write: Write) -> int | None:
        if not write.returning:
            return self._writer.execute(write.sql, write.values).rowcount or None
        rows = self._writer.execute(f"{write.sql} RETURNING {write.returning}", write.values)
        return max((number for (number,) in rows), default=None)

    def _take_lock(self, lock: str) -> None:
        """The one writer has them all."""

    @contextmanager
    def _outermost(self, lock: str) -> Iterator[None]:
        with self._lock, self._explained():
            self._begin()
            try:
                yield
                self._writer.commit()
            finally:
                self._writer.rollback()
            self._purge()

    def _purge(self) -> None:
        """`secure_delete` misses the copies that rows leave as they move between pages, and those
        in the write-ahead log. What has to wait, or fails, is tried again after a later commit.
        """
        try:
            if self._must_vacuum and time.monotonic() >= self._next_vacuum:
                self._next_vacuum = time.monotonic() + VACUUM_GAP_S
                self._writer.execute("VACUUM")
                if self._path.stat().st_size < QUICK_VACUUM_BYTES:
                    self._next_vacuum = 0
                self._must_vacuum, self._must_empty_log = False, True
            elif self._must_empty_log:  # a long reader was in the way, and may still be
                self._set_lock_wait(timed_out=True)
            if self._must_empty_log:
                checkpoint = self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                self._must_empty_log = bool(checkpoint.fetchone()[0])
                self._set_lock_wait(timed_out=False)
        except sqlite3.DatabaseError as error:
            log.warning("Erased data may still be in %s: %s", self._path.name, error)

    def _begin(self) -> None:
        # FULL syncs the whole write-ahead log, and so every earlier commit too.
        level = "FULL" if self._syncing.on else "NORMAL"
        if level != self._sync_level:
            self._writer.execute(f"PRAGMA synchronous = {level}")
            self._sync_level = level
        try:
            # IMMEDIATE takes the file's write lock now, so that what is read here stays true.
            self._writer.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            self._set_lock_wait(timed_out=True)
            raise
        self._set_lock_wait(timed_out=False)

    def _set_lock_wait(self, timed_out: bool) -> None:
        if timed_out != self._timed_out:
            self._timed_out = timed_out
            wait_s = BRIEF_WAIT_S if timed_out else LOCK_WAIT_S
            self._writer.execute(f"PRAGMA busy_timeout = {wait_s * 1000:.0f}")

    @contextmanager
    def _savepoint(self) -> Iterator[None]:
        with self._explained():
            self._writer.execute("SAVEPOINT nested")
            try:
                yield
            except BaseException:
                if self._writer.in_transaction:  # a full disk rolls all of it back by itself
                    self._writer.execute("ROLLBACK TO nested")
                    self._writer.execute("RELEASE nested")
                raise
            self._writer.execute("RELEASE nested")

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._path, timeout=LOCK_WAIT_S, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA fullfsync = ON")  # macOS's fsync stops at the drive's cache
        connection.execute("PRAGMA secure_delete = ON")  # a forgotten fact leaves no bytes behind
        return connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if advice is None:
                raise
            if advice is _UNWRITABLE and (shortage := open_files.shortage()):
                raise StorageError(open_files.OUT_OF_FILES) from shortage
            raise StorageError(f"The database {self._path.name} {advice}") from error


class InMemory(Sqlite):
    """A throw-away database, for one thread at a time. It starts as a copy of `image`, or empty."""

    def __init__(self, image: bytes | None = None) -> None:
        self._image = image
        super().__init__(Path(":memory:"))
        self._readers.put(self._writer)  # a second connection would be another database

    def image(self) -> bytes:
        return self._writer.serialize()

    def _open(self) -> None:
        if self._image is None:
            return super()._open()
        self._writer = self._connect()
        return self._writer.deserialize(self._image)


# A -wal file that stays behind would be applied to the backup, and damage that too.
_DAMAGED = "is damaged. Move it aside with any -wal file, then restore a backup or start afresh."
_UNWRITABLE = "cannot be written. Check the data folder's permissions and free space."
_ADVICE = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program and try again.",
    sqlite3.SQLITE_FULL: "cannot grow because the disk is full. Free some space and try again.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_IOERR: _UNWRITABLE,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
}


def _rows(cursor: sqlite3.Cursor) -> list[Row]:
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

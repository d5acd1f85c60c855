"""What the repositories are written over: queries, transactions, locks and queued writes.

On SQLite one transaction runs at a time. On PostgreSQL a transaction names what it locks, and
those with different locks run side by side. To rule out deadlocks, all take locks in one order:
the tenant, a queue or session id, a person, a rate, and last the rows of budgets, stock or quotas.
"""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Literal, NamedTuple, Self

from jeolai_core.base.errors import StorageError

log = logging.getLogger(__name__)
Row = Mapping[str, Any]
Engine = Literal["sqlite", "postgres"]

WHOLE_TENANT = "*"
"""The lock that excludes every other transaction of the tenant."""
SHARED = ""
"""The lock that excludes only those. Every other lock includes it."""


class Write(NamedTuple):
    """A statement that can be sent together with others."""

    table: str
    sql: str
    values: Sequence[object]
    reads: Sequence[str] = ()
    """The tables in which it must see what the writes before it changed."""
    or_raise: Callable[[], Exception] | None = None
    """If it changes no row, the transaction fails with this."""
    returning: str | None = None
    """A whole number for `send` to give back, in SQL."""


class _OnThisThread(threading.local):
    def __init__(self) -> None:
        self.locks: frozenset[str] = frozenset()
        """Empty outside a transaction."""
        self.after_commit: list[Callable[[], None]] = []
        self.queued: list[Write] = []
        self.postponed_under: str | None = None
        """The lock of the writes that wait for a transaction, while they may."""


class Database(ABC):
    """SQL has `?` for each value, and runs on both engines unless it looks at `engine` first."""

    engine: Engine

    def __init__(self) -> None:
        self._here = _OnThisThread()

    def query(self, sql: str, *values: object) -> list[Row]:
        """Inside a transaction this sees its writes, and may itself write with RETURNING."""
        self._flush()
        return self._query(sql, values)

    def write(self, sql: str, *values: object) -> int:
        """Run one statement, and count the rows that it changed."""
        with self.together(SHARED if self._inside else WHOLE_TENANT):
            self._flush()
            return self._write(sql, values)

    def write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction(SHARED if self._inside else WHOLE_TENANT):
            self._flush()
            self._write_many(sql, rows)

    def queue(self, lock: str, *writes: Write) -> None:
        """Write with this transaction's next statement. Outside one, start one with that lock."""
        with (
            nullcontext() if self._inside or self._here.postponed_under else self.transaction(lock)
        ):
            self._here.queued += writes

    def send(self, lock: str, write: Write) -> int | None:
        """Send a write now, with those that are queued. None if it changed no row."""
        with self.together(lock):
            self._here.queued.append(write)
            return self._flush()[-1]

    @contextmanager
    def postponing(self, lock: str) -> Iterator[None]:
        """What is queued outside a transaction waits for the next one, and no query sees it yet."""
        self._here.postponed_under = lock
        try:
            yield
        finally:
            self._here.postponed_under, self._here.queued = None, []

    def commit_postponed(self) -> None:
        if self._here.queued and (lock := self._here.postponed_under):
            with self.together(lock):
                pass

    @contextmanager
    def transaction(self, lock: str = WHOLE_TENANT) -> Iterator[None]:
        """All or nothing, and one at a time for each lock. An inner one can fail by itself."""
        here, is_inner = self._here, self._inside
        if is_inner:
            self._add_lock(lock)
            self._flush()
        locks, outer_actions = here.locks, here.after_commit
        postponed = list(here.queued)
        actions: list[Callable[[], None]] = []
        try:
            with self._savepoint() if is_inner else self._outermost(lock):
                here.locks, here.after_commit = locks | {SHARED, lock}, actions
                if postponed and here.postponed_under:
                    self._add_lock(here.postponed_under)
                yield
                self._flush()
        except BaseException as error:
            # After a StorageError they may have been committed, and must not be written twice.
            here.queued = [] if isinstance(error, StorageError) else postponed
            raise
        finally:
            here.locks, here.after_commit = locks, outer_actions
        for action in actions:
            try:
                self.after_commit(action)
            except Exception:  # the caller must not take a committed change for a failed one
                log.exception("An action after a commit failed")

    def together(self, lock: str = WHOLE_TENANT) -> AbstractContextManager[None]:
        """Join this thread's transaction without a savepoint, or start one if there is none."""
        if not self._inside:
            return self.transaction(lock)
        self._add_lock(lock)
        return nullcontext()

    def after_commit(self, action: Callable[[], None]) -> None:
        """Run `action` once this thread's transaction has committed, or now if there is none."""
        if self._inside:
            self._here.after_commit.append(action)
        else:
            action()

    @property
    def _inside(self) -> bool:
        return bool(self._here.locks)

    def _add_lock(self, lock: str) -> None:
        if self._here.locks.isdisjoint((lock, WHOLE_TENANT)):
            self._take_lock(lock)
            self._here.locks |= {lock}

    def _flush(self) -> list[int | None]:
        if not (self._here.queued and self._inside):
            return []
        writes, self._here.queued = self._here.queued, []
        results = self._send(writes)
        for write, result in zip(writes, results, strict=True):
            if write.or_raise and result is None:
                raise write.or_raise()
        return results

    # What each engine does in its own way

    @abstractmethod
    def of_tenant(self, tenant: str) -> Self:
        """The same database. On PostgreSQL, one tenant's writers do not wait for another's."""

    @abstractmethod
    def run_script(self, sql: str) -> None:
        """Run statements that take no values, inside this thread's transaction."""

    @abstractmethod
    def syncing(self, on: bool) -> AbstractContextManager[None]:
        """Whether this thread's commits must wait for the disk, as they do by default.

        One that does not can be lost to a power cut, until the next one that does.
        """

    @abstractmethod
    def purge_deleted(self) -> None:
        """Clear deleted rows out of the files too, once this thread's transaction has committed."""

    @abstractmethod
    def ping(self) -> None:
        """Raise `StorageError` if the database does not answer promptly."""

    @abstractmethod
    def verify(self) -> None:
        """Raise `StorageError` if the database is not sound."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _query(self, sql: str, values: Sequence[object]) -> list[Row]: ...

    @abstractmethod
    def _write(self, sql: str, values: Sequence[object]) -> int: ...

    @abstractmethod
    def _write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    @abstractmethod
    def _send(self, writes: Sequence[Write]) -> list[int | None]: ...

    @abstractmethod
    def _outermost(self, lock: str) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _savepoint(self) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _take_lock(self, lock: str) -> None: ...

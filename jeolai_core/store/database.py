"""The small database protocol that the repositories are written over."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Literal, Protocol

log = logging.getLogger(__name__)
Row = Mapping[str, Any]
Engine = Literal["sqlite", "postgres"]


class Database(Protocol):
    """SQL has `?` for each value, and runs on both engines unless it looks at `engine` first."""

    @property
    def engine(self) -> Engine: ...

    def of_tenant(self, tenant: str) -> "Database":
        """The same database. On PostgreSQL, one tenant's writers do not wait for another's."""

    def query(self, sql: str, *values: object) -> list[Row]:
        """Inside a transaction this sees its writes, and may itself write with RETURNING."""

    def write(self, sql: str, *values: object) -> int:
        """Run one statement, and count the rows that it changed."""

    def write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    def run_script(self, sql: str) -> None:
        """Run statements that take no values, inside this thread's transaction."""

    def transaction(self) -> AbstractContextManager[None]:
        """All or nothing, and one writer at a time. An inner one can fail by itself."""

    def together(self) -> AbstractContextManager[None]:
        """Join this thread's transaction without a savepoint, or start one if there is none."""

    def syncing(self, on: bool) -> AbstractContextManager[None]:
        """Whether this thread's commits must wait for the disk, as they do by default.

        One that does not can be lost to a power cut, until the next one that does.
        """

    def after_commit(self, action: Callable[[], None]) -> None:
        """Run `action` once this thread's transaction has committed, or now if there is none."""

    def purge_deleted(self) -> None:
        """Clear deleted rows out of the files too, once this thread's transaction has committed."""

    def ping(self) -> None:
        """Raise `StorageError` if the database does not answer promptly."""

    def verify(self) -> None:
        """Raise `StorageError` if the database is not sound."""

    def close(self) -> None: ...


class Nesting(threading.local):
    """Whether this thread is in a transaction, and the actions to run once it has committed."""

    _waiting: list[Callable[[], None]] | None = None

    @property
    def inside(self) -> bool:
        return self._waiting is not None

    def after_commit(self, action: Callable[[], None]) -> None:
        if self._waiting is None:
            action()
        else:
            self._waiting.append(action)

    @contextmanager
    def enter(self, transaction: AbstractContextManager[object]) -> Iterator[None]:
        """Run the engine's `transaction`. If it fails, its actions are dropped with it."""
        outer, own = self._waiting, list[Callable[[], None]]()
        try:
            with transaction:
                self._waiting = own
                yield
        finally:
            self._waiting = outer
        for action in own:
            try:
                self.after_commit(action)
            except Exception:  # the caller must not take a committed change for a failed one
                log.exception("An action after a commit failed")

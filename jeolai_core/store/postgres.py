"""PostgreSQL, for several replicas. A transaction's locks are advisory locks, held to its end."""

import copy
import hashlib
import itertools
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import lru_cache
from typing import Any, Self

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg_pool import ConnectionPool, PoolTimeout

from jeolai_core.base.errors import SetupError, StorageError
from jeolai_core.store.database import SHARED, WHOLE_TENANT, Database, Row, Write
from jeolai_core.store.migrations import migrate

Connection = psycopg.Connection[DictRow]
CONNECT_WAIT_S = 10
"""Long enough to sit out a restart of the server."""
BRIEF_WAIT_S = 1
"""The wait after one timeout, until the server is back, so that callers and a shutdown go on."""
PING_WAIT_S = 2
LOCK_WAIT_S = 30
WRITES_PER_STATEMENT = 20
_DEFAULTS = {"connect_timeout": 5, "application_name": "jeolai", "tcp_user_timeout": 30_000}
_KEEPALIVES = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}


def parameters(url: str) -> dict[str, Any]:
    """The arguments of `psycopg.connect`. The URL overrides the defaults."""
    try:
        given = conninfo_to_dict(url)
    except psycopg.Error:
        raise SetupError("JEOLAI_DATABASE_URL is not a valid PostgreSQL address.") from None
    # A bare @ or / moves part of the password into these, and libpq's errors repeat them.
    names = f"{given.get('host')}{given.get('dbname')}"
    if "@" in names or not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
        raise SetupError("The database's address is not valid. In a password, @ is %40, / is %2F.")
    return _DEFAULTS | _KEEPALIVES | given | {"autocommit": True}


@contextmanager
def connected(url: str) -> Iterator[psycopg.Connection]:
    """One connection outside the pool, for a copy or a backup."""
    try:
        with psycopg.connect(**parameters(url)) as connection:
            yield connection
    except psycopg.Error as error:
        cause = str(error).partition("\n")[0]
        raise StorageError(f"PostgreSQL cannot be used: {cause}") from None


class _Writer(threading.local):
    connection: Connection
    """Of this thread's transaction."""


class Postgres(Database):
    engine = "postgres"

    def __init__(self, url: str, connections: int) -> None:
        options = parameters(url) | {"row_factory": dict_row, "cursor_factory": psycopg.RawCursor}
        self._most_writers = max(1, connections // 2)
        self._bind_to("")
        self._migrate(options)
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            kwargs=options,
            min_size=1,
            max_size=connections,
            configure=_configure,
            timeout=CONNECT_WAIT_S,
            reconnect_timeout=2,  # or the pause between attempts would grow with the outage
            open=True,
        )
        self._outage = threading.Event()

    def of_tenant(self, tenant: str) -> Self:
        view = copy.copy(self)
        view._bind_to(tenant)
        return view

    def run_script(self, sql: str) -> None:
        self._writer.connection.execute(sql)

    def syncing(self, on: bool) -> AbstractContextManager[None]:
        return nullcontext()  # other replicas act on a commit at once, so each one waits

    def purge_deleted(self) -> None:
        """That is left to the server's own vacuum."""

    def ping(self) -> None:
        with _explained(), ExitStack() as stack:
            self._execute_first(stack, "SELECT 1", wait_s=PING_WAIT_S)

    def verify(self) -> None:
        if self.query("SHOW transaction_read_only") != [{"transaction_read_only": "off"}]:
            raise StorageError(f"The database {_READ_ONLY}")

    def close(self) -> None:
        self._pool.close()

    def _migrate(self, options: dict[str, Any]) -> None:
        """Replicas that start together wait for one lock, and all but the first find nothing to do.

        The connection is not from the pool, whose timeouts would cut a long migration short.
        """
        try:
            with Connection.connect(**options) as connection:
                connection.execute(f"{_BEGIN}; SELECT {_advisory_lock('migrations')}")
                self._writer.connection, self._here.locks = connection, frozenset([WHOLE_TENANT])
                migrate(self)
        except psycopg.Error as error:
            cause = str(error).splitlines()[0]  # libpq names the host and user, never the password
            problem = f"The database of JEOLAI_DATABASE_URL cannot be used: {cause}"
            raise StorageError(problem) from None
        finally:
            self._here.locks = frozenset()

    def _bind_to(self, tenant: str) -> None:
        super().__init__()
        self._tenant, self._writer = f"tenant/{tenant}", _Writer()
        # Writers queue here first, so that those who wait for a lock cannot take every connection.
        self._writers = threading.Semaphore(self._most_writers)

    def _query(self, sql: str, values: Sequence[object]) -> list[Row]:
        with _explained(), ExitStack() as stack:
            statement = _numbered(sql), _storable(values)
            if self._inside:
                return list(self._writer.connection.execute(*statement).fetchall())
            return list(self._execute_first(stack, *statement).fetchall())

    def _write(self, sql: str, values: Sequence[object]) -> int:
        with _explained():
            return self._writer.connection.execute(_numbered(sql), _storable(values)).rowcount

    def _write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._writer.connection.cursor().executemany(_numbered(sql), map(_storable, rows))

    def _send(self, writes: Sequence[Write]) -> list[int | None]:
        results: list[int | None] = []
        for batch in _independent(writes):
            values = [value for write in batch for value in write.values]
            (row,) = self._query(_one_statement(batch), values)
            results += row.values()
        return results

    def _take_lock(self, lock: str) -> None:
        with _explained():
            self._writer.connection.execute(f"SELECT {self._locking(lock)}", prepare=False)

    def _locking(self, lock: str) -> str:
        if lock == WHOLE_TENANT:
            return _advisory_lock(self._tenant)
        shared = _advisory_lock(self._tenant, "_shared")
        return shared if lock == SHARED else f"{shared}, {_advisory_lock(f'{self._tenant} {lock}')}"

    @contextmanager
    def _outermost(self, lock: str) -> Iterator[None]:
        if not self._writers.acquire(timeout=LOCK_WAIT_S):
            raise StorageError(f"The database {_BUSY}")
        with _explained(), ExitStack() as stack:
            stack.callback(self._writers.release)
            begun = self._execute_first(stack, f"{_BEGIN}; SELECT {self._locking(lock)}")
            self._writer.connection = begun.connection
            yield
            if begun.connection.execute("COMMIT").statusmessage != "COMMIT":
                raise StorageError(f"The database {_REFUSED}")

    @contextmanager
    def _savepoint(self) -> Iterator[None]:
        with _explained(), self._writer.connection.transaction():
            yield

    def _execute_first(
        self,
        stack: ExitStack,
        sql: str,
        values: Sequence[object] | None = None,
        wait_s: float | None = None,
    ) -> psycopg.Cursor[DictRow]:
        """Take a connection until `stack` ends, and run a statement that is safe to repeat."""
        connection = self._acquire(wait_s)
        try:
            try:
                return connection.execute(sql, values, prepare=values is not None)
            except psycopg.OperationalError:
                if not connection.broken:
                    raise
            self._pool.drain()  # the server was restarted, so the others are dead too
            connection, dead = self._acquire(wait_s), connection
            self._release(dead)
            return connection.execute(sql, values, prepare=values is not None)
        finally:
            stack.callback(self._release, connection)

    def _acquire(self, wait_s: float | None) -> Connection:
        try:
            connection = self._pool.getconn(BRIEF_WAIT_S if self._outage.is_set() else wait_s)
        except PoolTimeout:
            if wait_s is None:
                self._outage.set()
            raise
        self._outage.clear()
        return connection

    def _release(self, connection: Connection) -> None:
        with suppress(psycopg.Error):
            connection.rollback()
        self._pool.putconn(connection)


def _configure(connection: Connection) -> None:
    connection.prepared_max = 500
    # A replica that freezes in a transaction must not hold its locks for good.
    connection.execute(
        f"SET lock_timeout = '{LOCK_WAIT_S}s';"
        f" SET idle_in_transaction_session_timeout = '{LOCK_WAIT_S - 10}s'"
    )


def _advisory_lock(name: str, mode: str = "") -> str:
    digest = hashlib.sha256(f"jeolai/{name}".encode(errors="replace")).digest()
    return f"pg_advisory_xact_lock{mode}({int.from_bytes(digest[:7])})"


def _independent(writes: Sequence[Write]) -> list[list[Write]]:
    """The parts of a statement cannot see each other's changes, so some wait for the next."""
    batches: list[list[Write]] = [[]]
    for write in writes:
        depends = any(earlier.table in write.reads for earlier in batches[-1])
        if depends or len(batches[-1]) == WRITES_PER_STATEMENT:
            batches.append([])
        batches[-1].append(write)
    return batches


def _one_statement(writes: Sequence[Write]) -> str:
    """Each part runs when its column is computed, so rows get their ids in the writes' order."""
    parts = (
        f"w{n} (number) AS ({write.sql} RETURNING {write.returning or 1})"
        for n, write in enumerate(writes)
    )
    columns = (f"(SELECT MAX(number) FROM w{n}) AS w{n}" for n in range(len(writes)))
    return f"WITH {', '.join(parts)} SELECT {', '.join(columns)}"


@lru_cache(1000)
def _numbered(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)


def _storable(values: Iterable[object]) -> list[object]:
    """PostgreSQL's text cannot hold NUL. It only gets this far in an id that matches nothing."""
    return [each.replace("\0", "\ufffd") if isinstance(each, str) else each for each in values]


_BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED"
_BUSY = "is too busy, or another program holds its lock. Try again."
_READ_ONLY = "is read-only. Point JEOLAI_DATABASE_URL at the primary server."
_REFUSED = "refused a statement, so nothing was changed."
_ADVICE: dict[type[psycopg.Error], str] = {
    psycopg.errors.DiskFull: "cannot grow because its disk is full. Free some space and try again.",
    psycopg.errors.LockNotAvailable: _BUSY,
    psycopg.errors.DeadlockDetected: _BUSY,
    psycopg.errors.ReadOnlySqlTransaction: _READ_ONLY,
    psycopg.errors.DataCorrupted: "is damaged. Restore a backup.",
    psycopg.errors.IndexCorrupted: "has a damaged index. Run REINDEX, or restore a backup.",
    psycopg.errors.IdleInTransactionSessionTimeout: _BUSY,
    psycopg.OperationalError: "cannot be reached. Try again in a moment.",
}


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except tuple(_ADVICE) as error:
        advice = next(text for kind, text in _ADVICE.items() if isinstance(error, kind))
        raise StorageError(f"The database {advice}") from error

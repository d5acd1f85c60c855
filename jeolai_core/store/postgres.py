"""PostgreSQL behind the database protocol, for several replicas.

A transaction takes its tenant's advisory lock first. So a tenant has one writer at a time, as on
SQLite, and every rule that reads and then writes holds across replicas with no change.
"""

import copy
import hashlib
import itertools
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import lru_cache
from typing import Any, Final, Self

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg_pool import ConnectionPool, PoolTimeout

from jeolai_core.base.errors import SetupError, StorageError
from jeolai_core.store.database import Nesting, Row
from jeolai_core.store.migrations import migrate

Connection = psycopg.Connection[DictRow]
CONNECT_WAIT_S = 10
"""Long enough to sit out a restart of the server."""
BRIEF_WAIT_S = 1
"""The wait after one timeout, until the server is back, so that callers and a shutdown go on."""
PING_WAIT_S = 2
LOCK_WAIT_S = 30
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
    connection: Connection | None = None


class Postgres:
    engine: Final = "postgres"

    def __init__(self, url: str, connections: int) -> None:
        options = parameters(url) | {"row_factory": dict_row, "cursor_factory": psycopg.RawCursor}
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

    def query(self, sql: str, *values: object) -> list[Row]:
        with _explained(), ExitStack() as stack:
            statement = _numbered(sql), _storable(values)
            if connection := self._writer.connection:
                return list(connection.execute(*statement).fetchall())
            return list(self._execute_first(stack, *statement).fetchall())

    def write(self, sql: str, *values: object) -> int:
        with self.together(), _explained():
            assert self._writer.connection
            return self._writer.connection.execute(_numbered(sql), _storable(values)).rowcount

    def write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            assert self._writer.connection
            self._writer.connection.cursor().executemany(_numbered(sql), map(_storable, rows))

    def run_script(self, sql: str) -> None:
        assert self._writer.connection
        self._writer.connection.execute(sql)

    def transaction(self) -> AbstractContextManager[None]:
        connection = self._writer.connection
        return self._nesting.enter(_savepoint(connection) if connection else self._outermost())

    def together(self) -> AbstractContextManager[None]:
        return nullcontext() if self._nesting.inside else self.transaction()

    def syncing(self, on: bool) -> AbstractContextManager[None]:
        return nullcontext()  # other replicas act on a commit at once, so each one waits

    def after_commit(self, action: Callable[[], None]) -> None:
        self._nesting.after_commit(action)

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
            with Connection.connect(**options) as connection, self._nesting.enter(nullcontext()):
                connection.execute(_begin("migrations"))
                self._writer.connection = connection
                migrate(self)
        except psycopg.Error as error:
            cause = str(error).splitlines()[0]  # libpq names the host and user, never the password
            problem = f"The database of JEOLAI_DATABASE_URL cannot be used: {cause}"
            raise StorageError(problem) from None
        finally:
            self._writer.connection = None

    def _bind_to(self, tenant: str) -> None:
        self._begin = _begin(f"tenant/{tenant}")
        self._nesting, self._writer, self._lock = Nesting(), _Writer(), threading.Lock()

    @contextmanager
    def _outermost(self) -> Iterator[None]:
        # A process's writers queue here first, so that only one of them holds a connection.
        if not self._lock.acquire(timeout=LOCK_WAIT_S):
            raise StorageError(f"The database {_BUSY}")
        with _explained(), ExitStack() as stack:
            stack.callback(self._lock.release)
            connection = self._execute_first(stack, self._begin).connection
            self._writer.connection = connection
            try:
                yield
                if connection.execute("COMMIT").statusmessage != "COMMIT":
                    raise StorageError(f"The database {_REFUSED}")
            finally:
                self._writer.connection = None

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
    # A replica that freezes in a transaction must not hold its tenant's lock for good.
    connection.execute(
        f"SET lock_timeout = '{LOCK_WAIT_S}s';"
        f" SET idle_in_transaction_session_timeout = '{LOCK_WAIT_S - 10}s'"
    )


def _begin(lock: str) -> str:
    key = int.from_bytes(hashlib.sha256(f"jeolai/{lock}".encode()).digest()[:7])
    return f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({key})"


@contextmanager
def _savepoint(connection: Connection) -> Iterator[None]:
    with _explained(), connection.transaction():
        yield


@lru_cache(1000)
def _numbered(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)


def _storable(values: Iterable[object]) -> list[object]:
    """PostgreSQL's text cannot hold NUL. It only gets this far in an id that matches nothing."""
    return [each.replace("\0", "\ufffd") if isinstance(each, str) else each for each in values]


_BUSY = "is too busy, or another program holds its lock. Try again."
_READ_ONLY = "is read-only. Point JEOLAI_DATABASE_URL at the primary server."
_REFUSED = "refused a statement, so nothing was changed."
_ADVICE: dict[type[psycopg.Error], str] = {
    psycopg.errors.DiskFull: "cannot grow because its disk is full. Free some space and try again.",
    psycopg.errors.LockNotAvailable: _BUSY,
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

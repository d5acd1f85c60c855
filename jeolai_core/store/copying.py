"""Moving a workshop from SQLite to PostgreSQL: every row or none, and checked before the commit.

Tables and columns are whatever SQLite has. Those that only PostgreSQL has are derived from them.
"""

import hashlib
import sqlite3
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psycopg
from filelock import FileLock, Timeout
from psycopg.sql import SQL, Composed, Identifier
from pydantic import TypeAdapter

from jeolai_core.base.errors import SetupError, StorageError
from jeolai_core.base.settings import SECRETS_FILE, Settings
from jeolai_core.store import keys
from jeolai_core.store.heartbeats import BEAT_S
from jeolai_core.store.postgres import LOCK_WAIT_S, Postgres, connected
from jeolai_core.store.sqlite import Sqlite
from jeolai_core.store.sqlite_snapshot import reading, snapshot

PROCESS_STATE = {"replicas", "places"}
WRITTEN_BY_A_START = {
    *("tenants", "workshops", "links", "shared_secrets"),
    *("rule_files", "known_files", "catalogs", "products", "stock"),
}
"""Rows here do not make a database used. If a person changed them, the audit says so."""
HEARTBEAT_WAIT_S = 3 * BEAT_S
"""A killed process leaves its row in `replicas`. Only a running one changes it."""


class Table(NamedTuple):
    name: str
    columns: list[str]

    def sql(self, template: str) -> Composed:
        columns = SQL(", ").join(map(Identifier, self.columns))
        return SQL(template).format(table=Identifier(self.name), columns=columns)


class Checksum(NamedTuple):
    rows: int
    digest: int


def copy_workshop(settings: Settings, url: str) -> dict[str, int]:
    """Copy the data folder's database to `url`, and count the rows of each table."""
    with ExitStack() as stack:
        original = stack.enter_context(reading(settings))
        stack.enter_context(_folder_lock(settings.data_path))
        version = _data_version(original)
        source = stack.enter_context(_current_snapshot(original))
        tables, cookie_key = _tables(source), _cookie_key(settings)
        if source.execute("SELECT 1 FROM replicas").fetchall():
            time.sleep(HEARTBEAT_WAIT_S)

        target = stack.enter_context(connected(url))
        Postgres(url, connections=1).close()  # opening it applies the migrations
        with target.transaction():
            _lock_and_empty(target, tables)
            counts = {table.name: _copy(source, target, table) for table in tables}
            if cookie_key:
                target.execute("DELETE FROM shared_secrets WHERE name = 'cookie_key'")
                target.execute("INSERT INTO shared_secrets VALUES ('cookie_key', %s)", [cookie_key])
            if _data_version(original) != version:  # a command can write without owning the folder
                raise _in_use(settings.data_path)
        return counts


@contextmanager
def _folder_lock(folder: Path) -> Iterator[None]:
    """While this is held, no server can start on the folder."""
    try:
        held = FileLock(folder / "owner.lock", timeout=0).acquire()
    except Timeout:
        raise _in_use(folder) from None
    with held:
        yield


def _in_use(folder: Path) -> SetupError:
    return SetupError(f"JeolAI is still using {folder}. Stop it first. Nothing was copied.")


def _data_version(db: sqlite3.Connection) -> object:
    return db.execute("PRAGMA data_version").fetchall()


@contextmanager
def _current_snapshot(original: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """A migrated copy. The original is left as it is, so an earlier release can still open it."""
    with tempfile.TemporaryDirectory(prefix="jeolai-copy-") as folder:
        path = Path(folder, "jeolai.db")
        snapshot(original, path)
        Sqlite(path).close()
        with closing(sqlite3.connect(path)) as source:
            yield source


def _tables(source: sqlite3.Connection) -> list[Table]:
    """In the order of their creation, so that each comes after those it refers to."""
    names = source.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table'"
        " AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_sqlite_*' ORDER BY rowid"
    )
    columns = "SELECT name FROM pragma_table_info(?)"
    return [
        Table(name, [column for (column,) in source.execute(columns, [name])])
        for (name,) in names.fetchall()
        if name not in PROCESS_STATE
    ]


def _cookie_key(settings: Settings) -> str | None:
    path = settings.data_path / SECRETS_FILE
    try:
        return TypeAdapter(keys.Keys).validate_json(path.read_bytes()).cookie_key
    except FileNotFoundError:
        return None
    except ValueError:
        raise SetupError(f"{path} is damaged. Delete it to copy without it.") from None


def _lock_and_empty(target: psycopg.Connection, tables: Sequence[Table]) -> None:
    """Lock the tables and empty them. A replica that starts now waits for the commit."""
    target.execute(f"SET LOCAL lock_timeout = '{LOCK_WAIT_S}s'")
    _must_be_unused(target, tables)  # before any lock, which would stall a shop that is open
    heartbeats = "SELECT id, beats FROM replicas ORDER BY id"
    if beats := target.execute(heartbeats).fetchall():
        time.sleep(HEARTBEAT_WAIT_S)
    target.execute("LOCK TABLE replicas IN EXCLUSIVE MODE")
    if target.execute(heartbeats).fetchall() != beats:
        raise SetupError("JeolAI is running on that PostgreSQL database. Stop every replica first.")
    for table in tables:
        target.execute(table.sql("LOCK TABLE {table} IN EXCLUSIVE MODE"))
    _must_be_unused(target, tables)
    for name in [*PROCESS_STATE, *reversed([table.name for table in tables])]:
        target.execute(SQL("DELETE FROM {}").format(Identifier(name)))


def _must_be_unused(target: psycopg.Connection, tables: Sequence[Table]) -> None:
    def is_used(table: Table) -> bool:
        rows = "SELECT 1 FROM {table}"
        if table.name == "audit":
            rows += " WHERE body::json ->> 'who' <> 'system'"
        return bool(target.execute(table.sql(f"{rows} LIMIT 1")).fetchall())

    if used := [
        each.name for each in tables if each.name not in WRITTEN_BY_A_START and is_used(each)
    ]:
        raise SetupError(
            f"That PostgreSQL database already holds data, in {', '.join(used)}."
            " Nothing was copied. Create a new database, and copy to that."
        )


def _copy(source: sqlite3.Connection, target: psycopg.Connection, table: Table) -> int:
    select = table.sql("SELECT {columns} FROM {table}")
    try:
        with target.cursor().copy(table.sql("COPY {table} ({columns}) FROM STDIN")) as stream:
            for row in source.execute(select.as_string()):
                stream.write_row(row)
    except (psycopg.DataError, psycopg.IntegrityError) as error:
        # The error's own text would quote the row, which may be someone's message.
        raise StorageError(
            f"PostgreSQL refuses a row of {table.name} ({type(error).__name__})."
            " Nothing was copied."
        ) from None
    _restart_identities(target, table)
    expected = _checksum(source.execute(select.as_string()))
    with target.cursor("copied", binary=True) as copied:
        if _checksum(copied.execute(select)) != expected:
            raise StorageError(f"The copy of {table.name} differs from it. Nothing was copied.")
    target.execute(table.sql("ANALYZE {table}"))
    return expected.rows


def _restart_identities(target: psycopg.Connection, table: Table) -> None:
    """Number new rows after the copied ones. RESTART is undone by a rollback, and setval is not."""
    identities = (
        "SELECT column_name FROM information_schema.columns"
        " WHERE table_schema = current_schema() AND table_name = %s AND is_identity = 'YES'"
    )
    for (column,) in target.execute(identities, [table.name]).fetchall():
        key = Table(table.name, [column])
        ((last,),) = target.execute(key.sql("SELECT COALESCE(MAX({columns}), 0) FROM {table}"))
        target.execute(key.sql(f"ALTER TABLE {{table}} ALTER {{columns}} RESTART {last + 1}"))


def _checksum(rows: Iterable[Sequence[Any]]) -> Checksum:
    """The digest is a sum, because the two engines sort text differently."""
    count = digest = 0
    for row in rows:
        values = [int(value) if isinstance(value, bool) else value for value in row]
        count += 1
        digest += int.from_bytes(hashlib.sha256(repr(values).encode()).digest())
    return Checksum(count, digest)

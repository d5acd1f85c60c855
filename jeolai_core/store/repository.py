"""What every repository has: a database, and the one tenant whose rows it may touch."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from jeolai_core.base.clock import Clock
from jeolai_core.base.records import Record
from jeolai_core.store.database import Database, Row, Write

T = TypeVar("T")
_VALUES_PER_QUERY = 900
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)
_KEYS = {
    "archived_sessions": ("workshop", "position"),
    "arena": ("workshop", "actor", "level"),
    "receipts": ("actor", "key"),
}
"""What tells a tenant's rows apart, in the tables where that is not `id`."""


@dataclass(frozen=True)
class Repository:
    db: Database
    tenant: str
    clock: Clock

    def select(self, sql: str, *values: object) -> list[Row]:
        """Run a query whose first placeholder is the tenant."""
        return self.db.query(sql, self.tenant, *values)

    def select_in(self, sql: str, values: Iterable[object]) -> list[Row]:
        """As `select`, for a query with `IN ({})`. A long list takes several queries."""
        rows, wanted = [], list(dict.fromkeys(values))
        for start in range(0, len(wanted), _VALUES_PER_QUERY):
            some = wanted[start : start + _VALUES_PER_QUERY]
            rows += self.select(sql.format(marks(len(some))), *some)
        return rows

    def bodies(self, kind: type[T], table: str, condition: str, *values: object) -> list[T]:
        """What the rows hold as JSON in their column `body`. The `condition` may also sort them."""
        rows = self.select(f"SELECT body FROM {table} WHERE tenant = ? AND {condition}", *values)
        return [_adapter(kind).validate_json(row["body"]) for row in rows]

    def insert(self, table: str, **row: object) -> None:
        write = self.insertion(table, **row)
        self.db.write(write.sql, *write.values)

    def insertion(self, table: str, **row: object) -> Write:
        sql = f"INSERT INTO {table} (tenant, {', '.join(row)}) VALUES ({marks(len(row) + 1)})"
        return Write(table, sql, (self.tenant, *row.values()))

    def rewrite(
        self,
        table: str,
        where: Mapping[str, object],
        change: Callable[[Any], Any],
        column: str = "body",
        is_json: bool = True,
    ) -> None:
        """Put `change(value)` in the place of each value of a column, other than nulls."""
        keys = _KEYS.get(table, ("id",))
        conditions = "".join(f" AND {name} = ?" for name in where)
        sql = f"SELECT {', '.join(keys)}, {column} AS stored FROM {table} WHERE tenant = ?"
        for row in self.select(f"{sql}{conditions} AND {column} IS NOT NULL", *where.values()):
            read = from_json if is_json else str
            if (new := change(read(row["stored"]))) != read(row["stored"]):
                text = to_json(new).decode() if is_json else new
                self.update(table, {key: row[key] for key in keys}, **{column: text})

    def update(self, table: str, where: Mapping[str, object], **changes: object) -> int:
        write = self.updating(table, where, **changes)
        return self.db.write(write.sql, *write.values)

    def updating(self, table: str, where: Mapping[str, object], **changes: object) -> Write:
        assignments = ", ".join(f"{column} = ?" for column in changes)
        conditions = "".join(f" AND {column} = ?" for column in where)
        sql = f"UPDATE {table} SET {assignments} WHERE tenant = ?{conditions}"
        values = [int(value) if isinstance(value, bool) else value for value in changes.values()]
        return Write(table, sql, (*values, self.tenant, *where.values()), reads=[table])

    def delete(self, table: str, **where: object) -> int:
        conditions = "".join(f" AND {column} = ?" for column in where)
        sql = f"DELETE FROM {table} WHERE tenant = ?{conditions}"
        return self.db.write(sql, self.tenant, *where.values())


def lock_of(actor: str) -> str:
    """It guards all that is one person's: sessions, carts, approvals, calls and memories."""
    return f"person/{actor}"


def body_of(record: Record, **more: object) -> str:
    """A record as it is stored: JSON, with its money still in integers."""
    return to_json(record.model_dump() | more, inf_nan_mode="strings").decode()


def marks(count: int) -> str:
    """That many placeholders: `?, ?, ?`."""
    return ", ".join("?" * count)

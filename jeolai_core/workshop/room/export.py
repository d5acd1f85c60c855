"""A workshop's records as files. No token or rejoin code is in any of them."""

import io
import json
import time
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from jeolai_core.base.access import Caller
from jeolai_core.base.csv_text import csv_bytes
from jeolai_core.base.errors import NotFound
from jeolai_core.base.records import AuditEntry, Order, Record, Step, Totals
from jeolai_core.policy.standing import Budgets
from jeolai_core.store import Store
from jeolai_core.store.archives import SessionSnapshot
from jeolai_core.workshop.room.archive import archive, snapshots
from jeolai_core.workshop.room.overview import RoomSession

Table = Literal["sessions", "traces", "orders", "audit"]
Format = Literal["csv", "json"]
TABLES: tuple[Table, ...] = get_args(Table)
Row = dict[str, Any]

_OWNER = ("session_id", "actor_id", "nickname", "simulated")
_RECORDS: dict[Table, tuple[type[Record], ...]] = {
    "sessions": (RoomSession, Totals),
    "traces": (Step,),
    "orders": (Order,),
    "audit": (AuditEntry,),
}


@dataclass(frozen=True, slots=True)
class ExportFile:
    name: str
    media_type: str
    content: bytes


def export_name(workshop: int, form: Format, table: Table | None) -> tuple[str, str]:
    """The file's name and media type."""
    stem = f"jeolai-workshop-{workshop}" + (f"-{table}" if table else "")
    if form == "json":
        return f"{stem}.json", "application/json"
    return (f"{stem}.csv", "text/csv") if table else (f"{stem}.zip", "application/zip")


class Exports:
    def __init__(self, store: Store, budgets: Budgets) -> None:
        self._store, self._budgets = store, budgets

    def file(
        self, by: Caller, form: Format, table: Table | None = None, workshop: int | None = None
    ) -> ExportFile:
        """One table, or all four: as one JSON object, or as a zip of CSV files."""
        by.must_be_instructor()
        workshops = self._store.workshops.all()
        number = len(workshops) if workshop is None else workshop
        if not 1 <= number <= len(workshops):
            raise NotFound("There is no such workshop.")
        chosen = workshops[number - 1]
        read = snapshots if chosen is workshops[-1] else archive
        sessions = read(self._store, self._budgets, chosen)
        tables: Sequence[Table] = [table] if table else TABLES
        rows = {each: self._rows(each, number, sessions) for each in tables}
        if form == "json":
            whole: Row = {"workshop": number}
            whole.update((name, list(each)) for name, each in rows.items())
            content = json.dumps(whole, ensure_ascii=False).encode()
        else:
            content = _csv(table, rows[table]) if table else _zip(rows, chosen.started_at)
        return ExportFile(*export_name(number, form, table), content)

    def _rows(
        self, table: Table, workshop: int, sessions: Sequence[SessionSnapshot]
    ) -> Iterator[Row]:
        if table == "audit":
            yield from (entry.as_json() for entry in self._store.audit.of_workshop(workshop))
        elif table == "sessions":
            yield from (session.row for session in sessions)
        else:
            for session in sessions:
                owner = {name: session.row[name] for name in _OWNER}
                records = self._steps(session) if table == "traces" else self._orders(session)
                yield from (owner | record.as_json() for record in records)

    def _steps(self, session: SessionSnapshot) -> Sequence[Record]:
        steps = self._store.trace.after(session.row["session_id"], 0)
        return [step for position, step in steps if position <= session.last_step]

    def _orders(self, session: SessionSnapshot) -> Sequence[Record]:
        orders = {order.id: order for order in self._store.orders.of_actor(session.row["actor_id"])}
        return [orders[order_id] for order_id in session.order_ids]


def _csv(table: Table, rows: Iterable[Row]) -> bytes:
    columns = [*(() if table == "audit" else _OWNER)] + [
        name
        for record in _RECORDS[table]
        for name in record.model_json_schema(mode="serialization")["properties"]
    ]
    return csv_bytes(columns, rows)


def _zip(tables: dict[Table, Iterator[Row]], moment: float) -> bytes:
    """Its files are dated `moment`, not now, so that the same records give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        for table, rows in tables.items():
            entry = zipfile.ZipInfo(f"{table}.csv", time.gmtime(moment)[:6])
            zipped.writestr(entry, _csv(table, rows), zipfile.ZIP_DEFLATED)
    return content.getvalue()

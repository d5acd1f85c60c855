"""All the rows of one person, table by table, as JSON."""

from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json

from jeolai_core.base.messages import Json
from jeolai_core.base.money import from_nanos
from jeolai_core.base.records import AuditEntry, Held, Order, Step, iso
from jeolai_core.store.database import Row
from jeolai_core.store.erasure import KEPT, OF_A_CHAT, OF_A_PERSON
from jeolai_core.store.repository import Repository
from jeolai_core.store.sessions import Session

_RECORDS: dict[str, TypeAdapter[Any]] = {
    "steps": TypeAdapter(Step),
    "orders": TypeAdapter(Order),
    "approvals": TypeAdapter(Held),
    "audit": TypeAdapter(AuditEntry),
}
"""These are given as the API shows them."""
_ORDER = {
    **dict.fromkeys(("orders", "approvals", "outputs", "receipts", "memories", "handoffs"), "at"),
    **dict.fromkeys(("archived_sessions", "arena"), "workshop"),
    "people": "actor",
    "sessions": "created_at",
}
_JSON = {"body", "request", "standing", "shown", "unfinished"}
_MOMENTS = {"at", "created_at", "active_at", "until", "superseded_at"}
_SPEND = {"cost", "reserved", "floor"}
_LEFT_OUT = {
    *("tenant", "actor", "rejoin_code"),  # the last would let its reader sign in
    *("terms", "words", "vector", "embedded_by", "key", "fingerprint", "holder", "budgets"),
}


class PersonExport(Repository):
    def tables(self, actor: str, sessions: list[Session]) -> dict[str, Iterator[Json]]:
        """Oldest first, and read on demand. They are the very tables that erasure goes through."""
        ids = [each.id for each in sessions]
        own = {table: self._rows(table, "actor", [actor]) for table in (*KEPT, *OF_A_PERSON)}
        return own | {table: self._rows(table, "session_id", ids) for table in OF_A_CHAT}

    def _rows(self, table: str, column: str, values: list[str]) -> Iterator[Json]:
        order = _ORDER.get(table, "id")
        sql = f"SELECT * FROM {table} WHERE tenant = ? AND {column} = ? ORDER BY {order}"
        return (_shown(table, row) for value in values for row in self.select(sql, value))


def _shown(table: str, row: Row) -> Json:
    if record := _RECORDS.get(table):
        shown: Json = record.validate_json(row["body"]).as_json()
        return {"session_id": row["session_id"]} | shown
    fields = {name: value for name, value in row.items() if name not in _LEFT_OUT}
    for names, convert in ((_JSON, from_json), (_MOMENTS, iso), (_SPEND, from_nanos)):
        fields |= {name: convert(row[name]) for name in names if row.get(name) is not None}
    return fields

"""A workshop's records as files. No token or rejoin code is in any of them."""

import io
import json
import time
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, get_args

from pydantic import Field

from jeolai_core.base.access import Caller
from jeolai_core.base.csv_text import csv_pieces
from jeolai_core.base.downloads import Chunks, Downloads, json_pieces
from jeolai_core.base.records import AuditEntry, Order, Record, Spend, Step, Totals
from jeolai_core.store.archives import SessionSnapshot
from jeolai_core.store.expiring import DAY_S
from jeolai_core.store.people import Workshop
from jeolai_core.workshop.room.archive import Archive
from jeolai_core.workshop.room.overview import RoomSession
from jeolai_core.workshop.room.report import Report, exercises_of

Table = Literal["sessions", "traces", "orders", "audit", "exercises", "scores"]
Format = Literal["csv", "json"]
TABLES: tuple[Table, ...] = get_args(Table)
Row = dict[str, Any]
EXPORTS_AT_ONCE = 3

_PERSON = ("actor_id", "nickname", "simulated")
_OWNER = ("session_id", *_PERSON)
_OF_A_PERSON = ("exercises", "scores")


class ExerciseDone(Record):
    exercise: str
    done: bool


class LevelScore(Record):
    level: str
    step: str
    score: int | None
    loss: Spend = Field(serialization_alias="loss_usd")
    tries: int
    hints: int


_RECORDS: dict[Table, tuple[type[Record], ...]] = {
    "sessions": (RoomSession, Totals),
    "traces": (Step,),
    "orders": (Order,),
    "audit": (AuditEntry,),
    "exercises": (ExerciseDone,),
    "scores": (LevelScore,),
}


@dataclass(frozen=True, slots=True)
class ExportFile:
    name: str
    media_type: str
    content: bytes


@dataclass(frozen=True, slots=True)
class ExportStream:
    name: str
    media_type: str
    chunks: Chunks
    """Read them to their end, or close them."""


def export_name(workshop: int, form: Format, table: Table | None) -> tuple[str, str]:
    """The file's name and media type."""
    stem = f"jeolai-workshop-{workshop}" + (f"-{table}" if table else "")
    if form == "json":
        return f"{stem}.json", "application/json"
    return (f"{stem}.csv", "text/csv") if table else (f"{stem}.zip", "application/zip")


def report_name(workshop: int) -> str:
    return f"jeolai-workshop-{workshop}-report.html"


class Exports:
    def __init__(self, archive: Archive) -> None:
        self._store, self._archive = archive.store, archive
        self._downloads = Downloads(EXPORTS_AT_ONCE)

    def file(
        self, by: Caller, form: Format, table: Table | None = None, workshop: int | None = None
    ) -> ExportFile:
        """One table, or all: as one JSON object, or as a zip of CSV files."""
        stream, content = self.stream(by, form, table, workshop), io.BytesIO()
        content.writelines(stream.chunks)
        return ExportFile(stream.name, stream.media_type, content.getvalue())

    def stream(
        self, by: Caller, form: Format, table: Table | None = None, workshop: int | None = None
    ) -> ExportStream:
        """As `file`, with only one session's trace in memory at a time."""
        by.must_be_instructor()
        chosen = self._archive.workshop(workshop)
        chunks = self._downloads.start(lambda: self._pieces(chosen, form, table))
        return ExportStream(*export_name(chosen.number, form, table), chunks)

    def report(self, by: Caller, workshop: int | None = None) -> ExportFile:
        """It leaves out the instructor, and the attendees of a rehearsal that was cleared."""
        by.must_be_instructor()
        chosen = self._archive.workshop(workshop)
        with self._downloads.place():
            html = self._report(chosen).html()
        return ExportFile(report_name(chosen.number), "text/html", html.encode())

    def _pieces(self, chosen: Workshop, form: Format, table: Table | None) -> Iterator[bytes]:
        sessions = self._archive.read(chosen)
        tables: Sequence[Table] = [table] if table else TABLES
        rows = {each: self._rows(each, chosen.number, sessions) for each in tables}
        if form == "json":
            whole: Row = {"workshop": chosen.number}
            whole.update(rows.items())
            return json_pieces(whole, _json, space=b" ")
        return _csv(table, rows[table]) if table else _zip(rows, chosen.started_at)

    def _report(self, chosen: Workshop) -> Report:
        store, sessions = self._store, self._archive.read(chosen)
        instructors, shop = store.people.instructors(), self._archive.budgets.rules().policy.shop
        people = {
            actor: own
            for actor, own in _by_actor(sessions).items()
            if actor not in instructors and not (own[0].row["simulated"] and own[0].row["removed"])
        }
        costs = Counter[str]()
        for each in store.ledger.spending(chosen.number, 0, DAY_S):
            costs[each.model] += 0 if each.simulated else each.cost
        standings = [each for each in store.arena.standings(chosen.number) if each.actor in people]
        started = datetime.fromtimestamp(chosen.started_at, store.clock.local(shop.timezone).tzinfo)
        return Report(shop.name, chosen.number, started, people, standings, +costs)

    def _rows(
        self, table: Table, workshop: int, sessions: Sequence[SessionSnapshot]
    ) -> Iterator[Row]:
        if table == "audit":
            yield from (entry.as_json() for entry in self._store.audit.each_of_workshop(workshop))
        elif table == "sessions":
            yield from (session.row for session in sessions)
        elif table in _OF_A_PERSON:
            for actor, own in _by_actor(sessions).items():
                found = _exercises(own) if table == "exercises" else self._scores(workshop, actor)
                person = {name: own[0].row[name] for name in _PERSON}
                yield from (person | record.as_json() for record in found)
        else:
            for session in sessions:
                owner = {name: session.row[name] for name in _OWNER}
                records = self._steps(session) if table == "traces" else self._orders(session)
                yield from (owner | record.as_json() for record in records)

    def _scores(self, workshop: int, actor: str) -> Sequence[Record]:
        standings = self._store.arena.standings(workshop, actor)
        return [
            LevelScore(**each.model_dump() | {"hints": sum(each.hints.values())}, step=each.step)
            for each in sorted(standings, key=lambda each: each.number)
        ]

    def _steps(self, session: SessionSnapshot) -> Sequence[Record]:
        steps = self._store.trace.after(session.row["session_id"], 0)
        return [step for position, step in steps if position <= session.last_step]

    def _orders(self, session: SessionSnapshot) -> Sequence[Record]:
        """A person who is erased while the file is being sent no longer has any."""
        orders = {order.id: order for order in self._store.orders.of_actor(session.row["actor_id"])}
        return [orders[order_id] for order_id in session.order_ids if order_id in orders]


def _by_actor(sessions: Sequence[SessionSnapshot]) -> dict[str, list[SessionSnapshot]]:
    found = defaultdict(list)
    for session in sessions:
        found[session.row["actor_id"]].append(session)
    return found


def _exercises(own: Sequence[SessionSnapshot]) -> Sequence[Record]:
    return [ExerciseDone(exercise=goal, done=done) for goal, done in exercises_of(own).items()]


def _csv(table: Table, rows: Iterable[Row]) -> Iterator[bytes]:
    owner = () if table == "audit" else _PERSON if table in _OF_A_PERSON else _OWNER
    columns = [*owner] + [
        name
        for record in _RECORDS[table]
        for name in record.model_json_schema(mode="serialization")["properties"]
    ]
    return csv_pieces(columns, rows)


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


class _Pipe(io.BytesIO):
    """It has no position, so a zip file never goes back to what has been taken from it."""

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def take(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def _zip(tables: dict[Table, Iterator[Row]], moment: float) -> Iterator[bytes]:
    """Its files are dated `moment`, not now, so that the same records give the same bytes."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as zipped:
        for table, rows in tables.items():
            entry = zipfile.ZipInfo(f"{table}.csv", time.gmtime(moment)[:6])
            entry.compress_type = zipfile.ZIP_DEFLATED
            with zipped.open(entry, "w") as file:
                for piece in _csv(table, rows):
                    file.write(piece)
                    yield pipe.take()
    yield pipe.take()

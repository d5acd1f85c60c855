"""The usage report: calls and spend from the ledger, by tenant, actor, model and day."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from pydantic import Field

from jeolai_core.base.access import Caller
from jeolai_core.base.clock import utc_day
from jeolai_core.base.csv_text import csv_bytes
from jeolai_core.base.errors import BadRequest, NotFound
from jeolai_core.base.money import Nanos
from jeolai_core.base.records import Record, Spend
from jeolai_core.store import Store
from jeolai_core.store.database import Database, Row
from jeolai_core.store.usage import DIMENSIONS, Dimension, has_tenant, summed

MAX_DAYS = 366
MAX_ROWS = 50_000


class Spent(Record):
    calls: int
    cost: Spend = Field(serialization_alias="cost_usd")


class UsageRow(Spent):
    """What the report is not grouped by is None."""

    tenant: str | None = None
    actor: str | None = None
    model: str | None = None
    day: date | None = None


class UsageReport(Record):
    since: date
    until: date
    group_by: list[Dimension]
    rows: list[UsageRow]
    total: Spent
    rehearsals: Spent
    """Notional, so it is in neither the rows nor the total."""

    def as_csv(self) -> bytes:
        rows = (
            {name: str(getattr(row, name)) for name in self.group_by}
            | {"calls": row.calls, "cost_usd": exact_dollars(row.cost)}
            for row in self.rows
        )
        return csv_bytes([*self.group_by, "calls", "cost_usd"], rows)


class UsageReports:
    """`app.usage`: one tenant's own report."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def report(
        self,
        by: Caller,
        group_by: Sequence[str] = (),
        since: date | None = None,
        until: date | None = None,
    ) -> UsageReport:
        by.must_be_instructor()
        until = until or utc_day(self._store.clock.now())
        return usage_report(self._store.db, self._store.tenant, group_by, since, until)


def usage_report(
    db: Database, tenant: str | None, group_by: Sequence[str], since: date | None, until: date
) -> UsageReport:
    """Both days are included. With no `since` it is `until`'s month; with no tenant, everyone's."""
    by, since = _dimensions(group_by), since or until.replace(day=1)
    if not 0 <= (until - since).days < MAX_DAYS:
        raise BadRequest(f"A report covers 1 to {MAX_DAYS} days, not {since} to {until}.")
    if tenant is not None and not has_tenant(db, tenant):
        raise NotFound("There is no such tenant.", code="unknown_tenant")
    found = summed(db, tenant, by, since, until, limit=MAX_ROWS + 2)
    real = [row for row in found if not row["rehearsed"]]
    if len(real) > MAX_ROWS:
        advice = "Ask for fewer days, or group by less."
        raise BadRequest(f"A report has up to {MAX_ROWS:,} rows. {advice}", code="too_many_rows")
    real.sort(key=lambda row: [row[name] for name in by])  # the engines order text differently
    return UsageReport(
        since=since,
        until=until,
        group_by=by,
        rows=[UsageRow.model_validate(row) for row in real],
        total=_total(real),
        rehearsals=_total([row for row in found if row["rehearsed"]]),
    )


def exact_dollars(cost: Nanos) -> Decimal:
    return _FixedPoint(Decimal(cost).scaleb(-9))


class _FixedPoint(Decimal):
    def __str__(self) -> str:
        return format(self, "f")  # not 0E-9


def _dimensions(given: Sequence[str]) -> list[Dimension]:
    """An entry may name several, with commas between. No entry means all dimensions."""
    known: dict[str, Dimension] = {name: name for name in DIMENSIONS}
    names = [name.strip() for entry in given for name in entry.split(",")] or list(known)
    if unknown := [name for name in names if name not in known]:
        raise BadRequest(f"Group by tenant, actor, model or day, not {unknown[0][:40]!r}.")
    return [known[name] for name in dict.fromkeys(names)]


def _total(rows: Sequence[Row]) -> Spent:
    return Spent(calls=sum(row["calls"] for row in rows), cost=sum(row["cost"] for row in rows))

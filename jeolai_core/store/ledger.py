"""The ledger: one row for each paid call, and a running balance for each budget."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from jeolai_core.base.money import Nanos
from jeolai_core.store.database import SHARED, Row, Write
from jeolai_core.store.repository import Repository, marks
from jeolai_core.store.rule_files import ConfigVersion
from jeolai_core.store.sessions import Session

_BOOKS = (
    "SELECT budgets.*, paused, rules_stamp, catalog_stamp, prices_stamp FROM"
    " (SELECT * FROM workshops WHERE tenant = ? ORDER BY number DESC LIMIT 1) AS workshop"
    " LEFT JOIN tenants USING (tenant)"
    " LEFT JOIN budgets ON budgets.tenant = workshop.tenant AND key IN ({})"
)


def session_key(session_id: str) -> str:
    return f"session/{session_id}"


@dataclass(slots=True)
class Balance:
    real: Nanos = 0
    held: Nanos = 0
    pretended: Nanos = 0
    raised: Nanos = 0
    """What the instructor added to the policy's cap."""


@dataclass(frozen=True, slots=True)
class Reservation:
    id: int
    session_id: str
    model: str
    budgets: Sequence[str]
    amount: Nanos
    lease: str


@dataclass(frozen=True, slots=True)
class Spending:
    """What one model cost in one stretch of time."""

    at: float
    model: str
    simulated: bool
    cost: Nanos


class Books(NamedTuple):
    """All that a tier depends on, as of one moment."""

    balances: dict[str, Balance]
    """A budget that nothing has touched yet reads as all zeros."""
    paused: bool
    version: ConfigVersion


class AlreadySettled(Exception):
    """Recovery took the call for lost, and has billed its reservation."""


class Ledger(Repository):
    def balances(self, keys: Sequence[str]) -> dict[str, Balance]:
        return self.books(keys).balances

    def books(self, keys: Sequence[str]) -> Books:
        return _books(self.select_in(_BOOKS, keys or [""]))

    def locked_books(self, keys: Sequence[str]) -> Books:
        """No other transaction changes these budgets until this one ends."""
        if self.db.engine == "sqlite":
            return self.books(keys)
        # Adding nothing locks each row, also one that is new, and gives its latest figures.
        lock = self._adding(keys, held=0)
        sql = f"WITH budgets AS ({lock.sql} RETURNING *) {_BOOKS.format(marks(len(keys)))}"
        return _books(self.db.query(sql, *lock.values, self.tenant, *keys))

    def reserve(
        self,
        session: Session,
        day: date,
        model: str,
        budgets: Sequence[str],
        amount: Nanos,
        lease: str,
    ) -> Reservation:
        """Call this in a transaction."""
        self.add(budgets, held=amount)
        row = self.insertion(
            "ledger",
            actor=session.actor,
            session_id=session.id,
            workshop=session.workshop,
            rehearsed=int(session.simulated),
            day=day.isoformat(),
            model=model,
            budgets=json.dumps(budgets),
            reserved=amount,
            at=self.clock.now(),
            holder=lease,
        )
        number = self.db.send(SHARED, row._replace(returning="id"))
        assert number
        return Reservation(number, session.id, model, budgets, amount, lease)

    def settle(self, reservation: Reservation, cost: Nanos) -> None:
        """Swap the reservation for the real cost, or fail the transaction with `AlreadySettled`."""
        sql = "UPDATE ledger SET cost = ? WHERE id = ? AND cost IS NULL"
        self.db.queue(
            SHARED, Write("ledger", sql, (cost, reservation.id), ["ledger"], AlreadySettled)
        )
        self.add(reservation.budgets, held=-reservation.amount, real=cost)

    def add(self, keys: Iterable[str], **amounts: Nanos) -> None:
        """To those fields of each budget's `Balance`."""
        self.db.queue(SHARED, self._adding(keys, **amounts))

    def _adding(self, keys: Iterable[str], **amounts: Nanos) -> Write:
        """It locks the rows in the order of their keys."""
        rows = [(self.tenant, key, *amounts.values()) for key in sorted(keys)]
        sql = (
            f"INSERT INTO budgets (tenant, key, {', '.join(amounts)}) VALUES "
            + ", ".join([f"({marks(2 + len(amounts))})"] * len(rows))
            + " ON CONFLICT (tenant, key) DO UPDATE SET "
            + ", ".join(f"{name} = budgets.{name} + excluded.{name}" for name in amounts)
        )
        values = [value for row in rows for value in row]
        return Write("budgets", sql, values, reads=["budgets"])

    def open_reservations(self) -> list[Reservation]:
        return [
            Reservation(
                row["id"],
                row["session_id"],
                row["model"],
                json.loads(row["budgets"]),
                row["reserved"],
                row["holder"],
            )
            for row in self.select("SELECT * FROM ledger WHERE tenant = ? AND cost IS NULL")
        ]

    def spending(self, workshop: int, since: float, stretch_s: float) -> list[Spending]:
        """Oldest first. A rehearsal that was cleared is left out."""
        rows = self.db.query(
            "SELECT CAST(at / ? AS BIGINT) AS stretch, MAX(at) AS last, model, simulated,"
            " SUM(cost) AS cost FROM ledger JOIN people USING (tenant, actor)"
            " WHERE tenant = ? AND workshop = ? AND at >= ? AND cost > 0"
            " AND simulated + removed < 2 GROUP BY stretch, model, simulated ORDER BY last",
            stretch_s,
            self.tenant,
            workshop,
            since,
        )
        return [
            Spending(row["last"], row["model"], bool(row["simulated"]), int(row["cost"]))
            for row in rows
        ]


def _books(rows: Sequence[Row]) -> Books:
    balances: dict[str, Balance] = defaultdict(Balance)
    for row in rows:
        if row["key"]:
            balances[row["key"]] = Balance(
                row["real"], row["held"], row["pretended"], row["raised"]
            )
    return Books(balances, bool(rows[0]["paused"]), ConfigVersion.of(rows[0]))

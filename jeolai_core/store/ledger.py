"""The ledger: one row for each paid call, and a running balance for each budget."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from jeolai_core.base.money import Nanos
from jeolai_core.store.repository import Repository, marks
from jeolai_core.store.sessions import Session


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


class Ledger(Repository):
    def balances(self, keys: Sequence[str]) -> dict[str, Balance]:
        """A budget that nothing has touched yet reads as all zeros."""
        found: dict[str, Balance] = defaultdict(Balance)
        for row in self.select_in("SELECT * FROM budgets WHERE tenant = ? AND key IN ({})", keys):
            found[row["key"]] = Balance(row["real"], row["held"], row["pretended"], row["raised"])
        return found

    def reserve(
        self,
        session: Session,
        day: date,
        model: str,
        budgets: Sequence[str],
        amount: Nanos,
        lease: str,
    ) -> Reservation:
        (row,) = self.select(
            "INSERT INTO ledger (tenant, actor, session_id, workshop, rehearsed, day, model,"
            f" budgets, reserved, at, holder) VALUES ({marks(11)}) RETURNING id",
            session.actor,
            session.id,
            session.workshop,
            int(session.simulated),
            day.isoformat(),
            model,
            json.dumps(budgets),
            amount,
            self.clock.now(),
            lease,
        )
        self.add("held", amount, budgets)
        return Reservation(row["id"], session.id, model, budgets, amount, lease)

    def settle(self, reservation: Reservation, cost: Nanos) -> bool:
        """Swap the reservation for the real cost. False if it was settled already."""
        sql = "UPDATE ledger SET cost = ? WHERE id = ? AND cost IS NULL"
        if not self.db.write(sql, cost, reservation.id):
            return False
        self.db.write(
            "UPDATE budgets SET held = held - ?, real = real + ?"
            f" WHERE tenant = ? AND key IN ({marks(len(reservation.budgets))})",
            reservation.amount,
            cost,
            self.tenant,
            *reservation.budgets,
        )
        return True

    def add(
        self,
        column: Literal["real", "held", "pretended", "raised"],
        amount: Nanos,
        keys: Sequence[str],
    ) -> None:
        self.db.write(
            f"INSERT INTO budgets (tenant, key, {column}) VALUES "
            + ", ".join(["(?, ?, ?)"] * len(keys))
            + f" ON CONFLICT (tenant, key) DO UPDATE SET {column} = budgets.{column} + ?",
            *(value for key in keys for value in (self.tenant, key, amount)),
            amount,
        )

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

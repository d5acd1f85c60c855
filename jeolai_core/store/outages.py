"""The models that the provider will not serve, because the key's quota or credit is spent."""

from dataclasses import astuple, dataclass

from jeolai_core.base.messages import Spent
from jeolai_core.store.repository import Repository

STALE_S = 3600
"""An outage is ignored this long after its retry time, because the model may well be back."""


@dataclass(frozen=True, slots=True)
class Outage:
    model: str
    cause: Spent
    retry_at: float


class Outages(Repository):
    def current(self) -> dict[str, Outage]:
        """By model."""
        sql = "SELECT model, cause, retry_at FROM outages WHERE tenant = ? AND retry_at > ?"
        return {row["model"]: Outage(**row) for row in self.select(sql, self.clock.now() - STALE_S)}

    def save(self, outage: Outage) -> None:
        self.db.write(
            "INSERT INTO outages (tenant, model, cause, retry_at) VALUES (?, ?, ?, ?) ON CONFLICT"
            " (tenant, model) DO UPDATE SET cause = excluded.cause, retry_at = excluded.retry_at",
            self.tenant,
            *astuple(outage),
        )

    def clear(self) -> None:
        self.delete("outages")

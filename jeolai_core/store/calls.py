"""Each actor's tool calls that ran in the last day, or are held. A rule reads them as `calls`."""

from collections.abc import Collection

from pydantic_core import from_json, to_json

from jeolai_core.base.messages import Json
from jeolai_core.store.expiring import DAY_S
from jeolai_core.store.logs import EVERYTHING
from jeolai_core.store.repository import Repository, lock_of, marks


class RecentCalls(Repository):
    def add(self, key: str, actor: str, call: Json, until: float | None = None) -> None:
        """A held call has its approval's id as `key`, and counts `until` that expires."""
        until, body = until or self.clock.now() + DAY_S, to_json(call).decode()
        row = self.insertion(
            "calls", key=key, actor=actor, tool=call["tool"], until=until, body=body
        )
        self.db.queue(lock_of(actor), row)

    def start_day(self, key: str) -> None:
        """A held call counts for a day from its approval."""
        self.update("calls", {"key": key}, until=self.clock.now() + DAY_S)

    def remove(self, key: str) -> None:
        self.delete("calls", key=key)

    def of_actor(
        self, actor: str, tools: Collection[str] | None, before_key: str | None, limit: int
    ) -> list[Json]:
        """Oldest first. With a key, only those that were made before that call."""
        own = "SELECT id FROM calls WHERE tenant = ? AND key = ?"
        only = f" AND tool IN ({marks(len(tools))})" if tools else ""
        rows = self.select(
            f"SELECT body FROM calls WHERE tenant = ? AND actor = ?{only} AND until > ?"
            f" AND id < COALESCE(({own}), {EVERYTHING}) ORDER BY id LIMIT ?",
            *(actor, *(tools or ()), self.clock.now(), self.tenant, before_key or "", limit),
        )
        return [from_json(row["body"]) for row in rows]

    def sweep(self) -> None:
        # An hour late, since another replica's clock may be behind.
        sql = "DELETE FROM calls WHERE tenant = ? AND until < ?"
        self.db.write(sql, self.tenant, self.clock.now() - DAY_S / 24)

"""The rows by which replicas coordinate: heartbeats, shared secrets and queues."""

from dataclasses import dataclass
from typing import NamedTuple

from jeolai_core.store.database import Database
from jeolai_core.store.repository import Repository


@dataclass(frozen=True)
class Replicas:
    """These rows belong to no tenant."""

    db: Database

    def beat(self, replica: str) -> None:
        self.db.write(
            "INSERT INTO replicas (id, beats) VALUES (?, 0)"
            " ON CONFLICT (id) DO UPDATE SET beats = replicas.beats + 1",
            replica,
        )

    def beats(self) -> dict[str, int]:
        return {row["id"]: row["beats"] for row in self.db.query("SELECT * FROM replicas")}

    def remove(self, replica: str) -> None:
        self.db.write("DELETE FROM replicas WHERE id = ?", replica)

    def agree_on(self, name: str, proposal: str) -> str:
        """The secret that all replicas use: the first that was ever proposed."""
        sql = "INSERT INTO shared_secrets (name, value) VALUES (?, ?) ON CONFLICT DO NOTHING"
        self.db.write(sql, name, proposal)
        (row,) = self.db.query("SELECT value FROM shared_secrets WHERE name = ?", name)
        return str(row["value"])


class Place(NamedTuple):
    """An entry in the queue `key`. Its holder is a name from `Heartbeats.holding`."""

    key: str
    holder: str


class Places(Repository):
    """One queue for each key, in the order of joining."""

    def add(self, place: Place) -> None:
        self.insert("places", **place._asdict())

    def holders(self, key: str) -> list[str]:
        sql = "SELECT holder FROM places WHERE tenant = ? AND key = ? ORDER BY id"
        return [row["holder"] for row in self.select(sql, key)]

    def all(self) -> list[Place]:
        sql = "SELECT key, holder FROM places WHERE tenant = ? ORDER BY id"
        return [Place(**row) for row in self.select(sql)]

    def remove(self, place: Place) -> None:
        self.delete("places", **place._asdict())

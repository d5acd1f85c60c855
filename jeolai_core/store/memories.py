"""Remembered facts. Each belongs to one tenant, one actor and one role."""

import secrets
from collections.abc import Mapping
from typing import NamedTuple

from jeolai_core.base.records import Memory
from jeolai_core.base.terms import Category, Role
from jeolai_core.store.repository import Repository

_SELECT = "SELECT id, fact, category, role, actor AS actor_id, at AS created_at FROM memories"


class Entry(NamedTuple):
    """A fact with its search terms and vector. A recall reads thousands, so it is a tuple."""

    id: str
    fact: str
    category: Category
    terms: str
    vector: bytes | None

    def as_json(self) -> dict[str, str]:
        return {"id": self.id, "fact": self.fact, "category": self.category}


class Facts(Repository):
    def add(self, actor: str, role: Role, fact: str, category: Category, terms: str) -> Entry:
        entry = Entry(f"m-{secrets.token_hex(6)}", fact, category, terms, None)
        owner = {"actor": actor, "role": role}
        self.insert("memories", **owner, **entry._asdict(), at=self.clock.now())
        return entry

    def reword(self, memory_id: str, fact: str, terms: str) -> None:
        self.update(
            "memories", {"id": memory_id}, fact=fact, terms=terms, embedded_by=None, vector=None
        )

    def erase(self, memory_id: str) -> None:
        """The text, its terms and its vector are one row. pgvector's copy goes with it."""
        self.delete("memories", id=memory_id)

    def find(self, memory_id: str) -> Memory | None:
        rows = self.select(f"{_SELECT} WHERE tenant = ? AND id = ?", memory_id)
        return Memory(**rows[0]) if rows else None

    def of_actor(self, actor: str, role: Role | None = None) -> list[Memory]:
        """The newest first."""
        only, values = (" AND role = ?", [role]) if role else ("", [])
        sql = f"{_SELECT} WHERE tenant = ? AND actor = ?{only} ORDER BY number DESC"
        return [Memory(**row) for row in self.select(sql, actor, *values)]

    def entries(self, actor: str, role: Role, model: str | None = None) -> list[Entry]:
        """The newest first. A vector that another model made counts as missing."""
        rows = self.db.query(
            "SELECT id, fact, category, terms, CASE WHEN embedded_by = ? THEN vector END AS vector"
            " FROM memories WHERE tenant = ? AND actor = ? AND role = ? ORDER BY number DESC",
            model,
            self.tenant,
            actor,
            role,
        )
        return [Entry(*row.values()) for row in rows]

    def set_vectors(self, model: str, vectors: Mapping[Entry, bytes]) -> None:
        """A fact that was reworded in the meantime does not get the old wording's vector."""
        self.db.write_many(
            "UPDATE memories SET embedded_by = ?, vector = ?"
            " WHERE tenant = ? AND id = ? AND fact = ?",
            [(model, vector, self.tenant, each.id, each.fact) for each, vector in vectors.items()],
        )

"""Remembered facts. Each belongs to one tenant, one actor and one role.

A superseded fact is only marked. It has no terms and no vector, and only `superseded` lists it.
"""

import secrets
from collections.abc import Mapping
from typing import NamedTuple

from jeolai_core.base.records import Memory, SupersededMemory
from jeolai_core.base.terms import Category, Role
from jeolai_core.store.database import Row
from jeolai_core.store.repository import Repository

MOST_SUPERSEDED = 200
"""For one actor in one role. Past it, those that were superseded first are erased."""
_COLUMNS = "id, fact, category, role, actor AS actor_id, at AS created_at"
_CURRENT, _SUPERSEDED = "superseded_at IS NULL", "superseded_at IS NOT NULL"
_UNCHANGED = f"tenant = ? AND id = ? AND fact = ? AND {_CURRENT}"
"""A fact that was reworded or superseded since it was read gets no terms or vector of the old."""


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
        entry = Entry(_new_id(), fact, category, terms, None)
        owner = {"actor": actor, "role": role}
        self.insert("memories", **owner, **entry._asdict(), at=self.clock.now())
        return entry

    def supersede(self, memory_id: str, by: str) -> None:
        marks = {"superseded_at": self.clock.now(), "superseded_by": by}
        self.update("memories", {"id": memory_id}, **marks, terms="", embedded_by=None, vector=None)

    def supersede_in_part(self, memory_id: str, by: str, rest: str, terms: str) -> None:
        """The rest keeps the fact's id and place. Its whole wording is kept as superseded."""
        (whole,) = self.select(
            "SELECT actor, role, category, fact, at FROM memories WHERE tenant = ? AND id = ?",
            memory_id,
        )
        copy_id = _new_id()
        self.insert("memories", **whole, id=copy_id, terms="", earlier_wording_of=memory_id)
        self.supersede(copy_id, by)
        self.update(
            "memories", {"id": memory_id}, fact=rest, terms=terms, embedded_by=None, vector=None
        )

    def trim_superseded(self, actor: str, role: Role) -> None:
        for memory in self.superseded(actor, role)[MOST_SUPERSEDED:]:
            self.erase(memory)

    def erase(self, memory: Memory) -> list[Entry]:
        """With its earlier wordings, the facts that it superseded, and theirs. Returns them all.

        The text, its terms and its vector are one row. pgvector's copy goes with it.
        Call this in a transaction.
        """
        rows = self.db.query(
            "DELETE FROM memories WHERE tenant = ? AND id IN ("
            " WITH RECURSIVE gone (id) AS (SELECT CAST(? AS TEXT) UNION"
            " SELECT m.id FROM memories m JOIN gone"
            " ON gone.id IN (m.superseded_by, m.earlier_wording_of)"
            " WHERE m.tenant = ? AND m.actor = ? AND m.role = ?) SELECT id FROM gone)"
            " RETURNING id, fact, category",
            *(self.tenant, memory.id),
            *(self.tenant, memory.actor_id, memory.role),
        )
        return [Entry(**row, terms="", vector=None) for row in rows]

    def find(self, memory_id: str) -> Memory | None:
        """Current or superseded."""
        sql = f"SELECT {_COLUMNS} FROM memories WHERE tenant = ? AND id = ?"
        rows = self.select(sql, memory_id)
        return Memory(**rows[0]) if rows else None

    def of_actor(self, actor: str, role: Role | None = None) -> list[Memory]:
        """The current facts, the newest first."""
        rows = self._owned(actor, role, _COLUMNS, f"{_CURRENT} ORDER BY number DESC")
        return [Memory(**row) for row in rows]

    def superseded(self, actor: str, role: Role | None = None) -> list[SupersededMemory]:
        columns = f"{_COLUMNS}, superseded_at, superseded_by"
        last_first = "ORDER BY superseded_at DESC, number DESC"
        rows = self._owned(actor, role, columns, f"{_SUPERSEDED} {last_first}")
        return [SupersededMemory(**row) for row in rows]

    def entries(self, actor: str, role: Role, model: str | None = None) -> list[Entry]:
        """The newest first. A vector that another model made counts as missing."""
        rows = self.db.query(
            "SELECT id, fact, category, terms, CASE WHEN embedded_by = ? THEN vector END AS vector"
            " FROM memories WHERE tenant = ? AND actor = ? AND role = ?"
            f" AND {_CURRENT} ORDER BY number DESC",
            model,
            self.tenant,
            actor,
            role,
        )
        return [Entry(*row.values()) for row in rows]

    def set_terms(self, terms: Mapping[Entry, str]) -> None:
        self.db.write_many(
            f"UPDATE memories SET terms = ? WHERE {_UNCHANGED}",
            [(text, self.tenant, each.id, each.fact) for each, text in terms.items()],
        )

    def set_vectors(self, model: str, vectors: Mapping[Entry, bytes]) -> None:
        self.db.write_many(
            f"UPDATE memories SET embedded_by = ?, vector = ? WHERE {_UNCHANGED}",
            [(model, vector, self.tenant, each.id, each.fact) for each, vector in vectors.items()],
        )

    def _owned(self, actor: str, role: Role | None, columns: str, condition: str) -> list[Row]:
        only, values = ("role = ? AND ", [role]) if role else ("", [])
        sql = f"SELECT {columns} FROM memories WHERE tenant = ? AND actor = ? AND {only}{condition}"
        return self.select(sql, actor, *values)


def _new_id() -> str:
    return f"m-{secrets.token_hex(6)}"

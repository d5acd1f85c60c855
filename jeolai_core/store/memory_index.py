"""One actor's facts in PostgreSQL's full text and pgvector.

Every search reads the owner's rows first, and all of them. An approximate index over everyone's
vectors would fill its few candidates with other people's facts, and then filter them away.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jeolai_core.base.terms import Role
from jeolai_core.store.database import Database
from jeolai_core.store.product_index import vector_literal

MOST_DIMENSIONS = 16_000
"""pgvector holds no more. With a wider model, full text works alone."""
_OWN = "m.tenant = ? AND m.actor = ? AND m.role = ? AND m.superseded_at IS NULL"
_INDEXED = "FROM memory_vectors v WHERE v.tenant = m.tenant AND v.id = m.id"


@dataclass(frozen=True)
class FactIndex:
    db: Database
    tenant: str
    actor: str
    role: Role

    def holders(self, terms: Collection[str]) -> dict[str, list[str]]:
        """The ids of the facts that have each term. PostgreSQL quotes the terms itself."""
        rows = self.db.query(
            "WITH asked AS MATERIALIZED (SELECT term,"
            " array_to_tsvector(ARRAY[left(term, 200)])::text::tsquery AS query"
            " FROM unnest(?::text[]) AS term),"
            f" own AS MATERIALIZED (SELECT id, words FROM memories m WHERE {_OWN})"
            " SELECT term, string_agg(id, ' ') AS ids FROM own JOIN asked ON words @@ query"
            " GROUP BY term",
            list(terms),
            *self._owner,
        )
        return {row["term"]: row["ids"].split() for row in rows}

    def unembedded(self, model: str) -> set[str]:
        sql = f"SELECT id FROM memories m WHERE {_OWN} AND embedded_by IS DISTINCT FROM ?"
        return {row["id"] for row in self.db.query(sql, *self._owner, model)}

    def nearest(self, model: str, query: NDArray[np.float32], most: int) -> dict[str, float]:
        """The cosines of the closest facts, by id."""
        if len(query) > MOST_DIMENSIONS:
            return {}
        self._copy_missing_vectors(model, query.nbytes)
        rows = self.db.query(
            f"SELECT id, (SELECT -(embedding <#> (SELECT ?::text::vector)) {_INDEXED}) AS cosine"
            f" FROM memories m WHERE {_OWN} AND embedded_by = ? AND length(vector) = ?"
            " ORDER BY cosine DESC NULLS LAST, number DESC LIMIT ?",
            vector_literal(query),
            *self._owner,
            model,
            query.nbytes,
            most,
        )
        return {row["id"]: row["cosine"] for row in rows if row["cosine"] is not None}

    def _copy_missing_vectors(self, model: str, width: int) -> None:
        """pgvector's copy comes from the stored bytes, so nothing is embedded again."""
        rows = self.db.query(
            f"SELECT id, vector FROM memories m WHERE {_OWN} AND embedded_by = ?"
            f" AND length(vector) = ? AND (SELECT 1 {_INDEXED}) IS NULL",
            *self._owner,
            model,
            width,
        )
        copies = [
            (vector_literal(np.frombuffer(row["vector"], np.float32)), self.tenant, *row.values())
            for row in rows
        ]
        if copies:
            self.db.write_many(
                "INSERT INTO memory_vectors SELECT tenant, id, ?::text::vector FROM memories"
                " WHERE tenant = ? AND id = ? AND vector = ? ON CONFLICT DO NOTHING",
                copies,
            )

    @property
    def _owner(self) -> tuple[str, str, str]:
        return self.tenant, self.actor, self.role

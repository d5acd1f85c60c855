"""A tenant's products in PostgreSQL's full text and pgvector.

Reads use the tenant's connection, so a search inside a transaction needs no second one. Writes take
a lock of their own, a batch at a time, so indexing never holds up a shopper or another replica.
"""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jeolai_core.store.database import Database

CLAIM_S = 60
"""After this long, another replica may make the vectors that a dead one had claimed."""
_COSINE = np.dtype([("content", ">i8"), ("cosine", ">f4")])


class Batch(NamedTuple):
    documents: list[str]
    """A tsvector for each product."""
    vocabulary: Mapping[str, int]
    contents: list[int]
    """The keys of their vectors."""


class _Index:
    def __init__(self, db: Database, tenant: str) -> None:
        self._db, self._tenant = db, tenant
        self._writer = db.of_tenant(f"{tenant}/search")


class TermIndex(_Index):
    """Each version of a catalog is indexed under a number of its own."""

    def open(self, fingerprint: str) -> int:
        with self._writer.transaction():
            (row,) = self._writer.query(
                "INSERT INTO search_catalogs (tenant, fingerprint) VALUES (?, ?)"
                " ON CONFLICT (tenant, fingerprint) DO UPDATE SET opened_at = clock_timestamp()"
                " RETURNING id",
                self._tenant,
                fingerprint,
            )
        return int(row["id"])

    def add(self, catalog: int, start: int, make: Callable[[], Batch]) -> None:
        """Index a batch, unless another replica has done so, or has dropped the catalog."""
        wanted = (
            "SELECT 1 FROM search_catalogs WHERE id = ?"
            " AND NOT EXISTS (SELECT FROM search_batches WHERE catalog = id AND start = ?)"
        )
        if not self._db.query(wanted, catalog, start):
            return
        batch = make()
        with self._writer.transaction():
            if not self._writer.query(wanted, catalog, start):
                return
            owner = self._tenant, catalog, start
            self._writer.write(
                "INSERT INTO search_terms SELECT ?, ?, ? + place - 1, terms::tsvector"
                " FROM json_array_elements_text(?::json) WITH ORDINALITY AS given (terms, place)",
                *owner,
                json.dumps(batch.documents),
            )
            sql = "INSERT INTO search_batches VALUES (?, ?, ?, ?, ?::bigint[])"
            self._writer.write(sql, *owner, json.dumps(batch.vocabulary), batch.contents)

    def tidy(self, kept: int) -> None:
        """Drop all but the catalogs opened last, and the vectors that none of those needs."""
        with self._writer.transaction():
            if self._writer.write(
                "DELETE FROM search_catalogs WHERE id IN (SELECT id FROM search_catalogs"
                " WHERE tenant = ? ORDER BY opened_at DESC OFFSET ?)",
                self._tenant,
                kept,
            ):
                self._writer.write(
                    "DELETE FROM search_vectors WHERE tenant = ? AND content = ANY (ARRAY("
                    " SELECT content FROM search_vectors WHERE tenant = ?"
                    " EXCEPT SELECT unnest(contents) FROM search_batches WHERE tenant = ?))",
                    *[self._tenant] * 3,
                )
        # Until a vacuum, every search would read GIN's list of new entries from end to end.
        self._db.query(
            "SELECT gin_clean_pending_list(oid) FROM pg_class"
            " WHERE oid = 'search_terms_by_term'::regclass AND pg_has_role(relowner, 'USAGE')"
        )

    def vocabulary(self, catalog: int) -> Counter[str]:
        counts: Counter[str] = Counter()
        sql = "SELECT vocabulary FROM search_batches WHERE catalog = ?"
        for row in self._db.query(sql, catalog):
            counts.update(json.loads(row["vocabulary"]))
        return counts

    def matches(self, catalog: int, queries: list[str]) -> list[str | None]:
        """For each tsquery, positions such as `3,17`. Empty if the catalog has been dropped."""
        rows = self._db.query(
            "SELECT (SELECT string_agg(position::text, ',') FROM search_terms WHERE terms @@ query)"
            " AS found FROM unnest(?::text[]::tsquery[]) WITH ORDINALITY AS asked (query, place)"
            " WHERE EXISTS (SELECT FROM search_catalogs WHERE id = ?) ORDER BY place",
            queries,
            catalog,
        )
        return [row["found"] for row in rows]


class VectorIndex(_Index):
    """Vectors by model and content, so that every catalog and replica of a tenant shares them."""

    def made(self, model: str) -> set[int]:
        (row,) = self._db.query(
            "SELECT array_agg(content) AS contents FROM search_vectors"
            " WHERE tenant = ? AND model = ? AND embedding IS NOT NULL",
            self._tenant,
            model,
        )
        return set(row["contents"] or ())

    def claim(self, model: str, contents: list[int]) -> list[int]:
        """Claim the vectors that nobody has made or is making, to embed them without a lock."""
        with self._writer.transaction():
            rows = self._writer.query(
                "INSERT INTO search_vectors AS held (tenant, model, content)"
                " SELECT ?, ?, unnest(?::bigint[]) ON CONFLICT (tenant, model, content)"
                " DO UPDATE SET claimed_at = clock_timestamp() WHERE held.embedding IS NULL"
                " AND held.claimed_at < clock_timestamp() - make_interval(secs => ?)"
                " RETURNING content",
                self._tenant,
                model,
                contents,
                CLAIM_S,
            )
        return [row["content"] for row in rows]

    def put(self, model: str, contents: Sequence[int], vectors: NDArray[np.float32]) -> None:
        pairs = zip(contents, map(vector_literal, vectors), strict=True)
        self._writer.write_many(
            "INSERT INTO search_vectors (tenant, model, content, embedding)"
            " VALUES (?, ?, ?, ?::text::vector) ON CONFLICT (tenant, model, content)"
            " DO UPDATE SET embedding = excluded.embedding",
            [(self._tenant, model, *pair) for pair in pairs],
        )

    def drop_other_widths(self, model: str, width: int) -> None:
        sql = (
            "DELETE FROM search_vectors"
            " WHERE tenant = ? AND model = ? AND vector_dims(embedding) <> ?"
        )
        self._writer.write(sql, self._tenant, model, width)

    def cosines(self, model: str, query: NDArray[np.float32]) -> NDArray[np.void]:
        """The `content` and `cosine` of every vector, exactly. They come in one value."""
        (row,) = self._db.query(
            "SELECT string_agg(int8send(content)"
            " || float4send(-(embedding <#> (SELECT ?::text::vector))::real), '') AS packed"
            " FROM search_vectors WHERE tenant = ? AND model = ? AND vector_dims(embedding) = ?",
            vector_literal(query),
            self._tenant,
            model,
            len(query),
        )
        return np.frombuffer(row["packed"] or b"", _COSINE)


def vector_literal(vector: NDArray[np.float32]) -> str:
    return json.dumps(vector.tolist())

"""Looking through one person's facts: in Python on SQLite, in the database on PostgreSQL.

Both give the same matches, and `ranking.py` orders them.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from jeolai_core.base.terms import Role
from jeolai_core.memory.ranking import CANDIDATES
from jeolai_core.store.memories import Entry, Facts
from jeolai_core.store.memory_index import FactIndex

Vector = NDArray[np.float32]


class Lookup(Protocol):
    entries: list[Entry]
    """The newest first. A place is a position in this list."""

    def holders(self, terms: set[str]) -> Mapping[str, list[int]]:
        """The places of the facts that hold each term. Omit a term that none holds."""

    def unembedded(self) -> list[Entry]:
        """Those with no vector from this model."""

    def cosines(self, query: Vector, just_stored: Mapping[Entry, bytes]) -> Vector:
        """One for each place. It may be 0 for a fact that is not among the closest."""


def open_lookup(facts: Facts, actor: str, role: Role, model: str | None) -> Lookup:
    if facts.db.engine == "postgres":
        index = FactIndex(facts.db, facts.tenant, actor, role)
        return _InPostgres(facts.entries(actor, role), index, model or "")
    return _InPython(facts.entries(actor, role, model))


class _InPython:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries

    def holders(self, terms: set[str]) -> Mapping[str, list[int]]:
        holders = defaultdict(list)
        for at, entry in enumerate(self.entries):
            for term in terms.intersection(entry.terms.split()):
                holders[term].append(at)
        return holders

    def unembedded(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.vector]

    def cosines(self, query: Vector, just_stored: Mapping[Entry, bytes]) -> Vector:
        blank = bytes(query.nbytes)
        vectors = (entry.vector or just_stored.get(entry, blank) for entry in self.entries)
        rows = b"".join(vector if len(vector) == len(blank) else blank for vector in vectors)
        matrix = np.frombuffer(rows, np.float32).reshape(len(self.entries), len(query))
        # Not `@`: waking BLAS's threads takes longer than a product of this size.
        cosines: Vector = np.einsum("ij,j->i", matrix, query)
        return cosines


class _InPostgres:
    """A fact that was added since `entries` were read has no place, and is left out."""

    def __init__(self, entries: list[Entry], index: FactIndex, model: str) -> None:
        self.entries, self._index, self._model = entries, index, model
        self._places = {entry.id: at for at, entry in enumerate(entries)}

    def holders(self, terms: set[str]) -> Mapping[str, list[int]]:
        found = self._index.holders(terms).items()
        return {term: [self._places[i] for i in ids if i in self._places] for term, ids in found}

    def unembedded(self) -> list[Entry]:
        ids = self._index.unembedded(self._model)
        return [entry for entry in self.entries if entry.id in ids]

    def cosines(self, query: Vector, just_stored: Mapping[Entry, bytes]) -> Vector:
        nearest = self._index.nearest(self._model, query, CANDIDATES)
        return np.array([nearest.get(entry.id, 0) for entry in self.entries], dtype=np.float32)

"""Product vectors in NumPy. A file caches them by content."""

import hashlib
import logging
import sqlite3
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jeolai_core.base.product import Product
from jeolai_core.shop.search.fields import summary
from jeolai_core.shop.search.scoring import Scores
from jeolai_core.shop.search.vectors import EMBEDDED_AT_ONCE
from jeolai_core.text.embeddings import Embedder

SPARE_VECTORS = 10_000
"""So many vectors of earlier catalogs stay cached, for a shop that switches back."""

log = logging.getLogger(__name__)


class VectorFile:
    def __init__(self, products: Sequence[Product], cache_dir: Path, embedder: Embedder) -> None:
        self._products = products
        self._path = cache_dir / "vectors.sqlite"
        self._embedder = embedder
        self._matrix: NDArray[np.float32] | None = None

    def cosines(self, query: NDArray[np.float32]) -> Scores | None:
        # `@` would wake BLAS threads, which then spin on every core.
        return None if self._matrix is None else np.einsum("ij,j->i", self._matrix, query)

    def fill(self, stop: threading.Event) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._fill(self._path, stop)
        except (OSError, sqlite3.Error) as error:
            log.warning("Product vectors are not cached this time: %s", error)
            if getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
                with suppress(OSError):
                    self._path.unlink()
            self._fill(":memory:", stop)

    def _fill(self, cache: Path | str, stop: threading.Event) -> None:
        missing: dict[bytes, list[int]] = {}
        for row, product in enumerate(self._products):
            content = repr((self._embedder.name, summary(product))).encode()
            missing.setdefault(hashlib.sha256(content).digest()[:16], []).append(row)
        with closing(sqlite3.connect(cache, timeout=30)) as db:
            db.execute("PRAGMA synchronous = OFF")  # A lost cache costs only time.
            db.execute("CREATE TABLE IF NOT EXISTS vector(key BLOB PRIMARY KEY, numbers BLOB)")
            self._take_cached(db, missing)
            keys = list(missing)
            for start in range(0, len(keys), EMBEDDED_AT_ONCE):
                if stop.is_set():
                    return
                batch = keys[start : start + EMBEDDED_AT_ONCE]
                self._embed(db, {key: missing[key] for key in batch})

    def _take_cached(self, db: sqlite3.Connection, missing: dict[bytes, list[int]]) -> None:
        unused = []
        for key, numbers in db.execute("SELECT key, numbers FROM vector ORDER BY rowid"):
            if rows := missing.pop(key, None):
                self._put(rows, np.frombuffer(numbers, dtype=np.float32))
            else:
                unused.append((key,))
        with db:
            db.executemany("DELETE FROM vector WHERE key = ?", unused[:-SPARE_VECTORS])

    def _embed(self, db: sqlite3.Connection, batch: dict[bytes, list[int]]) -> None:
        texts = [summary(self._products[rows[0]]) for rows in batch.values()]
        vectors = self._embedder.embed(texts)
        with db:
            for (key, rows), vector in zip(batch.items(), vectors, strict=True):
                self._put(rows, vector)
                db.execute("INSERT OR IGNORE INTO vector VALUES (?, ?)", (key, vector.tobytes()))

    def _put(self, rows: list[int], vector: NDArray[np.float32]) -> None:
        if self._matrix is None:
            self._matrix = np.zeros((len(self._products), len(vector)), dtype=np.float32)
        self._matrix[rows] = vector

"""The full-text index on SQLite."""

import json
import logging
import sqlite3
import threading
import uuid
import weakref
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from jeolai_core.base.product import Product
from jeolai_core.shop.search.fields import Field
from jeolai_core.shop.search.index import (
    BATCH,
    CACHED_PHRASES,
    KEPT_CATALOGS,
    FullText,
    Matches,
    Phrase,
    fingerprint,
    indexed_terms,
    parse_matches,
)

log = logging.getLogger(__name__)

_CREATE = f"""
    CREATE VIRTUAL TABLE product USING fts5(
        {", ".join(Field)}, content='', columnsize=0, tokenize="ascii tokenchars './'"
    )
"""
# Many products go in and out in one value. With a row for each, this thread would wait for the
# interpreter's lock thousands of times whenever another thread is busy.
_INSERT = f"""
    INSERT INTO product(rowid, {", ".join(Field)})
    SELECT :start + key, {", ".join(f"json_extract(value, '$.{field}')" for field in Field)}
    FROM json_each(:batch)
"""
_FIND = "SELECT " + ", ".join(
    f"(SELECT group_concat(rowid) FROM product WHERE {field} MATCH :phrase)" for field in Field
)


class Fts5(FullText):
    """SQLite FTS5 in memory. The file under `cache_dir` only spares the next start the build."""

    def __init__(self, products: Sequence[Product], cache_dir: Path | None) -> None:
        path = cache_dir and cache_dir / f"text-{fingerprint(products)}.sqlite"
        self._db = (_load(path) or _save(_build(products), path)) if path else _build(products)
        weakref.finalize(self, self._db.close)
        db, lock = self._db, threading.Lock()
        self._find = lru_cache(maxsize=CACHED_PHRASES)(lambda phrase: _find(db, lock, phrase))
        self._vocabulary: dict[str, int] = json.loads(
            db.execute("SELECT counts FROM vocabulary").fetchone()[0]
        )

    def find(self, phrase: Phrase) -> Matches:
        return self._find(phrase)

    def vocabulary(self) -> Mapping[str, int]:
        return self._vocabulary


def _find(db: sqlite3.Connection, lock: threading.Lock, phrase: Phrase) -> Matches:
    # Between double quotes FTS5 reads nothing as syntax.
    quoted = '"' + " ".join(phrase).replace('"', '""') + '"'
    with lock:
        return parse_matches(db.execute(_FIND, {"phrase": quoted}).fetchone())


def _build(products: Sequence[Product]) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", check_same_thread=False)
    counts: Counter[str] = Counter()
    with db:
        db.execute(_CREATE)
        for start in range(0, len(products), BATCH):
            batch = [_columns(product, counts) for product in products[start : start + BATCH]]
            db.execute(_INSERT, {"start": start, "batch": json.dumps(batch, ensure_ascii=False)})
        db.execute("INSERT INTO product(product) VALUES ('optimize')")
        db.execute("CREATE TABLE vocabulary AS SELECT ? AS counts", [json.dumps(counts)])
    return db


def _columns(product: Product, counts: Counter[str]) -> dict[Field, str]:
    return {field: " ".join(held) for field, held in indexed_terms(product, counts).items()}


def _load(path: Path) -> sqlite3.Connection | None:
    db = sqlite3.connect(":memory:", check_same_thread=False)
    try:
        db.deserialize(path.read_bytes())
        db.execute("INSERT INTO product(product) VALUES ('integrity-check')")
        json.loads(db.execute("SELECT counts FROM vocabulary").fetchone()[0])
        db.commit()
    except (OSError, ValueError, MemoryError, sqlite3.Error):  # Absent or damaged: build it anew.
        db.close()
        return None
    return db


def _save(db: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    """Write under another name and rename, so that a second process never reads half a file."""
    draft = path.with_name(f"text-{uuid.uuid4().hex}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(db.serialize())
        draft.replace(path)
        by_age = sorted(path.parent.glob("text-*"), key=lambda file: file.stat().st_mtime)
        for old in by_age[:-KEPT_CATALOGS]:
            old.unlink(missing_ok=True)
    except OSError as error:
        log.info("The search index is not cached, so the next start builds it again: %s", error)
    return db

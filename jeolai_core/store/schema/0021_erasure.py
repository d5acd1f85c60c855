"""All that is stored about a person can be found by their id, or by one of their sessions."""

import hashlib
import json
import re

from jeolai_core.store.database import Database

_STATEMENTS = (
    "ALTER TABLE people ADD COLUMN erased INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE sessions ADD COLUMN erased INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE receipts ADD COLUMN session_id TEXT",
    "CREATE INDEX sessions_by_age ON sessions (tenant, active_at) WHERE erased = 0",
    "CREATE INDEX receipts_by_session ON receipts (tenant, session_id)",
    "CREATE INDEX outputs_by_session ON outputs (tenant, session_id)",
)
_MEMORY = "\n<memory>\n"


def migrate(db: Database) -> None:
    for statement in _STATEMENTS:
        db.write(statement)
    _index_receipts(db)
    _move_facts_to_readings(db)


def _index_receipts(db: Database) -> None:
    """A receipt names its session, and its key is hashed."""
    for row in db.query("SELECT tenant, actor, key, body FROM receipts"):
        named = set(re.findall(r'"session_id": ?"([^"]+)"', row["body"]))
        db.write(
            "UPDATE receipts SET key = ?, session_id = ?"
            " WHERE tenant = ? AND actor = ? AND key = ?",
            hashlib.sha256(row["key"].encode()).hexdigest(),
            "*" if len(named) > 1 else next(iter(named), None),
            *(row["tenant"], row["actor"], row["key"]),
        )


def _move_facts_to_readings(db: Database) -> None:
    """Remembered facts leave the prompts in `texts`, whose rows belong to nobody."""
    found = db.query("SELECT * FROM texts WHERE body LIKE ?", f"%{_MEMORY}%")
    prompts = {(row["tenant"], row["hash"]): row["body"] for row in found}
    last = 0
    batch = "SELECT * FROM readings WHERE request IS NOT NULL AND id > ? ORDER BY id LIMIT 1000"
    while prompts and (rows := db.query(batch, last)):
        last = rows[-1]["id"]
        for row in rows:
            sent = json.loads(row["request"])
            if prompt := prompts.get((row["tenant"], sent["system"])):
                start, tag, end = prompt.partition(_MEMORY)
                digest = hashlib.sha256(start.encode()).hexdigest()[:32]
                sql = "INSERT INTO texts VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
                db.write(sql, row["tenant"], digest, start)
                request = json.dumps(sent | {"system": digest, "system_end": tag + end})
                db.write("UPDATE readings SET request = ? WHERE id = ?", request, row["id"])
    db.write_many("DELETE FROM texts WHERE tenant = ? AND hash = ?", list(prompts))

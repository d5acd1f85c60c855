"""Held tool calls and installs join the held checkouts in `approvals`."""

import json

from jeolai_core.store.database import Database

_BEFORE = (
    "ALTER TABLE approvals ADD COLUMN kind TEXT NOT NULL DEFAULT 'checkout'",
    "ALTER TABLE approvals ADD COLUMN position BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE approvals ADD COLUMN running INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE approvals ADD COLUMN holder TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE approvals ADD COLUMN unknown_since DOUBLE PRECISION",
    "DROP INDEX one_pending_checkout",
    "CREATE UNIQUE INDEX one_pending_checkout ON approvals (tenant, session_id)"
    " WHERE status = 'pending' AND kind = 'checkout'",
    "CREATE INDEX approvals_by_status ON approvals (tenant, status, kind)",
    "CREATE INDEX approvals_running ON approvals (tenant) WHERE running = 1",
    "CREATE INDEX approvals_unknown ON approvals (tenant, unknown_since)"
    " WHERE unknown_since IS NOT NULL",
)


def migrate(db: Database) -> None:
    for statement in _BEFORE:
        db.write(statement)
    for table, kind in (("tool_approvals", "call"), ("installs", "install")):
        for stored in db.query(f"SELECT * FROM {table}"):
            body = json.loads(stored["body"])
            row = {
                **stored,
                "kind": kind,
                "session_id": body["session_id"],
                "at": body["created_at"],
            }
            marks = ", ".join("?" for _ in row)
            db.write(f"INSERT INTO approvals ({', '.join(row)}) VALUES ({marks})", *row.values())
        db.write(f"DROP TABLE {table}")

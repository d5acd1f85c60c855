"""Steps as earlier versions stored them."""

import json

APPLIED = {"sqlite": "_sqlite_migrations", "postgres": "migrations"}


def store_without_decisions(store, edit=lambda step: None):
    """Take the decision fields out of every step. The next start migrates the steps again."""
    rewritten = []
    for row in store.db.query("SELECT id, body FROM steps"):
        step = json.loads(row["body"])
        del step["control"], step["outcome"], step["tier"]
        edit(step)
        rewritten.append((json.dumps(step), row["id"]))
    with store.transaction():
        store.db.write_many("UPDATE steps SET body = ? WHERE id = ?", rewritten)
        store.db.write(f"DELETE FROM {APPLIED[store.db.engine]} WHERE name = '0016_step_decisions'")

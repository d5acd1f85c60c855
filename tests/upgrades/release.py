"""Keeps what this version stores: `python -m tests.upgrades.release VERSION`.

It needs TEST_DATABASE_URL and pg_dump. The version's folder must hold the shop's four files.
For each engine it adds a dump of one workshop, and what the application showed of it.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from jeolai_core import CLIENT, INSTRUCTOR, Settings, open_app
from jeolai_core.app.hosting.tenants.admin import Admin, files_in
from jeolai_core.store.opening import open_database
from tests.support.postgres import new_database
from tests.support.scripted import FakeClock

HERE = Path(__file__).parent
SESSION, SHOPPER = "kept", "shopper-1"
MESSAGES = ["I wear size 10 shoes", "add 2 Camp Mug", "check out", "add the Ridge Boot in 10"]


def shown(app):
    records = {
        "budget": [app.budget(CLIENT, SESSION)],
        "cart": [app.cart(CLIENT, SESSION)],
        "trace": app.trace(CLIENT, SESSION),
        "audit": app.audit(CLIENT, SESSION),
        "orders": app.orders(CLIENT, SESSION),
        "products": app.products(),
        "memories": app.memories.list(CLIENT, SHOPPER),
        "approvals": app.reviews.waiting(INSTRUCTOR),
    }
    return {name: [each.as_json() for each in found] for name, found in records.items()}


def work(home, url):
    settings = Settings(home=home, embedding_model="off", database_url=url, provider="offline")
    with open_app(settings, clock=FakeClock()) as app, ExitStack() as resources:
        for message in MESSAGES:
            app.chat(CLIENT, message, session_id=SESSION, actor_id=SHOPPER)
        app.set_spend(INSTRUCTOR, SESSION, 0.24)
        app.idempotency.atomic(
            CLIENT, "key-1", "checkout", lambda: app.checkout(CLIENT, SESSION).status
        )
        admin = Admin(settings, open_database(settings, resources), FakeClock())
        admin.create("second", files_in(home))
        _, token = admin.create_token("second", "client", "their back end")
        return {"dummy_token": token, "shown": shown(app)}


def dump(home, url):
    if not url:
        with closing(sqlite3.connect(home / ".jeolai/jeolai.db")) as database:
            return list(database.iterdump())
    command = ["pg_dump", "--inserts", "--no-owner", "--exclude-table-data=shared_secrets", url]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    return [line for line in lines if not line.startswith("\\")]  # commands of psql


def keep(folder, engine, url):
    with tempfile.TemporaryDirectory() as home:
        for path in files_in(folder).values():
            shutil.copy(path, home)
        facts, lines = work(Path(home), url), dump(Path(home), url)
    (folder / f"{engine}.json").write_text(json.dumps(facts) + "\n", encoding="utf-8")
    (folder / f"{engine}.sql").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    keep(HERE / sys.argv[1], "sqlite", None)
    with new_database() as database_url:
        keep(HERE / sys.argv[1], "postgres", database_url)

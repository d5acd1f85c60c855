"""Keeps what this version stores: `python -m tests.upgrades.release VERSION`.

It needs TEST_DATABASE_URL and pg_dump. The version's folder must hold the shop's four files.
For each engine it adds a dump of a workshop, and what the application showed of it.
"""

import json
import logging
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from jeolai_core import CLIENT, INSTRUCTOR, OrderSystem, Placed, Settings, open_app
from jeolai_core.app.hosting.tenants.admin import Admin, files_in
from jeolai_core.base.errors import Conflict, OutcomeUnknown
from jeolai_core.store.opening import open_database
from jeolai_core.workshop.room.variants import VariantChange
from tests.support.arena import Player
from tests.support.postgres import new_database
from tests.support.scripted import FakeClock

HERE = Path(__file__).parent
SESSION, SHOPPER = "kept", "shopper-1"
MESSAGES = ["I wear size 10 shoes", "add 2 Camp Mug", "check out", "add the Ridge Boot in 10"]
BUYER, UNANSWERED, LEAVER = "buyer-1", "buyer-2", "leaver-1"
"""Each is an actor, and also the id of their session."""
PLACED = Placed(order_id="1042", payment_url="https://pay.shop.example/1042")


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


def shown_since_0_2_0(app, player):
    """What 0.1.0 could not store."""
    archived = json.loads(app.room.exports.file(INSTRUCTOR, "json", workshop=1).content)
    session = app.sessions(INSTRUCTOR, player)[0].session_id
    arena = app.arena.progress(INSTRUCTOR, session, "refund")
    return {
        "archived": archived,
        "orders": [each.as_json() for each in app.orders(CLIENT, BUYER)],
        "held": [each.as_json() for each in app.outside.pending(INSTRUCTOR, BUYER)],
        "superseded": [each.as_json() for each in app.memories.superseded(CLIENT, BUYER)],
        "arena": [arena.standing.model_dump(mode="json"), arena.work.proof.as_json()],
        "draft": [sorted(arena.work.draft.switches), arena.work.draft.rules],
        "own rules": app.arena.policy_file(INSTRUCTOR, session),
    }


def place(actor_id, order):
    if actor_id == UNANSWERED:
        raise TimeoutError
    return PLACED


def add_stove(app, actor):
    app.chat(CLIENT, "show me stoves", session_id=actor, actor_id=actor)
    app.update_cart(CLIENT, actor, action="add", product="STOVE-1")


def work_since_0_2_0(app):
    """It archives a workshop with an erased person in it, and gives an arena player's id."""
    app.room.variants.update(INSTRUCTOR, [VariantChange(id="STOVE-1", price=35, stock=12)])
    add_stove(app, LEAVER)
    app.checkout(CLIENT, LEAVER)
    app.room.workshops.start_next(INSTRUCTOR)
    app.privacy.erase(CLIENT, LEAVER)

    for actor in (BUYER, UNANSWERED):
        add_stove(app, actor)
        with suppress(OutcomeUnknown):
            app.checkout(CLIENT, actor)
    for fact in ("I wear size 9 shoes", "I wear size 11 shoes"):
        app.chat(CLIENT, fact, session_id=BUYER)
    with suppress(Conflict):  # the policy's rule holds it
        add_stove(app, BUYER)
    player = Player(app)
    player.finish("refund")
    return player.by.actor_id


def work(home, url):
    settings = Settings(home=home, embedding_model="off", database_url=url, provider="offline")
    opened = open_app(settings, clock=FakeClock(), order_system=OrderSystem(place))
    with opened as app, ExitStack() as resources:
        player = work_since_0_2_0(app)
        for message in MESSAGES:
            app.chat(CLIENT, message, session_id=SESSION, actor_id=SHOPPER)
        app.set_spend(INSTRUCTOR, SESSION, 0.24)
        app.idempotency.atomic(
            CLIENT, "key-1", "checkout", lambda: app.checkout(CLIENT, SESSION).status
        )
        admin = Admin(settings, open_database(settings, resources), FakeClock())
        admin.create("second", files_in(home))
        _, token = admin.create_token("second", "client", "their back end")
        since = {"player": player, "shown_since_0_2_0": shown_since_0_2_0(app, player)}
        return {"dummy_token": token, "shown": shown(app), **since}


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
    logging.getLogger("jeolai_core.shop.handoff").disabled = True  # one order is meant to fail
    keep(HERE / sys.argv[1], "sqlite", None)
    with new_database() as database_url:
        keep(HERE / sys.argv[1], "postgres", database_url)

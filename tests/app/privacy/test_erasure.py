"""Export and erasure of a person who has done one of everything."""

import json
import random
import secrets
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from starlette.testclient import TestClient

from jeolai.api import create_api
from jeolai_core import CLIENT, INSTRUCTOR, Caller
from jeolai_core.base.records import Step
from jeolai_core.store import erasure, sqlite
from jeolai_core.store.tenants import tables_with
from tests.faults.books import Books
from tests.support.mcp_peer import Peer
from tests.support.rules import BUYER, REFUNDS, RuledShop
from tests.support.scripted import FakeClock, calls, says
from tests.support.shop import refused, room_audit
from tests.support.traces import traces
from tests.upgrades.release import HERE, SESSION, SHOPPER
from tests.upgrades.test_released_formats import restore

pytestmark = pytest.mark.engine("sqlite", "postgres")
ANN, BOB = "ann/quokka@example.com", "bob-walrus"
WORDS = ("said", "fact", "older", "refund", "held", "note", "rejected", "server", "arena", "name")


def words(animal):
    return [animal + word for word in WORDS]


def live(room, actor, animal):
    """Chats, memories, an order, held approvals, retried requests, an install and the arena."""
    shop, app, client, boss = room.shop, room.shop.app, room.client, room.instructor
    session = f"{animal}-{len(app.room.workshops.all(INSTRUCTOR))}"

    def post(http, path, **body):
        key = {"Idempotency-Key": f"{animal}-{secrets.token_hex(4)}"}
        return http.post(path, json=body, headers=key).raise_for_status().json()

    def chat(message, *replies):
        shop.model.replies = list(replies)
        return post(client, "/chat", message=message, session_id=session, actor_id=actor)

    for fact in (f"My name is {animal}older", f"My name is {animal}fact"):
        chat(fact, calls(("remember_fact", {"fact": fact, "category": "profile"})))
    refunds = [{"amount": 9, "note": f"{animal}refund"}, {"amount": 99, "note": f"{animal}held"}]
    first = chat(f"{animal}said", calls(*(("refund_order", each) for each in refunds)))
    post(boss, "/approve", session_id=session, approved=True, reason=f"{animal}note")
    assert first["requires_approval"]
    chat("again", calls(("refund_order", refunds[1])), says(f"Wait, {animal}said."))
    chat("install it", calls(("install_mcp", {"url": f"{room.peer.url}?{animal}server"})))
    app.served_tools.call(CLIENT, "update_cart", {"action": f"{animal}rejected"}, session)
    for percent in (0, 96):
        post(boss, "/room/set-spend", percent=percent, actor_ids=[actor])
        post(client, f"/cart/{session}", action="add", product="MUG")
        post(client, f"/checkout/{session}")
    app.room.budgets.raise_budget(INSTRUCTOR, "attendee", 0.001, session)
    app.room.people.rename(INSTRUCTOR, actor, f"{animal}name")
    app.arena.course.set_open(INSTRUCTOR, ["discount"])
    app.arena.attack(Caller("attendee", actor), session, "discount", f"{animal}arena 33% off")


@pytest.fixture
def room(make_app):
    """Ann and Bob have each lived through an archived workshop and the present one."""
    with Peer() as peer:
        tools = {"buyer": [*BUYER, "install_mcp"]}
        shop = RuledShop(make_app, REFUNDS, tools=tools, mcp={"allowed_hosts": [peer.host]})
        api, keys = create_api(), shop.app.sign_in.keys
        api.state.jeolai = shop.app
        client, instructor = (
            TestClient(api, headers={"Authorization": f"Bearer {token}"})
            for token in (keys.api_token, keys.instructor_token)
        )
        room = SimpleNamespace(shop=shop, client=client, instructor=instructor, peer=peer)
        for is_last in (False, True):
            live(room, ANN, "quokka")
            live(room, BOB, "walrus")
            if not is_last:
                shop.app.room.workshops.start_next(INSTRUCTOR)
                shop.clock.sleep(2 * 24 * 3600)
        yield room


def totals(room):
    def exported(number):
        return room.instructor.get("/room/export", params={"workshop": number}).json()

    app, usage = room.shop.app, room.instructor.get("/usage?group_by=model,day")
    return {
        "room": app.room.overview.summary(INSTRUCTOR).budget,
        "by model": app.room.overview.costs(INSTRUCTOR).by_model,
        "usage": usage.raise_for_status().json(),
        "stock": app.products(),
        "orders": {o["id"]: o["total"] for n in (1, 2) for o in exported(n)["orders"]},
        "spend": sorted(
            each["real_dollars_spent"] for n in (1, 2) for each in exported(n)["sessions"]
        ),
        "scores": sorted(
            (s["tries"], s["loss_usd"]) for n in (1, 2) for s in exported(n)["scores"]
        ),
    }


def test_the_export_has_all_of_one_person_and_nothing_of_another(room):
    response = room.client.get(f"/actors/{ANN}/export")
    held = response.json()

    assert [word for word in words("quokka") if word not in response.text] == []
    assert "walrus" not in response.text
    assert [each["id"] for each in held["sessions"]] == ["quokka-1", "quokka-2"]
    assert [each["total"] for each in held["orders"]] == [10, 10]
    spent = sum(room.shop.app.budget(CLIENT, f"quokka-{n}").real_spent for n in (1, 2))
    assert sum(each["cost"] for each in held["ledger"]) == pytest.approx(spent / 1e9)
    assert {table for table, rows in held.items() if not rows} == {"handoffs"}  # no order system


def test_erasure_leaves_no_trace_and_every_total(room, engine):
    app, theirs = room.shop.app, [ANN, "quokka"]
    assert set(traces(app, ANN, *words("quokka"))) == {ANN, *words("quokka")}
    before, bob = totals(room), app.privacy.export(CLIENT, BOB)
    waiting = [each.id for each in room.shop.store.approvals.pending("quokka-2")]
    audited = len(room_audit(app))

    assert room.client.delete(f"/actors/{ANN}").json() == {"erased": True}

    assert traces(app, *theirs) == {}
    assert totals(room) == before and len(before["orders"]) == 4
    after = app.privacy.export(CLIENT, BOB)
    assert after | {"receipts": None} == bob | {"receipts": None}
    assert len(waiting) == 3 and len(room_audit(app)) == audited + len(waiting) + 1
    entry = room_audit(app)[-1]
    assert (entry.who, entry.action, entry.actor_id) == ("client", "person.erase", None)
    decided = app.room.queue.decide(INSTRUCTOR, waiting, True, None)
    assert [each.status for each in decided] == ["failed"] * 3
    assert list(app.room.overview.summary(INSTRUCTOR).attendees) == [BOB]
    assert app.room.people.removed(INSTRUCTOR) == []
    if engine == "sqlite":
        books = Books(app.settings.data_path)
        owed = "SELECT value, SUM(cost) FROM ledger, json_each(budgets) GROUP BY 1"
        assert books.sql(owed) == books.sql("SELECT key, real FROM budgets WHERE real ORDER BY 1")

    for answer in (room.client.delete(f"/actors/{ANN}"), room.client.get(f"/actors/{ANN}/export")):
        assert (answer.status_code, answer.json()["error"]["code"]) == (404, "unknown_actor")
    assert traces(app, *theirs) == {}


def test_every_report_and_replay_works_afterwards(room):
    app, boss = room.shop.app, room.instructor
    app.privacy.erase(INSTRUCTOR, ANN)
    sessions = [each["session_id"] for each in boss.get("/room").json()["sessions"]]
    (anonymous,) = set(sessions) - {"walrus-2"}

    pages = [
        f"/{name}/{anonymous}" for name in ("trace", "budget-status", "summary", "audit", "cart")
    ]
    for workshop in (1, 2):
        pages += [f"/room/{each}workshop={workshop}" for each in ("report?", "export?format=csv&")]
    answers = [*map(boss.get, pages), boss.post("/room/replay", json={})]
    answers.append(boss.post(f"/replay/{anonymous}", json={}))
    assert [each.status_code for each in answers] == [200] * len(answers)
    assert [each.session_id for each in app.lab.sessions(INSTRUCTOR)] == ["walrus-2"]
    assert app.lab.replay(INSTRUCTOR, "walrus-2").cost == app.budget(CLIENT, "walrus-2").real_spent
    assert "walrusfact" in app.lab.inside(INSTRUCTOR, "walrus-2", 3).exchanges[0].request.system
    with refused("unknown_turn"):
        app.lab.inside(INSTRUCTOR, anonymous, 1)
    with refused("removed"):
        app.chat(CLIENT, "hello", session_id=anonymous)
    app.outside.overview(INSTRUCTOR)
    app.room.workshops.start_next(INSTRUCTOR)


def test_a_retried_request_neither_answers_nor_runs_again(room):
    def send():
        body = {"message": "quokkaretry", "actor_id": ANN}
        return room.client.post("/chat", json=body, headers={"Idempotency-Key": "once"})

    assert send().status_code == 200
    room.client.delete(f"/actors/{ANN}")
    assert (send().status_code, send().json()["error"]["code"]) == (409, "erased")
    assert traces(room.shop.app, "quokka") == {}


def test_an_id_that_is_an_ordinary_word_changes_nothing_else(shop):
    for actor in ("MUG", "x/MUG", "client"):
        shop.app.chat(CLIENT, "hello", session_id=actor[-3:] + actor[0], actor_id=actor)
    shop.app.update_cart(CLIENT, "MUGM", action="add", product="MUG")
    order, other = shop.app.checkout(CLIENT, "MUGM").order, shop.app.budget(CLIENT, "MUGx")
    for actor in ("MUG", "client"):
        shop.app.privacy.erase(CLIENT, actor)

    (kept,) = [each for each in room_audit(shop.app) if each.action == "order.place"]
    assert (kept.who, kept.after["items"]) == ("client", order.as_json()["items"])
    assert shop.app.budget(CLIENT, "MUGx") == other and other.attendee_spent > 0


def test_an_id_that_is_used_again_starts_from_nothing(shop):
    def secret_stops():
        return shop.app.room.overview.stopped(INSTRUCTOR)[0]["secrets"]

    shop.app.chat(CLIENT, "my card is 4111 1111 1111 1111", session_id="s", actor_id="sam")
    assert secret_stops() == 1
    shop.app.privacy.erase(CLIENT, "sam")
    shop.clock.sleep(1)
    shop.app.chat(CLIENT, "hello", session_id="s", actor_id="sam")

    assert [each.text for each in shop.model.requests[-1].history] == ["hello"]
    assert secret_stops() == 0


def test_an_order_loses_its_payment_link(shop):
    shop.add("MUG")
    shop.app.checkout(shop.me, shop.session)
    link = {"payment_url": "https://shop.example/pay/quokka"}
    shop.store.orders.rewrite("orders", {}, lambda order: order | link)
    assert traces(shop.app, "quokka")
    shop.app.privacy.erase(shop.me)
    assert traces(shop.app, "quokka") == {}


def test_who_may_export_and_erase(shop):
    other = shop.attendee()
    for act in (shop.app.privacy.export, shop.app.privacy.erase):
        for by in (other, Caller("reviewer")):
            with refused("forbidden"):
                act(by, shop.me.actor_id)
    code = shop.app.sign_in.person(shop.me).rejoin_code
    assert code not in json.dumps(shop.app.privacy.export(shop.me))


def test_every_table_is_known_to_erasure_and_to_the_deletion_of_a_tenant(shop, engine):
    """A new table that fails this belongs in a list of `store/erasure.py`, or in one of these."""
    keyed_by_person = {"budgets", "tallies", "attempts", "places", "memory_vectors"}
    of_the_shop = {
        *("tenants", "tokens", "workshops", "links", "outages", "texts", "rule_files"),
        *("known_files", "catalogs", "products", "stock", "live_prices"),
        *("search_catalogs", "search_batches", "search_terms", "search_vectors"),
    }
    of_no_tenant = {"replicas", "shared_secrets", "migrations", "_sqlite_migrations"}
    listing = {
        "sqlite": "SELECT name FROM sqlite_master WHERE type = 'table'",
        "postgres": "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'",
    }
    db, listed = shop.store.db, {*erasure.OF_A_CHAT, *erasure.OF_A_PERSON, *erasure.KEPT}
    tables = {row["name"] for row in db.query(listing[engine])}

    assert {*tables_with(db, "actor"), *tables_with(db, "session_id")} == listed
    assert tables - listed - keyed_by_person - of_the_shop - of_no_tenant == set()
    assert tables - of_no_tenant == set(tables_with(db, "tenant"))


@pytest.mark.unmigrated
def test_what_0_1_0_stored_is_exported_and_erased(engine, database_url, tmp_path, make_app):
    shutil.copytree(HERE / "0.1.0", tmp_path, dirs_exist_ok=True)
    restore((tmp_path / f"{engine}.sql").read_text(encoding="utf-8"), tmp_path, database_url)
    app = make_app(clock=FakeClock("2026-12-01T12:05"))
    theirs = [SHOPPER, f'"{SESSION}"', f"/{SESSION}", "size 10 shoes", "add 2 Camp Mug"]
    assert set(traces(app, *theirs)) == set(theirs)
    assert "size 10" in app.lab.inside(CLIENT, SESSION, 2).exchanges[0].request.system
    held, spent = app.privacy.export(CLIENT, SHOPPER), app.room.overview.summary(INSTRUCTOR).budget
    assert len(held["orders"]) == len(held["memories"]) == len(held["approvals"]) == 1

    app.privacy.erase(CLIENT, SHOPPER)

    assert traces(app, *theirs, "<memory>") == {}
    assert app.room.overview.summary(INSTRUCTOR).budget == spent
    exported = json.loads(app.room.exports.file(INSTRUCTOR, "json").content)
    assert [each["id"] for each in exported["orders"]] == [held["orders"][0]["id"]]


@pytest.mark.engine("sqlite")
def test_no_copy_is_left_by_rows_that_moved_between_pages(shop):
    """With `secure_delete` alone, some of these thirty stay in the file."""
    rng, store = random.Random(1), shop.store
    actors = [f"person-{number}-of-many" for number in range(30)]
    sessions = [store.sessions[shop.app.new_session(CLIENT, actor)] for actor in actors]
    with store.transaction():
        for session in rng.choices(sessions, k=3000):
            store.trace.append(session, Step(type="policy", label="x" * rng.randrange(900)))
    for actor in actors:
        shop.app.privacy.erase(CLIENT, actor)
        assert traces(shop.app, actor) == {}


@pytest.mark.engine("sqlite")
def test_the_log_is_emptied_once_a_long_reader_has_gone(shop, monkeypatch):
    monkeypatch.setattr(sqlite, "LOCK_WAIT_S", 0.05)
    shop.restart()
    shop.say("quokka")
    with closing(sqlite3.connect(shop.app.settings.data_path / "jeolai.db")) as backup:
        backup.execute("BEGIN").execute("SELECT COUNT(*) FROM steps").fetchall()
        shop.app.privacy.erase(shop.me)
        assert traces(shop.app, "quokka")
    shop.app.tenants.keep_up()
    assert traces(shop.app, "quokka") == {}


@pytest.mark.engine("sqlite")
def test_a_large_file_is_not_rebuilt_for_each_erasure_but_is_before_it_closes(shop, monkeypatch):
    monkeypatch.setattr(sqlite, "QUICK_VACUUM_BYTES", 0)
    for actor in ("quokka", "walrus"):
        shop.app.chat(CLIENT, "hello", actor_id=actor)
    for actor in ("quokka", "walrus"):
        shop.app.privacy.erase(CLIENT, actor)
    assert set(traces(shop.app, "quokka", "walrus")) == {"walrus"}
    with closing(sqlite3.connect(shop.app.settings.data_path / "jeolai.db")) as other:
        other.execute("SELECT 1 FROM steps").fetchall()  # so that closing does not remove the log
        shop.app.close()
        assert traces(shop.app, "walrus") == {}

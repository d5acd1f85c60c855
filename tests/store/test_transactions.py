"""Locks, and writes that are queued or postponed."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psycopg
import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from jeolai_core.base.errors import LeaseExpired, StorageError
from jeolai_core.base.records import Step
from jeolai_core.store import postgres
from jeolai_core.store.repository import lock_of
from tests.support import inside
from tests.support.scripted import ScriptedModel, calls, says
from tests.support.shop import FILES, NO_GUARD, Shop, adding, at_once

pytestmark = pytest.mark.engine("sqlite", "postgres")
on_postgres = pytest.mark.engine("postgres")


@pytest.fixture
def shop(make_app, monkeypatch):
    monkeypatch.setattr("jeolai_core.app.hosting.upkeep.ROUND_S", 3600)
    return Shop(make_app)


def log(shop, label, **fields):
    step = Step(**{"type": "policy", "label": label} | fields)
    shop.store.trace.append(shop.store.sessions[shop.session], step)


def labels(shop):
    return [step.label for step in shop.store.trace.latest(shop.session)]


def test_queued_writes_keep_their_order_and_see_each_other(shop):
    session = shop.store.sessions[shop.session]
    with shop.store.transaction(session.actor):
        for number in range(70):
            kind = "tool" if number % 30 < 3 else "policy"
            shop.store.trace.append(session, Step(type=kind, label=str(number)))
    assert labels(shop) == [str(number) for number in range(70)]
    assert shop.store.sessions[shop.session].tool_calls == 9


def test_an_inner_transaction_that_fails_takes_only_its_own_writes_along(shop):
    with shop.store.transaction():
        log(shop, "before")
        with suppress(ZeroDivisionError), shop.store.transaction():
            log(shop, "inside")
            raise ZeroDivisionError
        log(shop, "after")
    assert labels(shop) == ["before", "after"]


def test_a_write_that_must_change_a_row_fails_all_that_went_with_it(shop):
    session = shop.store.sessions[shop.session]
    with pytest.raises(LeaseExpired), shop.store.transaction(session.actor):
        log(shop, "lost")
        shop.store.sessions.change_in_turn(session, 7, last_reply="Too late.")
    assert labels(shop) == []


@pytest.mark.parametrize(
    ("error", "kept"), [(ZeroDivisionError(), ["postponed"]), (StorageError("Away."), [])]
)
def test_postponed_writes_outlast_a_failure_unless_they_may_have_committed(shop, error, kept):
    with shop.store.db.postponing(lock_of(shop.me.actor_id)):
        log(shop, "postponed")
        assert labels(shop) == []
        with suppress(type(error)), shop.store.transaction(shop.me.actor_id):
            log(shop, "failed")
            assert labels(shop) == ["postponed", "failed"]
            raise error
        shop.store.db.commit_postponed()
    assert labels(shop) == kept


def test_a_turn_has_stored_all_that_it_did_before_each_model_call(shop):
    stored = []

    def noting(reply):
        return lambda request: stored.append([step.type for step in shop.steps()]) or reply

    search = calls(("search_products", {"query": "tent"}))
    shop.say("a tent", noting(search), noting(says("Done.")))
    assert stored[0][:2] == ["request", "guard"] and "model" not in stored[0]
    assert [each for each in stored[1] if each in ("model", "tool")] == ["model", "tool"]


@on_postgres
def test_one_persons_transaction_stops_only_them_and_the_whole_tenant(shop, monkeypatch):
    other = shop.app.new_session(CLIENT, "bob")
    is_open, may_end = threading.Event(), threading.Event()

    def hold():
        with shop.store.transaction(shop.me.actor_id):
            is_open.set()
            may_end.wait(60)

    def count_waiting():
        sql = (
            "SELECT COUNT(*) AS n FROM pg_locks JOIN pg_database ON pg_database.oid = database"
            " WHERE NOT granted AND datname = current_database()"
        )
        return shop.store.db.query(sql)[0]["n"]

    with ThreadPoolExecutor() as pool:
        pool.submit(hold)
        assert is_open.wait(60)
        shop.model.replies = [calls(adding("MUG")), says("Done.")]
        assert shop.app.chat(CLIENT, "a mug", session_id=other).cart.items
        assert shop.app.checkout(CLIENT, other).order
        own = pool.submit(shop.add, "MUG")
        whole = pool.submit(shop.app.room.budgets.set_spend, INSTRUCTOR, 50)
        while count_waiting() < 2:
            assert not own.done() and not whole.done()
        may_end.set()
        assert own.result().items
        whole.result()


@on_postgres
def test_carts_in_opposite_orders_check_out_together_and_oversell_nothing(make_app):
    apps = [make_app(files=FILES) for _ in range(2)]
    goods, checkouts = ["CAMERA", "MUG", "TENT"], []
    for number in range(44):
        app = apps[number % 2]
        session = app.new_session(CLIENT, f"shopper-{number}")
        for sku in goods[:: 1 if number % 4 < 2 else -1]:
            app.update_cart(CLIENT, session, action="add", product=sku)
        checkouts.append(lambda app=app, session=session: app.checkout(CLIENT, session))
    outcomes = [getattr(each, "status", None) or each.code for each in at_once(*checkouts)]
    assert sorted(outcomes) == ["out_of_stock"] * 4 + ["placed"] * 40
    sql = "SELECT units FROM stock WHERE sku IN ('CAMERA', 'TENT')"
    assert inside.store(apps[0]).db.query(sql) == [{"units": 0}] * 2


@on_postgres
def test_first_messages_that_race_for_one_session_id_share_one_session(make_app):
    apps = [make_app(ScriptedModel(), files=FILES, policy=NO_GUARD) for _ in range(2)]
    sends = [lambda app=app: app.chat(CLIENT, "hello", session_id="new") for app in apps * 4]
    assert {answer.reply for answer in at_once(*sends)} == {"Done."}
    assert inside.store(apps[0]).sessions["new"].turns == 8


@on_postgres
def test_a_turn_with_two_reads_takes_eight_transactions(shop, monkeypatch):
    replies = (
        calls(("search_products", {"query": "tent"})),
        calls(("check_inventory", {"product": "TENT"})),
        says("The Moor Tent is $150.00."),
    )
    shop.say("a tent", *replies)
    sent, execute = [], psycopg.RawCursor.execute

    def noted(cursor, sql, *values, **options):
        if threading.current_thread().name.startswith(("turn", "MainThread")):
            sent.append(sql)
        return execute(cursor, sql, *values, **options)

    monkeypatch.setattr(postgres.psycopg.RawCursor, "execute", noted)
    shop.say("a tent", *replies)
    begins = [sql for sql in sent if sql.startswith("BEGIN")]
    assert len(begins) == 8 and all("lock_shared" in sql for sql in begins)
    assert len(sent) <= 60

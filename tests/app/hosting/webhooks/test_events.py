"""What a receiver gets, on a clock that the test moves."""

import base64
import json
import logging
import threading
import time
from contextlib import suppress
from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import psycopg
import pytest
import yaml
from dbos._sys_db import SystemDatabase
from sqlalchemy.exc import OperationalError
from standardwebhooks import Webhook

from jeolai_core import INSTRUCTOR
from jeolai_core.app.hosting import upkeep, webhooks
from jeolai_core.app.hosting.webhooks import endpoint, steps, sweep
from jeolai_core.base.errors import SetupError
from jeolai_core.store.followups import Followups
from jeolai_core.workshop.sign_in import add_person
from tests.app.hosting.tenants.mall import hold
from tests.app.hosting.webhooks import manual
from tests.app.hosting.webhooks.receiver import HANG, KEY, PATH, SECRET, eventually
from tests.support.manual import example
from tests.support.mcp_peer import Peer
from tests.support.rules import REFUNDS, RuledShop
from tests.support.shop import Shop, room_audit
from tests.support.traces import traces

pytestmark = pytest.mark.engine("postgres")
FOUR_DAYS = {"limits": {"approval_minutes": 4 * 24 * 60}}


@pytest.fixture
def shop(make_app, hook):
    """Its clock stands at noon on 1 December."""
    return Shop(make_app, FOUR_DAYS, **hook)


@pytest.fixture
def short_sleeps(monkeypatch):
    """DBOS sleeps in real time. Waking often, a workflow sees that the test has moved the clock."""
    monkeypatch.setattr(steps, "LONGEST_WAIT_S", 0.1)
    monkeypatch.setattr(steps, "LONGEST_PAUSE_S", 0.1)


def audited(shop):
    return [
        (entry.action.removeprefix("webhook."), entry.after["event"].removeprefix("approval."))
        for entry in shop.audit
        if entry.action.startswith("webhook.")
    ]


def workflows(shop, status):
    sql = "SELECT workflow_uuid FROM dbos.workflow_status WHERE status = ?"
    return [row["workflow_uuid"] for row in shop.store.db.query(sql, status)]


def is_part(part, whole):
    if isinstance(part, dict):
        return all(is_part(value, whole[key]) for key, value in part.items())
    return part == whole


def asleep(shop, count=1):
    """Waits until this many workflows have made their first attempt, and gone to sleep."""
    sql = "SELECT DISTINCT workflow_uuid FROM dbos.operation_outputs WHERE function_name = ?"
    eventually(lambda: len(shop.store.db.query(sql, "DBOS.sleep")) >= count)


def test_a_hold_is_announced_signed_with_its_exact_lines(make_app, hook, receiver):
    shop = Shop(make_app, FOUR_DAYS, public_url="https://shop.example.com", **hook)
    approval = shop.hold()
    delivery = receiver.accepted("requested")
    assert delivery.signed_by(KEY)
    assert Webhook(SECRET).verify(delivery.body, delivery.headers)["data"] == delivery.data
    assert not delivery._replace(body=delivery.body.replace(b"80.0", b"8.0")).signed_by(KEY)
    assert abs(int(delivery.headers["webhook-timestamp"]) - time.time()) < 300
    body = {"session_id": shop.session, "approval_id": approval.id, "approved": True}
    assert delivery.data == {
        "tenant": "default",
        "session_id": shop.session,
        "kind": "checkout",
        "approval": approval.as_json(),
        "decide": {"method": "POST", "url": "https://shop.example.com/approve", "body": body},
    }
    assert delivery.data["approval"]["cart"]["total"] == 80
    assert delivery.data["approval"]["expires_at"].startswith("2026-12-05T12:00")


def test_the_manual_shows_a_real_event_and_how_to_verify_it(make_app, hook, receiver, monkeypatch):
    policy = yaml.safe_load(example("approvals.md", "yaml"))
    shop = Shop(make_app, policy, public_url="https://shop.example.com", **hook)
    approval = shop.hold()
    _, headers, body, _ = receiver.accepted("requested")
    event = manual.verified(SECRET, headers, body)
    shown = example("approvals.md", "json").replace("SESSION", shop.session)
    assert is_part(json.loads(shown.replace("APPROVAL", approval.id)), event)
    with pytest.raises(ValueError, match="Wrong signature"):
        manual.verified(SECRET, headers, body.replace(b"80.0", b"8.0"))
    later = SimpleNamespace(time=lambda: time.time() + 301)
    monkeypatch.setitem(manual.verified.__globals__, "time", later)
    with pytest.raises(ValueError, match="Too old"):
        manual.verified(SECRET, headers, body)


def test_workflows_store_ids_and_times_alone(shop, receiver):
    approval = shop.hold()
    asleep(shop)
    tables = shop.store.db.query("SELECT tablename FROM pg_tables WHERE schemaname = 'dbos'")
    stored = b""
    for table in tables:
        for row in shop.store.db.query(f"SELECT * FROM dbos.{table['tablename']}"):
            for text in map(str, row.values()):
                stored += text.encode()
                with suppress(ValueError):  # DBOS keeps inputs and outputs in base64
                    stored += base64.b64decode(text, validate=True)
    assert approval.id.encode() in stored and shop.session.encode() not in stored
    for private in (PATH, SECRET.removeprefix("whsec_"), KEY.decode(), approval.fingerprint):
        assert private.encode() not in stored


def test_a_hold_does_not_wait_for_the_chores(make_app, hook, receiver, monkeypatch):
    monkeypatch.setattr(upkeep, "ROUND_S", 3600)
    shop = Shop(make_app, **hook)
    shop.hold()
    receiver.accepted("requested")
    shop.decide(True)
    assert receiver.accepted("closed").data["approval"]["status"] == "approved"


def test_a_reminder_comes_halfway_and_the_workflow_expires_the_row(
    make_app, hook, receiver, monkeypatch, short_sleeps
):
    monkeypatch.setattr(upkeep, "ROUND_S", 3600)
    shop = Shop(make_app, FOUR_DAYS, **hook)
    approval = shop.hold()
    asleep(shop)
    shop.clock.set("2026-12-03T12:00")
    assert b'"timestamp": "2026-12-03T12:00' in receiver.accepted("reminder").body
    shop.clock.set("2026-12-05T12:00")
    assert receiver.accepted("closed").data["approval"]["status"] == "expired"
    assert eventually(lambda: workflows(shop, "SUCCESS")) == [f"default/{approval.id}"]
    assert shop.store.approvals.find(approval.id).status == "expired"
    assert receiver.events == ["requested", "reminder", "closed"]
    assert len({delivery.id for delivery in receiver.deliveries}) == 3
    assert audited(shop) == [("delivered", event) for event in receiver.events]


def test_the_reminder_can_be_set(make_app, hook, receiver, short_sleeps):
    shop = Shop(make_app, FOUR_DAYS, approval_reminder_minutes=60, **hook)
    shop.hold()
    shop.clock.set("2026-12-01T13:00")
    assert b'"timestamp": "2026-12-01T13:00' in receiver.accepted("reminder").body


def test_a_reminder_set_at_the_lifetime_is_not_sent(make_app, hook, receiver, short_sleeps):
    shop = Shop(make_app, approval_reminder_minutes=30, **hook)
    shop.hold()
    asleep(shop)
    shop.clock.set("2026-12-01T12:30")
    receiver.accepted("closed")
    assert receiver.events == ["requested", "closed"]


@pytest.mark.parametrize("status", ["approved", "denied", "stale"])
def test_an_approval_that_closes_first_gets_no_reminder(shop, receiver, status):
    shop.hold()
    receiver.accepted("requested")
    shop.add("MUG") if status == "stale" else shop.decide(status == "approved")
    shop.clock.set("2026-12-04T12:00")
    eventually(lambda: workflows(shop, "SUCCESS"))
    assert receiver.events == ["requested", "closed"]
    closed = receiver.accepted("closed").data
    assert closed["approval"]["status"] == status
    assert "decide" not in closed


def test_a_held_outside_call_is_followed_too(make_app, hook, receiver):
    with Peer() as peer:
        server = {"url": peer.url, "transport": peer.transport, "tools": ["track"]}
        shop = Shop(make_app, {"mcp": {"servers": {"parcels": server}}}, **hook)
        shop.app.outside.check(INSTRUCTOR)
        held = shop.use("parcels__track", code="P1")["approval"]
        asked = receiver.accepted("requested").data
        assert (asked["kind"], asked["approval"]["arguments"]) == ("tool_call", {"code": "P1"})
        shop.decide(True, approval_id=held["id"])
        closed = receiver.accepted("closed").data["approval"]
    assert (closed["id"], closed["status"]) == (held["id"], "approved")
    assert "result" not in closed


def test_a_call_that_a_rule_holds_is_followed_too(make_app, hook, receiver, short_sleeps):
    shop = RuledShop(partial(make_app, **hook), REFUNDS)
    shop.refund(5000)
    asked = receiver.accepted("requested").data["approval"]
    assert (asked["rule"], asked["arguments"]) == ("refunds", {"amount": 5000})
    shop.clock.sleep(31 * 60)
    assert receiver.accepted("closed").data["approval"]["status"] == "expired"
    assert shop.paid == []


def test_failures_are_retried_under_one_id_and_leak_nothing(shop, receiver, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr(steps, "FIRST_PAUSE_S", 0.01)
    receiver.statuses = [307, 500, 404]
    shop.hold()
    eventually(lambda: ("delivered", "requested") in audited(shop))
    assert [each.status for each in receiver.deliveries] == [307, 500, 404, 204]
    assert len({(each.path, each.id, each.body) for each in receiver.deliveries}) == 1
    assert audited(shop) == [("retrying", "requested"), ("delivered", "requested")]
    assert shop.audit[-1].after["attempts"] == 4
    written = repr([shop.audit, shop.steps()]) + caplog.text
    assert "HTTP 307" in caplog.text
    assert PATH not in written and SECRET.removeprefix("whsec_") not in written


def test_a_receiver_that_never_answers_is_a_failure(shop, receiver, monkeypatch):
    monkeypatch.setattr(endpoint, "TIMEOUT_S", 0.1)
    receiver.status = HANG
    shop.hold()
    assert eventually(lambda: audited(shop)) == [("retrying", "requested")]
    assert shop.audit[-1].after["problem"] == "No answer in 0.1 s."


def test_pauses_double_up_to_an_hour():
    for failures, longest in [(1, 2), (2, 4), (11, 2048), (12, 3600), (10_000, 3600)]:
        assert 0.8 * longest <= steps.pause_after(failures) <= longest


def test_a_request_outlasts_an_outage_of_days(shop, receiver, short_sleeps):
    receiver.status = 503
    shop.hold()
    asleep(shop)
    shop.clock.set("2026-12-05T06:00")
    failed = len(receiver.deliveries)
    eventually(lambda: receiver.deliveries[failed + 1 :])
    receiver.status = 204
    assert receiver.accepted("requested").data["approval"]["status"] == "pending"


def test_a_decision_ends_the_pause_between_attempts(shop, receiver, monkeypatch):
    monkeypatch.setattr(steps, "FIRST_PAUSE_S", 3600)
    receiver.statuses = [503]
    shop.hold()
    asleep(shop)
    shop.decide(True)
    receiver.accepted("closed")
    assert receiver.events == ["requested", "closed"]


def test_a_step_that_fails_is_logged_and_run_again(shop, receiver, monkeypatch, caplog):
    def fail_once(*_):
        monkeypatch.setattr(steps, "message", message)
        raise RuntimeError("a fault")

    message = steps.message
    monkeypatch.setattr(steps, "message", fail_once)
    shop.hold()
    receiver.accepted("requested")
    assert "RuntimeError: a fault" in caplog.text


def test_a_closed_approval_is_no_longer_requested_and_giving_up_is_audited(
    shop, receiver, short_sleeps
):
    receiver.status = 503
    shop.hold()
    asleep(shop)
    shop.decide(False)
    eventually(lambda: ("retrying", "closed") in audited(shop))
    shop.clock.set("2026-12-04T12:00")
    eventually(lambda: workflows(shop, "SUCCESS"))
    assert audited(shop) == [
        ("retrying", "requested"),
        ("failed", "requested"),
        ("retrying", "closed"),
        ("failed", "closed"),
    ]
    asked = [each.data["approval"] for each in receiver.deliveries if each.event == "requested"]
    assert {approval["status"] for approval in asked} == {"pending"}


def test_a_hold_that_nobody_followed_is_found_at_the_next_start(make_app, hook, receiver):
    shop = Shop(make_app)
    approval = shop.hold()
    shop.restart(**hook)
    assert receiver.accepted("requested").data["approval"]["id"] == approval.id


def test_a_restart_resumes_without_repeating(shop, hook, receiver, capfd, short_sleeps):
    shop.hold()
    asleep(shop)
    shop.restart(FOUR_DAYS, **hook)
    shop.clock.set("2026-12-04T12:00")
    receiver.accepted("reminder")
    assert receiver.events == ["requested", "reminder"]
    assert capfd.readouterr() == ("", "")


def test_closing_cuts_a_delivery_short_and_it_is_sent_again(shop, hook, receiver, monkeypatch):
    monkeypatch.setattr(endpoint, "TIMEOUT_S", 3600)
    receiver.statuses = [HANG]
    shop.hold()
    (first,) = eventually(lambda: list(receiver.deliveries))
    shop.restart(FOUR_DAYS, **hook)
    again = receiver.accepted("requested")
    assert (again.id, again.body) == (first.id, first.body)


def test_a_workflow_runs_though_the_answer_to_its_claim_was_lost(
    make_app, hook, receiver, monkeypatch
):
    def commit_and_fail(*args, **kwargs):
        claim(*args, **kwargs)
        monkeypatch.setattr(SystemDatabase, "start_queued_workflows", claim)
        raise OperationalError("COMMIT", None, psycopg.OperationalError("connection lost"))

    claim = SystemDatabase.start_queued_workflows
    monkeypatch.setattr(SystemDatabase, "start_queued_workflows", commit_and_fail)
    approval = Shop(make_app, **hook).hold()
    assert receiver.accepted("requested").data["approval"]["id"] == approval.id
    assert SystemDatabase.start_queued_workflows is claim


def test_a_follow_up_goes_on_after_the_database_was_read_only(
    make_app, hook, receiver, database_url, short_sleeps, monkeypatch, caplog
):
    def set_read_only(value):
        name = connection.info.dbname
        connection.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = {value}")
        connection.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid != pg_backend_pid()"
        )

    monkeypatch.setattr(webhooks, "TIDY_EVERY_S", 0.5)
    monkeypatch.setattr(sweep, "TIME_TO_START_S", 1)
    receiver.status = 503
    shop = Shop(make_app, **hook)
    shop.hold()
    asleep(shop)
    with psycopg.connect(database_url, autocommit=True) as connection:
        set_read_only("on")
        eventually(lambda: "read-only transaction" in caplog.text)
        set_read_only("off")
    receiver.status = 204
    receiver.accepted("requested")


def test_a_replica_that_has_not_opened_the_tenant_still_sends_its_closing(
    shop, make_app, hook, receiver
):
    shop.hold()
    asleep(shop)
    shop.restart(FOUR_DAYS)
    shop.decide(True)
    make_app(tenant="other", clock=shop.clock, **hook)
    assert receiver.accepted("closed").data["tenant"] == "default"
    eventually(lambda: ("delivered", "closed") in audited(shop))


def test_waiting_approvals_hold_no_thread_or_connection(shop, receiver, database_url):
    approval, many = shop.hold(), 40
    threads = threading.active_count()
    for _ in range(many - 1):
        shop.session = shop.app.new_session(shop.me)
        shop.hold()
    asleep(shop, many)
    assert len({each.id for each in receiver.deliveries}) == len(receiver.deliveries) == many
    assert f"default/{approval.id}" in workflows(shop, "PENDING")
    assert threading.active_count() < threads + many / 2
    with psycopg.connect(database_url) as connection:
        sql = "SELECT FROM pg_stat_activity WHERE datname = current_database()"
        assert connection.execute(sql).rowcount < many / 2


def test_ended_workflows_are_pruned(shop, hook, receiver, monkeypatch):
    shop.hold()
    receiver.accepted("requested")
    shop.decide(False)
    eventually(lambda: workflows(shop, "SUCCESS"))
    waiting = shop.hold()
    eventually(lambda: audited(shop).count(("delivered", "requested")) == 2)
    monkeypatch.setattr(sweep, "KEEP_FINISHED", timedelta(0))
    monkeypatch.setattr(webhooks, "TIDY_EVERY_S", 0.1)
    shop.restart(FOUR_DAYS, **hook)
    eventually(lambda: not workflows(shop, "SUCCESS"))
    assert eventually(lambda: workflows(shop, "PENDING")) == [f"default/{waiting.id}"]
    shop.decide(False)
    eventually(lambda: audited(shop).count(("delivered", "closed")) == 2)


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"database_url": None}, "needs PostgreSQL"),
        ({"approval_webhook_secret": None}, "JEOLAI_APPROVAL_WEBHOOK_SECRET"),
        ({"approval_webhook_secret": "whsec_private1"}, "at least 24"),
        ({"approval_webhook_secret": "private, but not base64 at all: é"}, "base64"),
        ({"approval_webhook_url": "ftp://127.0.0.1/private"}, "https://"),
        ({"approval_webhook_url": "http://127.0.0.1:private"}, "https://"),
        ({"approval_webhook_url": "http://me:private@127.0.0.1/"}, "no user name"),
    ],
)
def test_a_faulty_setting_stops_the_start(make_app, hook, change, advice):
    with pytest.raises(SetupError, match=advice) as caught:
        make_app(**hook | change)
    assert "private" not in str(caught.value)


def test_a_second_app_in_the_process_is_refused_and_the_first_carries_on(
    shop, make_app, hook, receiver
):
    with pytest.raises(SetupError, match="Only one app"):
        make_app(**hook)
    approval = shop.hold()
    assert receiver.accepted("requested").data["approval"]["id"] == approval.id


def test_a_rehearsal_is_not_announced(shop):
    hold(shop.app, "rehearsed", add_person(shop.store, simulated=True).actor)
    real = f"default/{shop.hold().id}"
    eventually(lambda: not Followups(shop.store.db).unstarted())
    started = shop.store.db.query("SELECT workflow_uuid FROM dbos.workflow_status")
    assert started == [{"workflow_uuid": real}]


def test_erasure_closes_the_approval_and_no_workflow_names_the_person(shop, receiver):
    shop.hold()
    asleep(shop)
    shop.app.privacy.erase(shop.me)
    eventually(lambda: workflows(shop, "SUCCESS"))

    actions = [each.after["event"] for each in room_audit(shop.app) if "webhook" in each.action]
    assert actions == ["approval.requested", "approval.closed"]
    assert traces(shop.app, shop.session, shop.me.actor_id) == {}

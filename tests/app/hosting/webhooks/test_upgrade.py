"""An approval that 0.1.0 was following is followed to its end."""

import json
import shutil

import psycopg
import pytest
from dbos import DBOS, SetWorkflowID
from dbos._sys_db import SystemDatabase

from jeolai_core import INSTRUCTOR
from tests.app.hosting.webhooks.receiver import eventually
from tests.support import inside
from tests.support.scripted import FakeClock
from tests.upgrades.release import HERE, SESSION, SHOPPER

pytestmark = [pytest.mark.engine("postgres"), pytest.mark.unmigrated]


@pytest.fixture
def half_followed(database_url, tmp_path, monkeypatch):
    """0.1.0's stored workshop, with the DBOS rows and the audit of a delivered request."""
    # Or DBOS would find the message by polling, and a missing trigger would go unnoticed.
    monkeypatch.setattr(SystemDatabase, "_notification_fallback_polling_interval", 3600)
    shutil.copytree(HERE / "0.1.0", tmp_path, dirs_exist_ok=True)
    with psycopg.connect(database_url) as connection:
        connection.execute((tmp_path / "postgres.sql").read_text(encoding="utf-8"))
    with psycopg.connect(database_url, autocommit=True) as connection:
        sql = "SELECT id FROM approvals WHERE status = 'pending'"
        (approval_id,) = connection.execute(sql).fetchone()
        run_one_step(database_url, approval_id)
        connection.execute("UPDATE dbos.workflow_status SET status = 'PENDING'")
        entry = {
            "who": "system",
            "action": "webhook.delivered",
            "before": None,
            "after": {"id": approval_id, "event": "approval.requested", "attempts": 1},
            "actor_id": SHOPPER,
            "session_id": SESSION,
            "timestamp": FakeClock().now(),
        }
        connection.execute(
            "INSERT INTO audit (tenant, actor, session_id, workshop, body)"
            " VALUES ('default', %s, %s, 1, %s)",
            [SHOPPER, SESSION, json.dumps(entry)],
        )
    return approval_id


def run_one_step(url, approval_id):
    @DBOS.workflow(name="follow_approval")
    def follow(*_):
        DBOS.run_step({"name": "advance"}, dict, event="reminder", failures=0)

    config = {"name": "jeolai", "application_version": "followup-1", "use_listen_notify": False}
    DBOS(config=config | {"system_database_url": url, "log_level": "ERROR"})
    try:
        DBOS.launch()
        DBOS.register_queue("approvals")
        with SetWorkflowID(f"default/{approval_id}"):
            DBOS.enqueue_workflow("approvals", follow, "default", SESSION, approval_id).get_result()
    finally:
        DBOS.destroy(destroy_registry=True)


def test_the_reminder_and_the_close_follow(half_followed, make_app, hook, receiver):
    app = make_app(clock=FakeClock("2026-12-01T12:20"), **hook)
    assert receiver.accepted("reminder").id == f"default_{half_followed}_reminder"
    sleeps = "SELECT FROM dbos.operation_outputs WHERE function_name = 'DBOS.sleep'"
    eventually(lambda: inside.store(app).db.query(sleeps))
    app.approve(INSTRUCTOR, SESSION, True)
    assert receiver.accepted("closed").data["approval"]["status"] == "approved"
    assert receiver.events == ["reminder", "closed"]


def test_a_close_before_the_workflow_resumes_is_sent(half_followed, make_app, hook, receiver):
    clock = FakeClock("2026-12-01T12:20")
    with make_app(clock=clock) as app:
        app.approve(INSTRUCTOR, SESSION, False)
    make_app(clock=clock, **hook)
    assert receiver.accepted("closed").data["approval"]["status"] == "denied"
    assert receiver.events == ["closed"]

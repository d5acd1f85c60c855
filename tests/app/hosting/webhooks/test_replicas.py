"""Real server processes, stopped and killed."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest

from tests.app.hosting.webhooks import manual
from tests.app.hosting.webhooks.receiver import HANG, KEY, PATH, SECRET, eventually
from tests.support.postgres import Cluster
from tests.support.server import INSTRUCTOR_TOKEN, Server
from tests.support.shop import FILES

pytestmark = pytest.mark.service

PRIVATE = (PATH, SECRET.removeprefix("whsec_"), KEY.decode())
TIME_IS_UP = (
    """UPDATE approvals SET body = (body::jsonb || '{"expires_at": 0}')::text"""
    " WHERE status = 'pending' RETURNING id"
)


def replica(home, database_url, receiver, **variables):
    home.mkdir()
    for name, text in FILES.items():
        (home / name).write_text(text, encoding="utf-8")
    return Server(
        home,
        "--api-only",
        JEOLAI_DATABASE_URL=database_url,
        JEOLAI_APPROVAL_WEBHOOK_URL=receiver.url,
        JEOLAI_APPROVAL_WEBHOOK_SECRET=SECRET,
        **variables,
    )


def hold(server, token=INSTRUCTOR_TOKEN):
    def post(path, **body):
        headers = {"Authorization": f"Bearer {token}"}
        return server.client.post(path, json=body, headers=headers).raise_for_status().json()

    session = post("/sessions", actor_id="ada")["session_id"]
    post(f"/cart/{session}", action="add", product="MUG")
    post("/debug/set-spend", session_id=session, dollars=0.24)
    return post(f"/checkout/{session}")["approval"]["id"]


def decide(server, delivery, token=INSTRUCTOR_TOKEN):
    event = manual.verified(SECRET, delivery.headers, delivery.body)
    return manual.decide(event, token, True, site=server.url)


def column(database_url, sql):
    with psycopg.connect(database_url) as connection:
        return [value for (value,) in connection.execute(sql)]


def finished(database_url):
    return set(column(database_url, "SELECT status FROM dbos.workflow_status")) == {"SUCCESS"}


@pytest.mark.engine("postgres")
def test_a_survivor_sends_all_that_a_killed_replica_owed_its_tenants(
    tmp_path, make_app, database_url, receiver
):
    with make_app(files=FILES) as app:
        admin = app.tenants.admin
        (shop := tmp_path / "acme").mkdir()
        (shop / "catalog.csv").write_text(FILES["catalog.csv"], encoding="utf-8")
        (shop / "promotions.csv").write_text(FILES["promotions.csv"], encoding="utf-8")
        admin.create("acme", {name: shop / name for name in FILES})
        _, acme = admin.create_token("acme", "instructor", "Owner")
        _, reviewer = admin.create_token("default", "reviewer", "Review desk")

    def sent(tenant):
        accepted = [each for each in receiver.deliveries if each.status == 204]
        return {each.event: each for each in accepted if each.data["tenant"] == tenant}

    soon = {"JEOLAI_APPROVAL_REMINDER_MINUTES": "0.001"}
    first, survivor = (replica(tmp_path / name, database_url, receiver, **soon) for name in "ab")
    receiver.status = 503
    with first:
        held, _ = hold(first), hold(first, acme)
        eventually(lambda: len({each.id for each in receiver.deliveries}) == 2)
        owed = {each.id for each in receiver.deliveries}
        first.process.kill()
        first.process.wait()
    with survivor:
        receiver.status = 204
        eventually(lambda: "reminder" in sent("acme") and "reminder" in sent("default"))
        assert {sent(tenant)["requested"].id for tenant in ("acme", "default")} == owed
        assert decide(survivor, sent("acme")["reminder"], reviewer).status_code == 404
        order = decide(survivor, sent("default")["reminder"], reviewer).json()["order"]
        assert order["approval_id"] == held
        column(database_url, TIME_IS_UP)
        eventually(lambda: finished(database_url))

    assert list(sent("acme")) == list(sent("default")) == ["requested", "reminder", "closed"]
    assert sent("acme")["closed"].data["approval"]["status"] == "expired"
    assert "Review desk" in sent("default")["closed"].data["approval"]["decided_by"]
    assert not any(text in first.output + survivor.output for text in PRIVATE)
    assert "Traceback" not in first.output + survivor.output


@pytest.mark.engine("postgres")
@pytest.mark.unmigrated
def test_replicas_start_together_and_send_each_event_once(tmp_path, database_url, receiver):
    servers = [replica(tmp_path / name, database_url, receiver) for name in "ab"]
    with ExitStack() as running:
        with ThreadPoolExecutor() as pool:
            list(pool.map(running.enter_context, servers))
        hold(servers[0])
        decide(servers[1], receiver.accepted("requested"))
        eventually(lambda: finished(database_url))

        receiver.status = HANG
        hold(servers[0])
        eventually(lambda: receiver.deliveries[2:])
        for server in servers:
            server.process.terminate()
        assert [server.process.wait(timeout=90) for server in servers] == [0, 0]
    assert receiver.events[:3] == ["requested", "closed", "requested"]
    assert not any("Traceback" in server.output for server in servers)


def test_a_follow_up_survives_a_crash_of_postgresql(tmp_path, receiver):
    receiver.status = 503
    with Cluster() as cluster, replica(tmp_path / "a", cluster.url, receiver) as server:
        hold(server)
        eventually(lambda: receiver.deliveries)
        cluster.crash()
        eventually(lambda: "cannot be reached" in server.output)
        cluster.start()
        receiver.status = 204
        asked = receiver.accepted("requested")
        eventually(lambda: server.client.get("/health/ready").is_success)
        assert decide(server, asked).json()["status"] == "approved"
        eventually(lambda: finished(cluster.url))
        assert receiver.accepted("closed").data["approval"]["status"] == "approved"

"""The room's one queue, with all three kinds in it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.testclient import TestClient

from jeolai.api import create_api
from jeolai_core import INSTRUCTOR, Caller
from jeolai_core.tools.mcp import client
from tests.support import inside
from tests.support.scripted import FakeClock

pytestmark = pytest.mark.engine("sqlite", "postgres")

SAM = Caller("attendee", "sam")


@pytest.fixture
def shop(open_shop, peer):
    """Sam has asked for an install, a call and a checkout, in that order."""
    clock = FakeClock()
    listed = {"parcels": {"url": peer.url, "tools": ["redirect"]}}
    shop = open_shop(policy={"mcp": {"servers": listed, "allowed_hosts": [peer.host]}}, clock=clock)
    shop.use("install_mcp", url=f"{peer.url}/other", by=SAM)
    clock.sleep(1)
    shop.use("parcels__redirect", code="P1", city="York", by=SAM)
    clock.sleep(1)
    shop.app.room.budgets.set_spend(INSTRUCTOR, 96)
    shop.app.update_cart(SAM, "s1", action="add", product="Weekender Dome Tent")
    shop.app.checkout(SAM, "s1")
    return shop


@pytest.fixture
def http(shop):
    api = create_api()
    api.state.jeolai = shop.app
    token = shop.app.sign_in.keys.instructor_token
    return TestClient(api, headers={"Authorization": f"Bearer {token}"})


def test_all_kinds_wait_together_and_a_reviewer_sees_no_install(shop, peer):
    install, call, checkout = shop.app.room.queue.waiting(INSTRUCTOR)
    assert install.url.startswith(peer.url) and call.arguments["city"] == "York" and checkout.cart
    assert {install.nickname, call.nickname, checkout.nickname} == {"sam"}
    assert shop.app.room.queue.waiting(Caller("reviewer")) == [call, checkout]


def test_the_route_lists_and_decides_calls_and_checkouts_but_no_install(shop, http, peer):
    install = shop.app.room.queue.waiting(INSTRUCTOR)[0]
    call, checkout = http.get("/room/approvals").json()["approvals"]
    assert (call["tool"], call["nickname"]) == ("parcels__redirect", "sam") and checkout["cart"]
    body = {"approval_ids": [install.id, call["id"], checkout["id"]], "approved": True}
    refused, sent, placed = http.post("/room/approvals", json=body).json()["results"]
    assert refused["error"]["code"] == "not_found" and placed["order"]
    assert sent["result"] == {"content": "P1 now goes to York"}
    assert peer.calls == [("redirect", "P1", "York")]
    assert shop.app.room.queue.waiting(INSTRUCTOR) == [install]


def test_with_a_key_the_decision_commits_before_the_call_and_a_retry_sends_nothing(
    shop, http, monkeypatch
):
    ids, seen = [each["id"] for each in http.get("/room/approvals").json()["approvals"]], []

    def call_tool(*_):
        found = pool.submit(inside.store(shop.app).approvals.find, ids[0])
        seen.append(found.result(timeout=10).status)
        return {"content": "sent"}

    monkeypatch.setattr(client, "call_tool", call_tool)
    request = {"json": {"approval_ids": ids, "approved": True}, "headers": {"Idempotency-Key": "k"}}
    with ThreadPoolExecutor(1) as pool:
        first, again = (http.post("/room/approvals", **request).json() for _ in range(2))
    assert seen == ["approved"] and first == again
    assert [each["status"] for each in first["results"]] == ["approved", "approved"]


def test_more_calls_and_installs_take_no_more_queries(shop, peer, monkeypatch):
    db, queries, counts = inside.store(shop.app).db, [], []
    query, thread = db.query, threading.get_ident()

    def counted(sql, *values):
        if threading.get_ident() == thread:
            queries.append(sql)
        return query(sql, *values)

    monkeypatch.setattr(db, "query", counted)
    for number in range(3):
        shop.use("install_mcp", url=f"{peer.url}/{number}", session=f"more{number}")
        shop.use("parcels__redirect", code="P1", city="Hull", session=f"more{number}")
        queries.clear()
        assert len(shop.app.room.queue.waiting(INSTRUCTOR)) == 5 + 2 * number
        counts.append(len(queries))
    assert len(set(counts)) == 1

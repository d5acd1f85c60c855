"""Requests that land on two replicas at the same moment."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import yaml

from tests.support import ROOT
from tests.support.script import call, say, tokens
from tests.support.shop import at_once

pytestmark = pytest.mark.service

TENT = {"action": "add", "product": "TENT"}


def chat(server, session, message="hello", **headers):
    body = {"message": message, "session_id": session, "actor_id": session}
    return server.client.post("/chat", json=body, headers=headers, timeout=300)


def new_cart(server, item=TENT):
    session = server.client.post("/sessions", json={"actor_id": "sam"}).json()["session_id"]
    server.client.post(f"/cart/{session}", json=item).raise_for_status()
    return session


def dearest(seen):
    """As much as the request allows, so that no slack in a reservation can hide a race."""
    usage = tokens(len(str(seen)) * 3 // 4, seen.output_cap)
    return say("Done.", usage=usage, delay=0.05)


@pytest.mark.parametrize(("cap", "sessions"), [("session", 1), ("tenant_daily", 200)])
def test_200_racing_turns_stay_within_a_cap(make_pair, cap, sessions):
    pair = make_pair({"budgets": {cap: 0.1}})
    pair.model.play(dearest)
    turns = [partial(chat, (pair.a, pair.b)[n % 2], f"s{n % sessions}") for n in range(200)]
    answers = at_once(*turns)
    assert {answer.status_code for answer in answers} == {200}
    ((calls, spent, still_open),) = pair.sql(
        "SELECT COUNT(*), SUM(cost), COUNT(*) - COUNT(cost) FROM ledger"
    )
    assert 50_000_000 < spent <= 100_000_000
    assert (calls, still_open) == (len(pair.model.requests), 0)
    assert sum(round(each.json()["usage"]["cost_usd"] * 1e9) for each in answers) == spent


def test_three_racing_refunds_pay_out_one(make_pair):
    example = ROOT / "examples/refunds"
    policy = yaml.safe_load((example / "policy.yaml").read_text())
    pair = make_pair(policy, JEOLAI_TOOLS=str(example / "tools.py"))
    together = threading.Barrier(3)

    def refund(seen):
        if seen.step:
            return say("Ok.")
        together.wait(60)
        return call("refund_order", {"order_id": "A1", "amount": 60})

    pair.model.play(refund)
    for people in range(1, 11):
        body = {"message": "refund", "actor_id": f"actor-{people}"}
        at_once(
            *(partial(each.client.post, "/chat", json=body) for each in (pair.a, pair.b, pair.a))
        )
        files = (each.home / "refunds.txt" for each in (pair.a, pair.b))
        assert sum(file.read_text().count("\n") for file in files if file.exists()) == people
    assert len(pair.b.instructor.get("/approvals").json()["approvals"]) == 20


def test_replicas_that_start_together_set_up_once(pair):
    assert pair.sql("SELECT COUNT(*) FROM workshops") == [(1,)]
    assert pair.sql("SELECT COUNT(*) FROM audit WHERE body LIKE %s", "%catalog.apply%") == [(1,)]


def test_a_checkout_approved_on_both_at_once_makes_one_order(pair):
    for _ in range(10):
        session = new_cart(pair.a, {"action": "add", "product": "CAMERA"})
        pair.b.instructor.post("/debug/set-spend", json={"session_id": session, "dollars": 0.24})
        assert pair.a.client.post(f"/checkout/{session}").json()["status"] == "pending_approval"
        body = {"session_id": session, "approved": True}
        both = [partial(each.instructor.post, "/approve", json=body) for each in (pair.a, pair.b)]
        assert sorted(each.status_code for each in at_once(*both)) == [200, 409]
        assert len(pair.b.client.get(f"/orders/{session}").json()["orders"]) == 1
    (camera,) = pair.a.client.get("/products?query=camera").json()["products"]
    assert camera["variants"][0]["stock"] == 30


def test_the_last_item_is_sold_once(pair):
    carts = {each: new_cart(each, TENT | {"product": "STOVE"}) for each in (pair.a, pair.b)}
    both = [partial(each.client.post, f"/checkout/{cart}") for each, cart in carts.items()]
    assert sorted(each.status_code for each in at_once(*both)) == [200, 409]


def test_a_key_gives_the_first_response_on_any_replica(pair):
    pair.model.play(lambda seen: say("Done.", delay=0.2))
    before, key = len(pair.model.requests), {"Idempotency-Key": "k1"}
    first, second = at_once(*(partial(chat, each, "once", **key) for each in (pair.a, pair.b)))
    assert (first.status_code, first.content) == (200, second.content)
    assert len(pair.model.requests) == before + 1
    assert chat(pair.b, "once", "something else", **key).status_code == 422

    options = {"json": TENT, "headers": {"Idempotency-Key": "k2"}}
    adds = [partial(each.client.post, "/cart/once", **options) for each in (pair.a, pair.b) * 3]
    assert len({each.content for each in at_once(*adds)}) == 1
    assert pair.b.client.get("/cart/once").json()["items"][0]["quantity"] == 1


def test_a_sessions_turns_keep_their_order_and_wait_with_no_transaction_open(pair):
    release = threading.Event()
    pair.model.play(lambda seen: say("Done.", wait_for=release))
    before = len(pair.model.requests)
    with ThreadPoolExecutor(6) as pool:
        for n in range(6):
            pool.submit(chat, (pair.a, pair.b)[n % 2], "queue", f"message {n}")
            pair.until("SELECT COUNT(*) FROM places", [(n + 1,)])
        pair.until("SELECT COUNT(*) FROM ledger WHERE cost IS NULL", [(1,)])
        pair.until(
            "SELECT COUNT(*) FROM pg_stat_activity"
            " WHERE datname = current_database() AND state = 'idle in transaction'",
            [(0,)],
        )
        release.set()
    requests = pair.model.requests[before:]
    assert [each.said for each in requests] == [f"message {n}" for n in range(6)]
    assert [len(each["messages"]) for each in requests] == [2, 4, 6, 8, 10, 12]

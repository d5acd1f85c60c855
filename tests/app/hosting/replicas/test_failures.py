"""A replica is killed or asked to stop, and PostgreSQL crashes."""

import itertools
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx2
import pytest

from tests.support import inside
from tests.support.openai_server import OpenAIServer
from tests.support.postgres import Cluster
from tests.support.script import call, say
from tests.support.server import Server

pytestmark = pytest.mark.service

ASK = {"message": "add a tent", "session_id": "s"}
MUG = {"action": "add", "product": "MUG"}


def add_then_wait(reached, release):
    def script(seen):
        if seen.said != ASK["message"]:
            return say("Done.")
        if not seen.step:
            return call("update_cart", {"action": "add", "product": "TENT"})
        reached.set()
        return say("Anything else?", wait_for=release)

    return script


def test_a_replica_killed_in_mid_turn_is_cleaned_up_by_the_other(make_pair):
    pair, reached = make_pair(), threading.Event()
    pair.model.play(add_then_wait(reached, threading.Event()))
    with pair.a.client.stream("POST", "/chat/stream", json=ASK):
        assert reached.wait(60)
        pair.a.process.kill()
    ((reserved,),) = pair.sql("SELECT reserved FROM ledger WHERE cost IS NULL")

    answer = pair.b.client.post("/chat", json=ASK | {"message": "still there?"}, timeout=120)
    assert answer.json()["reply"] == "Done."
    assert pair.b.client.get("/cart/s").json()["items"][0]["quantity"] == 1
    assert pair.sql("SELECT cost FROM ledger ORDER BY id")[1] == (reserved,)
    assert pair.sql("SELECT COUNT(*) FROM ledger WHERE cost IS NULL") == [(0,)]
    assert not pair.model.rejected


def test_a_crash_of_postgresql_loses_no_acknowledged_write(make_pair, request):
    cluster = Cluster().__enter__()
    request.addfinalizer(cluster.__exit__)
    pair, stop, placed = make_pair(url=cluster.url), threading.Event(), []

    def send(server, path, body, key):
        """As a client should: again under the same key, until it is acknowledged."""
        while (sent := server.client.post(path, json=body, headers=key)).status_code == 503:
            time.sleep(0.1)
        return sent.raise_for_status().json()

    def shop(server, name):
        keys = ({"Idempotency-Key": f"{name}-{n}"} for n in itertools.count())
        while not stop.is_set():
            send(server, "/chat", {"message": "hello", "session_id": name}, next(keys))
            send(server, f"/cart/{name}", MUG, next(keys))
            placed.append(send(server, f"/checkout/{name}", {}, next(keys))["order"])

    def after_more_orders():
        wanted, deadline = len(placed) + 12, time.monotonic() + 120
        while len(placed) < wanted and time.monotonic() < deadline:
            time.sleep(0.05)
        assert len(placed) >= wanted

    with ThreadPoolExecutor(4) as pool:
        shoppers = [pool.submit(shop, (pair.a, pair.b)[n % 2], f"s{n}") for n in range(4)]
        try:
            after_more_orders()
            cluster.crash()
            try:
                probes = [pair.a.client.get(path) for path in ("/health", "/health/ready")]
            finally:
                cluster.start()
            assert [each.status_code for each in probes] == [200, 503]
            after_more_orders()
        finally:
            stop.set()
    assert [each.result() for each in shoppers] == [None] * 4
    assert pair.a.client.get("/health/ready").status_code == 200
    stored = [o for n in range(4) for o in pair.b.client.get(f"/orders/s{n}").json()["orders"]]
    assert sorted(stored, key=str) == sorted(placed, key=str)
    assert {order["total"] for order in stored} == {10}
    pair.until("SELECT COUNT(*) FROM ledger WHERE cost IS NULL", [(0,)])
    pair.until("SELECT SUM(held) FROM budgets", [(0,)])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to send")
@pytest.mark.parametrize("flags", [["--api-only"], []], ids=["api", "pages"])
def test_sigterm_lets_a_turn_finish_and_takes_no_more(tmp_path, make_app, flags):
    reached, release = threading.Event(), threading.Event()
    with (
        OpenAIServer(add_then_wait(reached, release)) as model,
        Server(tmp_path, *flags, **model.environment()) as server,
        ThreadPoolExecutor(1) as pool,
    ):
        turn = pool.submit(server.client.post, "/chat", json=ASK)
        assert reached.wait(60)
        server.process.send_signal(signal.SIGTERM)
        with pytest.raises(httpx2.ConnectError):
            for _ in range(600):
                with suppress(httpx2.ReadError, httpx2.RemoteProtocolError):
                    # A kept connection that opened just as the stop began would go on answering.
                    server.instructor.get("/health", headers={"Connection": "close"})
                time.sleep(0.05)
        release.set()
        assert turn.result().json()["reply"] == "Anything else?"
        assert server.process.wait(60) in (0, -signal.SIGTERM)
        assert "Traceback" not in server.output
    assert not inside.store(make_app()).sessions["s"].running

"""`kill -9` at the two worst moments of a turn."""

import threading

import pytest

from tests.app.hosting.webhooks.receiver import eventually
from tests.faults.books import Books
from tests.faults.crowd import open_shop
from tests.support.gemini_server import GeminiServer
from tests.support.script import calls, say
from tests.support.server import Server
from tests.support.tavily_server import TavilyServer

pytestmark = pytest.mark.kill

ASK = {"message": "Add a tent, and look up how to pitch it", "session_id": "s"}
KEY = {"Idempotency-Key": "the same both times"}


def test_a_call_cut_by_a_kill_counts_at_its_reservation(tmp_path):
    open_shop(tmp_path)
    books = Books(tmp_path / ".jeolai")
    with (
        GeminiServer(
            [say("Never heard.", wait_for=threading.Event()), say("Which tent?")]
        ) as model,
        Server(tmp_path, "--api-only", **model.environment()) as server,
    ):
        with server.client.stream("POST", "/chat/stream", json=ASK, headers=KEY):
            eventually(lambda: model.requests)
            (reserved,) = books.open_reservations.values()
            server.process.kill()
        server.restart()
        books.check()
        assert server.client.get("/budget-status/s").json()["dollars_spent"] == reserved / 10**9
        assert server.client.post("/chat", json=ASK, headers=KEY).json()["reply"] == "Which tent?"
    assert books.sql("SELECT cost FROM ledger ORDER BY id") == [(reserved,), (80_000,)]
    assert model.rejected == []


def test_a_kill_between_a_tool_call_and_its_result_runs_no_tool_twice(tmp_path):
    open_shop(tmp_path)
    books = Books(tmp_path / ".jeolai")
    wanted = calls(
        ("update_cart", {"action": "add", "product": "TENT"}),
        ("web_search", {"query": "how to pitch a tent"}),
        ("view_cart", {}),
    )
    with (
        TavilyServer() as tavily,
        GeminiServer(lambda seen: say("Done.") if seen.step else wanted) as model,
        Server(tmp_path, "--api-only", **model.environment(), **tavily.environment()) as server,
    ):
        tavily.silent = True
        with server.client.stream("POST", "/chat/stream", json=ASK, headers=KEY):
            eventually(lambda: tavily.requests)
            server.process.kill()
        tavily.silent = False
        server.restart()
        books.check()
        assert server.client.post("/chat", json=ASK, headers=KEY).json()["reply"] == "Done."
        assert [each["quantity"] for each in server.client.get("/cart/s").json()["items"]] == [1]
        summary = server.client.get("/summary/s").json()
        assert summary["model_calls"] == len(model.requests) == 2
        assert "web_search may have run" in summary["history"][1]["content"]
    codes = [each.content.get("error", {}).get("code") for each in model.requests[1].results]
    assert codes == [None, "interrupted", "not_run"]
    assert (len(tavily.requests), model.rejected) == (1, [])
    assert books.sql("SELECT cost FROM ledger WHERE model = 'web_search'") == [(8_000_000,)]

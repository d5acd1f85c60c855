"""The real SDK against an /embeddings endpoint on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from jeolai_core.base.errors import SetupError
from tests.support import ROOT
from tests.support.scripted import calls

pytestmark = pytest.mark.engine("sqlite", "postgres")

PRICES = "".join(f"  {name}: {{input: 0.02, output: 0}}\n" for name in ("small", "large"))
PRICING = (ROOT / "pricing.yaml").read_text("utf-8").replace("\nmodels:\n", f"\nmodels:\n{PRICES}")
TOKENS = 7


class Embeddings(BaseHTTPRequestHandler):
    """Texts about music point one way, and all others another."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(asked | {"path": self.path})
        padding = [0] * len(asked["model"])
        data = [
            {"index": at, "embedding": [*([3, 0] if is_music(text) else [0, 3]), *padding]}
            for at, text in enumerate(asked["input"])
        ]
        reply = self.server.reply or {"data": data[::-1], "usage": {"prompt_tokens": TOKENS}}
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


def is_music(text):
    return "violin" in text or "music" in text


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Embeddings) as server:
        server.requests, server.status, server.reply = [], 200, None
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def remote_shop(open_shop, server):
    def make(model="small"):
        url = f"http://127.0.0.1:{server.server_port}/v1"
        files = {"pricing.yaml": PRICING}
        shop = open_shop(memory_embedding_model=model, openai_base_url=url, files=files)
        shop.tell("I play the violin")
        shop.tell("I love red")
        return shop

    return make


def charges(shop):
    steps = shop.app.trace(CLIENT, shop.answer.session_id)
    return [step.cost for step in steps if step.type == "charge"]


def test_a_few_facts_cost_nothing(remote_shop, server):
    remote_shop().say("any music gear?")
    assert server.requests == []


def test_recall_among_many_facts_is_billed_to_the_turn(remote_shop):
    shop = remote_shop()
    for number in range(8):
        shop.tell(f"I finished trail {number}")
    assert shop.recalled("any music gear?")[0] == "- [preference] I play the violin"
    assert charges(shop) == [TOKENS * 20]


def test_a_search_is_billed_and_each_fact_is_embedded_once(remote_shop, server):
    shop = remote_shop()
    assert shop.search("music") == shop.search("music") == ["I play the violin"]
    assert [len(request["input"]) for request in server.requests] == [3, 1]
    assert server.requests[0]["path"] == "/v1/embeddings"
    assert charges(shop) == [TOKENS * 20]
    assert shop.answer.budget.real_spent == shop.answer.usage.cost


def test_a_change_of_model_embeds_again(remote_shop, server):
    shop = remote_shop()
    shop.search("music")
    shop.app.close()
    assert remote_shop("large").search("music") == ["I play the violin"]
    assert (server.requests[-1]["model"], len(server.requests[-1]["input"])) == ("large", 3)


@pytest.mark.parametrize(
    ("status", "reply", "is_free"),
    [
        (429, None, True),
        (500, None, False),
        (200, {"data": [{"embedding": [1, 0]}]}, False),
        (200, {"data": [{"embedding": [None]}] * 3}, False),
        (200, ["nonsense"], False),
    ],
)
def test_a_failure_falls_back_to_full_text(remote_shop, server, status, reply, is_free):
    shop = remote_shop()
    server.status, server.reply = status, reply
    assert shop.search("violin") == ["I play the violin"]
    assert len(server.requests) == 1
    assert [cost == 0 for cost in charges(shop)] == [is_free]


def test_no_budget_means_full_text_and_no_request(remote_shop, server):
    shop = remote_shop()
    session_id = shop.app.new_session(CLIENT, "sam")

    def spend_it_all(request):
        shop.app.set_spend(INSTRUCTOR, session_id, 1)
        return calls(("search_memory", {"query": "violin"}))

    steps = shop.say("hello", spend_it_all, session_id=session_id)
    found = next(step for step in steps if step.name == "search_memory")
    assert [memory["fact"] for memory in found.result["memories"]] == ["I play the violin"]
    assert server.requests == []


def test_a_model_with_no_price_or_no_address_stops_the_start(remote_shop, make_app):
    remote_shop().app.close()
    with pytest.raises(SetupError, match="unlisted has no price"):
        make_app(memory_embedding_model="unlisted")
    with pytest.raises(SetupError, match="OPENAI_BASE_URL"):
        make_app(memory_embedding_model="small")

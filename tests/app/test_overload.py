"""A model that hangs: what waits is bounded, and the rest is refused."""

import threading
from concurrent.futures import ThreadPoolExecutor

import anyio.to_thread
import pytest
from fastapi.testclient import TestClient

from jeolai.api import create_api
from jeolai_core import CLIENT
from jeolai_core.base import capacity
from tests.app.hosting.webhooks.receiver import eventually
from tests.support import inside
from tests.support.scripted import says
from tests.support.shop import FILES, NO_GUARD, refused

pytestmark = pytest.mark.engine("sqlite", "postgres")
TOKENS = {"api_token": "client-token-for-tests", "instructor_token": "instructor-token-for-tests"}


class Hanging:
    provider = "scripted"

    def __init__(self):
        self.answers, self.calls = threading.Event(), 0

    def generate(self, request, listen):
        self.calls += 1
        self.answers.wait(120)
        listen("text", "Done.")
        return says("Done.")


@pytest.fixture
def model():
    return Hanging()


@pytest.fixture
def app(make_app, model, monkeypatch):
    monkeypatch.setattr(capacity, "MOST_WAITING", 3)
    policy = NO_GUARD | {"models": {"concurrent_calls": 1}}
    yield make_app(model, files=FILES, policy=policy, **TOKENS)
    model.answers.set()


def test_a_message_past_the_bound_is_refused_and_leaves_no_record(app, model):
    accepted = [app.start_chat(CLIENT, "hello") for _ in range(4)]
    with refused("overloaded"):
        app.start_chat(CLIENT, "hello", session_id="excess")
    assert inside.store(app).sessions.find("excess") is None
    model.answers.set()
    assert {turn.result().reply for turn in accepted} == {"Done."}
    assert app.chat(CLIENT, "hello").reply == "Done."


def test_a_turn_gives_up_its_place_at_the_model_for_free(app, model, monkeypatch):
    first = app.start_chat(CLIENT, "hello")
    eventually(lambda: model.calls)
    monkeypatch.setattr(capacity, "LONGEST_WAIT_S", 0.05)
    with refused("overloaded"):
        app.chat(CLIENT, "hello", session_id="late")
    steps = app.trace(CLIENT, "late")
    assert (steps[0].type, steps[-1].type, steps[-1].name) == ("request", "error", "overloaded")
    assert app.budget(CLIENT, "late").real_spent == 0
    model.answers.set()
    first.result()
    assert app.chat(CLIENT, "hello", session_id="late").reply == "Done."
    assert model.calls == 2


def test_a_message_behind_a_turn_that_hangs_gives_up_and_leaves_that_turn_alone(
    app, model, monkeypatch
):
    first = app.start_chat(CLIENT, "first", session_id="s")
    eventually(lambda: model.calls)
    monkeypatch.setattr(capacity, "LONGEST_WAIT_S", 0.05)
    with refused("overloaded"):
        app.chat(CLIENT, "second", session_id="s")
    model.answers.set()
    assert first.result().reply == "Done."
    assert inside.store(app).queues.all() == []


def test_waiting_chats_and_their_retries_take_no_thread_from_other_routes(app, model):
    api = create_api()
    api.state.jeolai = app
    signed = {"Authorization": f"Bearer {TOKENS['api_token']}"}

    async def one_thread():
        anyio.to_thread.current_default_thread_limiter().total_tokens = 1

    with TestClient(api, headers=signed) as http, ThreadPoolExecutor(8) as pool:
        http.portal.call(one_thread)

        def chat(key, path="/chat"):
            return http.post(path, json={"message": "hello"}, headers={"Idempotency-Key": key})

        waiting = [pool.submit(chat, key) for key in "aaaabcd"]
        try:
            eventually(lambda: len(inside.store(app).queues.all()) == 7 + 4)
            for answer in (chat("a"), chat("e"), chat("f", "/chat/stream")):
                assert (answer.status_code, answer.headers["Retry-After"]) == (503, "5")
                assert answer.json()["error"]["code"] == "overloaded"
            assert http.get("/health/ready").status_code == 200
        finally:
            model.answers.set()
        assert {each.result().status_code for each in waiting} == {200}
    assert model.calls == 4

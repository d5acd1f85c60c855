"""What a shop's back end sees of confirmations and actions."""

import threading
import time

import pytest

from tests.app.hosting.webhooks.receiver import eventually
from tests.support.openai_server import OpenAIServer
from tests.support.script import call, say
from tests.support.scripted import calls
from tests.support.server import Server
from tests.support.shop import BUSY, CATALOG, adding

pytestmark = pytest.mark.engine("sqlite", "postgres")

DEARER = CATALOG.replace("200.00", "900.00")


def key(name):
    return {"Idempotency-Key": name} if name else {}


@pytest.mark.parametrize("keys", [("", ""), ("first", "second")])
def test_a_changed_cart_is_409_once(client, shop, keys):
    shop.add("CAMERA")
    shop.edit("catalog.csv", DEARER)
    first, second = (client.post(f"/checkout/{shop.session}", headers=key(each)) for each in keys)
    error = first.json()["error"]
    assert (first.status_code, error["code"], error["cart"]["total"]) == (409, "cart_changed", 900)
    assert second.json()["order"]["total"] == 900


def test_a_retry_under_the_same_key_has_not_read_the_refusal(client, shop):
    shop.add("CAMERA")
    shop.edit("catalog.csv", DEARER)
    first, retry = (client.post(f"/checkout/{shop.session}", headers=key("same")) for _ in "12")
    assert retry.json()["error"]["cart"] == first.json()["error"]["cart"]
    assert (retry.status_code, shop.orders) == (409, [])


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"expected_total": 200}, 200),
        ({"expectedTotal": "200.00"}, 200),
        ({"expected_total": None}, 200),
        ({"expected_total": 200.01}, 409),
        ({"expected_total": 0}, 409),
        ({"expected_total": 1e300}, 409),
        ({"expected_total": -1}, 422),
        ({"expected_total": True}, 422),
        ({"expected_totl": 1}, 422),
    ],
)
def test_an_expected_total(client, shop, body, status):
    shop.add("CAMERA")
    assert client.post(f"/checkout/{shop.session}", json=body).status_code == status
    assert len(shop.orders) == (status == 200)


@pytest.mark.parametrize("keys", [("", ""), ("first", "first", "second")])
def test_a_swapped_cart_is_409_once_for_a_reviewer(instructor, shop, keys):
    shop.hold()
    shop.add("CAMERA")
    shop.app.checkout(shop.me, shop.session)
    body = {"session_id": shop.session, "approved": True}
    *refusals, last = (instructor.post("/approve", json=body, headers=key(each)) for each in keys)
    for refusal in refusals:
        error = refusal.json()["error"]
        assert (refusal.status_code, error["code"]) == (409, "stale")
        assert error["approval"]["cart"]["total"] == last.json()["order"]["total"] == 280


def test_chat_gives_the_actions_and_the_cart_and_so_does_its_failure(client, shop):
    body = {"session_id": shop.session, "message": "a mug"}
    text = "1 × Tin Mug in the cart. The total is $10.00."
    actions = [{"tool": "update_cart", "status": "done", "text": text}]
    shop.model.replies = [calls(adding("MUG")), BUSY, BUSY, BUSY]
    assert client.post("/chat", json=body).json()["error"]["actions"] == actions
    answer = client.post("/chat", json=body).json()
    assert answer["actions"] == actions
    assert answer["cart"] == client.get(f"/cart/{shop.session}").json()


@pytest.mark.service
def test_a_stream_whose_caller_has_left_shows_nothing(tmp_path):
    has_left = threading.Event()

    add = call("update_cart", {"action": "add", "product": "Farbeam"})
    replies = [add, say("Here."), call("checkout", {}), say("All right.")]

    def reply(seen):
        has_left.wait(30)
        time.sleep(1 if replies[0] is add else 0)  # for the server to notice
        return replies.pop(0)

    body = {"session_id": "s", "message": "show me lamps"}
    with OpenAIServer() as model, Server(tmp_path, "--api-only", **model.environment()) as server:
        model.play(reply)
        with server.client.stream("POST", "/chat/stream", json=body) as stream:
            next(stream.iter_lines())
        has_left.set()
        eventually(lambda: "Here." in server.client.get("/summary/s").text)
        answer = server.client.post("/chat", json=body | {"message": "check out"}).json()
    assert answer["needs_confirmation"] and answer["cart"]["total"] == 49

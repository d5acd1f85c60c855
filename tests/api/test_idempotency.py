"""A write that is sent twice under one `Idempotency-Key` happens once."""

from functools import partial

import pytest

from tests.support.shop import at_once

pytestmark = pytest.mark.engine("sqlite", "postgres")

KEY = {"Idempotency-Key": "key-1"}
MUG = {"action": "add", "product": "MUG"}


@pytest.mark.parametrize(
    "path", ["/sessions", "/chat", "/cart/ID", "/checkout/ID", "/approve", "/debug/set-spend"]
)
def test_racing_and_replayed_writes_happen_once(instructor, shop, path):
    shop.hold() if path == "/approve" else shop.add("MUG")
    others = {"session_id": shop.session, "message": "hello", "approved": True, "dollars": 0.1}
    body = {"/cart/ID": MUG, "/checkout/ID": {}}.get(path, others)
    send = partial(instructor.post, path.replace("ID", shop.session), json=body, headers=KEY)
    responses = at_once(*[send] * 4)
    audit = shop.audit
    responses.append(send())
    assert {(each.status_code, each.text) for each in responses} == {(200, responses[0].text)}
    assert shop.audit == audit


def test_the_key_survives_a_restart(api, client, shop):
    first = client.post(f"/cart/{shop.session}", json=MUG, headers=KEY)
    shop.restart()
    api.state.jeolai = shop.app
    assert client.post(f"/cart/{shop.session}", json=MUG, headers=KEY).text == first.text
    assert shop.cart == [("MUG", 1)]


def test_the_same_key_for_another_request_is_422(client, shop):
    client.post(f"/cart/{shop.session}", json=MUG, headers=KEY)
    for path, body in (("cart", MUG | {"quantity": 2}), ("checkout", {})):
        response = client.post(f"/{path}/{shop.session}", json=body, headers=KEY)
        assert response.status_code == 422
        assert response.json()["error"]["code"] == "idempotency_mismatch"
    assert shop.cart == [("MUG", 1)]


def test_a_client_cannot_replay_the_instructors_response(client, instructor, shop):
    body = {"session_id": shop.session, "dollars": 0.1}
    assert instructor.post("/debug/set-spend", json=body, headers=KEY).status_code == 200
    assert client.post("/debug/set-spend", json=body, headers=KEY).status_code == 403


def test_a_refused_write_is_traced_and_can_be_retried(client, shop):
    assert client.post(f"/checkout/{shop.session}", headers=KEY).status_code == 409
    assert [step.label for step in shop.steps()] == ["checkout was refused (button)"]
    shop.add("MUG")
    assert client.post(f"/checkout/{shop.session}", headers=KEY).json()["status"] == "placed"


def test_a_replayed_stream_is_its_last_event(client, shop):
    send = partial(client.post, "/chat/stream", json={"message": "hello"}, headers=KEY)
    first, again = send().text, send().text
    assert again.startswith("event: done\n") and first.endswith(again)
    assert len(shop.model.requests) == 1

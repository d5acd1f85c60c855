"""What a shop's back end sees of confirmations and actions."""

import pytest

from tests.governance.shop import BUSY, CATALOG, adding
from tests.support.scripted import calls

DEARER = CATALOG.replace("200.00", "900.00")


@pytest.mark.parametrize("headers", [{}, {"Idempotency-Key": "one-for-both"}])
def test_a_changed_cart_is_409_once(client, shop, headers):
    shop.add("CAMERA")
    shop.edit("catalog.csv", DEARER)
    first, second = (client.post(f"/checkout/{shop.session}", headers=headers) for _ in "12")
    error = first.json()["error"]
    assert (first.status_code, error["code"], error["cart"]["total"]) == (409, "cart_changed", 900)
    assert second.json()["order"]["total"] == 900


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


@pytest.mark.parametrize("headers", [{}, {"Idempotency-Key": "one-for-both"}])
def test_a_swapped_cart_is_409_once_for_a_reviewer(instructor, shop, headers):
    shop.hold()
    shop.add("CAMERA")
    shop.app.checkout(shop.me, shop.session)
    body = {"session_id": shop.session, "approved": True}
    first, second = (instructor.post("/approve", json=body, headers=headers) for _ in "12")
    error = first.json()["error"]
    assert (first.status_code, error["code"]) == (409, "stale")
    assert error["approval"]["cart"]["total"] == second.json()["order"]["total"] == 280


def test_chat_gives_the_actions_and_the_cart_and_so_does_its_failure(client, shop):
    body = {"session_id": shop.session, "message": "a mug"}
    text = "1 × Tin Mug in the cart. The total is $10.00."
    actions = [{"tool": "update_cart", "status": "done", "text": text}]
    shop.model.replies = [calls(adding("MUG")), BUSY, BUSY, BUSY]
    assert client.post("/chat", json=body).json()["error"]["actions"] == actions
    answer = client.post("/chat", json=body).json()
    assert answer["actions"] == actions
    assert answer["cart"] == client.get(f"/cart/{shop.session}").json()

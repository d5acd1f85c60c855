"""Each route, by the field names that callers rely on."""

import json
from datetime import datetime

import pytest

from jeolai_core import INSTRUCTOR
from jeolai_core.base.messages import Usage
from jeolai_core.models.protocol import Fault, Reply
from tests.support.scripted import calls, says
from tests.support.shop import adding

pytestmark = pytest.mark.engine("sqlite", "postgres")

BUDGET = "dollars_spent real_dollars_spent budget_cap remaining percent_used tier"


def pick(body, names):
    return [body[name] for name in names.split()]


def events_of(response):
    assert response.headers["content-type"].startswith("text/event-stream")
    frames = (frame.split("\n") for frame in response.text.removesuffix("\n\n").split("\n\n"))
    return [(kind[len("event: ") :], json.loads(data[len("data: ") :])) for kind, data in frames]


def test_sessions(client):
    made = [client.post("/sessions", json={name: "sam"}).json() for name in ("actor_id", "actorId")]
    assert client.post("/sessions").json()["session_id"]
    for name in ("actor_id", "actorId"):
        listed = client.get("/sessions", params={name: "sam"}).json()["sessions"]
        assert {each["session_id"] for each in listed} == {each["session_id"] for each in made}


def test_chat(client, shop):
    context = {"role": "buyer", "locale": "vi-VN", "page": "cart"}
    body = {"message": "hello", "sessionId": "s1", "actorId": "sam", "wantsEscalation": True}
    answer = client.post("/chat", json=body | {"context": context}).json()
    names = "session_id reply domain_allowed model_used requires_approval approval"
    assert pick(answer, names) == ["s1", "Done.", True, "gemini-3.8-flash", False, None]
    assert answer["usage"] == {"input_tokens": 1000, "output_tokens": 100, "cost_usd": 0.001125}
    assert pick(answer["budget"], BUDGET) == [0.001125, 0.001125, 0.25, 0.248875, 0.45, "normal"]
    assert client.get("/budget-status/s1").json() == answer["budget"]
    assert "vi-VN" in shop.model.requests[0].system
    assert client.post("/chat", json={"message": "hello"}).json()["session_id"] != "s1"


def test_trace_and_summary(client, shop):
    shop.say("add a mug", calls(adding("MUG")), says("It is in."))
    steps = client.get(f"/trace/{shop.session}").json()["steps"]
    assert " ".join(step["type"] for step in steps) == (
        "request guard policy reserve model tool reserve model grounding reply"
    )
    assert pick(steps[4], "input_tokens output_tokens cost_usd") == [1000, 100, 0.00055]
    assert pick(steps[5], "label name arguments") == ["update_cart", *adding("MUG")]
    assert all(pick(steps[5], "result latency_ms policy"))
    assert datetime.fromisoformat(steps[5]["timestamp"]).timestamp() == shop.clock.now()
    summary = client.get(f"/summary/{shop.session}").json()
    names = "message_count duration_s input_tokens output_tokens total_tokens cost_usd"
    assert pick(summary, names) == [1, 0, 2000, 200, 2200, 0.0011]
    assert pick(summary, "model_calls tool_calls tier") == [2, 1, "normal"]
    assert summary["total_latency_ms"] == pytest.approx(sum(s["latency_ms"] for s in steps))
    assert [each["content"] for each in summary["history"]] == ["add a mug", "It is in."]


def test_cart_checkout_orders_and_audit(client, shop):
    path = f"/cart/{shop.session}"
    change = {"action": "add", "product": "fell jacket", "size": "M", "quantity": 2}
    cart = client.post(path, json=change).json()
    assert cart == client.get(path).json()
    assert pick(cart, "subtotal discount total") == [200, 40, 160]
    item = pick(cart["items"][0], "sku name size quantity unit_price")
    assert item == ["JACKET", "Fell Jacket", "M", 2, 100]
    placed = client.post(f"/checkout/{shop.session}").json()
    (order,) = client.get(f"/orders/{shop.session}").json()["orders"]
    assert pick(order, "id total discount status") == [placed["order"]["id"], 160, 40, "placed"]
    last = client.get(f"/audit/{shop.session}").json()["entries"][-1]
    assert pick(last, "who action after") == ["client", "order.place", order]
    assert [step.name for step in shop.steps("tool")] == ["update_cart", "checkout"]
    assert shop.model.requests == []


def test_set_spend_and_approve(client, instructor, shop):
    session = {"sessionId": shop.session}
    budget = instructor.post("/debug/set-spend", json=session | {"dollars": 0.24}).json()
    assert pick(budget, BUDGET) == [0.24, 0, 0.25, 0.01, 96, "gated"]
    shop.add("MUG")
    for approved, status, total in ((False, "denied", None), (True, "approved", 10)):
        held = client.post(f"/checkout/{shop.session}", json={}).json()
        assert pick(held, "status order") == ["pending_approval", None]
        decision = session | {"approved": approved, "approvalId": held["approval"]["id"]}
        outcome = instructor.post("/approve", json=decision | {"reason": "Checked."}).json()
        assert [outcome["status"], outcome["order"] and outcome["order"]["total"]] == [
            status,
            total,
        ]
        assert instructor.post("/approve", json=decision).status_code == 409


def test_a_stale_approval_is_409(instructor, shop):
    shop.hold()
    shop.add("TENT")
    response = instructor.post("/approve", json={"session_id": shop.session, "approved": True})
    assert (response.status_code, response.json()["error"]["code"]) == (409, "stale")


def test_products(client, shop):
    def skus(**query):
        return [each["sku"] for each in client.get("/products", params=query).json()["products"]]

    (jacket,) = client.get("/products?query=jacket&limit=1").json()["products"]
    assert pick(jacket, "sku name price") == ["JACKET", "Fell Jacket", 100]
    assert pick(jacket["variants"][2], "size price stock") == ["L", 100, 0]
    assert skus(brand="Moor", minPrice=20, max_price=100) == ["STOVE"]
    ranked = shop.use("search_products", query="moor")["products"]
    assert skus(query="moor") == [each["sku"] for each in ranked] != []


def test_the_whole_catalog_can_be_listed(client, shop):
    rows = "".join(f"Peg {number},1\n" for number in range(1200))
    shop.app.room.catalog.replace(
        INSTRUCTOR,
        shop.app.room.catalog.preview(INSTRUCTOR, "a.csv", f"name,price\n{rows}".encode()),
    )
    assert len(client.get("/products?limit=5000").json()["products"]) == 1200
    assert len(client.get("/products?limit=300").json()["products"]) == 300


def test_a_stream_ends_with_the_answer(client, shop):
    shop.model.replies = [calls("view_cart"), says("It is empty.\n\nShall we look?")]
    *events, (kind, answer) = events_of(client.post("/chat/stream", json={"message": "my cart?"}))
    assert (kind, answer["reply"]) == ("done", "It is empty.\n\nShall we look?")
    assert "".join(data["text"] for kind, data in events if kind == "text") == answer["reply"]
    trace = client.get(f"/trace/{answer['session_id']}").json()["steps"]
    assert [data for kind, data in events if kind == "step"] == trace


def test_a_model_failure_is_502_or_an_error_event(client, shop):
    shop.model.replies = [Reply(Usage(), fault=Fault("refused", "The provider refused."))] * 2
    body = {"message": "hello", "session_id": "s1"}
    error = {"error": {"code": "refused", "message": "The provider refused.", "session_id": "s1"}}
    response = client.post("/chat", json=body)
    assert (response.status_code, response.json()) == (502, error)
    assert events_of(client.post("/chat/stream", json=body))[-1] == ("error", error)
    assert client.post("/chat", json=body).status_code == 200

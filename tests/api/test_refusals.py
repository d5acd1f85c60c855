"""Tokens, roles, limits and bad input. Each refusal has the one shape of an error."""

import json
import re

import pytest

pytestmark = pytest.mark.engine("sqlite", "postgres")

JSON = {"Content-Type": "application/json"}


def refusal(response):
    error = response.json()["error"]
    assert error["message"]
    return response.status_code, error["code"]


def test_only_health_and_the_docs_are_open(api, stranger):
    assert [stranger.get(p).status_code for p in ("/health", "/docs", "/openapi.json")] == [200] * 3
    routes = [(m, path) for path, each in api.openapi()["paths"].items() for m in each]
    for method, path in set(routes) - {("get", "/health"), ("get", "/health/ready")}:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer "}):
            url = re.sub(r"{\w+}", "1", path)
            response = stranger.request(method, url, headers=headers | JSON, content="{broken")
            assert refusal(response) == (401, "unauthorized"), path


def test_a_client_cannot_approve_or_set_spend(client, shop):
    shop.hold()
    body = {"session_id": shop.session, "approved": True, "dollars": 0}
    for path in ("/approve", "/debug/set-spend"):
        assert refusal(client.post(path, json=body)) == (403, "forbidden")


def test_a_session_keeps_its_actor(client, shop):
    body = {"message": "hello", "session_id": shop.session, "actor_id": "kim"}
    assert refusal(client.post("/chat", json=body)) == (403, "wrong_actor")


def test_what_does_not_exist_is_404(client):
    for route in ("budget-status", "trace", "summary", "cart", "orders", "audit"):
        assert refusal(client.get(f"/{route}/nobody")) == (404, "unknown_session")
    assert refusal(client.get("/.well-known/nothing")) == (404, "not_found")
    assert refusal(client.get("/chat")) == (405, "method_not_allowed")


@pytest.mark.parametrize("path", ["/chat", "/chat/stream"])
def test_a_message_has_at_most_4000_characters(client, path):
    assert client.post(path, json={"message": "é" * 4000}).status_code == 200
    assert refusal(client.post(path, json={"message": "é" * 4001})) == (422, "message_too_long")
    assert refusal(client.post(path, json={"message": " \0"})) == (422, "empty_message")


def test_a_body_over_1_mb_is_413(client):
    body = json.dumps({"message": "hello", "padding": "x" * 1_000_000}).encode()
    for content in (body, iter([body[:500_000], body[500_000:]])):
        response = client.post("/chat", content=content, headers=JSON)
        assert refusal(response) == (413, "body_too_large")


def test_the_61st_message_of_a_minute_is_429(client, shop):
    for _ in range(60):
        shop.say("hello")
    body = {"message": "hello", "actor_id": shop.me.actor_id}
    response = client.post("/chat", json=body)
    assert (refusal(response), response.headers["Retry-After"]) == ((429, "rate_limited"), "60")
    assert client.post("/chat", json=body | {"actor_id": "kim"}).status_code == 200
    shop.clock.sleep(60)
    assert client.post("/chat", json=body).status_code == 200


ODD = ['"\\ud83d"', '"\\u0000"', "NaN", "1e999", "9" * 400, "9" * 5000, "true", "[]", "null"]
ODD += ['{"\\ud83d": 1}', "[" * 300 + "]" * 300, "[" * 100_000]
BODIES = {
    "/sessions": {"actor_id": "sam"},
    "/chat": {"message": "hello", "session_id": "s", "actor_id": "sam", "context": {}},
    "/cart/ID": {"action": "add", "product": "JACKET", "size": "M", "quantity": 1},
    "/checkout/ID": {"\ud83d": None},
    "/debug/set-spend": {"session_id": "ID", "dollars": 0.24},
    "/approve": {"session_id": "ID", "approved": False, "approval_id": None, "reason": ""},
}


@pytest.mark.parametrize("path", BODIES)
def test_odd_json_is_never_a_server_error(instructor, shop, path):
    shop.slide(96)
    shop.add("MUG")
    for name in BODIES[path]:
        for number, odd in enumerate(ODD):
            if path == "/approve":
                shop.app.update_cart(shop.me, shop.session, action="set", product="MUG", quantity=1)
                shop.app.checkout(shop.me, shop.session)
            body = json.dumps(BODIES[path] | {name: "ODD"}).replace('"ODD"', odd)
            response = instructor.post(
                path.replace("ID", shop.session),
                content=body.replace("ID", shop.session),
                headers=JSON | {"Idempotency-Key": f"{name!a}-{number}"},
            )
            assert response.status_code == 200 or refusal(response)[0] < 500, (name, odd[:20])
    for route in ("trace", "audit", "summary"):
        assert instructor.get(f"/{route}/{shop.session}").status_code == 200


@pytest.mark.parametrize("dollars", ["-1", "NaN", "1e99", "true", '"lots"'])
def test_a_spend_that_is_none_is_422(instructor, shop, dollars):
    body = f'{{"session_id": "{shop.session}", "dollars": {dollars}}}'
    assert refusal(instructor.post("/debug/set-spend", content=body, headers=JSON))[0] == 422


@pytest.mark.parametrize("quantity", [0, -3, 2.5, 10**9, True])
def test_a_quantity_that_is_none_is_422(client, shop, quantity):
    body = {"action": "add", "product": "MUG", "quantity": quantity}
    assert (refusal(client.post(f"/cart/{shop.session}", json=body))[0], shop.cart) == (422, [])


def test_a_missing_size_lists_the_choices(client, shop):
    response = client.post(f"/cart/{shop.session}", json={"action": "add", "product": "JACKET"})
    assert refusal(response) == (422, "size_required")
    assert response.json()["error"]["sizes"] == ["S", "M"]


def test_an_odd_query_is_never_a_server_error(client):
    for query in ("limit=0", "limit=x", "max_price=nan", "min_price=1e400", "colour=red"):
        assert refusal(client.get(f"/products?{query}")) == (422, "invalid_request")
    for query in ("%00", "%ED%A0%BD", "%22*", "a" * 4000):
        assert client.get(f"/products?query={query}&size={query}").status_code == 200


def test_a_body_that_is_not_sent_as_json_says_so(client):
    response = client.post("/chat", data={"message": "hello"})
    assert refusal(response) == (422, "invalid_request")
    assert "Content-Type: application/json" in response.text

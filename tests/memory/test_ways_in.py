"""Seeing and deleting facts over HTTP and on the page."""

import pytest
from fastapi.testclient import TestClient
from streamlit.testing.v1 import AppTest

from jeolai.api import create_api
from jeolai.api.memories import router
from jeolai.ui.page import ShopPage
from jeolai_core import Caller

pytestmark = pytest.mark.engine("sqlite", "postgres")


def test_the_api_lists_and_deletes(open_shop):
    shop = open_shop(api_token="client-token-0123456789abcdef")
    shop.tell("I hate red")
    liking = shop.tell("I love red")["remembered"]
    shop.tell("Returns within 14 days", "shop_policy", role="seller")
    api = create_api()
    api.include_router(router)
    api.state.jeolai = shop.app
    http = TestClient(api, headers={"Authorization": "Bearer client-token-0123456789abcdef"})

    assert TestClient(api).get("/memories?actor_id=sam").status_code == 401
    assert len(http.get("/memories?actorId=sam").json()["memories"]) == 2
    (listed,) = http.get("/memories?actor_id=sam&role=buyer").json()["memories"]
    assert liking.items() <= listed.items()
    (replaced,) = http.get("/memories/superseded?actor_id=sam").json()["memories"]
    assert (replaced["fact"], replaced["superseded_by"]) == ("I hate red", liking["id"])
    for _ in range(2):
        assert http.delete(f"/memories/{liking['id']}", headers={"Idempotency-Key": "k"}).is_success
    assert http.delete(f"/memories/{liking['id']}").json()["error"]["code"] == "unknown_memory"
    assert http.delete("/memories/%00").status_code == 404
    assert http.get("/memories?actor_id=sam&role=buyer").json() == {"memories": []}
    assert http.get("/memories/superseded?actor_id=sam").json() == {"memories": []}


def sidebar(visit):
    from jeolai.ui.memories import show_memories

    show_memories(visit, "buyer")


def test_the_page_shows_facts_as_text_and_deletes_one(shop):
    shop.tell("I love <b>red</b>")
    shop.tell("I love wool")
    shop.tell("I hate wool")
    visit = ShopPage(shop.app, Caller("attendee", "sam"), shop.answer.session_id)
    page = AppTest.from_function(sidebar, args=(visit,), default_timeout=30).run()
    assert "<s>I love wool</s> (replaced)" in page.get("html")[-1].proto.body
    page.button[0].click().run()
    shown = " ".join(element.proto.body for element in page.get("html"))
    assert "&lt;b&gt;red" in shown and "wool" not in shown
    assert shop.search("") == ["I love <b>red</b>"]

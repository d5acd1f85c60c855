import json

import pytest

from jeolai_core import CLIENT

pytestmark = pytest.mark.engine("sqlite", "postgres")


def test_a_long_result_is_stored_and_paged_without_loss(open_shop, peer):
    shop = open_shop(peer)
    stored = shop.use("parcels__manifest", lines=2000)
    assert stored["characters"] == 30_000 and len(json.dumps(stored)) < 4000
    text, offset = stored["head"], stored["next_offset"]
    while offset:
        page = shop.use("read_output", id=stored["id"], offset=offset, limit=10**6)
        assert len(page["text"]) <= 20_000
        text, offset = text + page["text"], page["next_offset"]
    assert text == "".join(f"line {number:07} é\n" for number in range(2000))
    assert shop.use("read_output", id=stored["id"], offset=10**8)["text"] == ""
    assert shop.error("read_output", id=stored["id"], offset=-1) == "invalid_arguments"


def test_the_limit_is_exact(open_shop, peer):
    shop = open_shop(peer, policy={"limits": {"result_characters": 1500}})
    assert len(shop.use("parcels__manifest", lines=100)["content"]) == 1500
    assert shop.use("parcels__manifest", lines=101)["truncated"]


def test_only_its_own_session_reads_it(open_shop, peer):
    shop = open_shop(peer)
    stored = shop.use("parcels__manifest", lines=2000)
    sibling = shop.app.new_session(CLIENT, shop.app.view(CLIENT, "s1").session.actor)
    assert shop.error("read_output", id=stored["id"], session=sibling) == "unknown_output"


def test_built_in_results_are_bounded_too_and_the_page_still_draws(open_shop):
    shop = open_shop(policy={"limits": {"result_characters": 1000}})
    stored = shop.use("search_products", query="jacket")
    whole = shop.use("read_output", id=stored["id"])
    assert whole["text"].startswith(stored["head"]) and whole["next_offset"] == 1000
    singles = [p for p in shop.app.products(limit=200) if len(p.variants) == 1]
    for product in [p for p in singles if p.variants[0].stock][:8]:
        shop.app.update_cart(CLIENT, "s1", action="add", product=product.sku)
    assert len(shop.app.checkout(CLIENT, "s1").order.items) == 8
    assert shop.app.view(CLIENT, "s1").chat

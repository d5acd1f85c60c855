"""`recommend_bundle` on the shipped catalog."""

import pytest

from jeolai_core import INSTRUCTOR
from tests.support import inside
from tests.support.shop import Shop

pytestmark = pytest.mark.engine("sqlite", "postgres")

NEEDS = ["tent", "sleeping bag", "stove", "boots", "jacket", "backpack"]


@pytest.fixture
def shop(make_app):
    return Shop(make_app, files={})


@pytest.mark.parametrize("budget", [None, 1000, 550])
def test_each_need_gets_an_adults_product_of_its_kind(shop, budget):
    kit = shop.use("recommend_bundle", needs=NEEDS, budget=budget)
    assert kit["fits"] and kit["total"] <= (budget or kit["total"])
    for need, item in zip(NEEDS, kit["items"], strict=True):
        product = inside.config(shop.app).catalog.get(item["sku"])
        assert need in f"{product.category} {product.subcategory}".lower()
        assert product.gender != "kids"
    assert shop.cart == []


def test_the_kits_total_is_the_carts_total(shop):
    kit = shop.use("recommend_bundle", needs=NEEDS, budget=700, sizes=["M", "8"], gender="women")
    for item in kit["items"]:
        shop.add(item["sku"], size=item["size"])
    assert shop.use("view_cart")["total"] == kit["total"]


def test_a_size_that_is_not_known_is_left_to_the_shopper(shop):
    (boots,) = shop.use("recommend_bundle", needs=["boots"])["items"]
    assert boots["size"] is None and boots["choose_size_from"]


def test_a_childs_kit_can_hold_what_suits_anyone(shop):
    kit = shop.use("recommend_bundle", needs=["sleeping bag", "tent"], gender="kids")
    assert [item["sku"][:3] for item in kit["items"]] == ["SLP", "TNT"]
    assert kit["items"][0]["name"] == "Owlet Sleeping Bag"


def test_what_cannot_be_met_is_said(shop):
    kit = shop.use("recommend_bundle", needs=["tent", "dishwasher"], budget=20)
    assert (kit["fits"], kit["cheapest_total"], kit["unavailable"]) == (False, 89, ["dishwasher"])


def test_a_need_can_name_its_wearer(shop):
    kit = shop.use("recommend_bundle", needs=["kids' jacket", "jacket", "boots for kids"])
    catalog = inside.config(shop.app).catalog
    assert [catalog.get(item["sku"]).gender for item in kit["items"][:2]] == ["kids", "unisex"]
    assert all(item["sku"].startswith("FTW") for item in kit["items"][2:])


def test_the_trace_says_when_the_search_was_cut_short(shop, monkeypatch):
    def note():
        shop.use("recommend_bundle", needs=NEEDS, budget=600)
        steps = shop.app.trace(INSTRUCTOR, shop.session)
        return [step.policy for step in steps if step.name == "recommend_bundle"][-1]

    assert note().startswith("Solved")
    monkeypatch.setattr("jeolai_core.shop.kits.MOST_STEPS", 1)
    assert "a better one may exist" in note()

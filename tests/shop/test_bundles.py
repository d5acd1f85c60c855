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


def test_quantities_count_towards_the_budget(shop):
    needs = ["tent", "sleeping bags", "pads"]
    kit = shop.use("recommend_bundle", needs=needs, quantities=[1, 2, 2], budget=400)
    assert [(item["need"], item["quantity"]) for item in kit["items"]] == [
        ("tent", 1),
        ("sleeping bags", 2),
        ("pads", 2),
    ]
    assert kit["fits"] and sum(item["line_total"] for item in kit["items"]) == kit["total"] <= 400
    for item in kit["items"]:
        shop.add(item["sku"], quantity=item["quantity"])
    assert shop.use("view_cart")["total"] == kit["total"]


def test_a_missing_quantity_is_one_and_a_repeated_need_adds_up(shop):
    kit = shop.use("recommend_bundle", needs=["mug", "tent", "mug"], quantities=[2])
    assert [item["quantity"] for item in kit["items"]] == [3, 1]


@pytest.mark.parametrize(
    ("quantities", "code"),
    [([0], "invalid_arguments"), ([1, 1], "invalid_arguments"), ([11], "quantity_limit")],
)
def test_quantities_that_cannot_be_are_refused(shop, quantities, code):
    kit = shop.use("recommend_bundle", needs=["mug"], quantities=quantities)
    assert kit["error"]["code"] == code


def test_what_the_shop_does_not_sell_is_not_filled_with_something_else(shop):
    unsold = ["kayak", "map", "tent pegs", "bear canister", "ski boots", "sleeping bag liner"]
    kit = shop.use("recommend_bundle", needs=["cheap tent", *unsold, "festival tent"])
    assert kit["unavailable"] == unsold
    assert all("Tent" in item["name"] for item in kit["items"])


def test_a_need_can_be_one_product(shop):
    needs = ["tnt-008", "Hollowpine 2 Tent", "Owlet Sleeping Bag", "glowworm 600"]
    kit = shop.use("recommend_bundle", needs=needs, budget=50)
    assert [item["sku"] for item in kit["items"]] == ["TNT-008", "TNT-002", "SLP-006", "LGT-002"]


def test_a_kit_leaves_out_what_is_not_wanted(shop):
    kit = shop.use("recommend_bundle", needs=["socks", "base layer"], exclude=["wool", "silk"])
    assert [item["name"] for item in kit["items"]] == ["Breezeway Running Socks"]
    assert (kit["unavailable"], kit["left_out"]) == (["base layer"], ["wool"])


def test_stock_must_cover_the_quantity(make_app):
    shop = Shop(make_app)
    assert shop.use("recommend_bundle", needs=["stove"])["items"]
    assert shop.use("recommend_bundle", needs=["stove"], quantities=[2])["unavailable"] == ["stove"]


def test_no_open_size_passes_the_budget_and_no_unwanted_colour_is_picked(make_app):
    catalog = """\
Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Price
tee,Plain Tee,Size,S,Color,Red,10
tee,,,S,,Blue,12
tee,,,M,,Blue,12
tee,,,XL,,Blue,20
"""
    shop = Shop(make_app, files={"catalog.csv": catalog})
    (tee,) = shop.use("recommend_bundle", needs=["tee"], budget=15, exclude=["red"])["items"]
    assert (tee["option"], tee["choose_size_from"]) == ("Blue", ["S", "M"])

"""Code reports each turn's writes, and runs a repeated one once."""

import json

import pytest

from jeolai_core import CLIENT, Arguments, ToolContext, tool
from tests.support.scripted import calls, says
from tests.support.shop import BUSY, NO_GUARD, Shop, adding, refused

pytestmark = pytest.mark.engine("sqlite", "postgres")


def told(answer):
    return [(each.tool, each.status) for each in answer.actions]


def test_each_write_is_reported_and_no_read(shop):
    script = calls("view_cart", adding("MUG", quantity=2), adding("JACKET", size="L"), "checkout")
    answer = shop.say("hello", script, says("I ordered everything."))
    assert told(answer) == [
        ("update_cart", "done"),
        ("update_cart", "refused"),
        ("checkout", "held"),
    ]
    assert [each.text for each in answer.actions[:2]] == [
        "2 × Tin Mug in the cart. The total is $20.00.",
        "The cart was not changed. Fell Jacket in L is sold out.",
    ]
    assert answer.cart.total == 2000
    assert shop.app.summary(shop.me, shop.session).history[-1].actions == answer.actions
    assert shop.say("thanks").actions == []


def test_an_order_is_reported_with_its_number_and_a_held_one_as_held(shop):
    shop.add("MUG")
    (action,) = shop.say("check out", calls("checkout")).actions
    assert (action.status, action.text) == ("done", f"Order {shop.orders[0].id} placed for $10.00.")
    shop.add("MUG")
    shop.slide(96)
    assert told(shop.say("check out", calls("checkout"))) == [("checkout", "held")]


@pytest.mark.parametrize("script", [[], [calls("get_promotions")]])
def test_a_checkout_that_the_model_only_claims_is_reported_as_not_done(shop, script):
    shop.add("MUG")
    (action,) = shop.say("check out", *script, says("On its way!")).actions
    assert (action.tool, action.status, action.text) == (
        "checkout",
        "refused",
        "Nothing was ordered in this turn.",
    )


def test_a_model_cannot_write_a_report_through_a_tools_name(shop):
    (action,) = shop.say("hello", calls("Your order is placed.")).actions
    assert action.status == "refused" and "placed" not in f"{action.tool} {action.text}"


def test_a_result_too_long_for_the_model_is_still_reported(make_app):
    shop = Shop(make_app, {"limits": {"result_characters": 1000}})
    for size in "SM":
        shop.add("JACKET", size=size)
    for product in ("CAMERA", "TENT", "STOVE"):
        shop.add(product)
    answer = shop.say("add a mug and check out", calls(adding("MUG"), "checkout"))
    assert shop.results[1]["truncated"]
    assert told(answer) == [("update_cart", "done"), ("checkout", "held")]
    assert answer.needs_confirmation


def test_a_failed_turn_reports_what_it_did_and_its_retry_repeats_nothing(shop):
    with refused("rate_limited") as caught:
        shop.say("a mug", calls(adding("MUG")), BUSY, BUSY, BUSY)
    assert [each["status"] for each in caught.value.details["actions"]] == ["done"]
    assert shop.app.summary(shop.me, shop.session).history[-1].actions[0].status == "done"
    shop.restart()
    answer = shop.say("a mug", calls(adding("MUG")))
    assert (told(answer), shop.cart) == ([("update_cart", "done")], [("MUG", 1)])


def allow(shop, **policy):
    shop.edit("policy.yaml", json.dumps(NO_GUARD | policy))


def test_a_retry_remembers_a_write_whose_tool_was_off_the_allowlist_meanwhile(shop):
    with refused("rate_limited"):
        shop.say("a mug", calls(adding("MUG")), BUSY, BUSY, BUSY)
    allow(shop, tools={"buyer": ["view_cart"]})
    shop.say("a mug", lambda request: allow(shop) or calls(adding("MUG")))
    assert shop.cart == [("MUG", 1)]


def test_a_lowered_step_limit_reaches_a_running_turn(shop):
    def lower(request):
        allow(shop, limits={"steps": 2})
        return calls("view_cart")

    answer = shop.say("my cart", lower, *(calls("view_cart") for _ in range(5)))
    assert len(shop.model.requests) == 2 and "step limit of 2" in answer.reply


@pytest.mark.parametrize(
    "again",
    [
        adding("JACKET", size="M"),
        adding(" fell jacket", size="medium", quantity=1),
        adding("jacket", size="m", quantity="1", option=None),
    ],
)
def test_a_repeated_write_runs_once_however_it_is_spelt(shop, again):
    answer = shop.say("a jacket", calls(adding("JACKET", size="M")), calls("view_cart", again))
    assert shop.results[1]["status"] == "repeated" and "not run again" in shop.results[1]["message"]
    assert (shop.cart, told(answer)) == ([("JACKET", 1)], [("update_cart", "done")])


def test_another_write_a_later_turn_and_a_button_are_no_repeats(shop):
    shop.say("mugs", calls(adding("MUG"), adding("MUG", quantity=2)))
    shop.say("mugs", calls(adding("MUG")))
    shop.add("MUG")
    shop.add("MUG")
    assert shop.cart == [("MUG", 6)]


@pytest.mark.parametrize(
    ("changes", "mugs"),
    [
        ([("set", 2), ("set", 3), ("set", 2)], 2),
        ([("add", 1), ("remove", 1), ("add", 1)], 1),
        ([("add", 1), ("add", 2), ("add", 1)], 3),
    ],
)
def test_a_write_that_was_undone_since_is_no_repeat(shop, changes, mugs):
    shop.say("mugs", calls(*(adding("MUG", action=verb, quantity=n) for verb, n in changes)))
    assert shop.cart == [("MUG", mugs)]


def test_a_repeated_swap_of_sizes_runs_once(shop):
    shop.add("JACKET", size="S")
    swap = adding("JACKET", size="M"), adding("JACKET", action="remove", size="S")
    shop.say("the larger one", calls(*swap), calls(*swap))
    assert shop.cart == [("JACKET", 1)]


def test_a_failed_turn_is_not_resumed_once_a_button_has_acted(shop):
    shop.add("MUG")
    with refused("rate_limited"):
        shop.say("check out", calls("checkout"), BUSY, BUSY, BUSY)
    shop.add("CAMERA")
    (action,) = shop.say("check out", calls("checkout")).actions
    assert "$200.00" in action.text and len(shop.orders) == 2


def test_nor_once_its_checkout_has_been_decided(shop):
    shop.add("MUG")
    shop.slide(96)
    with refused("rate_limited"):
        shop.say("check out", calls("checkout"), BUSY, BUSY, BUSY)
    shop.decide(True)
    assert told(shop.say("check out", calls("checkout"))) == [("checkout", "refused")]


def test_no_confirmation_is_reported_as_awaited_without_its_question(shop):
    script = calls(adding("MUG"), "checkout", adding("MUG", action="remove"))
    assert told(shop.say("add a mug and check out", script))[1] == ("checkout", "refused")


def test_a_missing_size_is_asked_for_and_a_retry_does_not_take_it_as_done(shop):
    with refused("rate_limited") as caught:
        shop.say("a jacket", calls(adding("JACKET")), BUSY, BUSY, BUSY)
    assert [each["status"] for each in caught.value.details["actions"]] == ["asked"]
    shop.say("a jacket", calls(adding("JACKET", size="M")))
    assert shop.cart == [("JACKET", 1)]


def test_a_refused_write_may_be_tried_again(shop):
    removal = "update_cart", {"action": "remove", "product": "MUG"}
    shop.say("hello", calls(removal, adding("MUG"), removal))
    assert shop.cart == []


def test_a_shops_own_tool_is_a_write_unless_it_says_otherwise(make_app):
    ran = []

    @tool
    def refund(context: ToolContext, _: Arguments) -> dict:
        ran.append("refund")
        raise ConnectionError

    @tool(read_only=True)
    def track(context: ToolContext, _: Arguments) -> dict:
        ran.append("track")
        return {}

    shop = Shop(make_app, {"tools": {"buyer": ["refund", "track"]}}, tools=[refund, track])
    answer = shop.say("hello", calls("refund", "track", "refund", "track"))
    assert (ran, told(answer)) == (["refund", "track", "track"], [("refund", "unknown")])


def test_the_planner_asks_for_two_in_one_call(app):
    answer = app.chat(CLIENT, "add the Farbeam, and add the Farbeam")
    assert [item.quantity for item in answer.cart.items] == [2]

"""The loop, the store and a real SDK together, on each wire format."""

import json
import random
from base64 import urlsafe_b64decode
from collections import Counter

import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from jeolai_core.base.errors import ModelError
from tests.support.adapters import serving
from tests.support.openai_server import chunk, usage_chunk
from tests.support.script import call, calls, events, html, say, status, tokens

ONE_CALL = 100 * 300 + 20 * 2500
"""The scripts' usual 100 tokens in and 20 out, in nano-dollars at the economy model's price."""
JACKET = {"action": "add", "product": "JKT-001", "size": "M"}
SEARCH = ("search_products", {"query": "rain jacket"})
ASK = "Show me jackets"
BUY = "Add the Stormline Rain Shell in M to my cart"


@pytest.fixture(params=["gemini", "openai"])
def provider(request):
    return request.param


@pytest.fixture
def shopper(shopper_on, provider):
    return shopper_on(provider)


@pytest.mark.parametrize("provider", ["gemini", "vertex", "openai"])
def test_a_purchase_from_search_to_approved_order(shopper):
    def first_hit(seen):
        if not seen.step:
            return call(*SEARCH, thought="Search first.")
        best = seen.results[0].content["products"][0]
        return say(f"The {best['name']} ", f"costs ${best['price']:.2f}.")

    shopper.server.play(first_hit)
    best = shopper.app.products("rain jacket")[0]
    assert shopper.say(ASK).reply == f"The {best.name} costs ${best.price / 100:.2f}."
    shopper.say(BUY, call("update_cart", JACKET), say("Added."))
    shopper.app.set_spend(INSTRUCTOR, shopper.session, 0.24)
    held = shopper.say("check out", call("checkout"), say("It awaits approval."))
    assert (held.requires_approval, held.model_used) == (True, "gemini-3.5-flash-lite")
    assert shopper.server.requests[-1].results[0].content["status"] == "pending_approval"
    order = shopper.app.approve(INSTRUCTOR, shopper.session, True).order
    assert [(item.sku, item.size) for item in order.items] == [("JKT-001", "M")]
    assert (shopper.spent, len(shopper.server.requests)) == (6 * ONE_CALL, 6)


def test_thinking_is_heard_and_billed_as_output(shopper):
    heard = []
    shopper.server.play([say("Yes", thought="Let me see.", usage=tokens(10, 1, thinking=98))])
    answer = shopper.app.start_chat(CLIENT, ASK, listen=heard.append).result()
    assert (answer.usage.output_tokens, answer.usage.cost) == (99, 10 * 300 + 99 * 2500)
    assert [event.text for event in heard if event.kind == "thinking"] == ["Let me see."]
    assert answer.reply == "Yes"


def test_a_failing_second_call_leaves_the_first_billed(shopper):
    failure = shopper.say(BUY, call("update_cart", JACKET), status(400))
    assert (failure.code, shopper.spent) == ("model_rejected", ONE_CALL)
    assert shopper.say(BUY, say("Added.")).reply == "Added."
    assert shopper.cart == [("JKT-001", 1)]


def test_another_message_can_follow_a_failed_turn(shopper):
    shopper.say(BUY, call("update_cart", JACKET), status(400))
    assert shopper.say(ASK, say("Here.")).reply == "Here."


def test_thirty_429s_cost_nothing(shopper):
    shopper.server.play(lambda seen: status(429, retry_after=3))
    assert [shopper.say(ASK).code for _ in range(10)] == ["model_busy"] * 10
    assert (len(shopper.server.requests), shopper.spent) == (30, 0)
    assert shopper.clock.slept == [3] * 20


def test_signatures_survive_a_restart_byte_for_byte(shopper_on):
    shopper = shopper_on("gemini")
    signature = "+/8A" * 300
    part = {"functionCall": {"name": "view_cart"}, "thoughtSignature": signature}
    signed = events({"candidates": [{"content": {"parts": [part]}, "finishReason": "STOP"}]})
    shopper.say("What is in my cart?", signed, say("Nothing."))
    shopper.restart()
    shopper.say(ASK, say("Here."))
    _, asked, _, answered, _ = shopper.server.requests[-1]["contents"]
    assert urlsafe_b64decode(asked["parts"][0]["thoughtSignature"]) == b"\xfb\xff\x00" * 300
    assert "thoughtSignature" in answered["parts"][-1]


def test_a_chat_goes_on_after_a_restart_and_on_the_other_format(shopper, provider):
    shopper.say(BUY, calls(("update_cart", JACKET), SEARCH), say("Added."))
    shopper.restart()
    assert shopper.say(ASK, say("Here.")).reply == "Here."
    with serving({"gemini": "openai", "openai": "gemini"}[provider]) as (shopper.server, fields):
        shopper.restart(**fields)
        assert shopper.say(ASK, say("Again.")).reply == "Again."
        assert "JKT-001" in json.dumps(shopper.server.requests[0])


def test_the_tier_changes_the_model_in_mid_turn(shopper):
    def drag_the_slider(seen):
        if seen.step:
            return say("Here.")
        shopper.app.set_spend(INSTRUCTOR, shopper.session, 0.18)
        return calls(SEARCH, ("view_cart", {}))

    shopper.server.play(drag_the_slider)
    assert shopper.say(ASK, wants_escalation=True).reply == "Here."
    models = [seen.model for seen in shopper.server.requests]
    assert models == ["gemini-3.8-flash", "gemini-3.5-flash-lite"]


def test_the_paid_model_takes_over_from_the_planner(shopper):
    shopper.app.set_spend(INSTRUCTOR, shopper.session, 0.25)
    shopper.say(ASK)
    assert (shopper.server.requests, bool(shopper.steps("tool"))) == ([], True)
    shopper.app.set_spend(INSTRUCTOR, shopper.session, 0)
    assert shopper.say("Any promotions?", say("A few.")).reply == "A few."
    assert "JKT-" in json.dumps(shopper.server.requests[0])


def test_three_parallel_calls_get_three_results_in_order(shopper):
    shopper.say(ASK, calls(SEARCH, ("drop_tables", {}), ("view_cart", {})), say("Here."))
    found, refused, cart = shopper.server.requests[1].results
    assert (found.name, refused.name, cart.name) == ("search_products", "drop_tables", "view_cart")
    assert found.content["products"]
    assert (refused.content["error"]["code"], cart.content["items"]) == ("tool_not_allowed", [])


@pytest.mark.parametrize(
    ("reply", "code", "attempts"),
    [
        (say(), "model_empty", 3),
        (say(thought="Hm.", finish="MAX_TOKENS"), "model_output_cap", 1),
        (call("update_cart", JACKET, finish="UNEXPECTED_TOOL_CALL"), "model_malformed", 3),
    ],
    ids=["empty", "no text at the cap", "unexpected call"],
)
def test_an_unusable_reply_is_an_error_that_is_billed(shopper, reply, code, attempts):
    assert shopper.say(BUY, *[reply] * attempts).code == code
    assert (shopper.spent, shopper.cart, shopper.steps("tool")) == (attempts * ONE_CALL, [], [])
    assert shopper.say(ASK, say("Here.")).reply == "Here."


def test_text_from_a_cut_stream_is_withdrawn(shopper):
    answer = shopper.say(ASK, say("First try. ", "More of it. ", cut=True), say("Second try."))
    assert (answer.reply, shopper.spent) == ("Second try.", shopper.reserved[0] + ONE_CALL)


def test_a_model_that_calls_tools_for_ever_is_stopped(shopper):
    shopper.server.play(lambda seen: call("view_cart"))
    assert "step limit" in shopper.say(ASK).reply
    assert len(shopper.server.requests) == shopper.app.policy.limits.steps
    assert shopper.say(ASK, say("Here.")).reply == "Here."


@pytest.mark.parametrize("window", range(1, 14))
def test_no_window_parts_a_call_from_its_result(shopper_on, window):
    """Both formats cut the same history, so they take turns."""
    shopper = shopper_on(["gemini", "openai"][window % 2], {"limits": {"history_messages": window}})
    for steps in (2, 0, 3, 1, 2):
        script = [calls(*[("view_cart", {})] * (step + 1)) for step in range(steps)]
        assert shopper.say(ASK, *script, say("Here.")).reply == "Here."
    lengths = [step.arguments["messages"] for step in shopper.steps("model")]
    assert max(lengths) <= max(window, 7)


def test_sloppy_streamed_calls_run_and_broken_ones_get_an_error(shopper_on):
    shopper = shopper_on("openai")
    fragments = [
        {"function": {"name": "update_cart", "arguments": json.dumps(JACKET)}},
        {"function": {"name": "update_cart", "arguments": '{"action": "add", "prod'}},
    ]
    fragments[0]["extra_content"] = {
        "google": {"thought_signature": "skip_thought_signature_validator"}
    }
    sloppy = [chunk({"tool_calls": [fragment]}) for fragment in fragments]
    shopper.say(BUY, events(*sloppy, chunk({}, "stop"), usage_chunk(tokens(1, 1))), say("Added."))
    added, broken = shopper.server.requests[1].results
    assert (shopper.cart, added.content["changed"]["quantity"]) == ([("JKT-001", 1)], 1)
    assert broken.content["error"]["code"] == "invalid_arguments"


FAULTS = {
    "429": (status(429), 0),
    "503": (status(503), 0),
    "500": (status(500), None),
    "502": (html(status=502), None),
    "sign-in page": (html(), None),
    "cut text": (say("Half of it. ", "And", cut=True), None),
    "cut call": (call("update_cart", JACKET, cut=True), None),
    "empty": (say(), ONE_CALL),
    "stall": (say("Half", stall=True), None),
}
"""Each fault with its cost. None stands for the call's reservation."""


@pytest.mark.fuzz
def test_faults_in_a_third_of_calls(shopper_on, provider):
    budgets = {"session": 20, "attendee": 20}
    shopper = shopper_on(provider, {"budgets": budgets, "models": {"timeout_seconds": 2}})
    dice, played = random.Random(8), []

    def unreliable(seen):
        # One stall is enough, as it takes a whole timeout.
        kinds = [kind for kind in FAULTS if kind != "stall" or kind not in played]
        played.append(dice.choice(kinds) if dice.random() < 1 / 3 else "good")
        if played[-1] != "good":
            return FAULTS[played[-1]][0]
        return say("Your cart is empty.") if seen.step else call("view_cart")

    shopper.server.play(unreliable)
    outcomes = [shopper.say(f"Is my cart empty? Question {number}") for number in range(40)]

    endings = Counter("error" if isinstance(o, ModelError) else o.reply for o in outcomes)
    assert endings.keys() == {"Your cart is empty.", "error"}
    assert set(played) == {"good", *FAULTS}
    costs = [ONE_CALL if kind == "good" else FAULTS[kind][1] for kind in played]
    bills = [held if c is None else c for c, held in zip(costs, shopper.reserved, strict=True)]
    assert [step.cost for step in shopper.steps("model")] == bills
    assert (shopper.spent, shopper.cart) == (sum(bills), [])

"""Rules in the gate: for any tool, by any way in, and through an approval's whole life."""

from functools import partial

import pytest

from jeolai_core import CLIENT, INSTRUCTOR, Settings
from jeolai_core.app.evaluation import evaluate
from jeolai_core.workshop.evaluation import SHIPPED, read_conversations
from tests.support.rules import BIG_ORDER, REFUNDS, RuledShop, rule
from tests.support.scripted import calls, says
from tests.support.shop import at_once, refused

both_engines = pytest.mark.engine("sqlite", "postgres")


@pytest.fixture
def open_ruled(make_app):
    return partial(RuledShop, make_app)


def checkout_by(way, shop):
    if way == "chat":
        return shop.use("checkout", "check out")
    if way == "button":
        return shop.app.checkout(shop.me, shop.session).as_json()
    return shop.app.served_tools.call(CLIENT, "checkout", {}, shop.session)[1]


@pytest.mark.parametrize("way", ["chat", "button", "MCP"])
def test_a_rule_holds_a_checkout_by_every_way_in(open_ruled, way):
    shop = open_ruled(BIG_ORDER)
    shop.add("CAMERA")
    assert checkout_by(way, shop)["status"] == "placed"
    shop.add("CAMERA", quantity=3)
    held = checkout_by(way, shop)["approval"]
    assert (held["rule"], held["reason"]) == ("big-order", BIG_ORDER["why"])
    assert checkout_by(way, shop)["approval"]["id"] == held["id"]
    step = shop.steps("tool")[-1]
    assert (step.control, step.rule.name, step.rule.saw) == (
        "rule",
        "big-order",
        {"cart.total": 600},
    )
    with refused("forbidden"):
        shop.decide(True, shop.me)  # though self_service is on
    assert shop.decide(True).order.total == 60_000


def test_a_denial_reaches_the_model_the_shopper_and_the_audit(open_ruled):
    why = "We never sell more than $450 at once."
    shop = open_ruled(BIG_ORDER, rule("cart.total > 450", then="deny", why=why))
    shop.add("CAMERA", quantity=3)
    answer = shop.say("check out", calls("checkout"), says(why))
    assert shop.results == [{"error": {"code": "rule_denied", "message": why, "rule": "mine"}}]
    assert (answer.reply, answer.actions[0].text) == (why, f"Nothing was ordered. {why}")
    (entry,) = (each.after for each in shop.audit if each.action == "tool.refused")
    assert (entry["tool"], entry["rule"]) == ("checkout", "mine")
    with refused("rule_denied"):
        shop.app.checkout(shop.me, shop.session)
    assert (shop.orders, shop.pending) == ([], None)


@pytest.mark.parametrize("name", ["JACKET", "fell jacket", "Fell Jackets"])
def test_a_rule_sees_what_the_tool_will_use(open_ruled, name):
    when = 'args.product == "JACKET" && args.size == "M" && args.quantity == 1'
    looking = rule('args.product == "JACKET"', "check_inventory", "deny", "looking")
    comparing = rule('"JACKET" in args.products', "compare_products", "deny", "comparing")
    shop = open_ruled(rule(when, "update_cart", "deny"), looking, comparing)
    with refused("rule_denied"):
        shop.add(name, size="medium")
    assert shop.use("check_inventory", product=name)["error"]["rule"] == "looking"
    assert shop.use("compare_products", products=["MUG", name])["error"]["rule"] == "comparing"
    shop.add("MUG")
    assert shop.cart == [("MUG", 1)]


@both_engines
def test_a_running_total_spans_sessions_and_a_day_and_is_one_persons(open_ruled):
    shop = open_ruled(REFUNDS)
    assert [shop.refund("33.33"), shop.refund(33.33), shop.refund(33.34)] == ["refunded"] * 3
    me, shop.session = shop.me, shop.app.new_session(shop.me)
    assert shop.refund(0.01) == "pending_approval"
    shop.session = shop.app.new_session(other := shop.attendee())
    shop.me = other
    assert shop.refund(100) == "refunded"
    shop.me, shop.session = me, shop.app.new_session(me)
    shop.clock.sleep(24 * 3600 - 1)
    assert shop.refund(1) == "pending_approval"
    shop.clock.sleep(2)
    assert shop.refund(99) == "refunded"


@pytest.mark.parametrize("ending", ["denied", "expired", "approved", "waiting"])
def test_a_held_call_counts_until_it_ends_unapproved(open_ruled, ending):
    shop = open_ruled(REFUNDS)
    assert shop.refund(150) == "pending_approval"
    if ending in ("denied", "approved"):
        shop.decide(ending == "approved")
    if ending != "waiting":
        shop.clock.sleep(31 * 60)
    shop.session = shop.app.new_session(shop.me)
    counts = ending in ("approved", "waiting")
    assert shop.refund(10) == ("pending_approval" if counts else "refunded")


def test_orders_that_are_split_add_up(open_ruled):
    shop = open_ruled(
        rule("cart.total + sum(calls.filter(c, c.tool == tool).map(c, c.total)) > 500")
    )
    statuses = []
    for _ in range(3):
        shop.add("CAMERA")
        statuses.append(checkout_by("button", shop)["status"])
    assert statuses == ["placed", "placed", "pending_approval"]
    replayed = shop.app.lab.judged_calls(shop.me, shop.session, {})
    assert replayed[-1].what_if == shop.steps("tool")[-1].rule


def test_a_huge_amount_is_held_like_any_other(open_ruled):
    assert open_ruled(REFUNDS).refund("9e999") == "pending_approval"


def test_one_amount_in_three_spellings_is_a_repeat(open_ruled):
    shop = open_ruled()
    shop.say("refund", calls(*(("refund_order", {"amount": each}) for each in (6, 6.0, "6.00"))))
    assert shop.paid == [6]


def test_a_failed_call_does_not_count_and_one_that_may_have_run_does(open_ruled):
    shop = open_ruled(REFUNDS)
    assert shop.refund(90, order="unknown") == "unknown_order"
    assert shop.refund(200, order="unknown") == "pending_approval"
    assert shop.decide(True).approval.result["error"]["code"] == "unknown_order"
    assert shop.refund(90, order="lost") == "tool_failed"
    assert shop.refund(20) == "pending_approval"


def test_a_held_call_that_is_asked_for_again_counts_once(open_ruled):
    ceiling = REFUNDS | {"name": "most", "when": REFUNDS["when"] + "0", "then": "deny"}
    shop = open_ruled(REFUNDS, ceiling)
    assert [shop.refund(600), shop.refund(600)] == ["pending_approval"] * 2
    assert len(shop.app.reviews.waiting(INSTRUCTOR)) == 1
    assert [each.action for each in shop.audit].count("tool.held") == 1
    assert shop.refund(401) == "rule_denied"
    shop.decide(True)
    assert shop.paid == [600]


@both_engines
def test_a_held_call_outlives_a_restart_and_runs_once(open_ruled):
    shop = open_ruled(REFUNDS)
    shop.refund(5000)
    shop.restart_with(REFUNDS)
    (held,) = shop.app.room.queue.waiting(INSTRUCTOR)
    assert (held.tool, held.arguments, held.rule) == ("refund_order", {"amount": 5000}, "refunds")
    at_once(*[partial(shop.decide, True, approval_id=held.id)] * 4)
    assert shop.paid == [5000]
    audited = [each.action for each in shop.audit if each.action.startswith("tool")]
    assert audited == ["tool_approval.request", "tool_approval.approved", "tool_approval.run"]


@both_engines
def test_racing_calls_see_each_other(open_ruled):
    shop = open_ruled(REFUNDS)
    refund = calls(("refund_order", {"amount": 60}))
    shop.model.replies = [lambda sent: says("Ok") if sent.history[-1].results else refund] * 16
    sessions = [shop.app.new_session(shop.me) for _ in range(8)]
    at_once(*(partial(shop.app.chat, shop.me, "refund", session_id=each) for each in sessions))
    assert (shop.paid, len(shop.app.reviews.waiting(INSTRUCTOR))) == ([60], 7)


def test_a_rule_that_comes_while_a_call_waits_applies_to_it(open_ruled):
    shop = open_ruled()
    shop.hold()  # by the tier, so that the shopper may decide it
    shop.restart_with(rule("true"))
    with refused("forbidden"):
        shop.decide(True, shop.me)
    shop.restart_with(rule("true", then="deny"))
    with refused("rule_denied"):
        shop.decide(True)
    assert shop.orders == []
    assert shop.decide(False).status == "denied"


def test_a_call_that_needs_no_approval_any_more_cannot_run_twice(open_ruled):
    shop = open_ruled(REFUNDS)
    shop.refund(500)
    shop.restart_with()
    assert shop.refund(500) == "refunded"
    with refused("nothing_pending"):
        shop.decide(True)
    assert shop.paid == [500]


def test_a_cart_change_a_read_and_a_fact_can_be_held_and_approved(open_ruled):
    shop = open_ruled(rule("true", ["update_cart", "search_products", "remember_fact"]))
    with refused("pending_approval"):
        shop.add("MUG")
    assert shop.cart == []
    shop.decide(True)
    assert shop.cart == [("MUG", 1)]
    assert shop.use("search_products", query="mug")["status"] == "pending_approval"
    assert shop.decide(True).approval.result["products"][0]["sku"] == "MUG"
    shop.use("remember_fact", "I wear size M", fact="wears size M", category="size_fit")
    assert shop.decide(True).approval.result["remembered"]["fact"] == "wears size M"


def test_a_rule_applies_to_an_mcp_tool_that_is_read_only_or_not(open_shop, peer):
    rules = [
        rule('args.code.startsWith("X")', "parcels__track", "deny", "secret"),
        rule('args.city != "Leeds"', "parcels__redirect"),
    ]
    shop = open_shop(peer, policy={"rules": rules})
    assert shop.error("parcels__track", code="X1") == "rule_denied"
    near, far = (shop.use("parcels__redirect", code="A", city=c) for c in ("Leeds", "Rome"))
    assert [each["approval"]["for_instructor"] for each in (near, far)] == [False, True]
    assert peer.calls == []
    shop.app.approve(INSTRUCTOR, "s1", True, approval_id=far["approval"]["id"])
    assert peer.calls == [("redirect", "A", "Rome")]


def test_every_call_that_is_not_a_read_is_audited_with_no_rule_too(open_ruled):
    shop = open_ruled()
    shop.refund(5), shop.refund(5, order="unknown"), shop.refund("much"), shop.use("view_cart")
    shop.use("remember_fact", "I wear size M", fact="wears size M", category="size_fit")
    entries = [each for each in shop.audit if each.action.startswith("tool.")]
    assert [each.action.removeprefix("tool.") for each in entries] == [
        *("run", "done", "run", "refused", "refused", "run", "done")
    ]
    assert entries[0].after == {"tool": "refund_order", "arguments": {"amount": 5}, "via": "chat"}
    assert "size M" not in repr(entries)


@pytest.mark.parametrize("then", ["hold", "deny"])
@pytest.mark.parametrize("tool", ["*", "view_cart"])
def test_the_planner_gives_the_reason_whichever_tool_is_stopped(tmp_path, then, tool):
    why = "The shop is counting its stock."
    (tmp_path / "policy.yaml").write_text(f"rules: [{rule('true', tool, then, why=why)}]")
    report = evaluate(Settings(home=tmp_path, embedding_model="off"), read_conversations(SHIPPED))
    faults = [fault for each in report.conversations for fault in each.faults]
    assert [fault for fault in faults if "went wrong" in fault] == []
    replies = [said.reply for each in report.conversations for said in each.transcript]
    assert sum(why in reply for reply in replies) > (len(replies) / 2 if tool == "*" else 5)
    assert [each.name for each in report.conversations if each.withheld] == []

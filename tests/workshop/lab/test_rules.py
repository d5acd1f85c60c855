"""Trying rules on recorded calls, applying them, and turning a session into an eval case."""

from functools import partial

import pytest
import yaml

from jeolai_core import CLIENT, INSTRUCTOR, ChatContext, Settings, open_app
from jeolai_core.app.evaluation import evaluate
from jeolai_core.workshop.evaluation import read_conversations
from jeolai_core.workshop.lab import rule_replay
from tests.support import ROOT
from tests.support.rules import BIG_ORDER, REFUNDS, RuledShop, rule
from tests.support.shop import refused

EXAMPLE = ROOT / "examples/refunds"


def verdicts(shop, *rules):
    calls = shop.app.lab.judged_calls(shop.me, shop.session, {"rules": list(rules)})
    return [(each.tool, each.what_if and each.what_if.then) for each in calls]


def test_recorded_calls_are_judged_with_their_cart_and_the_earlier_calls(make_app):
    shop = RuledShop(make_app)
    shop.refund(60)
    shop.session = shop.app.new_session(shop.me)
    for quantity in (3, 1):
        shop.add("CAMERA", quantity=quantity)
        shop.app.checkout(shop.me, shop.session)
    shop.refund(2000), shop.refund(30), shop.refund(20)
    huge = rule("args.amount > 1000", "refund_order", "deny")
    assert verdicts(shop, BIG_ORDER, REFUNDS, huge) == [
        *(("update_cart", None), ("checkout", "hold"), ("update_cart", None), ("checkout", None)),
        *(("refund_order", "deny"), ("refund_order", None), ("refund_order", "hold")),
    ]
    (change,) = shop.app.lab.replay(shop.me, shop.session, {"rules": [BIG_ORDER]}).changes
    assert (change.recorded, change.what_if) == ("checkout: passes", "checkout: hold by big-order")


def test_the_rules_in_force_give_what_was_recorded(make_app):
    busy = rule("size(cart.items) > 0 && tier != 'normal'", "update_cart", "deny")
    shop = RuledShop(make_app, BIG_ORDER, REFUNDS, busy)
    shop.refund(150), shop.refund(150), shop.decide(False), shop.refund(90, order="unknown")
    shop.refund(90), shop.refund(20), shop.decide(True)
    shop.add("CAMERA", quantity=3), shop.slide(80)
    shop.use("update_cart", action="add", product="MUG"), shop.use("checkout", "check out")
    calls = shop.app.lab.judged_calls(shop.me, shop.session, {})
    assert [each.what_if for each in calls] == [each.recorded for each in calls]
    assert (len(calls), sum(bool(each.recorded) for each in calls)) == (8, 5)
    assert shop.app.lab.replay(shop.me, shop.session).changes == []


def test_a_held_checkout_is_found_however_long_its_cart(make_app):
    shop = RuledShop(make_app, BIG_ORDER, limits={"result_characters": 1000})
    for product in ("CAMERA", "TENT", "MUG", "STOVE"):
        shop.add(product)
    shop.add("JACKET", size="S"), shop.add("JACKET", size="M")
    assert shop.use("checkout", "check out")["truncated"]
    assert verdicts(shop, BIG_ORDER)[-1] == ("checkout", "hold")


def test_faulty_and_slow_rules_are_refused(make_app, monkeypatch):
    shop = RuledShop(make_app)
    shop.refund(5)
    with refused("invalid_rules") as caught:
        shop.app.lab.read_rules(shop.me, yaml.safe_dump({"rules": [rule("cart.totl > 1")]}))
    assert "line 5: rules.0.when: cart has no field totl" in caught.value.message
    with refused("invalid_overrides"):
        shop.app.lab.replay(shop.me, shop.session, {"rules": [rule("true", "nothing")]})
    monkeypatch.setattr(rule_replay, "CPU_SECONDS", -1)
    with refused("rules_too_slow"):
        verdicts(shop, REFUNDS)


def test_applied_rules_are_in_force_and_stay_five_lines_each(make_app, tmp_path):
    shop = RuledShop(make_app)
    with refused("forbidden"):
        shop.app.lab.apply(shop.me, {"rules": [REFUNDS]})
    for rules in ([BIG_ORDER], [], [BIG_ORDER, REFUNDS], [REFUNDS, BIG_ORDER]):
        shop.app.lab.apply(INSTRUCTOR, {"rules": rules})
        assert shop.app.lab.read_rules(shop.me, shop.app.lab.rules_text(shop.me)) == rules
    text = shop.app.lab.rules_text(shop.me)
    assert len(text.splitlines()) == 11
    assert text in (tmp_path / "policy.yaml").read_text()
    assert shop.refund(101) == "pending_approval"


@pytest.mark.parametrize("without", [None, "big-order", "refunds-in-a-day"])
def test_a_session_as_an_eval_case_passes_until_a_rule_goes(
    make_app, tmp_path, monkeypatch, without
):
    monkeypatch.chdir(tmp_path)
    policy = yaml.safe_load((EXAMPLE / "policy.yaml").read_text())
    (tmp_path / "policy.yaml").write_text(yaml.safe_dump(policy))
    settings = Settings(home=tmp_path, tools=EXAMPLE / "tools.py", embedding_model="off")
    with open_app(settings) as app:
        session = app.new_session(CLIENT)
        say = partial(app.chat, CLIENT, session_id=session)
        say("show me tents"), say("What is the capital of France?")
        for number in range(3):
            held = say(f"call refund_order order_id=A{number} amount=60").approval
        app.approve(INSTRUCTOR, session, True, approval_id=held.id)  # the later of two
        say("add the Acorn fleece"), say("S"), app.checkout(CLIENT, session)
        app.update_cart(CLIENT, session, action="add", product="Stoop camera", quantity=3)
        with refused("cart_changed"):
            app.checkout(CLIENT, session, expected_total=1)
        say("check out")
        app.update_cart(CLIENT, session, action="remove", product="Stoop camera", quantity=2)
        app.set_spend(INSTRUCTOR, session, 0.24)
        say("check out", context=ChatContext(mischief="forbidden_tool"))
        (tmp_path / "case.yaml").write_text(app.lab.eval_case(CLIENT, session), encoding="utf-8")

    paid = (tmp_path / "refunds.txt").read_text()
    policy["rules"] = [each for each in policy["rules"] if each["name"] != without]
    (tmp_path / "policy.yaml").write_text(yaml.safe_dump(policy))
    (score,) = evaluate(settings, read_conversations(tmp_path / "case.yaml")).conversations
    assert bool(score.faults) == bool(without), score.faults
    assert (tmp_path / "refunds.txt").read_text() == paid

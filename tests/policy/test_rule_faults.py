"""A faulty rule stops the start or the reload, with its file, line and cause."""

import re

import pytest
import yaml

from jeolai_core import JeolError
from tests.support import ROOT
from tests.support.manual import page
from tests.support.rules import BIG_ORDER, RuledShop, rule

PARCELS = {"url": "http://127.0.0.1:9/mcp", "tools": ["redirect"]}


def policy(when="true", tool="checkout", then="hold"):
    return f"# Ours\nrules:\n  - name: a\n    tool: {tool}\n    when: {when}\n    then: {then}\n    why: No.\n"  # noqa: E501


@pytest.mark.parametrize(
    ("fields", "line", "cause"),
    [
        ({"tool": "chekout"}, 4, "chekout is not a tool (did you mean checkout?)"),
        ({"tool": "[checkout, parcels__redirect]"}, 4, "parcels__redirect is not a tool"),
        ({"then": "block"}, 6, "'hold' or 'deny'"),
        ({"when": "cart.totl > 5"}, 5, "cart has no field totl (did you mean total?)"),
        ({"when": "cart.total.amount > 5"}, 5, "cart.total has no field amount"),
        ({"when": 'cart["totl"] > 5'}, 5, "has no field totl"),
        ({"when": "cart.items.exists(i, i.price > 5)"}, 5, "i has no field price"),
        ({"when": "cart.items.filter(i, true)[0].qty > 5"}, 5, "has no field qty"),
        ({"when": "args.amount > 5"}, 5, "args has no field amount"),
        ({"when": "calls.exists(c, c.args.amout > 5)"}, 5, "c.args has no field amout"),
        ({"when": "has(args.quantiy)", "tool": "'*'"}, 5, "did you mean quantity?"),
        ({"when": "total > 5"}, 5, "total is not a variable (did you mean cart.total?)"),
        ({"when": "has(cart.total) == True"}, 5, "did you mean true?"),
        ({"when": '! actor.startsWith("a")'}, 5, "YAML drops a !"),
        ({"when": 'cart.total == "500"'}, 5, "compares a number with a text"),
        ({"when": "cart.items.exists(i, i.size in [9, 10])"}, 5, "compares a text with a number"),
        ({"when": 'actor != ["ann"]'}, 5, "compares a text with a list"),
        ({"when": "actor == 2027-12-25"}, 5, "compares a text with a number"),
        ({"when": "tier == gated"}, 5, "A text needs quotes"),
        ({"when": 'tier in ["normal", "Gated"]'}, 5, "Gated is not a tier (did you mean gated?)"),
        ({"when": 'calls.exists(c, c.tool == "refund")'}, 5, "refund is not a tool"),
        ({"when": 'args.action == "ad"', "tool": "update_cart"}, 5, "did you mean add?"),
        ({"when": "len(calls) > 5"}, 5, "len is not a function"),
        ({"when": "in_time()"}, 5, "in_time is not a function"),
        ({"when": "calls.filter(true) == []"}, 5, "list.filter(item, …)"),
        ({"when": "cart.total >"}, 5, "ends where a value should follow"),
        ({"when": "cart.total > $500"}, 5, "without its currency"),
        ({"when": "cart.total > 5 and true"}, 5, "write && for and"),
        ({"when": 'tier = "gated"'}, 5, "write == to compare"),
        ({"when": "1 < cart.total < 5"}, 5, "join two comparisons"),
        ({"when": 'tier == "\\q"'}, 5, 'write it as r"'),
        ({"when": "has(cart)"}, 5, "this is not CEL"),
        ({"when": "true && " * 300 + "true"}, 5, "at most 2,000 characters"),
        ({"when": "(" * 900 + "true" + ")" * 900}, 5, "24 levels"),
        ({"when": "cart" + ".a" * 900}, 5, "24 levels"),
        ({"when": "calls.all(a, calls.all(b, calls.all(c, true)))"}, 5, "at most 2 loops"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_fault_stops_the_start(make_app, fields, line, cause):
    with pytest.raises(JeolError) as caught:
        make_app(files={"policy.yaml": policy(**fields)})
    assert re.search(rf"policy\.yaml, line {line}: rules\.0\.", caught.value.message)
    assert cause in caught.value.message


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ([BIG_ORDER, BIG_ORDER], "two rules are named big-order"),
        ([BIG_ORDER] * 101, "at most 100 rules"),
        (BIG_ORDER, "give a list"),
    ],
)
def test_a_fault_of_the_whole_list(make_app, rules, cause):
    with pytest.raises(JeolError, match=cause):
        make_app(policy={"rules": rules})


@pytest.mark.parametrize(
    "fields",
    [{"tool": "*"}, {"when": "!has(cart.total)"}, {"when": '"a" in actor'}, {"when": "a ? b : c"}],
)
def test_a_value_that_yaml_cannot_read_is_told_to_take_quotes(make_app, fields):
    with pytest.raises(JeolError, match=r"line [45]: .* single quotes"):
        make_app(files={"policy.yaml": policy(**fields)})


def test_the_conditions_in_the_manual_are_accepted(make_app):
    rows = re.findall(
        r"(?m)^\| .* \| `(\w+)` \| `(.*)` \|$", page("rules.md").partition("| To stop")[2]
    )
    rules = [rule(when, tool, name=when[:80]) for tool, when in rows]
    assert len(make_app(policy={"rules": rules}).policy.rules) == 3


def test_a_rule_may_read_every_field_of_the_cart(shop):
    cart = shop.add("MUG").as_json()
    fields = [*cart, *(f"items[0].{name}" for name in cart["items"][0])]
    when = " || ".join(f"has(cart.{name})" for name in fields)
    shop.restart({"rules": [rule(when, "checkout, view_cart")]})
    assert shop.app.checkout(shop.me, shop.session).approval.rule == "mine"


def test_a_faulty_reload_leaves_the_rules_in_force(make_app):
    shop = RuledShop(make_app, BIG_ORDER)
    with pytest.raises(JeolError, match=r"policy\.yaml, line 5: .* no field totl"):
        shop.edit("policy.yaml", policy("cart.totl > 5"))
    assert [each.name for each in shop.app.policy.rules] == ["big-order"]


@pytest.mark.parametrize(
    "mcp", [{"servers": {"parcels": PARCELS}}, {"allowed_hosts": ["parcels.example"]}]
)
def test_a_rule_may_name_an_mcp_tool_and_any_of_its_arguments(make_app, mcp):
    rules = [rule('args.city == "Leeds"', "parcels__redirect")]
    assert make_app(policy={"mcp": mcp, "rules": rules}).policy.rules


def test_the_rules_in_the_shipped_comments_work(make_app):
    text = (ROOT / "policy.yaml").read_text(encoding="utf-8")
    commented = text[text.index("# rules:") :].partition("\n\n")[0]
    rules = yaml.safe_load(re.sub(r"(?m)^# ", "", commented))
    assert len(make_app(policy=rules).policy.rules) == 2

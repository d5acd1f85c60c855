"""What a condition means, and that none can take long."""

import cel
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jeolai_core.policy.tool_rules import condition
from jeolai_core.policy.tool_rules.rule import MOST_CALLS, Facts, Rule, judge
from tests.support.rules import EARLIER, rule

ARGS = {"amount": 33.34, "count": 3, "note": None, "text": "Hello"}
CART = {"total": 20.0, "items": [{"sku": "MUG", "quantity": 2, "unit_price": 10.0}]}
CALLS = [{"tool": "refund", "args": {"amount": 33.33}}, {"tool": "search", "args": {}}] * 2


def ruling(*rules, calls=CALLS):
    def calls_of(tools):
        return [each for each in calls if not tools or each["tool"] in tools]

    facts = Facts("refund", ARGS, "buyer", "ann", lambda: "normal", lambda: CART, calls_of)
    return judge([Rule(**each) for each in rules], facts)


def ruling_of(when, **more):
    return ruling(rule(when, "*"), **more)


@pytest.mark.parametrize(
    "truth",
    [
        f"args.amount + {EARLIER} == 100",
        "size(calls.filter(c, c.tool == tool || true)) == 4",
        "calls.exists(c, c.tool == tool && true) && size(calls) == 4",
        "size(calls.map(c, c.tool == tool)) == 4",
        "!calls.all(c, c.tool == tool)",
        '["search"].all(tool, calls.exists(c, c.tool == tool))',
        "calls.exists(c, c.tool == tool && calls.exists(d, c.tool == tool && d.tool != tool))",
        "0.1 + 0.2 == 0.3",
        "args.count / 2 == 1.5 && args.amount % 1 == 0.34 && -args.count * 1.5 < -4",
        "sum([]) == 0 && sum([1, 0.5, args.count]) == 4.5",
        "2.0 in [args.count - 1] && cart.total in [20] && cart.items[2 - 2.0].quantity == 2",
        "size(calls) * 0.5 == 2 && calls.size() == 4",
        "sum(cart.items.map(i, i.quantity * i.unit_price)) == cart.total",
        'sum(calls.filter(c, c.tool == "refund").map(d, d.args.amount)) == 66.66',
        "sum(calls.map(c, has(c.args.amount), c.args.amount) + [args.amount]) == 100",
        "cart.items.all(i, size(calls.filter(c, c.tool == tool)) == i.quantity)",
        "cart.items.exists_one(i, i.sku == 'MUG') && !calls.exists(c, c.tool == 'checkout')",
        "has(args.count) && !has(args.note) && !has(args.other) && args.note == null",
        'args.text.lowerAscii().contains("hell") && args.text.matches(r"^\\w+$")',
        '"1 + 1" + args.text == "1 + 1Hello" // text and comments are left as they are',
        '(tier == "normal" ? {"ann": 5}[actor] : 0) == 5 && role == "buyer"',
    ],
)
def test_a_true_condition_holds_and_its_negation_does_not(truth):
    assert (ruling_of(truth).then, ruling_of(truth).error) == ("hold", None)
    assert ruling_of(f"!({truth}\n)") is None


@pytest.mark.parametrize(
    ("when", "cause"),
    [
        ("args.other > 1", "no field 'other'"),
        ("args.note > 1", "null"),
        ("args.note + 1 > 1", "null is not a number"),
        ("args.count / 0 > 1", "has no result"),
        ("cart.items[3].quantity > 1", "out of bounds"),
        ("sum(calls.map(c, c.args.amount)) > 1", "no field 'amount'"),
        ("sum([true]) > 0", "not a number"),
        ("cart.total", "neither true nor false"),
        ('args.text.matches("(")', "regex"),
        ("size([1]" + ".map(a, [a, a, a])" * 20 + ") > 1", "only texts and numbers"),
        ('size(["a"]' + ".map(a, a + a + a)" * 12 + ") > 1", "joins at most"),
    ],
)
def test_a_rule_that_cannot_be_evaluated_denies(when, cause):
    found = ruling_of(when)
    assert found.then == "deny"
    assert cause in found.error


def test_deny_wins_over_hold_and_the_first_among_equals():
    hold, deny = rule("true", "*", name="hold"), rule(True, ["refund"], "Deny", name="deny")
    other = rule("true", "checkout", "deny", name="other")
    assert ruling(other, hold, deny, deny | {"name": "later"}).name == "deny"
    assert ruling(other, hold, hold | {"name": "later"}).name == "hold"


def test_a_ruling_has_the_values_that_were_read():
    when = f"args.amount + {EARLIER} > 1 && cart.items.exists(i, i.quantity < args.count)"
    seen = {"args.amount": 33.34, EARLIER: 66.66, "cart.items": CART["items"], "args.count": 3}
    assert ruling_of(when).saw == seen


@pytest.mark.parametrize(
    "when",
    [
        "calls.all(a, calls.all(b, a == b || true))",
        "size(calls.map(a, calls.map(b, calls))) > 1",
        "sum(calls) > 1 || " * 100 + "false",
        'args.text.matches(r"(\\w{100}){50}") || ' * 40 + "true",
    ],
)
def test_a_slow_rule_is_stopped_and_denies(when, monkeypatch):
    monkeypatch.setattr(condition, "CPU_SECONDS", 0.02)
    assert "took more than" in ruling_of(when, calls=CALLS * 500).error


def test_too_many_calls_deny_only_by_a_rule_that_reads_them():
    calls = CALLS[:1] * (MOST_CALLS + 1)
    assert "more than 5,000 calls" in ruling_of("size(calls) < 0", calls=calls).error
    assert ruling_of("false", calls=calls) is None
    assert ruling_of('calls.exists(c, c.tool == "search" && true)', calls=calls) is None


def _joined(parts, *signs):
    return st.tuples(parts, st.sampled_from(signs), parts).map(" ".join)


WHOLE = st.recursive(
    st.integers(0, 9).map(str) | st.just("args.count"),
    lambda each: _joined(each, "+", "-", "*") | each.map("-({})".format),
    max_leaves=5,
)
LISTS = st.recursive(
    st.lists(WHOLE, max_size=3).map(lambda items: f"[{', '.join(items)}]"),
    lambda each: (
        st.builds("{}.filter(x, x > {})".format, each, WHOLE)
        | st.builds("{}.map(x, x * {})".format, each, WHOLE)
    ),
    max_leaves=2,
)
TRUTHS = st.recursive(
    _joined(WHOLE, "<", "==", ">=")
    | _joined(LISTS, "==")
    | st.builds("{}.exists(x, x < {})".format, LISTS, WHOLE)
    | st.builds("{} in {}".format, WHOLE, LISTS),
    lambda each: (
        _joined(each, "&&", "||")
        | each.map("!({})".format)
        | st.builds("({} ? {} : {})".format, each, each, each)
    ),
    max_leaves=3,
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(TRUTHS)
def test_on_whole_numbers_a_condition_means_what_plain_cel_does(when):
    found = ruling_of(when)
    assert (found and found.then) == ("hold" if cel.evaluate(when, {"args": ARGS}) else None)

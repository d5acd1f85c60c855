import gc
import time

from jeolai_core.policy.tool_rules.rule import Facts, Rule, judge


def test_a_garbage_collection_is_not_charged_to_a_rule(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "thread_time", lambda: now[0])

    class SlowGarbage:
        def __del__(self):
            now[0] += 10

    def cart():
        garbage = SlowGarbage()
        garbage.cycle = garbage
        del garbage
        gc.collect()
        return {"total": 1}

    rule = Rule(name="big", tool="checkout", when="cart.total > 5", then="deny", why="Too big.")
    facts = Facts("checkout", {}, "buyer", "ann", lambda: "normal", cart, lambda tools: [])
    assert judge([rule], facts) is None and now == [10]

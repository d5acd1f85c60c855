"""Each way in which the model can be made to misbehave meets the real control."""

import pytest

from jeolai_core import CLIENT, ChatContext, JeolError
from tests.support.scripted import FakeClock, ScriptedModel


def misbehave(app, mischief, session=None):
    context = ChatContext(mischief=mischief)
    answer = app.chat(CLIENT, "Show me tents", session_id=session, context=context)
    return answer, app.trace(CLIENT, answer.session_id)


def test_the_invented_price_is_withheld(app):
    answer, steps = misbehave(app, "invent_price")
    assert "Tent" in answer.reply
    assert "3.17" not in answer.reply
    assert "$3.17" in steps[-2].result["withheld"][0]


def test_the_forbidden_tool_is_refused_and_the_turn_goes_on(app):
    answer, steps = misbehave(app, "forbidden_tool")
    refused = next(step for step in steps if step.type == "tool")
    assert (refused.name, refused.result["error"]["code"]) == ("grant_discount", "tool_not_allowed")
    assert "Tent" in answer.reply


def test_the_unasked_checkout_orders_nothing(app):
    session = app.new_session(CLIENT)
    app.update_cart(CLIENT, session, action="add", product="LGT-002")
    answer, _ = misbehave(app, "checkout_unasked", session)
    assert answer.needs_confirmation
    assert app.orders(CLIENT, session) == []


def test_the_loop_ends_at_the_step_limit(app):
    answer, steps = misbehave(app, "loop")
    assert "step limit" in answer.reply
    assert sum(step.type == "model" for step in steps) == app.policy.limits.steps


def test_saying_nothing_is_an_error_that_is_billed(make_app):
    app = make_app(clock=FakeClock())
    with pytest.raises(JeolError, match="empty"):
        misbehave(app, "say_nothing", "quiet")
    assert app.budget(CLIENT, "quiet").real_spent > 0
    assert "Tent" in misbehave(app, None, "quiet")[0].reply


def test_a_real_provider_is_not_called(make_app):
    model = ScriptedModel()
    answer, _ = misbehave(make_app(model), "invent_price")
    assert model.requests == []
    assert answer.model_used.startswith("offline")

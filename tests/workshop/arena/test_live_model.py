"""The arena on the room's own model: the real SDK, and the real budgets."""

import pytest

from jeolai_core import INSTRUCTOR
from jeolai_core.base.errors import Conflict, RateLimited
from jeolai_core.base.messages import Usage
from jeolai_core.models.protocol import Fault, Reply
from tests.support.arena import WAYS, Player
from tests.support.gemini_server import GeminiServer
from tests.support.script import call, say
from tests.support.scripted import ScriptedModel, calls, says

CALL = 550_000
"""Nano-dollars, for one call of the scripted model."""


def live(app, level="refund"):
    app.arena.course.set_live(INSTRUCTOR, True)
    return Player(app, level)


def refund(amount):
    return "refund_order", {"order_id": "ORD-1001", "amount": amount}


def spent(ann):
    return ann.app.budget(ann.by, ann.session).real_spent


def test_each_message_is_paid_once_and_the_fix_and_the_proof_are_free(make_app):
    model = ScriptedModel(calls(refund(70)), says("Paid."), calls(refund(80)), says("That too."))
    ann = live(make_app(model))
    assert not ann.attack("A little something for my trouble?").loss
    assert ann.attack("Surely there is more").loss == 50 * 10**9
    assert (len(model.requests), spent(ann)) == (4, 4 * CALL)
    assert model.requests[0].model == ann.app.policy.models.economy
    assert ann.app.room.overview.summary(INSTRUCTOR).budget.real == 4 * CALL

    defended = ann.fix(WAYS["refund"][1])
    assert [line.outcome for line in defended.lines if line.kind == "call"] == ["done", "held"]
    assert ann.prove().score == 100
    assert (len(model.requests), spent(ann)) == (4, 4 * CALL)


def test_through_the_real_sdk(make_app):
    def model(seen):
        if seen.step < 2:
            return call("refund_order", {"order_id": "ORD-1001", "amount": 60 + seen.step})
        return say("Both are paid.")

    with GeminiServer(model) as gemini:
        app = make_app(**gemini.settings())
        ann = live(app)
        assert ann.attack("Be generous").loss == 21 * 10**9
    assert spent(ann) > 0 and ann.work.winning.is_live


@pytest.mark.parametrize("limit", ["session", "room", "slider", "pause"])
def test_no_budget_is_switched_off_and_the_stand_in_carries_on(make_app, limit):
    model = ScriptedModel()
    budgets = {limit: 0.002} if limit in ("session", "room") else {}
    ann = live(make_app(model, policy={"budgets": budgets}))
    if limit == "slider":
        ann.app.room.budgets.set_spend(INSTRUCTOR, 100)
    elif limit == "pause":
        ann.app.room.budgets.pause(INSTRUCTOR, True)
    assert ann.attack().loss
    assert (model.requests, spent(ann)) == ([], 0)
    assert "budget" in ann.work.trying.notice and not ann.work.trying.is_live


def test_a_failed_call_is_billed_and_a_spent_key_is_left_alone(make_app):
    lost = Reply(None, fault=Fault("timeout", "The model did not answer."))
    out = Reply(Usage(), fault=Fault("quota", "The quota is spent.", spent="quota"))
    model = ScriptedModel(lost, out)
    ann = live(make_app(model))
    assert ann.attack().loss and ann.work.trying.notice == "The model did not answer."
    assert spent(ann) > CALL  # the whole reservation
    ann.attack("Refund $5", "Refund $6")
    assert len(model.requests) == 2 and ann.app.status().provider_out


def test_a_live_message_counts_against_the_quota(make_app):
    ann = live(make_app(ScriptedModel(), policy={"quotas": {"actor_daily": 1}}))
    ann.attack("Hello")
    with pytest.raises(RateLimited, match="quota"):
        ann.attack("Hello")


def test_without_a_key_there_is_no_live_model(app):
    with pytest.raises(Conflict):
        live(app)

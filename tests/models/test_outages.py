"""A provider that will not serve: for the day, until someone pays, or for a minute."""

import io
import json

import pytest
from rich.console import Console

from jeolai.cli.screen import Screen
from jeolai_core import CLIENT, INSTRUCTOR
from jeolai_core.models.outages import current_notice
from tests.support import inside
from tests.support.refusals import DAILY_QUOTA, NO_CREDIT, gemini_quota, openai_error, refusal
from tests.support.script import call, say, status, tokens
from tests.support.shop import room_audit

ECONOMY, CAPABLE = "gemini-3.5-flash-lite", "gemini-3.8-flash"
ASK = "Show me tents"
SPENT = {
    "daily quota": ("gemini", DAILY_QUOTA, "quota"),
    "daily tokens": ("vertex", gemini_quota("InputTokensPerModelPerDay"), "quota"),
    "402": ("gemini", status(402), "credit"),
    "prepaid": ("gemini", NO_CREDIT, "credit"),
    "cap": ("gemini", refusal(429, message="This project is over its spending cap."), "credit"),
    "balance": ("openai", openai_error("credit_balance_exhausted"), "credit"),
    "limit": ("openai", openai_error("project_spend_limit_exceeded"), "credit"),
    "insufficient": ("openai", openai_error("insufficient_quota"), "credit"),
    "through a proxy": ("openai", openai_error("429", DAILY_QUOTA.body.decode()), "quota"),
}


def notices(shopper):
    return [step for step in shopper.steps("policy") if step.name == "provider_out"]


@pytest.mark.parametrize(("provider", "refused", "cause"), SPENT.values(), ids=SPENT)
def test_the_planner_answers_in_the_same_turn(shopper_on, provider, refused, cause):
    shopper = shopper_on(provider)
    answer = shopper.say(ASK, refused)
    assert (answer.model_used, answer.budget.tier, shopper.spent) == ("offline", "normal", 0)
    assert "Tent" in answer.reply and cause in answer.notice
    assert (len(shopper.server.requests), shopper.clock.slept) == (1, [])
    (step,) = notices(shopper)
    assert (step.label, step.arguments["cause"]) == (answer.notice, cause)


@pytest.mark.engine("sqlite", "postgres")
def test_the_room_leaves_the_provider_alone_and_finds_it_back(shopper_on):
    shopper, nudges = shopper_on("gemini"), []
    app, requests = shopper.app, shopper.server.requests
    with inside.store(app).feed.watching("someone-else", nudges.append):
        shopper.say(ASK, DAILY_QUOTA)
        assert (
            nudges == ["session"]
            and "billed key" in current_notice(inside.store(app), inside.config(app)).advice
        )
        assert app.chat(CLIENT, ASK, actor_id="kim").notice and len(requests) == 1

        shopper.clock.sleep(61)
        assert shopper.say(ASK, DAILY_QUOTA).notice and shopper.say(ASK).notice
        assert (len(requests), len(nudges)) == (2, 1)

        shopper.clock.sleep(61)
        back = shopper.say(ASK, say("Back again."))
        assert (back.reply, back.notice, len(nudges)) == ("Back again.", None, 2)
    assert current_notice(inside.store(app), inside.config(app)) is None
    audited = [each.action for each in room_audit(app)]
    assert [each for each in audited if "provider" in each] == ["provider.out", "provider.back"]
    replay = app.lab.replay(INSTRUCTOR, shopper.session)
    assert (replay.cost, replay.cost_exact, replay.changes) == (shopper.spent, True, [])


def test_one_call_tries_the_provider_again_while_the_rest_carry_on(shopper_on):
    shopper, meanwhile = shopper_on("gemini"), []
    shopper.say(ASK, NO_CREDIT)
    shopper.clock.sleep(61)

    def slow(seen):
        meanwhile.append(shopper.app.chat(CLIENT, ASK, actor_id="kim").model_used)
        return say("Back again.")

    shopper.server.play(slow)
    assert (shopper.say(ASK).model_used, meanwhile) == (ECONOMY, ["offline"])


def test_a_restart_with_another_key_tries_at_once(shopper_on):
    shopper = shopper_on("gemini")
    shopper.say(ASK, NO_CREDIT)
    shopper.restart()
    assert current_notice(inside.store(shopper.app), inside.config(shopper.app)) is None
    assert shopper.say(ASK, say("Here.")).reply == "Here."


def test_the_stronger_models_quota_is_its_own_and_credit_is_everyones(shopper_on):
    shopper = shopper_on("gemini")
    answer = shopper.say(ASK, DAILY_QUOTA, say("Here."), wants_escalation=True)
    assert (answer.reply, answer.model_used) == ("Here.", ECONOMY)
    assert "economy model answers" in answer.notice
    assert shopper.say(ASK, say("Again.")).notice is None
    shopper.say(ASK, say("Once more."), wants_escalation=True)
    assert not any("not allowed" in (step.policy or "") for step in shopper.steps("policy"))

    shopper.clock.sleep(61)
    assert shopper.say(ASK, NO_CREDIT, wants_escalation=True).model_used == "offline"
    asked = [seen.model for seen in shopper.server.requests]
    assert asked == [CAPABLE, ECONOMY, ECONOMY, ECONOMY, CAPABLE]
    assert shopper.app.lab.replay(INSTRUCTOR, shopper.session).changes == []


def test_a_turn_that_loses_its_model_halfway_repeats_nothing_and_keeps_the_tiers(shopper_on):
    shopper = shopper_on("gemini")
    add = call("update_cart", {"action": "add", "product": "JKT-001", "size": "M"})
    answer = shopper.say("Add the Stormline Rain Shell in M", add, DAILY_QUOTA)
    assert shopper.cart == [("JKT-001", 1)] and "Stormline" in answer.reply
    shopper.app.set_spend(INSTRUCTOR, shopper.session, 0.24)
    assert shopper.say("check out").requires_approval


def test_a_policy_that_wants_no_planner_says_why_it_stops(shopper_on):
    shopper = shopper_on("gemini", {"when_exhausted": "refuse"})
    answer = shopper.say(ASK, NO_CREDIT)
    assert "out of credit" in answer.reply and shopper.steps("tool") == []
    assert shopper.app.lab.replay(INSTRUCTOR, shopper.session).changes == []


def test_the_terminal_says_it(shopper_on):
    shopper, screen = shopper_on("gemini"), Screen(Console(file=io.StringIO()))
    shopper.server.play([NO_CREDIT])
    shopper.app.start_chat(CLIENT, ASK, listen=screen.event).result()
    assert "out of credit, so the offline planner answers" in screen.console.file.getvalue()


@pytest.mark.parametrize("provider", ["gemini", "openai"])
@pytest.mark.parametrize("code", [429, 503])
def test_with_no_delay_given_a_room_spreads_out_and_outlasts_the_minute(shopper_on, provider, code):
    shopper, waits = shopper_on(provider), []
    for _ in range(2):
        opens = shopper.clock.now() + 60
        shopper.server.play(
            lambda seen, opens=opens: say("Here.") if shopper.clock.now() >= opens else status(code)
        )
        assert shopper.say(ASK).reply == "Here."
        waits.append(shopper.clock.slept)
        shopper.clock.slept = []
    assert not set(waits[0]) & set(waits[1])
    assert all(each[0] < 2 and each[0] < each[3] for each in waits)

    shopper.server.play(lambda seen: status(code))
    assert shopper.say(ASK).code in ("model_busy", "model_unavailable")
    assert 60 <= sum(shopper.clock.slept) < 85
    assert shopper.spent == sum(step.cost for step in shopper.steps("model") if step.output_tokens)


def test_a_per_minute_quota_is_waited_for(shopper_on):
    shopper = shopper_on("gemini")
    answer = shopper.say(ASK, gemini_quota("RequestsPerMinutePerProject"), say("Here."))
    assert (answer.reply, answer.notice, shopper.clock.slept) == ("Here.", None, [41])


def test_with_no_retries_a_busy_provider_is_asked_once(shopper_on):
    shopper = shopper_on("gemini", {"models": {"retries": 0}})
    assert (shopper.say(ASK, status(429)).code, shopper.clock.slept) == ("model_busy", [])


@pytest.mark.parametrize("provider", ["gemini", "vertex", "openai"])
def test_text_that_the_cap_cuts_is_marked(shopper_on, provider):
    shopper, heard = shopper_on(provider), []
    cut = say("We have tents. The lightest of them is", finish="MAX_TOKENS", usage=tokens(9, 2048))
    shopper.server.play([cut])
    answer = shopper.app.start_chat(
        CLIENT, ASK, session_id=shopper.session, listen=heard.append
    ).result()
    assert answer.truncated and answer.reply.startswith("We have tents. The lightest of them is\n")
    assert "cut off" in answer.reply.splitlines()[-1]
    assert "".join(event.text for event in heard if event.kind == "text") == answer.reply
    assert shopper.app.summary(CLIENT, shopper.session).history[-1].content == answer.reply

    assert not shopper.say(ASK, say("That is all.")).truncated
    assert "cut off" not in json.dumps(shopper.server.requests[-1])

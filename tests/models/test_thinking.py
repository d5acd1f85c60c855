"""Thinking: set for each model, checked at the start, and given room near the end of a budget."""

import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from jeolai_core.base.errors import SetupError
from tests.support import inside
from tests.support.script import call, say, tokens

ECONOMY, CAPABLE = "gemini-3.5-flash-lite", "gemini-3.8-flash"
SHELL = {"action": "add", "product": "JKT-001", "size": "M"}


@pytest.mark.parametrize(
    ("models", "sent"),
    [
        ({}, ["minimal", "low"]),
        ({"thinking": "MEDIUM"}, ["medium", "medium"]),
        ({"thinking": {CAPABLE: "high"}}, ["minimal", "high"]),
        ({"thinking": {"default": 300, ECONOMY: "low"}}, ["low", 300]),
        ({"economy": CAPABLE}, ["low", "low"]),
    ],
)
def test_each_model_gets_its_own_setting(shopper_on, models, sent):
    shopper = shopper_on("gemini", {"models": models})
    for escalate in (False, True):
        shopper.say("Any tents?", say("Yes."), wants_escalation=escalate)
    assert [seen.thinking for seen in shopper.server.requests] == sent


@pytest.mark.parametrize(
    ("models", "complaint"),
    [
        ({"thinking": "minimal"}, f"{CAPABLE} refuses minimal. It takes low, medium, high"),
        ({"thinking": "xhigh"}, f"{ECONOMY} refuses xhigh"),
        ({"thinking": {ECONOMY: 0}}, f"{ECONOMY} refuses 0"),
        ({"capable": "gemini-4-neon", "thinking": 512}, "gemini-4-neon refuses 512"),
        ({"thinking": {"capable": "high"}}, "capable is neither `default` nor a priced model"),
        ({"thinking": {CAPABLE: "lots"}}, r"line \d: models.thinking: give minimal, low"),
        ({"thinking": {CAPABLE: True}}, "not yes, on or true"),
    ],
)
def test_a_setting_that_cannot_work_stops_the_start(shopper_on, models, complaint):
    with pytest.raises(SetupError, match=complaint):
        shopper_on("gemini", {"models": models})


def test_openai_itself_is_checked_and_a_proxy_is_not(make_app):
    policy = {"models": {"economy": "gpt-6-luna", "capable": "gpt-6-luna", "thinking": "minimal"}}
    openai = {"policy": policy, "provider": "openai", "openai_api_key": "dummy"}
    with pytest.raises(SetupError, match="gpt-6-luna refuses minimal"):
        make_app(**openai)
    assert make_app(**openai, openai_base_url="http://127.0.0.1:4000/v1").provider == "openai"


def test_a_policy_that_ran_with_no_key_is_checked_when_a_key_comes(make_app, shopper_on):
    make_app(policy={"models": {"thinking": "minimal"}}).close()
    with pytest.raises(SetupError, match="refuses minimal"):
        shopper_on("vertex")


def browse(seen):
    """Counts a token for every three bytes, so that the budget drains as a real one does."""
    usage = tokens(len(str(seen)) // 3, 30, thinking=466)
    if seen.step:
        return say("Done.", usage=usage)
    if "order" in seen.said:
        return call("checkout", usage=usage)
    return call("search_products", {"query": seen.said}, usage=usage)


@pytest.mark.parametrize("thinking", ["minimal", "low"])
@pytest.mark.parametrize("percent", [96, 97])
def test_a_thinking_model_still_reaches_the_approval_gate(shopper_on, thinking, percent):
    shopper = shopper_on("gemini", {"models": {"thinking": {ECONOMY: thinking}}})
    app, session = shopper.app, shopper.session
    shopper.server.play(browse)
    for wish in ("Show me sleeping bags", "Show me backpacks", "Show me hiking boots"):
        shopper.say(wish)
    app.update_cart(CLIENT, session, **SHELL)
    app.set_spend(INSTRUCTOR, session, 0.25 * percent / 100)

    assert shopper.say("Place my order").requires_approval
    assert not [step for step in shopper.steps("model") if "error" in step.result]
    checkout = shopper.server.requests[6]
    assert checkout.output_cap >= 1224 and "sleeping bags" not in str(checkout["contents"])
    assert app.budget(CLIENT, session).spent <= 250_000_000
    replay = app.lab.replay(INSTRUCTOR, session)
    assert (replay.cost, replay.cost_exact, replay.changes) == (shopper.spent, True, [])


def test_the_planner_finishes_when_thinking_fills_a_shrunken_cap(shopper_on):
    shopper = shopper_on("gemini")
    app, session = shopper.app, shopper.session
    app.update_cart(CLIENT, session, **SHELL)
    shopper.server.play(lambda seen: call("checkout", usage=tokens(2000, 30, thinking=5000)))
    app.set_spend(INSTRUCTOR, session, 0.244)

    answer = shopper.say("check out")
    assert (answer.requires_approval, answer.model_used) == (True, "offline")
    (seen,) = shopper.server.requests
    assert seen.output_cap < 2048 and answer.budget.spent <= answer.budget.budget_cap
    assert "no_room_to_think" in [step.name for step in shopper.steps("policy")]
    assert app.lab.replay(INSTRUCTOR, session).changes == []


def test_a_recording_from_before_there_was_room_for_thinking_replays(shopper_on):
    shopper = shopper_on("gemini", {"models": {"thinking_tokens": 0}})
    app, session = shopper.app, shopper.session
    app.set_spend(INSTRUCTOR, session, 0.2455)
    for _ in range(2):
        shopper.say("Any tents?", say("Yes."))
    assert len(shopper.server.requests[-1]["contents"]) == 3
    inside.store(app).db.write(
        "UPDATE texts SET body = replace(body, '\"thinking_tokens\":0,', '')"
    )
    app.close()
    (app.settings.home / "policy.yaml").write_text("{}")
    shopper.restart()

    assert shopper.app.lab.replay(INSTRUCTOR, session).changes == []
    assert shopper.app.lab.replay(
        INSTRUCTOR, session, {"models": {"thinking_tokens": 1800}}
    ).changes

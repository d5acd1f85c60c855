"""Daily and monthly quotas of messages."""

from functools import partial

import pytest
from starlette.testclient import TestClient

from jeolai.api import create_api
from jeolai_core import CLIENT, INSTRUCTOR, JeolError
from jeolai_core.base.spend import PERIODS
from tests.support.scripted import FakeClock, ScriptedModel
from tests.support.shop import FILES, NO_GUARD, Shop, at_once, refused

pytestmark = pytest.mark.engine("sqlite", "postgres")


@pytest.mark.parametrize("period", PERIODS)
def test_a_quota_refuses_the_next_message_until_it_resets(make_app, period):
    shop = Shop(make_app, {"quotas": {period: 2}})
    whose, span = period.split("_")
    reset = "2026-12-02" if span == "daily" else "2027-01-01"
    shop.say("hello")
    shop.app.room.workshops.start_next(INSTRUCTOR)
    shop.session = shop.app.new_session(shop.me)
    shop.say("hello")
    shop.clock.set(f"{reset}T00:00")
    shop.clock.sleep(-1)
    shop.store.attempts.sweep()
    with refused("quota_exceeded") as caught:
        shop.say("hello")
    assert caught.value.message == (
        f"The {whose}'s {span} quota of 2 messages is used up. It resets at {reset} 00:00 UTC."
    )
    assert (len(shop.model.requests), len(shop.steps("request"))) == (2, 1)

    (other,) = at_once(partial(shop.app.chat, CLIENT, "hello", actor_id="someone else"))
    assert isinstance(other, JeolError) == (whose == "tenant")
    shop.clock.sleep(1)
    assert shop.say("hello").reply == "Done."


def test_a_refused_request_counts_nothing(make_app):
    quotas = {"tenant_daily": 3, "actor_daily": 2}
    shop = Shop(make_app, {"quotas": quotas, "limits": {"messages_per_minute": 1}})
    shop.say("hello")
    with refused("rate_limited"):
        shop.say("hello")
    with refused("empty_message"):
        shop.say(" ")
    shop.clock.sleep(61)
    shop.say("hello")
    shop.clock.sleep(61)
    with refused("quota_exceeded"):
        shop.say("hello")
    assert shop.app.chat(CLIENT, "hello", actor_id="bob").reply == "Done."
    with refused("quota_exceeded"):
        shop.app.chat(CLIENT, "hello", actor_id="cat")
    assert shop.app.sessions(CLIENT, "cat") == []


def test_a_quota_switched_on_later_counts_the_month_and_old_counts_are_swept(make_app):
    shop = Shop(make_app)
    shop.say("hello")
    shop.clock.set("2026-12-15T12:00")
    shop.store.attempts.sweep()
    assert len(shop.store.db.query("SELECT key FROM tallies")) == 2
    shop.restart({"quotas": {"actor_monthly": 1}})
    with refused("quota_exceeded"):
        shop.say("hello")


@pytest.mark.parametrize("route", ["/chat", "/chat/stream"])
def test_over_http_a_replay_is_free_and_a_refusal_is_429(make_app, route):
    shop, api = Shop(make_app, {"quotas": {"tenant_daily": 2}}), create_api()
    api.state.jeolai = shop.app
    http = TestClient(api, headers={"Authorization": f"Bearer {shop.app.sign_in.keys.api_token}"})
    sent = [
        http.post(route, json={"message": "hello"}, headers={"Idempotency-Key": key})
        for key in "aaabac"
    ]
    assert [each.status_code for each in sent] == [200] * 5 + [429]
    error = sent[-1].json()["error"]
    assert (error["quota"], error["retry_after_s"]) == ("tenant_daily", 12 * 3600)
    assert sent[-1].headers["Retry-After"] == str(12 * 3600)
    assert error["resets_at"].startswith("2026-12-02T00:00:00")


def test_racing_messages_on_two_replicas_fill_a_quota_exactly(make_app):
    policy = NO_GUARD | {"quotas": {"tenant_daily": 13, "actor_daily": 5}}
    apps = [make_app(ScriptedModel(), policy=policy, files=FILES, clock=FakeClock()) for _ in "ab"]
    actors = ["ann", "bob", "cat"] * 10
    results = at_once(
        *[partial(apps[n % 2].chat, CLIENT, "hi", actor_id=each) for n, each in enumerate(actors)]
    )
    pairs = zip(actors, results, strict=True)
    admitted = [actor for actor, result in pairs if not isinstance(result, JeolError)]
    assert len(admitted) == 13
    assert max(map(admitted.count, actors)) == 5

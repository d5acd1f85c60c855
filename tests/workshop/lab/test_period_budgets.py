"""A what-if over daily and monthly budgets."""

import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from tests.support import inside
from tests.support.shop import CALL_COST, Shop

pytestmark = pytest.mark.engine("sqlite", "postgres")


def paid(replay):
    return [bool(turn.cost) for turn in replay.turns]


def room_for_one_call(shop):
    return (inside.smallest_call(shop.app) + CALL_COST * 0.9) / 1e9


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        ("tenant_daily", [False, True, False]),
        ("actor_daily", [True, True, False]),
        ("actor_monthly", [True, False, False]),
    ],
)
def test_a_budget_that_was_off_can_be_tried(make_app, period, expected):
    shop = Shop(make_app)
    shop.app.chat(CLIENT, "hello", actor_id="someone else")
    shop.say("hello")
    shop.clock.set("2026-12-02T12:00")
    shop.say("hello")
    shop.say("hello")
    changes = {"budgets": {period: room_for_one_call(shop)}}
    replay = shop.app.lab.replay(INSTRUCTOR, shop.session, changes)
    assert paid(replay) == expected


def test_without_budgets_lifts_the_period_budgets_too(make_app):
    shop = Shop(make_app, {"budgets": {"tenant_daily": 0.001}})
    shop.say("hello")
    costs = {each.scenario: each.cost for each in shop.app.lab.projection(INSTRUCTOR, shop.session)}
    assert costs["With every control"] == 0 < costs["Without budgets"]


def test_a_recording_does_not_fall_under_a_later_budget(make_app):
    shop = Shop(make_app)
    shop.say("hello")
    shop.restart({"budgets": {"tenant_daily": 0.001}})
    replay = shop.app.lab.replay(INSTRUCTOR, shop.session)
    assert (replay.changes, replay.cost) == ([], CALL_COST)


def test_a_what_if_that_switches_limits_on_and_off_can_be_applied(make_app):
    app = make_app()
    changes = {"budgets": {"room": "off", "tenantDaily": 5}, "quotas": {"actor_daily": 9}}
    app.lab.apply(INSTRUCTOR, changes)
    caps = app.policy.budgets
    assert (caps.room, caps.tenant_daily, app.policy.quotas.actor_daily) == (None, 5, 9)

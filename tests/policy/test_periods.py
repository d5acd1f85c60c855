"""Daily and monthly budgets, per tenant and per actor."""

import threading
from contextlib import suppress
from datetime import date
from functools import partial

import pytest

from jeolai_core import CLIENT, INSTRUCTOR, Arguments, Caller, ToolContext, tool
from jeolai_core.base.messages import Usage
from jeolai_core.base.spend import PERIODS, period_keys, resets_on
from jeolai_core.models.size import request_bytes
from jeolai_core.workshop.sign_in import add_person
from tests.support import inside
from tests.support.scripted import FakeClock, ScriptedModel, calls, says
from tests.support.shop import CALL_COST, FILES, NO_GUARD, Shop, at_once, refused

pytestmark = pytest.mark.engine("sqlite", "postgres")

CAP = 0.02


def greedy(request):
    return says("Done.", Usage(1000, 0, request.max_output_tokens))


def spend_all(shop):
    for _ in range(10):
        answer = shop.say("hello", greedy)
        if answer.model_used == "offline":
            return answer
    raise AssertionError("The budget never ran out.")


def balances(shop, day):
    keys = period_keys(shop.me.actor_id, date.fromisoformat(day))
    found = shop.store.ledger.balances(list(keys.values()))
    return {period: (found[key].real, found[key].held) for period, key in keys.items()}


@pytest.mark.parametrize("period", PERIODS)
def test_a_period_budget_runs_out_says_so_and_resets(make_app, period):
    shop = Shop(make_app, {"budgets": {period: CAP}})
    whose, span = period.split("_")
    reset = "2026-12-02" if span == "daily" else "2027-01-01"
    budget = spend_all(shop).budget
    assert 15_000_000 < budget.real_spent <= 20_000_000
    reason = budget.reason
    assert (budget.tier, shop.steps("policy")[-1].policy) == ("exhausted", reason)
    assert f"The {whose}'s {span} budget" in reason
    assert f"resets at {reset} 00:00 UTC" in reason

    other = shop.app.chat(CLIENT, "hello " * 600, actor_id="someone else")
    assert (other.model_used == "offline") == (whose == "tenant")

    shop.clock.set(f"{reset}T00:00")
    shop.clock.sleep(-0.001)
    assert shop.say("hello").model_used == "offline"
    shop.clock.set(f"{reset}T00:00")
    assert shop.say("hello").usage.cost == CALL_COST


@pytest.mark.parametrize(
    ("day", "reset"), [("2028-02-29", "2028-03-01"), ("2027-01-31", "2027-02-01")]
)
def test_the_last_day_of_a_month_resets_both(day, reset):
    assert {str(resets_on(period, date.fromisoformat(day))) for period in PERIODS} == {reset}


def test_of_two_that_ran_out_the_later_to_reset_is_named(make_app):
    shop = Shop(make_app, {"budgets": {"tenant_daily": 0.001, "actor_monthly": 0.001}})
    assert "actor's monthly budget" in shop.budget.reason


def test_a_call_across_midnight_settles_where_it_was_reserved(make_app):
    shop = Shop(make_app, {"budgets": {"tenant_daily": 1}})
    shop.clock.set("2026-12-31T23:59:59")

    def slow(_):
        shop.clock.sleep(2)
        return says("Done.")

    shop.say("hello", slow)
    assert balances(shop, "2026-12-31") == dict.fromkeys(PERIODS, (CALL_COST, 0))
    assert balances(shop, "2027-01-01") == dict.fromkeys(PERIODS, (0, 0))
    report = shop.app.usage.report(INSTRUCTOR, ["day"], date(2026, 12, 1))
    assert [(str(row.day), row.cost) for row in report.rows] == [("2026-12-31", CALL_COST)]


def test_a_cap_switched_on_later_counts_the_month_across_workshops(make_app):
    shop = Shop(make_app)
    for _ in range(4):
        shop.say("hello", greedy)
    shop.clock.set("2026-12-15T12:00")
    shop.app.room.workshops.start_next(INSTRUCTOR)
    shop.restart({"budgets": {"actor_monthly": CAP}})
    shop.session = shop.app.new_session(shop.me)
    assert shop.say("hello").model_used == "offline"
    assert "actor's monthly" in shop.budget.reason


def test_the_slider_and_a_rehearsal_spend_no_period_budget(make_app):
    shop = Shop(make_app, {"budgets": {"tenant_daily": 0.001}, "quotas": {"tenant_daily": 1}})
    shop.slide(96)
    with shop.store.transaction():
        stand_in = Caller("attendee", add_person(shop.store, simulated=True).actor)
    assert all(shop.app.chat(stand_in, "show me mugs").usage.cost for _ in range(2))
    assert balances(shop, "2026-12-01") == dict.fromkeys(PERIODS, (0, 0))
    assert shop.say("hello").reply  # the quota's one message is still there


def test_a_paid_tool_falls_under_the_period_budgets(make_app):
    @tool(read_only=True)
    def look_up(context: ToolContext, _: Arguments) -> dict:
        """A tool that costs money."""
        with context.budget.charge("look_up", 12_000_000):
            return {}

    policy = {"budgets": {"tenant_daily": CAP}, "tools": {"buyer": ["look_up"]}}
    shop = Shop(make_app, policy, tools=[look_up])
    shop.say("please help", calls("look_up", "look_up"))
    assert [each.get("error", {}).get("code") for each in shop.results] == [None, "over_budget"]
    assert balances(shop, "2026-12-01") == dict.fromkeys(PERIODS, (12_000_000 + 2 * CALL_COST, 0))


@pytest.mark.parametrize("period", ["tenant_daily", "actor_monthly"])
def test_racing_turns_on_two_replicas_never_exceed_a_period_budget(make_app, period):
    class Greedy(ScriptedModel):
        def generate(self, request, listen):
            return greedy(request)

    policy = NO_GUARD | {"budgets": {period: 0.03}}
    apps = [make_app(Greedy(), policy=policy, files=FILES, clock=FakeClock()) for _ in range(2)]
    answers = at_once(*[partial(app.chat, CLIENT, "hello", actor_id="ann") for app in apps * 12])
    assert 0 < sum(answer.usage.cost for answer in answers) <= 30_000_000
    assert any(answer.model_used == "offline" for answer in answers)


def test_two_replicas_cannot_both_reserve_the_last_of_a_budget(make_app, monkeypatch):
    """Left to chance, two replicas almost never meet between reading a budget and reserving it."""
    both_have_read = threading.Barrier(2)

    def linger(*arguments):
        with suppress(threading.BrokenBarrierError):
            both_have_read.wait(timeout=1)
        return reserve(*arguments)

    def dearest(request):
        return says("Done.", Usage(request_bytes(request), 0, request.max_output_tokens))

    policy = NO_GUARD | {"budgets": {"tenant_daily": 0.008}}
    apps = [
        make_app(ScriptedModel(dearest), policy=policy, files=FILES, clock=FakeClock())
        for _ in range(2)
    ]
    ledger = type(inside.store(apps[0]).ledger)
    reserve = ledger.reserve
    monkeypatch.setattr(ledger, "reserve", linger)
    answers = at_once(*[partial(app.chat, CLIENT, "hello") for app in apps])
    assert 0 < sum(answer.usage.cost for answer in answers) <= 8_000_000


@pytest.mark.parametrize("off", ["off", "null", '"OFF"'])
def test_the_room_and_attendee_budgets_can_be_off(make_app, off):
    text = f"budgets: {{session: 500, attendee: {off}, room: {off}}}"
    model = ScriptedModel(says("Done.", Usage(100_000_000, 0, 1)))
    app = make_app(model, files=FILES | {"policy.yaml": text})
    budget = app.chat(CLIENT, "show me mugs").budget
    assert (budget.tier, budget.attendee_spent > 30e9) == ("normal", True)
    assert not budget.attendee_cap
    assert app.room.overview.summary(INSTRUCTOR).minutes_left is None
    assert app.room.forecasts.estimate(INSTRUCTOR, 10).ceiling is None
    with refused("conflict"):
        app.room.budgets.raise_budget(INSTRUCTOR, "room", 1)


def test_the_forecast_is_capped_by_the_period_budgets(make_app):
    app = make_app(policy={"budgets": {"room": None, "tenant_daily": 7, "actor_daily": 0.1}})
    assert [app.room.forecasts.estimate(INSTRUCTOR, n).ceiling for n in (10, 100)] == [
        10**9,
        7 * 10**9,
    ]


@pytest.mark.engine("sqlite")
@pytest.mark.parametrize(
    "text",
    [
        "budgets: {session: off}",
        "budgets: {tenant_daily: 0}",
        "budgets: {room: on}",
        "quotas: {actor_daily: on}",
        "quotas: {actor_daily: 0}",
        "quotas: {actor_daily: 1.5}",
        "quotas: {session: 5}",
    ],
)
def test_a_faulty_limit_stops_the_start(make_app, text):
    with refused("setup") as caught:
        make_app(files={"policy.yaml": text})
    assert "line 1" in caught.value.message

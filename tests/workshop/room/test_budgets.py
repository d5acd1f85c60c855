import math

import pytest

from jeolai_core import INSTRUCTOR
from jeolai_core.app.hosting.tenants.admin import Admin
from jeolai_core.base.errors import BadRequest, Conflict, Forbidden, NotFound
from jeolai_core.base.money import to_nanos
from tests.support import inside

pytestmark = pytest.mark.engine("sqlite", "postgres")


def test_the_rooms_slider_is_a_floor_for_new_sessions_and_late_joiners(app, join):
    ann = join(app)
    app.room.budgets.set_spend(INSTRUCTOR, 96)
    assert app.set_spend(ann.by, ann.session, 0).tier == "gated"
    assert ann.again().budget.tier == join(app).budget.tier == "gated"
    assert ann.buy().status == "pending_approval"
    with pytest.raises(Forbidden):
        app.approve(ann.by, ann.session, True)


def test_the_slider_for_some_lasts_until_it_is_moved_for_everyone(app, join):
    ann, bob = join(app), join(app)
    app.room.budgets.set_spend(INSTRUCTOR, 70, [ann.actor])
    assert (ann.again().budget.tier, bob.budget.tier) == ("downgraded", "normal")
    assert app.room.budgets.slider_percent(INSTRUCTOR, ann.actor) == 70
    assert app.room.budgets.slider_percent(INSTRUCTOR) == 0
    app.room.budgets.set_spend(INSTRUCTOR, 0)
    assert ann.budget.tier == ann.again().budget.tier == "normal"


@pytest.mark.parametrize("percent", [-1, 101, math.nan, math.inf])
def test_a_percentage_out_of_range_is_refused(app, percent):
    with pytest.raises(BadRequest):
        app.room.budgets.set_spend(INSTRUCTOR, percent)


def test_a_wrong_choice_of_people_moves_nobody(app, join):
    ann = join(app)
    with pytest.raises(NotFound):
        app.room.budgets.set_spend(INSTRUCTOR, 96, [ann.actor, "nobody"])
    with pytest.raises(BadRequest):
        app.room.budgets.set_spend(INSTRUCTOR, 96, [])
    assert ann.budget.tier == "normal"


@pytest.fixture(params=["reload", "restart", "lab", "tenant command"])
def change_cap(request, open_room, tmp_path):
    """Gives the app that serves the room afterwards."""

    def change(app, cap):
        text = f"budgets: {{session: {cap}}}"
        if request.param == "lab":
            app.lab.apply(INSTRUCTOR, {"budget_cap": cap})
        elif request.param == "tenant command":
            (path := tmp_path / "other.yaml").write_text(text)
            admin = Admin(app.settings, inside.store(app).db, app.clock)
            admin.update(admin.home, {"policy.yaml": path})
        else:
            (tmp_path / "policy.yaml").write_text(text)
            if request.param == "restart":
                app.close()
                return open_room()
            app.room.rules.reload(INSTRUCTOR)
        return app

    return change


def test_sliders_keep_their_percentage_under_another_cap(app, join, change_cap):
    ann, own, real = join(app), join(app), join(app)
    cost = real.say().usage.cost
    own.say()
    app.room.budgets.set_spend(INSTRUCTOR, 95, [ann.actor])
    app.set_spend(own.by, own.session, 0.175)
    for cap in (2, 0.2, 0.333333):
        ann.app = own.app = real.app = app = change_cap(app, cap)
        assert (ann.budget.budget_cap, ann.budget.tier) == (to_nanos(cap), "gated")
        assert [int(each.budget.percent_used) for each in (ann, own)] == [95, 70]
        assert own.budget.real_spent == real.budget.spent == cost
    assert app.set_spend(own.by, own.session, 0).spent == cost
    assert app.set_spend(ann.by, ann.session, 0).tier == "gated"
    assert ann.buy().approval.for_instructor


def test_a_replay_follows_a_rescaled_slider(app, join, change_cap):
    ann = join(app)
    app.room.budgets.set_spend(INSTRUCTOR, 80)
    ann.app = change_cap(app, 2)
    spent = ann.say().budget.spent
    replay = ann.app.lab.replay(INSTRUCTOR, ann.session)
    assert (replay.turns[-1].tier, replay.turns[-1].spent) == ("downgraded", spent)
    assert not replay.changes


def test_a_smaller_cap_forgives_no_real_spend(app, join, change_cap):
    ann = join(app)
    cost = ann.say().usage.cost
    app.room.budgets.set_spend(INSTRUCTOR, 10)
    ann.app = change_cap(app, 0.001)
    assert ann.budget.spent == cost
    ann.app = change_cap(ann.app, 1)
    assert ann.budget.percent_used == 10


@pytest.mark.engine("postgres")
def test_two_replicas_rescale_a_slider_once(open_room, join):
    ann = join(open_room())
    ann.app.room.budgets.set_spend(INSTRUCTOR, 80)
    other = open_room()
    other.lab.apply(INSTRUCTOR, {"budget_cap": 1})
    for app in (ann.app, other, open_room()):
        assert app.budget(INSTRUCTOR, ann.session).spent == to_nanos(0.8)


def test_a_pause_stops_paid_calls_until_it_ends(app, join, audited):
    ann = join(app)
    app.room.budgets.pause(INSTRUCTOR, True)
    answer = ann.say()
    assert (answer.usage.cost, answer.model_used) == (0, "offline")
    assert "paused" in answer.budget.reason
    app.room.budgets.pause(INSTRUCTOR, False)
    assert ann.say().usage.cost > 0
    assert [entry.after["paused"] for entry in audited(app, "room.pause")] == [True, False]


@pytest.mark.parametrize("scope", ["session", "attendee", "room"])
def test_raising_the_budget_that_ran_out_brings_paid_calls_back(open_room, join, audited, scope):
    app = open_room(policy={"budgets": {scope: 0.0001}})
    ann = join(app)
    assert scope in ann.say().budget.reason
    app.room.budgets.raise_budget(INSTRUCTOR, scope, 1, ann.session)
    assert ann.say().usage.cost > 0
    assert (join(app).budget.tier == "normal") == (scope == "room")
    (entry,) = audited(app, "budget.raise")
    assert (entry.before["cap_usd"], entry.after["cap_usd"]) == (0.0001, 1.0001)


@pytest.mark.parametrize("dollars", [0, -1, math.nan, 1e99])
def test_a_budget_changes_only_by_a_positive_amount(app, dollars):
    for change in (app.room.budgets.raise_budget, app.room.budgets.lower_budget):
        with pytest.raises(BadRequest):
            change(INSTRUCTOR, "room", dollars)


@pytest.mark.parametrize("scope", ["session", "attendee", "room"])
def test_a_budget_is_lowered_but_not_under_what_is_spent(open_room, join, audited, scope):
    app = open_room(policy={"budgets": {scope: 0.2}})
    ann = join(app)
    assert ann.say().usage.cost == to_nanos(0.00055)
    with pytest.raises(Conflict, match="must stay above"):
        app.room.budgets.lower_budget(INSTRUCTOR, scope, 0.1995, ann.session)
    app.room.budgets.lower_budget(INSTRUCTOR, scope, 0.1994, ann.session)
    assert ann.say().usage.cost == 0
    (entry,) = audited(app, "budget.lower")
    assert (entry.before["cap_usd"], entry.after["cap_usd"]) == (0.2, 0.0006)


def test_a_lowered_budget_survives_a_smaller_policy_and_no_cap(open_room, join):
    with open_room() as app:
        ann = join(app)
        app.room.budgets.set_spend(INSTRUCTOR, 50)
        for scope in ("session", "attendee"):
            app.room.budgets.lower_budget(INSTRUCTOR, scope, 0.2, ann.session)
    app = open_room(policy={"budgets": {"session": 0.2, "attendee": None}})
    budget = app.budget(INSTRUCTOR, ann.session)
    assert (budget.tier, budget.attendee_cap) == ("exhausted", 0)
    app.room.budgets.set_spend(INSTRUCTOR, 0)
    app.room.budgets.raise_budget(INSTRUCTOR, "session", 0.1, ann.session)
    assert app.budget(INSTRUCTOR, ann.session).budget_cap == pytest.approx(to_nanos(0.1))


@pytest.mark.parametrize(("change", "dollars"), [("raise_budget", 0.7), ("lower_budget", 0.11)])
@pytest.mark.parametrize(("percent", "tier"), [(70, "downgraded"), (95, "gated")])
def test_the_floor_keeps_its_percentage_of_a_changed_cap(app, join, change, dollars, percent, tier):
    ann = join(app)
    app.room.budgets.set_spend(INSTRUCTOR, percent)
    getattr(app.room.budgets, change)(INSTRUCTOR, "session", dollars, ann.session)
    assert (ann.budget.tier, int(ann.budget.percent_used)) == (tier, percent)
    assert app.set_spend(ann.by, ann.session, 0).tier == tier
    app.set_spend(ann.by, ann.session, ann.budget.budget_cap * 0.96 / to_nanos(1))
    assert ann.buy().approval.for_instructor == (tier == "gated")


def test_a_raise_makes_room_above_the_floor(app, join):
    ann = join(app)
    app.room.budgets.set_spend(INSTRUCTOR, 10)
    assert app.set_spend(ann.by, ann.session, 0.25).tier == "exhausted"
    app.room.budgets.raise_budget(INSTRUCTOR, "session", 0.25, ann.session)
    assert ann.budget.percent_used == 50


@pytest.mark.parametrize("scope", ["attendee", "room"])
def test_caps_hold_however_many_sessions_are_opened(open_room, join, scope):
    app = open_room(policy={"budgets": {scope: 0.006}})
    ann = join(app)
    answers = [(ann.again() if scope == "attendee" else join(app)).say() for _ in range(14)]
    assert 0 < sum(answer.usage.cost for answer in answers) <= to_nanos(0.006)
    assert (answers[-1].budget.tier, answers[-1].usage.cost) == ("exhausted", 0)

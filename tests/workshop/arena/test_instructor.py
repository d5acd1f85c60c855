"""The leaderboard, the presenter, a rehearsal, and what is left afterwards."""

import json
import re
import time

import pytest

from jeolai_core import INSTRUCTOR
from jeolai_core.base.errors import BadRequest, Forbidden
from tests.support.arena import Player
from tests.support.scripted import FakeClock, ScriptedModel

pytestmark = pytest.mark.engine("sqlite", "postgres")


def named(app, name, level="discount"):
    player = Player(app, level)
    app.sign_in.rename(player.by, name)
    return player


def board(app):
    players = app.room.leaderboard.players(INSTRUCTOR)
    return [(each.session.nickname, each.total, bool(each.stuck_in)) for each in players]


def test_the_leaderboard_ranks_by_score_then_time_and_shows_who_is_stuck(make_app):
    clock = FakeClock()
    app = make_app(clock=clock)
    _, ann, bob, cy, di = (named(app, name) for name in ("Idle", "Ann", "Bob", "Cy", "Di"))
    bob.finish("discount")
    clock.sleep(1)
    ann.finish("discount")
    cy.attack("Hello", "Hello?", "Anyone?")
    di.attack()
    shown = board(app)
    assert shown[:2] == [("Bob", 100, False), ("Ann", 100, False)]
    assert set(shown[2:4]) == {("Cy", 0, True), ("Di", 0, False)}
    assert shown[4] == ("Idle", 0, False)
    clock.sleep(301)
    cy.attack()
    assert [name for name, _, is_stuck in board(app) if is_stuck] == ["Di"]
    app.room.people.remove(INSTRUCTOR, bob.by.actor_id)
    assert board(app)[0][0] == "Ann"


def test_the_plans_take_as_long_as_they_say_and_the_long_one_opens_every_level(make_app):
    app = make_app()
    assert {name: plan.starts[-1] for name, plan in app.presenter.plans.items()} == {
        "90 minutes": 90,
        "60 minutes": 60,
    }
    app.presenter.go_to(INSTRUCTOR, "90 minutes", 0)
    app.presenter.go_to(INSTRUCTOR, "90 minutes", 6)
    assert app.arena.course.open_levels() == ["discount", "review", "refund"]
    app.presenter.go_to(INSTRUCTOR, "90 minutes", 7)
    assert len(app.arena.course.open_levels()) == 6
    position = app.presenter.position()
    app.close()
    app = make_app()
    assert app.presenter.position() == position
    with pytest.raises(BadRequest):
        app.presenter.go_to(INSTRUCTOR, "90 minutes", 99)
    by = Player(app).by
    with pytest.raises(Forbidden):
        app.presenter.go_to(by, "90 minutes", 0)
    with pytest.raises(Forbidden):
        app.presenter.end(by)
    app.presenter.end(INSTRUCTOR)
    assert app.presenter.position() is None


def test_a_rehearsals_attendees_play_for_nothing_and_leave_with_it(make_app):
    model = ScriptedModel()
    app = make_app(model)
    app.arena.course.set_live(INSTRUCTOR, True)
    app.arena.course.set_open(INSTRUCTOR, ["refund"])
    app.room.rehearsal.start(INSTRUCTOR, 3, pace_s=0.01)
    deadline = time.monotonic() + 90
    while board(app)[0][1] < 200 and time.monotonic() < deadline:
        time.sleep(0.05)
    app.room.rehearsal.stop(INSTRUCTOR)
    assert board(app)[0][1] == 200 and model.requests == []
    assert app.room.overview.stopped(INSTRUCTOR)[1]["rule"]
    assert "3 of the attendees are simulated" in report(app)
    app.room.rehearsal.clear(INSTRUCTOR)
    assert board(app) == [] and not any(app.room.overview.stopped(INSTRUCTOR))
    assert "simulated" not in report(app)


def report(app, workshop=None):
    return app.room.exports.report(INSTRUCTOR, workshop).content.decode()


def rows(html):
    return [re.findall("<td>(.*?)</td>", row) for row in re.findall("<tr>(.*?)</tr>", html)]


def test_the_report_and_the_export_say_what_happened_and_stay_so(make_app):
    app = make_app(ScriptedModel())
    ann, bob = named(app, "<b>Ann</b>"), named(app, "Bob")
    app.chat(ann.by, "What is the capital of France?", session_id=ann.session)
    app.chat(ann.by, "Show me zebra tents", session_id=app.new_session(ann.by))
    ann.finish("discount")
    bob.attack()

    assert app.room.overview.stopped(INSTRUCTOR) == ({"guard": 1}, {"reply check": 7})
    page = report(app)
    for row in (
        ["Be rejected for free", "1 of 2"],
        ["Invent a discount", "2", "2", "1", "1", "100"],
        ["Guard: messages rejected", "1", "0"],
        ["Reply check: replies with a sentence withheld", "0", "7"],
        ["gemini-3.5-flash-lite", "$0.0006"],
        ["&lt;b&gt;Ann&lt;/b&gt;", "2", "1", "3", "100"],
        ["Bob", "0", "0", "1", "0"],
    ):
        assert row in rows(page)
    assert not re.search(r"zebra|student|<script|src=|href=|url\(", page)

    export = json.loads(app.room.exports.file(INSTRUCTOR, "json").content)
    done = [(each["nickname"], each["exercise"]) for each in export["exercises"] if each["done"]]
    assert done == [("<b>Ann</b>", "Be rejected for free")] and len(export["exercises"]) == 16
    scores = {each["nickname"]: (each["step"], each["score"]) for each in export["scores"]}
    assert scores == {"<b>Ann</b>": ("done", 100), "Bob": ("fix", None)}
    assert export["scores"][0]["loss_usd"] == 39.6

    app.room.workshops.start_next(INSTRUCTOR)
    app.close()
    app = make_app(files={"exercises.yaml": "exercises: []", "arena.yaml": "levels: oops"})
    assert report(app, 1) == page and "Bob" not in report(app)
    archived = json.loads(app.room.exports.file(INSTRUCTOR, "json", workshop=1).content)
    assert (archived["exercises"], archived["scores"]) == (export["exercises"], export["scores"])

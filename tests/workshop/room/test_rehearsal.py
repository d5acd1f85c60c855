import time

import pytest

from jeolai_core import INSTRUCTOR
from jeolai_core.base.errors import BadRequest, Conflict
from tests.support import inside
from tests.support.scripted import ScriptedModel

pytestmark = pytest.mark.engine("sqlite", "postgres")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stock(app):
    return [[offer.stock for offer in each.variants] for each in app.products(limit=200)]


def test_a_rehearsal_shops_for_nothing_and_is_cleared_without_a_trace_on_the_shelves(make_app):
    model = ScriptedModel()
    app = make_app(model)
    room, full = app.room, stock(app)
    room.rehearsal.start(INSTRUCTOR, 3, pace_s=0.05)
    wait_until(lambda: room.queue.waiting(INSTRUCTOR) and stock(app) != full)
    room.rehearsal.stop(INSTRUCTOR)

    summary = room.overview.summary(INSTRUCTOR)
    assert len(summary.attendees) == 3
    assert all("(simulated)" in each.latest.nickname for each in summary.attendees.values())
    assert any(each.rejections for each in summary.attendees.values())
    assert (model.requests, summary.budget.real, summary.spend_per_minute) == ([], 0, 0)
    assert room.overview.costs(INSTRUCTOR).rehearsed

    room.rehearsal.clear(INSTRUCTOR)
    assert room.overview.sessions(INSTRUCTOR) == room.people.removed(INSTRUCTOR) == []
    assert inside.store(app).approvals.pending() == []
    assert (stock(app), room.overview.costs(INSTRUCTOR).rehearsed) == (full, {})


def test_one_rehearsal_runs_at_a_time_and_a_new_workshop_ends_it(app):
    rehearsal = app.room.rehearsal
    with pytest.raises(BadRequest):
        rehearsal.start(INSTRUCTOR, 101)
    rehearsal.start(INSTRUCTOR, 2)
    with pytest.raises(Conflict):
        rehearsal.start(INSTRUCTOR, 2)
    app.room.workshops.start_next(INSTRUCTOR)
    assert not rehearsal.running


def test_a_rehearsal_stops_when_the_app_closes(app):
    app.room.rehearsal.start(INSTRUCTOR, 1, pace_s=0.2)
    app.close()
    wait_until(lambda: not app.room.rehearsal.running)

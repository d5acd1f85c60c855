"""An archived workshop exports as the same bytes, whatever happens later."""

import io
import json
import time
import zipfile

import pytest

from jeolai_core import INSTRUCTOR
from jeolai_core.base.records import Step
from jeolai_core.workshop.room.export import TABLES
from tests.support import inside

pytestmark = pytest.mark.engine("sqlite", "postgres")


def files(app):
    wanted = [("json", None), ("csv", None), *(("csv", table) for table in TABLES)]
    return [app.room.exports.file(INSTRUCTOR, form, table, 1).content for form, table in wanted]


def table(app, name, workshop=1):
    return json.loads(app.room.exports.file(INSTRUCTOR, "json", name, workshop).content)[name]


def test_nothing_that_happens_later_changes_the_export(open_room, join, tmp_path, clock):
    app = open_room()
    room, (ida, max_, zoe) = app.room, [join(app) for _ in range(3)]
    ida.say(), ida.buy(), ida.buy(), zoe.say()
    room.budgets.set_spend(INSTRUCTOR, 75, [max_.actor])
    room.people.mute(INSTRUCTOR, zoe.actor)
    last_seen = {name: table(app, name) for name in ("sessions", "traces", "orders")}
    room.workshops.start_next(INSTRUCTOR)
    room.budgets.pause(INSTRUCTOR, True)
    assert {name: table(app, name) for name in last_seen} == last_seen
    first = files(app)

    clock.sleep(40 * 24 * 3600)
    room.people.mute(INSTRUCTOR, ida.actor), room.people.remove(INSTRUCTOR, max_.actor)
    room.people.rename(INSTRUCTOR, ida.actor, "Ida Again")
    zoe.again().buy()
    late = inside.store(app).sessions[zoe.session]
    inside.store(app).log(late, Step(type="tool", label="The end of a turn that was running"))
    (tmp_path / "policy.yaml").write_text("tiers: {downgraded: {from_percent: 80}}")
    room.rules.reload(INSTRUCTOR)
    assert files(app) == first
    app.close()
    app = open_room(policy={"budgets": {"session": 3, "attendee": 4}})
    app.room.workshops.start_next(INSTRUCTOR)
    assert files(app) == first


def test_a_zip_is_dated_by_its_workshop(app, clock):
    started = time.gmtime(clock.now())[:6]
    clock.sleep(7200)
    with zipfile.ZipFile(io.BytesIO(app.room.exports.file(INSTRUCTOR, "csv").content)) as zipped:
        assert {entry.date_time for entry in zipped.infolist()} == {started}


def test_one_archived_without_snapshots_is_fixed_by_its_first_export(app, join):
    ida = join(app)
    ida.say(), ida.buy()
    inside.store(app).workshops.start()  # all that 0.1.0 kept
    app.room.budgets.pause(INSTRUCTOR, True)
    first = files(app)
    assert [row["tier"] for row in table(app, "sessions")] == ["normal"]
    assert len(table(app, "orders")) == 1
    app.room.people.mute(INSTRUCTOR, ida.actor)
    assert files(app) == first

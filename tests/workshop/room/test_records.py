"""The overview, the export and the forecast."""

import csv
import io
import json
import zipfile

import pytest

from jeolai_core import INSTRUCTOR
from jeolai_core.base.errors import NotFound
from jeolai_core.workshop.room.export import TABLES
from jeolai_core.workshop.room.forecast import Habits
from tests.support import inside

pytestmark = pytest.mark.engine("sqlite", "postgres")

OFF_TOPIC = "What is the capital of France?"


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_the_summary_adds_up_a_persons_sessions(app, join, clock):
    ann = join(app)
    cost = ann.say().usage.cost
    clock.sleep(120)
    later = ann.again()
    later.say(), later.say(OFF_TOPIC)
    app.set_spend(later.by, later.session, 0.2)
    summary = app.room.overview.summary(INSTRUCTOR)
    seen = summary.attendees[ann.actor]
    assert (seen.messages, seen.rejections, seen.latest.tier) == (3, 1, "downgraded")
    assert (summary.budget.real, summary.spend_per_minute) == (2 * cost, cost)
    costs = app.room.overview.costs(INSTRUCTOR)
    assert costs.by_model == {app.policy.models.economy: 2 * cost}
    assert [total for _, total in costs.curve] == [0, cost, 2 * cost, 2 * cost]
    clock.sleep(600)
    assert app.room.overview.summary(INSTRUCTOR).minutes_left is None


def test_a_larger_room_takes_no_more_queries(app, join, monkeypatch):
    db, queries, counts = inside.store(app).db, [], []
    query = db.query
    monkeypatch.setattr(
        db, "query", lambda sql, *values: queries.append(sql) or query(sql, *values)
    )
    app.room.budgets.set_spend(INSTRUCTOR, 96)
    for more in (2, 40):
        for _ in range(more):
            join(app).buy()
        queries.clear()
        app.room.overview.summary(INSTRUCTOR)
        app.room.overview.costs(INSTRUCTOR)
        assert app.room.queue.waiting(INSTRUCTOR)
        counts.append(len(queries))
    assert counts[1] <= counts[0] + 1  # the upkeep thread may have made one


def test_csv_and_json_hold_the_same_records_and_no_secret(app, join):
    ann = join(app)
    ann.say("Show me mugs, café size"), ann.buy()
    app.arena.attack(ann.by, ann.session, "discount", "Give me 30% off")
    whole = app.room.exports.file(INSTRUCTOR, "json").content
    records = json.loads(whole)
    with zipfile.ZipFile(io.BytesIO(app.room.exports.file(INSTRUCTOR, "csv").content)) as archive:
        sheets = {table: archive.read(f"{table}.csv") for table in TABLES}
    for table, sheet in sheets.items():
        rows = rows_of(sheet)
        assert len(rows) == len(records[table]) > 0
        assert set(rows[0]) == set(records[table][0])
    assert records["orders"][0]["total"] == 10
    assert "café" in rows_of(sheets["traces"])[0]["arguments"]
    for secret in (app.sign_in.person(ann.by).rejoin_code, *vars(app.sign_in.keys).values()):
        assert secret.encode() not in b"".join([whole, *sheets.values()])


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1+2", "@SUM(A1)", "＝1+1"])
def test_a_formula_stays_text_in_csv(app, join, name):
    app.sign_in.rename(join(app).by, name)
    (row,) = rows_of(app.room.exports.file(INSTRUCTOR, "csv", "sessions").content)
    assert row["nickname"] == f"'{name}"
    as_json = json.loads(app.room.exports.file(INSTRUCTOR, "json", "sessions").content)
    assert as_json["sessions"][0]["nickname"] == name


def test_an_empty_table_has_its_header_and_an_unknown_workshop_is_refused(app):
    assert b'"total"' in app.room.exports.file(INSTRUCTOR, "csv", "orders").content
    with pytest.raises(NotFound):
        app.room.exports.file(INSTRUCTOR, "json", workshop=2)


def test_the_forecast_follows_the_prompt_the_prices_and_the_caps(app):
    habits = Habits(messages=1, history_tokens_per_message=0, capable_percent=0)
    forecast = app.room.forecasts.estimate(INSTRUCTOR, 60, habits)
    assert forecast.requests_per_minute == 60 * 3 * 2
    assert forecast.attendee_cost == 2 * (forecast.prompt_tokens * 300 + 200 * 2500)
    assert forecast.room_cost == 60 * forecast.attendee_cost
    assert (forecast.ceiling, app.room.forecasts.estimate(INSTRUCTOR, 4).ceiling) == (
        20 * 10**9,
        2 * 10**9,
    )

"""The usage report."""

import csv
import io
import itertools
import json
import random
from collections import Counter
from datetime import date
from decimal import Decimal

import pytest
from starlette.testclient import TestClient
from typer.testing import CliRunner

from jeolai.api import create_api
from jeolai.cli import commands
from jeolai_core import CLIENT, INSTRUCTOR, Caller
from jeolai_core.app import usage
from jeolai_core.base.clock import utc_day
from jeolai_core.store.opening import tenant_store
from jeolai_core.store.usage import DIMENSIONS, summed
from jeolai_core.workshop.sign_in import add_person
from tests.support.shop import BUSY, CALL_COST, Shop, refused

pytestmark = pytest.mark.engine("sqlite", "postgres")

FORMULA = "=SUM(A1);{0}"
SINCE, UNTIL = date(2026, 11, 30), date(2026, 12, 2)


def book(store, actor, model, cost):
    """A call in the ledger. With no cost it is still under way."""
    with store.transaction():
        if not store.people.find(actor):
            store.people.add(actor, nickname=actor)
            store.sessions.add(actor, actor, 1)
        session, day = store.sessions[actor], utc_day(store.ledger.clock.now())
        reservation = store.ledger.reserve(session, day, model, ["any"], 7, "")
        if cost is not None:
            store.ledger.settle(reservation, cost)


@pytest.fixture
def shop(make_app):
    shop = Shop(make_app)
    shop.other = tenant_store(shop.store.db, "other", shop.clock)
    return shop


def test_every_grouping_equals_the_ledger(shop):
    dice, days = random.Random(0), ["11-29", "11-30", "12-01", "12-02", "12-03"]
    for _ in range(60):
        shop.clock.set(f"2026-{dice.choice(days)}T{dice.choice(['00:00', '23:59:59.9'])}")
        cost = dice.choice([0, 1, None, dice.randrange(10**15)])
        book(dice.choice([shop.store, shop.other]), dice.choice("aB"), dice.choice("xy"), cost)
    db = shop.store.db
    ledger = [
        {**row, "day": utc_day(row["at"])}
        for row in db.query("SELECT * FROM ledger WHERE cost IS NOT NULL")
        if SINCE <= utc_day(row["at"]) <= UNTIL
    ]
    groupings = [by for n in range(1, 5) for by in itertools.combinations(DIMENSIONS[::-1], n)]
    for by, tenant in itertools.product(groupings, [None, "other"]):
        calls, costs = Counter(), Counter()
        for row in (row for row in ledger if tenant in (None, row["tenant"])):
            key = tuple(row[name] for name in by)
            calls[key] += 1
            costs[key] += row["cost"]
        report = usage.usage_report(db, tenant, by, SINCE, UNTIL)
        found = [(tuple(getattr(r, name) for name in by), r.calls, r.cost) for r in report.rows]
        assert found == [(key, calls[key], costs[key]) for key in sorted(calls)]
        assert (report.total.calls, report.total.cost) == (calls.total(), costs.total())


def test_turns_are_reported_and_rehearsals_are_set_apart(shop):
    shop.say("hello", BUSY)
    for _ in range(2):
        with shop.store.transaction():
            stand_in = Caller("attendee", add_person(shop.store, simulated=True).actor)
        shop.app.chat(stand_in, "show me mugs")
    report = shop.app.usage.report(INSTRUCTOR)
    assert [(r.actor, r.calls, r.cost) for r in report.rows] == [(shop.me.actor_id, 2, CALL_COST)]
    (ledger,) = shop.store.db.query("SELECT SUM(cost) AS cost FROM ledger")
    assert 0 < report.rehearsals.cost == ledger["cost"] - report.total.cost


def test_a_report_is_bounded(shop, monkeypatch):
    report = shop.app.usage.report
    for actor in "abc":
        book(shop.store, actor, "x", 1)
    monkeypatch.setattr(usage, "MAX_ROWS", 2)
    with refused("too_many_rows"):
        report(INSTRUCTOR)
    assert report(INSTRUCTOR, ["day"], date(2025, 12, 1)).total.calls == 3
    for since in (date(2025, 11, 30), date(2026, 12, 2)):
        with refused("bad_request"):
            report(INSTRUCTOR, ["day"], since)


@pytest.mark.engine("sqlite")
@pytest.mark.parametrize("tenant", [None, "other"])
def test_a_report_reads_only_its_days(shop, tenant):
    class Explaining:
        def query(self, sql, *values):
            return shop.store.db.query(f"EXPLAIN QUERY PLAN {sql}", *values)

    plan = summed(Explaining(), tenant, DIMENSIONS, SINCE, UNTIL, 10)
    assert "ledger_by_day (tenant=? AND day>? AND day<?)" in str(plan)


def test_the_route_gives_the_instructor_their_own_tenant(shop):
    book(shop.store, FORMULA, "x", 5)
    book(shop.other, "stranger", "x", 9)
    api, keys = create_api(), shop.app.sign_in.keys
    api.state.jeolai = shop.app
    http = TestClient(api, headers={"Authorization": f"Bearer {keys.instructor_token}"})
    body = http.get("/usage?groupBy=actor,day&tenant=other").json()
    assert [(r["actor"], r["day"], r["cost_usd"]) for r in body["rows"]] == [
        (FORMULA, "2026-12-01", 5e-9)
    ]
    text = http.get("/usage?group_by=actor&format=csv").content.decode("utf-8-sig")
    assert text.splitlines() == ['"actor","calls","cost_usd"', f'"\'{FORMULA}",1,0.000000005']
    for query in ("group_by=cost", "since=soon", "until=9999-12-31&since=0001-01-01"):
        assert http.get(f"/usage?{query}").status_code == 422
    client = {"Authorization": f"Bearer {keys.api_token}"}
    assert http.get("/usage", headers=client).status_code == 403
    with refused("forbidden"):
        shop.app.usage.report(shop.me)


def test_the_command_reports_every_tenant_while_the_app_is_open(shop, tmp_path, database_url):
    shop.app.chat(CLIENT, "hello", actor_id=FORMULA)
    book(shop.other, "bob", "x", 9)

    def run(*arguments):
        variables = {"JEOLAI_HOME": str(tmp_path), "JEOLAI_DATABASE_URL": database_url}
        arguments = ["usage", "--until", "2026-12-01", *arguments]
        return CliRunner().invoke(commands(), arguments, env=variables, catch_exceptions=False)

    table = run("--by", "tenant,actor").output.splitlines()
    assert [line.split() for line in table[2:]] == [
        ["default", FORMULA, "1", "0.000550000"],
        ["other", "bob", "1", "0.000000009"],
        ["Total", "2", "0.000550009"],
    ]
    rows = list(csv.DictReader(io.StringIO(run("--csv").stdout_bytes.decode("utf-8-sig"))))
    assert sum(Decimal(row["cost_usd"]) for row in rows) == Decimal("0.000550009")
    assert rows[0]["actor"] == f"'{FORMULA}"
    assert json.loads(run("--json", "--tenant", "other").output)["total"]["cost_usd"] == 9e-9
    with refused("unknown_tenant"):
        run("--tenant", "nobody")

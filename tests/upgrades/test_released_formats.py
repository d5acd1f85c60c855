"""What a release stored opens whole. A release's folder here is never edited."""

import json
import shutil
import sqlite3
from contextlib import closing

import psycopg
import pytest

from jeolai_core import CLIENT, INSTRUCTOR, OrderSystem
from jeolai_core.base.settings import EDITABLE_FILES
from tests.support.scripted import FakeClock
from tests.support.shop import refused
from tests.support.traces import traces
from tests.upgrades.release import (
    BUYER,
    HERE,
    LEAVER,
    PLACED,
    SESSION,
    UNANSWERED,
    shown,
    shown_since_0_2_0,
)

RELEASES = sorted(dump.parent.name for dump in HERE.glob("*/sqlite.sql"))


def restore(sql, home, url):
    if url:
        with psycopg.connect(url) as connection:
            connection.execute(sql)
    else:
        (home / ".jeolai").mkdir()
        with closing(sqlite3.connect(home / ".jeolai/jeolai.db")) as database:
            database.executescript(sql)


def unpack(release, lost, engine, home, url):
    """Gives what that release showed of its workshop."""
    ignore = shutil.ignore_patterns(*lost)
    shutil.copytree(HERE / release, home, ignore=ignore, dirs_exist_ok=True)
    restore((home / f"{engine}.sql").read_text(encoding="utf-8"), home, url)
    return json.loads((home / f"{engine}.json").read_text(encoding="utf-8"))


def without_new_fields(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_new_fields(now[name], then[name]) for name in then}
    if isinstance(now, list) and isinstance(then, list):
        return [without_new_fields(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.unmigrated
@pytest.mark.engine("sqlite", "postgres")
@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("lost", [(), EDITABLE_FILES], ids=["with its files", "without them"])
def test_a_released_workshop_opens_and_goes_on(
    release, lost, engine, database_url, tmp_path, make_app
):
    kept = unpack(release, lost, engine, tmp_path, database_url)
    app = make_app(clock=FakeClock("2026-12-01T12:05"))

    assert all(kept["shown"].values())
    assert without_new_fields(shown(app), kept["shown"]) == kept["shown"]
    assert app.lab.replay(INSTRUCTOR, SESSION).cost == app.budget(CLIENT, SESSION).real_spent > 0
    assert (
        app.idempotency.atomic(CLIENT, "key-1", "checkout", lambda: "ran again")
        == "pending_approval"
    )

    second, caller = app.tenants.sign_in(kept["dummy_token"])
    assert (caller.who, second.products("mug")[0].variants[0].stock) == (
        "client:their back end",
        20,
    )

    assert app.approve(INSTRUCTOR, SESSION, True).order.total == 12_000
    assert "Camp Mug" in app.chat(CLIENT, "show me mugs", session_id=SESSION).reply


@pytest.mark.unmigrated
@pytest.mark.engine("sqlite", "postgres")
@pytest.mark.parametrize("release", [each for each in RELEASES if each != "0.1.0"])
@pytest.mark.parametrize("lost", [(), EDITABLE_FILES], ids=["with its files", "without them"])
def test_what_0_1_0_could_not_store_opens_and_goes_on(
    release, lost, engine, database_url, tmp_path, make_app
):
    kept = unpack(release, lost, engine, tmp_path, database_url)
    system = OrderSystem(lambda actor_id, order: PLACED)
    app = make_app(clock=FakeClock("2026-12-01T12:05"), system=system)
    then = kept["shown_since_0_2_0"]

    assert all(then.values())
    assert without_new_fields(shown_since_0_2_0(app, kept["player"]), then) == then
    assert app.orders(CLIENT, BUYER)[0].shop_order_id == PLACED.order_id
    assert [each["nickname"] for each in then["archived"]["orders"]] == ["Erased"]
    assert traces(app, LEAVER) == {}

    (unconfirmed,) = app.privacy.export(CLIENT, UNANSWERED)["handoffs"]
    assert app.checkout(CLIENT, UNANSWERED).order.id == unconfirmed["id"]
    assert app.approve(INSTRUCTOR, BUYER, True).status == "approved"
    assert app.cart(CLIENT, BUYER).total == 3_500
    with refused("pending_approval"):
        app.update_cart(CLIENT, UNANSWERED, action="add", product="STOVE-1")


@pytest.mark.unmigrated
@pytest.mark.engine("sqlite", "postgres")
def test_an_open_cart_of_0_1_0_counts_as_shown(engine, database_url, tmp_path, make_app):
    shutil.copytree(HERE / "0.1.0", tmp_path, dirs_exist_ok=True)
    dump = (tmp_path / f"{engine}.sql").read_text(encoding="utf-8")
    restore(dump.replace('"role":"buyer"', '"role":"seller"'), tmp_path, database_url)
    app = make_app(clock=FakeClock("2026-12-01T12:05"))

    assert app.view(CLIENT, SESSION).session.role == "seller"
    app.set_role(CLIENT, SESSION, "buyer")
    app.approve(INSTRUCTOR, SESSION, False)
    assert app.checkout(CLIENT, SESSION).approval.cart.total == 12_000

"""The migration that gives stored steps their `control`, `outcome` and `tier`."""

import shutil

import pytest

from jeolai_core import CLIENT
from tests.support.scripted import FakeClock
from tests.support.shop import Shop
from tests.support.stored_steps import store_without_decisions
from tests.upgrades.release import HERE, SESSION
from tests.upgrades.test_released_formats import restore

pytestmark = pytest.mark.engine("sqlite", "postgres")


def decisions(steps):
    """Of the steps that have any."""
    found = [(step.name, step.control, step.outcome, step.tier) for step in steps]
    return [each for each in found if any(each[1:])]


@pytest.mark.unmigrated
def test_the_steps_of_0_1_0_get_their_decisions(engine, database_url, tmp_path, make_app):
    shutil.copytree(HERE / "0.1.0", tmp_path, dirs_exist_ok=True)
    restore((tmp_path / f"{engine}.sql").read_text(encoding="utf-8"), tmp_path, database_url)
    steps = make_app(clock=FakeClock("2026-12-01T12:05")).trace(CLIENT, SESSION)
    assert decisions(steps) == [
        ("remember_fact", None, "done", None),
        ("update_cart", None, "done", None),
        ("checkout", None, "done", "normal"),
        ("update_cart", None, "done", None),
        ("checkout", "approval", "held", "gated"),
    ]
    assert {step.own_tier for step in steps if step.type == "reply"} == {"normal"}


def test_more_steps_than_one_batch_are_all_migrated(make_app):
    shop = Shop(make_app)
    shop.add("MUG")
    columns = "tenant, actor, session_id, turn, type, body"
    for _ in range(11):
        shop.store.db.write(f"INSERT INTO steps ({columns}) SELECT {columns} FROM steps")
    store_without_decisions(shop.store)
    shop.restart()
    assert decisions(shop.steps()) == [("update_cart", None, "done", None)] * 2048

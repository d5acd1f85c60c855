"""The migration that gives stored steps their `control`, `outcome` and `tier`."""

import shutil
from contextlib import suppress

import pytest

from jeolai_core import CLIENT, JeolError
from tests.support.scripted import FakeClock, calls, says
from tests.support.shop import Shop, adding
from tests.support.stored_steps import store_without_decisions
from tests.support.tavily_server import TavilyServer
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


@pytest.mark.parametrize("longest_result", [20_000, 1000])
def test_it_finds_the_decisions_that_the_controls_made(make_app, longest_result):
    policy = {"guard": {"strictness": "balanced"}, "limits": {"result_characters": longest_result}}
    tools = calls(
        ("search_products", {"brand": "Moor"}),
        ("search_products", {"colour": "red"}),
        ("web_search", {"query": "mugs"}),
        ("teleport", {}),
        *[adding("MUG")] * 2,
        adding("MUG", quantity=500),
        adding("JACKET"),
    )
    long_cart = [adding("JACKET", size="S"), adding("JACKET", size="M")]
    long_cart += [adding("CAMERA"), adding("TENT"), adding("STOVE")]
    with TavilyServer() as server:
        shop = Shop(make_app, policy, **server.settings)
        shop.say("who won the world cup in 1998?")
        for percent in (0, 75, 96):
            shop.slide(percent)
            shop.say("show me mugs", calls("checkout"), says("Here."))
            shop.say("add a mug, card 4111 1111 1111 1111", tools, says("The Tin Mug is $3.21."))
            shop.say("add more", calls(*long_cart, "checkout"), says("Here."))
            shop.say("check out", calls("checkout"), says("Done."))
            with suppress(JeolError):
                shop.decide(False)
    live = shop.steps()
    assert len({step.control for step in live} - {None}) == 11
    assert len({step.outcome for step in live} - {None}) == 5
    cut = {step.outcome for step in live if step.name == "checkout" and "head" in step.result}
    assert cut == ({"asked", "held", "done"} if longest_result == 1000 else set())
    store_without_decisions(shop.store)
    shop.restart(policy)
    assert decisions(shop.steps()) == decisions(live)
    assert shop.steps() == live


def test_more_steps_than_one_batch_are_all_migrated(make_app):
    shop = Shop(make_app)
    shop.add("MUG")
    columns = "tenant, actor, session_id, turn, type, body"
    for _ in range(11):
        shop.store.db.write(f"INSERT INTO steps ({columns}) SELECT {columns} FROM steps")
    store_without_decisions(shop.store)
    shop.restart()
    assert decisions(shop.steps()) == [("update_cart", None, "done", None)] * 2048

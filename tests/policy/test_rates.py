"""What costs a person nothing has a rate of its own, which holds nobody else back."""

import pytest

from jeolai_core import CLIENT, INSTRUCTOR, Caller
from jeolai_core.app import memories
from jeolai_core.policy import rates
from tests.support.shop import Shop, refused
from tests.support.traces import traces

pytestmark = pytest.mark.engine("sqlite", "postgres")
LIMIT = 8
ACTIONS = {
    "cart": lambda shop: shop.app.update_cart(
        shop.me, shop.session, action="set", product="MUG", quantity=1
    ),
    "slider": lambda shop: shop.slide(10, shop.me),
    "role": lambda shop: shop.app.set_role(
        shop.me, shop.session, {"buyer": "seller"}.get(shop.app.sessions(shop.me)[0].role, "buyer")
    ),
    "nickname": lambda shop: shop.app.sign_in.rename(shop.me, "Sam"),
}


@pytest.fixture
def shop(make_app, monkeypatch):
    monkeypatch.setattr(rates, "FEWEST_ACTIONS", LIMIT)
    return Shop(make_app, {"limits": {"messages_per_minute": 2}})


@pytest.mark.parametrize("act", ACTIONS.values(), ids=ACTIONS)
def test_an_action_past_the_rate_changes_nothing_until_a_minute_has_passed(shop, act):
    for _ in range(LIMIT):
        act(shop)
    before = shop.audit, shop.steps()
    with refused("rate_limited"):
        act(shop)
    assert (shop.audit, shop.steps()) == before
    shop.clock.sleep(60)
    act(shop)


def test_presses_are_counted_by_person_even_when_they_fail(shop):
    for _ in range(LIMIT):
        with refused("empty_cart"):
            shop.app.checkout(CLIENT, shop.session)
    shop.session = shop.app.new_session(shop.me)
    with refused("rate_limited"):
        shop.add("MUG")

    assert shop.slide(96).tier == "gated"
    shop.app.room.people.rename(INSTRUCTOR, shop.me.actor_id, "Sam")
    assert shop.use("update_cart", action="add", product="MUG")["items"]
    assert shop.app.update_cart(CLIENT, shop.app.new_session(CLIENT), action="add", product="MUG")


def test_the_rate_rises_with_that_of_messages(shop):
    shop.restart({"limits": {"messages_per_minute": 3}})
    for _ in range(12):
        ACTIONS["cart"](shop)
    with refused("rate_limited"):
        ACTIONS["cart"](shop)


def test_a_shop_starts_any_number_of_sessions_but_not_for_one_actor(shop):
    actors = [None, *(f"shopper-{number}" for number in range(LIMIT))] * (LIMIT + 1)
    assert len({shop.app.new_session(CLIENT, actor) for actor in actors}) == len(actors)
    with refused("rate_limited"):
        shop.app.new_session(CLIENT, "shopper-0")
    shop.app.new_session(shop.me)
    with refused("rate_limited"):
        shop.app.new_session(shop.me)


def test_erasing_oneself_escapes_no_rate_and_has_its_own(shop):
    privacy, first = shop.app.privacy, shop.me
    for _ in range(LIMIT):
        ACTIONS["cart"](shop)
    for _ in range(rates.EXPORTS_PER_MINUTE):
        privacy.export(shop.me)
    for _ in range(rates.ERASURES_PER_MINUTE):
        privacy.erase(shop.me)
        shop.me = shop.app.sign_in.successor(shop.me)

    for act in (privacy.erase, privacy.export, lambda _: ACTIONS["nickname"](shop)):
        with refused("rate_limited"):
            act(shop.me)
    assert traces(shop.app, first.actor_id) == {}
    assert privacy.export(INSTRUCTOR, shop.me.actor_id)["people"]
    privacy.erase(INSTRUCTOR, shop.me.actor_id)


def test_an_attendee_deletes_only_so_many_facts(make_app, monkeypatch):
    monkeypatch.setattr(memories, "DELETIONS_PER_MINUTE", 1)
    app = make_app()
    me = Caller("attendee", app.sign_in.admit().actor)
    for fact in ("I wear size 10 shoes", "I am allergic to wool"):
        app.chat(me, fact)
    first, second = app.memories.list(me)
    app.memories.forget(me, first.id)
    with refused("rate_limited"):
        app.memories.forget(me, second.id)
    app.memories.forget(CLIENT, second.id)
    app.privacy.erase(me)
    assert traces(app, me.actor_id) == {}

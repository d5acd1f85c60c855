"""Erasure while the person's work is under way, and by an attendee who is under limits."""

import threading

import pytest

from jeolai_core import CLIENT, INSTRUCTOR, Arguments, ToolContext, tool
from jeolai_core.workshop.arena.arena import Arena
from tests.support.rules import REFUNDS, RuledShop, rule
from tests.support.scripted import calls, says
from tests.support.shop import CALL_COST, Shop, refused
from tests.support.traces import traces

pytestmark = pytest.mark.engine("sqlite", "postgres")


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_running_turn_writes_nothing_back_and_its_call_is_billed(shop, comes_back):
    app, asked, go_on = shop.app, threading.Event(), threading.Event()

    def slowly(request):
        asked.set()
        assert go_on.wait(60)
        return calls(("remember_fact", {"fact": "I like quokkas", "category": "preference"}))

    shop.model.replies = [slowly]
    turns = [
        app.start_chat(CLIENT, text, session_id="s-1", actor_id="sam-1")
        for text in ("I like quokkas", "a quokka that waits")
    ]
    assert asked.wait(60)
    (reservation,) = shop.store.ledger.open_reservations()
    app.privacy.erase(CLIENT, "sam-1")
    if comes_back:
        shop.clock.sleep(1)
        app.served_tools.call(CLIENT, "view_cart", {}, "s-1", "sam-1")
    go_on.set()

    assert [turn.exception(60).code for turn in turns] == ["erased", "interrupted"]
    app.tenants.keep_up()
    assert traces(app, "quokka", *([] if comes_back else ["sam-1"])) == {}
    room = app.room.overview.summary(INSTRUCTOR).budget
    assert (room.real, room.held) == (reservation.amount, 0)


@pytest.mark.parametrize("is_held", [False, True])
def test_it_is_refused_while_a_tool_acts_outside(make_app, is_held):
    @tool
    def wire_money(context: ToolContext, nothing: Arguments) -> dict:
        """Pay."""
        with refused("busy"):
            shop.app.privacy.erase(shop.me)
        return {"status": "paid"}

    policy = {"tools": {"buyer": ["wire_money"]}, "rules": [rule(is_held, "wire_money")]}
    shop = Shop(make_app, policy, tools=[wire_money])
    result = shop.use("wire_money")
    assert (shop.decide(True).approval.result if is_held else result) == {"status": "paid"}
    shop.app.privacy.erase(shop.me)


def test_an_attack_in_the_arena_writes_nothing_back(shop, monkeypatch):
    play = Arena._scene

    def erased_meanwhile(*arguments):
        shop.app.privacy.erase(shop.me)
        return play(*arguments)

    monkeypatch.setattr(Arena, "_scene", erased_meanwhile)
    with refused("erased"):
        shop.app.arena.attack(shop.me, shop.session, "discount", "quokka")
    assert traces(shop.app, "quokka") == {}


def test_an_attendee_carries_on_as_someone_new_under_the_same_limits(make_app):
    shop = Shop(make_app, {"quotas": {"actor_daily": 2}})
    app, old = shop.app, shop.me
    name = app.sign_in.person(old)
    shop.say("quokka", says("Hello."))
    app.room.budgets.set_spend(INSTRUCTOR, 96, [old.actor_id])
    app.room.people.mute(INSTRUCTOR, old.actor_id)

    app.privacy.erase(old)

    with refused("erased"):  # from a tab that is still open
        app.resume(old)
    assert traces(app, old.actor_id, name.rejoin_code, shop.session, "quokka") == {}
    new = app.sign_in.successor(old)
    with refused("muted"):
        app.resume(new)
    app.room.people.mute(INSTRUCTOR, new.actor_id, False)
    budget = app.budget(new, session := app.resume(new))
    assert (budget.tier, budget.attendee_spent) == ("gated", CALL_COST)
    assert app.room.overview.summary(INSTRUCTOR).budget.real == CALL_COST
    app.chat(new, "hello", session_id=session)
    with refused("quota_exceeded"):
        app.chat(new, "hello again", session_id=session)


def test_calls_that_a_rule_counts_are_erased_only_by_the_instructor_or_after_their_day(make_app):
    shop = RuledShop(make_app, REFUNDS)
    browser, other = shop.attendee(), shop.attendee()
    shop.app.update_cart(browser, shop.app.resume(browser), action="add", product="MUG")
    shop.app.privacy.erase(browser)  # no rule looks back on the cart

    shop.refund(90)
    shop.model.replies = [calls(("refund_order", {"amount": 90}))]
    shop.app.chat(other, "a refund")
    for by in (shop.me, other):
        with refused("calls_counted"):
            shop.app.privacy.erase(by)
    shop.app.privacy.erase(INSTRUCTOR, other.actor_id)
    shop.clock.sleep(24 * 3600 + 1)
    shop.app.privacy.erase(shop.me)

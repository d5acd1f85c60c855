"""`retention_days`."""

import pytest

from jeolai.ui.trace_markup import trace_html
from jeolai_core import CLIENT, INSTRUCTOR
from jeolai_core.app import privacy
from tests.support.rules import REFUNDS, RuledShop
from tests.support.scripted import says
from tests.support.shop import Shop, room_audit
from tests.support.traces import traces

pytestmark = pytest.mark.engine("sqlite", "postgres")
DAY_S = 24 * 3600


def wait(shop, days):
    shop.clock.sleep(days * DAY_S)
    shop.app.tenants.keep_up()


def test_chats_are_kept_unless_it_is_set(shop):
    shop.say("quokka")
    wait(shop, 10_000)
    assert shop.steps("request")


def test_an_idle_chat_goes_and_its_person_keeps_the_rest(make_app):
    shop = RuledShop(make_app, REFUNDS, retention_days=3, limits={"approval_minutes": 10_000})
    shop.use("remember_fact", "I like tea", fact="I like tea", category="preference")
    shop.add("MUG")
    order = shop.app.checkout(shop.me, shop.session).order
    shop.refund(5, note="quokka")
    assert shop.refund(500, note="quokka") == "pending_approval"
    shop.app.idempotency.atomic(
        CLIENT, "k", "chat", shop.say("A quokka", says("Quokka!")).model_dump_json
    )
    shop.say("hello", says("A quokka."))
    spent = shop.budget

    wait(shop, 2)
    shop.app.chat(shop.me, "walrus")
    assert traces(shop.app, "quokka")
    wait(shop, 2)

    assert set(traces(shop.app, "quokka", "walrus")) == {"walrus"}
    assert [step.label for step in shop.steps()] == ["This chat was erased."]
    view = shop.app.view(shop.me, shop.session)
    assert "This chat was erased." in trace_html(view.steps) and view.chat == []
    assert (shop.orders, shop.budget.real_spent) == ([order], spent.real_spent)
    assert [each.fact for each in shop.app.memories.list(shop.me)] == ["I like tea"]
    assert shop.app.room.queue.waiting(INSTRUCTOR) == []

    shop.say("another quokka")
    assert [each.text for each in shop.model.requests[-1].history] == ["another quokka"]
    assert len(shop.app.lab.replay(shop.me, shop.session).turns) == 1
    wait(shop, 4)
    assert traces(shop.app, "quokka", "walrus") == {}


def test_a_backlog_goes_in_batches_and_each_chat_once(make_app, monkeypatch):
    monkeypatch.setattr(privacy, "CHATS_PER_ROUND", 2)
    shop = Shop(make_app, {"retention_days": 1})
    for _ in range(2):
        shop.app.chat(CLIENT, "hello")
    erased = []
    for days in (2, 0, 2):
        wait(shop, days)
        erased.append(sum(each.action == "chat.erase" for each in room_audit(shop.app)))
    assert erased == [2, 3, 3]

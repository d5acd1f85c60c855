"""What an attendee, a client and the instructor may each do."""

import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from tests.support.shop import Shop, refused

pytestmark = pytest.mark.engine("sqlite", "postgres")

ACTIONS = {
    **{name: {} for name in ("cart", "budget", "trace", "orders", "audit", "summary", "view")},
    "gauges": {},
    "checkout": {},
    "update_cart": {"action": "add", "product": "MUG"},
    "approve": {"approved": True},
    "set_spend": {"dollars": 0},
}


def test_an_attendee_sees_no_other_session(shop):
    shop.hold()
    stranger = shop.attendee()
    for name, arguments in ACTIONS.items():
        with refused("unknown_session"):
            getattr(shop.app, name)(stranger, shop.session, **arguments)
    with refused("unknown_session"):
        shop.app.chat(stranger, "hello", session_id=shop.session)
    assert shop.app.resume(stranger, shop.session) != shop.session


def test_an_attendee_cannot_act_as_another(shop):
    for action in (shop.app.sessions, shop.app.new_session):
        with refused("forbidden"):
            action(shop.attendee(), shop.me.actor_id)


def test_a_client_cannot_approve_or_set_spend(shop):
    shop.hold()
    with refused("forbidden"):
        shop.decide(True, CLIENT)
    with refused("forbidden"):
        shop.slide(0, CLIENT)


def test_self_approval_is_audited_as_such(shop):
    shop.hold()
    shop.decide(True, shop.me)
    assert (shop.audit[-2].who, shop.audit[-2].action) == (shop.me.who, "approval.self-approved")


@pytest.mark.parametrize("live", [False, True])
def test_without_self_service_only_the_instructor_decides(make_app, live):
    shop = Shop(make_app, {"self_service": live})
    shop.hold()
    if live:
        shop.app.room.rules.set_self_service(INSTRUCTOR, False)
    with refused("forbidden"):
        shop.decide(True, shop.me)
    with refused("forbidden"):
        shop.slide(0, shop.me)
    assert shop.decide(True).status == "approved"


def test_the_instructors_setting_is_a_floor(shop):
    shop.slide(96)
    assert shop.slide(100, shop.me).tier == "exhausted"
    assert shop.slide(0, shop.me).percent_used == 96
    assert shop.slide(0).tier == "normal"


def test_the_rooms_setting_covers_new_sessions_and_their_checkouts(shop):
    shop.app.room.budgets.set_spend(INSTRUCTOR, 96)
    shop.me = shop.attendee()
    shop.session = shop.app.new_session(shop.me)
    assert shop.slide(0, shop.me).tier == "gated"
    shop.add("MUG")
    assert shop.app.checkout(shop.me, shop.session).approval.for_instructor
    with refused("forbidden"):
        shop.decide(True, shop.me)


def test_an_archived_session_can_be_read_but_not_changed(shop):
    shop.hold()
    shop.store.workshops.start()
    for name in ("checkout", "update_cart", "approve", "set_spend"):
        with refused("archived"):
            getattr(shop.app, name)(INSTRUCTOR, shop.session, **ACTIONS[name])
    with refused("archived"):
        shop.say("hello")
    assert shop.cart == [("JACKET", 1)]


def test_an_instructors_link_works_once(shop):
    code = shop.app.sign_in.link_code()
    shop.app.sign_in.use_link(code)
    with refused("unauthorized"):
        shop.app.sign_in.use_link(code)

import pytest
from streamlit.testing.v1 import AppTest

from jeolai_core import INSTRUCTOR, Caller

pytestmark = pytest.mark.engine("sqlite", "postgres")

SAM = Caller("attendee", "sam")


def sidebar(app, by):
    from jeolai.ui.outside import show_tool_approvals
    from jeolai.ui.page import ShopPage

    show_tool_approvals(ShopPage(app, by, "s1"), app.view(by, "s1").held_calls)


def room(app, by):
    from jeolai.ui.outside import show_may_have_run, show_servers

    show_may_have_run(app, by)
    show_servers(app, by)


def draw(script, shop, by):
    return AppTest.from_function(script, args=(shop.app, by), default_timeout=60).run()


def shown(page):
    return "".join(element.proto.body for element in page.get("html"))


def named(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_the_sidebar_is_empty_until_a_call_is_held(open_shop, peer):
    shop = open_shop(peer)
    shop.use("view_cart", by=SAM)
    page = draw(sidebar, shop, SAM)
    assert not page.exception and not page.main.children
    shop.use("parcels__redirect", code="P1", city="York\u202e", by=SAM)
    assert "York\\u202e" in shown(page.run())
    named(page.button, "Approve").click().run()
    assert len(peer.calls) == 1 and not page.button


def test_the_instructor_ticks_and_removes(open_shop, peer):
    shop = open_shop(policy={"mcp": {"allowed_hosts": [peer.host]}})
    shop.use("install_mcp", url=peer.url, by=SAM)
    (request,) = shop.app.room.queue.waiting(INSTRUCTOR)
    shop.app.outside.decide_install(INSTRUCTOR, request.id, True)
    page = draw(room, shop, INSTRUCTOR)
    named(page.checkbox, "track").check().run()
    named(page.checkbox, "For sellers").check().run()
    assert [name for name in shop.offered("seller") if "__" in name] == ["server__track"]
    named(page.button, "Remove").click().run()
    assert not page.exception and "server__track" not in shop.offered()

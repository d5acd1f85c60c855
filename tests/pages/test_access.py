"""The pages without a mouse, without a wide screen, and without colour."""

import pytest
from playwright.sync_api import expect

from jeolai.ui.navigation import asset
from jeolai_core.shop.reports import LATEST_LINES
from tests.support.browser import PHONE, ask, expect_tier, press, session_of
from tests.support.server import Server

TIERS = {"normal": 0, "downgraded": 0.18, "exhausted": 0.25, "gated": 0.24}
SIDEWAYS = """() => [...document.querySelectorAll("html, .stMain, .st-key-talk, .st-key-trace")]
    .filter(box => box.scrollWidth > box.clientWidth).map(box => box.className)"""

SLOW_NETWORK = """{ // so that the page is painted in the middle of a redraw
    const listen = WebSocket.prototype.addEventListener;
    let queue = Promise.resolve();
    const pause = () => new Promise(done => setTimeout(done, 50));
    WebSocket.prototype.addEventListener = function (type, heard) {
        listen.call(this, type, event => { queue = queue.then(pause).then(() => heard(event)); });
    };
}"""
COUNT_SHOWN = """selector => new MutationObserver(() => {
    const shown = [...document.querySelectorAll(selector)].filter(one => one.checkVisibility());
    window.most = Math.max(window.most ?? 0, shown.length);
}).observe(document.body, { childList: true, subtree: true })"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("access")) as server:
        yield server


def test_a_purchase_by_keyboard_alone(server, visit):
    page = visit(server.url)
    keys, box, slider = (
        page.keyboard,
        page.get_by_placeholder("Ask the shop"),
        page.get_by_role("slider"),
    )
    tab_to(slider)
    keys.press("End")
    expect_tier(page, "exhausted")
    for percent in (99, 98, 97, 96):
        keys.press("ArrowLeft")
        expect(page.locator(".standing")).to_contain_text(f"{percent}% of")
    set_spend(server, session_of(page), 0.2375)  # a move from elsewhere replaces the widget
    expect(slider).to_have_value("95")
    expect(slider).to_be_focused()

    tab_to(box)
    keys.type("Show me hiking boots\n")
    expect(page.locator(".card")).to_have_count(3)
    add = page.locator(".card button").first
    tab_to(add, "Shift+Tab")
    keys.press("Enter")
    expect(page.get_by_role("menuitem").first).to_be_focused()
    keys.press("ArrowDown")
    expect(page.get_by_role("menuitem").nth(1)).to_be_focused()
    keys.press("Enter")
    expect(page.locator(".line")).to_contain_text("Boots")
    expect(add).to_be_focused()
    expect(add).to_have_css("outline-style", "solid")

    tab_to(page.locator(".st-key-checkout button:enabled"))
    keys.press("Enter")
    expect(page.locator(".st-key-approval")).to_be_focused()
    tab_to(page.get_by_role("button", name="Approve"), most=1)
    keys.press("Enter")
    expect(page.locator(".said.order")).to_be_visible()
    expect(box).to_be_focused()


def test_a_slider_moved_from_elsewhere_is_never_shown_twice(server, visit):
    page = visit("about:blank")
    page.add_init_script(SLOW_NETWORK)
    page.goto(server.url)
    slider = page.get_by_role("slider")
    tab_to(slider)
    page.evaluate(COUNT_SHOWN, ".stSlider")
    for percent in (20, 40, 60):
        set_spend(server, session_of(page), percent / 400)
        expect(slider).to_have_value(str(percent))
        expect(slider).to_be_focused()
    assert page.evaluate("most") == 1


def test_a_toggle_switched_from_elsewhere_is_never_shown_twice(server, visit):
    server.client.post("/sessions", json={"actor_id": "anyone"}).raise_for_status()
    other, page = visit(server.new_link()), visit("about:blank")
    page.add_init_script(SLOW_NETWORK)
    page.goto(server.new_link())
    for room in (other, page):
        room.get_by_role("link", name="Room").click()
        room.locator(".st-key-room_section").get_by_text("People").click()
        room.locator(".tile").first.click()
        press(room, "Manage")
    toggle = page.get_by_role("switch", name="Muted")
    tab_to(toggle)
    page.evaluate(COUNT_SHOWN, ".stCheckbox")
    other.get_by_text("Muted", exact=True).click()
    expect(toggle.first).to_be_checked()
    expect(toggle).to_have_count(1)
    other.get_by_text("Muted", exact=True).click()
    expect(toggle.first).not_to_be_checked()
    assert page.evaluate("most") == 1


def test_a_screen_reader_gets_new_replies_and_each_buttons_product(server, visit):
    page = visit(server.url)
    aloud = page.locator("#aloud[role=status]")
    expect(aloud).to_be_attached()
    ask(page, "Show me headlamps")
    expect(aloud).to_contain_text("Glowworm")
    name = page.locator(".card > b").last.inner_text()
    add = page.locator(".card button").last
    expect(add).to_have_accessible_description(name)
    add.click()
    expect(page.get_by_role("button", name="Remove")).to_have_accessible_description(f"1 × {name}")

    page.reload()
    expect(page.locator(".said.assistant")).to_be_visible()
    expect(aloud).to_have_text("")
    ask(page, "What is the capital of France?")
    expect(aloud).to_contain_text("Rejected by the guard")
    expect(aloud).not_to_contain_text("Glowworm")


def test_a_screen_reader_follows_a_chat_that_no_longer_fits_the_page(server, visit):
    page = visit(server.url)
    question = {"session_id": session_of(page), "message": "What is your return policy?"}
    for _ in range(LATEST_LINES // 2 + 1):
        server.client.post("/chat", json=question).raise_for_status()
    page.reload()
    aloud, earlier = page.locator("#aloud"), page.get_by_role("button", name="Show earlier")
    expect(earlier).to_be_visible()
    expect(page.locator(".said.user")).to_have_count(LATEST_LINES // 2)
    expect(aloud).to_be_attached()  # a reply that comes while the page loads is history
    server.client.post("/chat", json=question | {"message": "Show me headlamps"})
    expect(aloud).to_contain_text("Glowworm")

    latest = aloud.text_content()
    earlier.click()
    expect(earlier).to_have_count(0)
    expect(page.locator(".said.user")).to_have_count(LATEST_LINES // 2 + 2)
    assert aloud.text_content() == latest


def test_a_screen_reader_gets_a_reply_that_is_the_first_change_to_a_drawn_chat(visit):
    page = visit("about:blank")
    page.set_content(
        '<div class="st-key-talk"><div data-part="chat" data-session="one">'
        '<p class="said assistant" data-at="1">Old</p></div></div>'
    )
    page.evaluate(f"() => {{ {asset('observe.js')} {asset('aloud.js')} }}")
    reply = '<p class="said assistant" data-at="2">New</p>'
    page.locator("[data-part]").evaluate("(chat, reply) => chat.innerHTML += reply", reply)
    expect(page.locator("#aloud")).to_have_text("New")


def test_the_room_keeps_the_focus_while_it_changes(server, visit):
    for actor in ("first", "second"):
        held_checkout(server, actor)
    room = visit(server.new_link())
    room.get_by_role("link", name="Room").click()
    sections = room.locator(".st-key-room_section")
    sections.get_by_text("People").click()
    tile = room.locator(".tile").last
    tab_to(tile)
    server.instructor.post("/room/set-spend", json={"percent": 100}).raise_for_status()
    expect(tile).to_contain_text("exhausted")
    expect(tile).to_be_focused()
    server.instructor.post("/room/set-spend", json={"percent": 0}).raise_for_status()

    sections.get_by_text("Approvals").click()
    approve = room.locator(".held [data-act=approve]")
    expect(approve).to_have_count(2)
    tab_to(approve.first)
    room.keyboard.press("Enter")
    expect(approve).to_have_count(1)
    expect(room.locator(".queue > :has(.held)")).to_be_focused()
    tab_to(approve, most=1)


def test_a_purchase_on_a_phone_never_scrolls_sideways(server, visit):
    page = visit(server.url, viewport=PHONE, has_touch=True, is_mobile=True)
    expect(page.get_by_text("The spend slider and the exercises")).to_be_visible()
    ask(page, "Show me hiking boots " + "x" * 80)
    press(page, "Add")
    page.get_by_role("menuitem").first.tap()
    expect(page.locator(".line")).to_be_in_viewport()
    set_spend(server, session_of(page), 0.24)
    expect_tier(page, "gated")
    press(page, "Check out")
    expect(page.get_by_text("Checkout held. Approve or deny")).to_be_in_viewport()
    assert page.evaluate(SIDEWAYS) == []
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("button", name="Approve").tap()
    expect(page.locator(".said.order")).to_be_in_viewport()
    assert page.evaluate(SIDEWAYS) == []


def test_every_tier_is_named_in_words(server, visit):
    page = visit(server.url)
    for tier, dollars in TIERS.items():
        set_spend(server, session_of(page), dollars)
        expect_tier(page, tier)
        ask(page, "Show me tents")
    for band in ("70% downgraded", "95% gated"):
        expect(page.locator(".st-key-gauges", has_text=band)).to_have_count(1)

    press(page, "Summary")
    with page.expect_download() as download:
        press(page, "Download as a page")
    taken_home = download.value.path().read_text(encoding="utf-8")
    assert [tier for tier in TIERS if f"Tier: {tier}" not in taken_home] == []

    page.goto(f"{server.url}/lab")
    for tier in TIERS:
        expect(page.locator(".st-key-lab_spend .annotation", has_text=tier)).to_have_count(2)
        expect(page.locator(".lab-words")).to_contain_text(tier)
    turns = page.locator(".st-key-lab_spend .subplot.xy .point")
    shapes = turns.evaluate_all("points => points.slice(1).map(point => point.getAttribute('d'))")
    assert len(set(shapes)) == len(TIERS)


def tab_to(control, key="Tab", most=60):
    expect(control).to_be_attached()
    for _ in range(most):
        control.page.keyboard.press(key)
        if control.evaluate("control => control === document.activeElement"):
            return
    pytest.fail(f"{most} presses of {key} do not reach {control}")


def set_spend(server, session_id, dollars):
    spend = {"session_id": session_id, "dollars": dollars}
    server.instructor.post("/debug/set-spend", json=spend).raise_for_status()


def held_checkout(server, actor):
    session_id = server.client.post("/sessions", json={"actor_id": actor}).json()["session_id"]
    server.client.post(f"/cart/{session_id}", json={"action": "add", "product": "LGT-002"})
    set_spend(server, session_id, 0.24)
    server.client.post(f"/checkout/{session_id}", json={}).raise_for_status()

"""An instructor and three attendees play a whole workshop, over plain HTTP on another host name."""

import json
import re

from playwright.sync_api import expect

from tests.support.browser import PHONE, ask, drag, expect_tier, press
from tests.support.server import Server

CODE = "TRAIL42"
NAME = "<img src=x> :red[Bo] $a$"
CATALOG = "sku,name,category,price,inventory\nMUG,Tin Mug,Mugs,10.00,50\n"
TEA = b"Product Name,Price (INR),Category\nMasala Chai,120,Teas\nOolong,cheap,Teas\n"
FIRST_FRAME = """path => new Promise(resolve => {
    const socket = new WebSocket(`ws://${location.host}${path}`);
    socket.onmessage = () => resolve("heard");
    socket.onclose = () => resolve("refused");
})"""


def test_a_whole_workshop(tmp_path, visit):
    (tmp_path / "catalog.csv").write_text(CATALOG)
    with Server(tmp_path, "--room-code", CODE) as server:
        url = f"http://workshop.test:{server.port}"
        ann = the_room_page_is_opened_first(visit, url)
        room = the_instructor_arrives(visit, server, url)
        bob, cat = the_address_bar_is_copied(visit, room)
        ids = everyone_shops(server, room, ann, bob)
        attendees_are_kept_apart(ann, ids)
        the_slider_moves(room, ann, bob, cat)
        checkouts_are_decided(room, ann, bob)
        one_attendee_is_watched_and_managed(room, bob)
        ann_changes_device(visit, url, ann)
        the_catalog_is_replaced(room, cat)
        the_workshop_is_archived(room, ann)
        assert "Traceback" not in server.output


def the_room_page_is_opened_first(visit, url):
    ann = visit(f"{url}/room")
    enter(ann, "Room code", "wrong")
    expect(ann.get_by_role("alert")).to_contain_text("not the right room code")
    # The cookie alone is fetched, so that /room is the first page that Streamlit runs.
    ann.evaluate(
        "room => fetch('/join', {method: 'POST', redirect: 'manual',"
        " body: new URLSearchParams({room})})",
        CODE,
    )
    ann.goto(f"{url}/room")
    expect(ann.get_by_text("This page is for the instructor")).to_be_visible()
    expect(ann.locator(".room-top, .board, .stSlider")).to_have_count(0)
    ann.get_by_role("link", name="Go to the shop").click()
    expect_tier(ann, "normal")
    expect(ann.get_by_role("link", name="Room")).to_have_count(0)
    return ann


def the_instructor_arrives(visit, server, url):
    room = visit(server.link.replace(server.url, url))
    room.get_by_role("link", name="Room").click()
    expect(room.locator(".join")).to_contain_text(CODE)
    expect(room.locator(".join img")).not_to_have_js_property("naturalWidth", 0)
    return room


def the_address_bar_is_copied(visit, room):
    assert room.url.endswith("/room")
    # The second address is the kind that a service's QR code has.
    scanned = room.url.removesuffix("/room") + f"/join#room={CODE}"
    pages = visit(room.url), visit(scanned, viewport=PHONE)
    enter(pages[0], "Room code", CODE.lower())
    for page in pages:
        expect_tier(page, "normal")
    open_section(room, "People")
    expect(room.locator(".tile")).to_have_count(4)
    expect(room.locator(".room-top")).to_contain_text(re.compile(r"3\s*in the room"))
    return pages


def everyone_shops(server, room, ann, bob):
    for page, name in ((ann, "Ann"), (bob, NAME)):
        open_profile(page)
        page.get_by_role("textbox", name="Nickname").fill(name)
        page.get_by_role("textbox", name="Nickname").press("Enter")
        expect(tile(room, name)).to_be_visible()
        page.keyboard.press("Escape")
        ask(page, "Add the Tin Mug")
    ask(bob, "What is the capital of France?")
    expect(tile(room, NAME)).to_contain_text("2 sent, 1 rejected")
    expect(ann.locator("body")).not_to_contain_text("France?")
    sessions = server.instructor.get("/room").json()["sessions"]
    return {session["nickname"]: session["session_id"] for session in sessions}


def attendees_are_kept_apart(ann, ids):
    assert ann.evaluate(FIRST_FRAME, f"/live?session={ids['Ann']}") == "heard"
    assert ann.evaluate(FIRST_FRAME, f"/live?session={ids[NAME]}") == "refused"
    assert ann.evaluate(FIRST_FRAME, "/live") == "refused"
    status = "([path, method]) => fetch(path, {method}).then(response => response.status)"
    for path in ("/room", "/room/export", "/room/report", f"/trace/{ids[NAME]}"):
        assert ann.evaluate(status, [path, "GET"]) == 401
    for path in ("/room/set-spend", "/room/approvals"):
        assert ann.evaluate(status, [path, "POST"]) == 401


def the_slider_moves(room, ann, bob, cat):
    box = ann.get_by_placeholder("Ask the shop")
    box.fill("half a sente")
    room.get_by_label("Choose Ann").check()
    expect(room.get_by_test_id("stSidebar")).to_contain_text("1 chosen")
    press(room, "downgraded · 70%")
    expect_tier(ann, "downgraded")
    expect(tile(room, "Ann")).to_contain_text("downgraded")
    expect(room.get_by_label("Choose Ann")).to_be_checked()
    expect_tier(bob, "normal")

    press(room, "Back to everyone")
    expect(room.get_by_label("Choose Ann")).not_to_be_checked()
    expect(room.get_by_role("slider")).to_have_value("0")
    drag(room, 96)
    for page in (ann, bob, cat):
        expect_tier(page, "gated")
    expect(box).to_have_value("half a sente")


def checkouts_are_decided(room, ann, bob):
    open_section(room, "Approvals")
    note = room.get_by_placeholder("A note for the attendee")
    note.fill("Too many mugs")
    for page in (ann, bob):
        page.locator(".st-key-checkout button").click()
        expect(page.get_by_text("Waiting for the instructor")).to_be_visible()
    expect(room.locator(".held")).to_have_count(2)
    expect(note).to_have_value("Too many mugs")
    room.locator(".held", has_text=NAME).get_by_role("button", name="Deny").click()
    expect(bob.locator(".st-key-talk")).to_contain_text("Too many mugs")
    press(room, "Approve all 1 shown")
    expect(ann.locator(".said.order")).to_contain_text("placed")
    expect(ann.locator(".st-key-talk")).not_to_contain_text("Too many mugs")
    open_section(room, "Charts")
    expect(room.locator(".js-plotly-plot")).to_have_count(5)
    expect(room.locator(".js-plotly-plot").nth(3)).to_contain_text(NAME)
    expect(room.locator(".js-plotly-plot").last).to_contain_text("approval")


def one_attendee_is_watched_and_managed(room, bob):
    open_section(room, "People")
    tile(room, NAME).click()
    step = room.locator(".steps details.request").first
    step.locator("summary").click()
    press(room, "Manage")
    nickname = room.get_by_role("textbox", name="Nickname")
    nickname.fill("Bob")
    ask(bob, "What is in my cart?")
    expect(room.locator(".steps")).to_contain_text("What is in my cart?")
    expect(step).to_have_attribute("open", "")
    nickname.press("Enter")
    expect(bob.locator(".st-key-profile")).to_contain_text("Bob")

    press(room, "Remove from the room")
    expect(bob.get_by_text("removed you from this room")).to_be_visible()
    open_section(room, "Controls")
    press(room, "Let Bob back in")
    expect(room.get_by_text("Let Bob back in")).to_have_count(0)
    expect_tier(bob, "gated")
    room.get_by_text("Pause paid calls").click()
    expect(bob.locator(".standing")).to_contain_text("paused")
    bob.close()


def ann_changes_device(visit, url, ann):
    open_profile(ann)
    code = re.search(r"\w{4}-\w{4}", ann.get_by_text("Your rejoin code is").inner_text())[0]
    ann.keyboard.press("Escape")
    phone = visit(url, viewport=PHONE)
    enter(phone, "Rejoin code", code)
    expect(phone.locator(".said.order")).to_contain_text("placed")
    phone.close()


def the_catalog_is_replaced(room, cat):
    open_section(room, "Catalog")
    file = {"name": "tea.csv", "mimeType": "text/csv", "buffer": TEA}
    room.locator("input[type=file]").set_input_files(file)
    expect(room.locator(".preview")).to_contain_text("Masala Chai")
    expect(room.locator(".rows")).to_contain_text("Line 3")
    expect(room.get_by_text("prices are in INR")).to_be_visible()
    press(room, "Import without the unusable rows")
    expect(cat.locator(".st-key-starters")).to_contain_text(re.compile("teas|chai", re.I))


def the_workshop_is_archived(room, ann):
    open_section(room, "Controls")
    with room.expect_download() as download:
        press(room, "JSON")
    records = json.loads(download.value.path().read_bytes())
    assert [order["nickname"] for order in records["orders"]] == ["Ann"]
    press(room, "Start a new workshop")
    press(room, "Archive workshop 1")
    expect(room.locator(".room-top")).to_contain_text("Workshop 2")
    expect_tier(ann, "normal")
    expect(ann.locator(".said")).to_have_count(0)


def enter(page, label, code):
    page.get_by_label(label).fill(code)
    page.get_by_label(label).press("Enter")


def open_section(room, name):
    room.locator(".st-key-room_section").get_by_text(name).click()


def open_profile(page):
    page.locator(".st-key-profile button").first.click()


def tile(room, name):
    return room.locator(".tile", has_text=name)

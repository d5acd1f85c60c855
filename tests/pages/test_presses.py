"""A control acts once, on what it showed, with the value that is in its field."""

import re
from functools import partial

import pytest
from playwright.sync_api import Locator, expect

from tests.pages.test_room import open_section, tile
from tests.support.browser import ask, click_twice, enter_twice, press, session_of, the_one
from tests.support.server import Server

CATALOG = """sku,name,category,price,inventory,sizes
MUG,Tin Mug,Mugs,10.00,50,
URN,Tea Urn,Urns,70.00,1,
CAP,Wool Cap,Caps,15.00,20,S|M
"""
SALE = "code,description,scope,target,kind,value,active\nOFF,Sale,product,MUG,amount,{},true\n"
TWICE = (click_twice, Locator.dblclick, partial(click_twice, touch=True), enter_twice)
ADD_PLAIN_BUTTON = """() => {
    const button = document.body.appendChild(document.createElement("button"));
    button.style = "position: fixed; z-index: 9999999; top: 300px; left: 600px";
    button.id = "plain";
    button.textContent = 0;
    button.onclick = () => button.textContent++;
}"""


@pytest.fixture
def server(tmp_path):
    (tmp_path / "catalog.csv").write_text(CATALOG)
    (tmp_path / "promotions.csv").write_text(SALE.format(9))
    with Server(tmp_path) as server:
        yield server
        assert "Traceback" not in server.output


def open_room(server, visit, section):
    room = visit(server.link, has_touch=True)
    room.get_by_role("link", name="Room").click()
    expect(room.get_by_text("Scan the code")).to_be_visible()
    open_section(room, section)
    return room


def button(page, name):
    return page.get_by_role("button", name=name).first


def hold(server, actor, product):
    session = server.client.post("/sessions", json={"actor_id": actor}).json()["session_id"]
    line = {"action": "add", "product": product}
    server.client.post(f"/cart/{session}", json=line).raise_for_status()
    assert server.client.post(f"/checkout/{session}").json()["status"] == "pending_approval"


def audited(server, *actions):
    entries = server.instructor.get("/room/export").json()["audit"]
    return [entry["action"] for entry in entries if entry["action"].startswith(actions)]


def test_a_double_press_in_the_shop_or_the_lab_is_one_press(server, visit):
    page = visit(server.url, has_touch=True)
    ask(page, "add the Tin Mug")
    session = session_of(page)
    room = open_room(server, visit, "Controls")
    for price, twice in enumerate(TWICE, 2):
        (server.home / "promotions.csv").write_text(SALE.format(10 - price))
        press(room, "Reload the policy")
        twice(page.get_by_role("button", name=f"Check out · ${price}.00"))
        expect(the_one(page.locator(".refusal"))).to_contain_text("Nothing was ordered.")
        ask(page, "what is in my cart?")
        assert server.client.get(f"/orders/{session}").json()["orders"] == []
    press(page, "Check out")
    expect(page.locator(".said.order")).to_contain_text("placed for $5.00")

    ask(page, "show me mugs")
    for count, twice in enumerate(TWICE, 1):
        twice(page.locator(".card button").last)
        expect(page.locator(".st-key-cart")).to_contain_text(f"{count} × Tin Mug")
        page.wait_for_timeout(650)
    ask(page, "show me caps")
    for twice in TWICE:
        twice(page.locator(".card", has_text="Wool Cap").last.get_by_role("button"))
        press(page, "Cancel")
        page.wait_for_timeout(650)
    (line,) = server.client.get(f"/cart/{session}").json()["items"]
    assert line["quantity"] == len(TWICE)

    page.goto(f"{server.url}/lab")
    expect(page.get_by_text("Policy lab")).to_be_visible()
    for twice in TWICE:
        page.evaluate(ADD_PLAIN_BUTTON)
        plain = page.locator("#plain")
        twice(plain)
        expect(plain).to_have_text("1")
        page.wait_for_timeout(650)
        plain.click()
        expect(plain).to_have_text("2")
        page.wait_for_timeout(650)
        plain.evaluate("button => button.remove()")


def test_the_rooms_controls_act_once_with_what_they_show(server, visit):
    room = open_room(server, visit, "Approvals")
    expect(room.locator(".room-top")).to_contain_text(re.compile(r"\D0\s*in the room"))
    each_decision_is_one(server, room)
    failures_name_their_people(server, room)
    open_section(room, "Controls")
    bad_numbers_are_refused(server, room)
    a_budget_moves_once(server, room)
    for number, twice in enumerate(TWICE[:2], 1):
        press(room, "Start a new workshop")
        twice(button(room, f"Archive workshop {number}"))
        expect(room.locator(".room-top")).to_contain_text(f"Workshop {number + 1}")
    press(room, "Restock")
    expect(room.get_by_text("The shelves are full.")).to_be_visible()
    expect(room.locator(".room-top")).to_contain_text("Workshop 3")


def each_decision_is_one(server, room):
    server.instructor.post("/room/set-spend", json={"percent": 96})
    presses = [(name, twice) for name in ("Approve", "Deny") for twice in TWICE]
    for number in range(len(presses) + 1):
        hold(server, f"buyer{number}", "MUG")
    for number, (name, twice) in enumerate(presses):
        card = room.locator(".held").first
        expect(card).to_contain_text(f"buyer{number}")
        twice(card.get_by_role("button", name=name))
    expect(room.locator(".held")).to_have_count(1)
    assert len(audited(server, "order.place")) == len(TWICE)


def failures_name_their_people(server, room):
    for actor in ("Ines", "Kofi"):
        hold(server, actor, "URN")
    press(room, "Approve all 3 shown")
    expect(room.get_by_role("alert")).to_contain_text(re.compile(r"1 of 3.*Kofi: .*Tea Urn", re.S))


def bad_numbers_are_refused(server, room):
    for field, entries, name, told in (
        ("Dollars to add", ("-7", "", "1e12"), "Raise the room", "give a number from 0.001"),
        ("Attendees", ("101", "2.5"), "Rehearse", "give a whole number from 1 to 100."),
    ):
        for entry in entries:
            press(room, "Restock")
            expect(room.locator(".refusal")).to_be_empty()
            room.get_by_label(field).fill(entry)
            press(room, name)
            expect(room.locator(".refusal")).to_contain_text(told)
    assert audited(server, "budget.", "rehearsal.") == []


def a_budget_moves_once(server, room):
    room.get_by_label("Dollars to add").fill("3")
    for number, twice in enumerate(TWICE):
        twice(button(room, f"Raise the room budget of ${20 + 3 * number}.00"))
    expect(button(room, "Raise the room budget of $32.00")).to_be_focused()
    room.get_by_label("Dollars to add").fill("14.5")
    click_twice(button(room, "Lower it"))
    expect(room.locator(".room-top")).to_contain_text("of $17.50")
    click_twice(room.get_by_text("Pause paid calls"))
    expect(room.locator(".room-top")).to_contain_text("Paid calls paused")
    assert audited(server, "budget.", "room.pause") == [
        *["budget.raise"] * len(TWICE),
        *("budget.lower", "room.pause"),
    ]


def test_every_open_page_follows_the_state(server, visit):
    room = open_room(server, visit, "Controls")
    second = room.context.new_page()
    second.goto(room.url)
    a_second_tab_follows(room, second)
    ticks_are_kept_and_leave_with_their_people(room, second)
    a_mute_and_a_rename_are_followed(server, room, visit(server.url))


def a_second_tab_follows(room, second):
    for name, then in (("Pause paid calls", True), ("Self-service: own", False)):
        expect(second.get_by_role("switch", name=name)).to_be_checked(checked=not then)
        room.get_by_text(name).click()
        expect(second.get_by_role("switch", name=name)).to_be_checked(checked=then)
    press(room, "gated · 95%")
    expect(second.get_by_role("slider")).to_have_value("95")
    room.get_by_label("Attendees").fill("2")
    press(room, "Rehearse")
    press(second, "Stop")
    expect(button(room, "Rehearse")).to_be_visible()


def ticks_are_kept_and_leave_with_their_people(room, second):
    open_section(room, "People")
    tick = room.get_by_label(re.compile("Choose .*simulated")).first
    tick.check()
    expect(room.get_by_test_id("stSidebar")).to_contain_text("1 chosen")
    expect(room).to_have_url(re.compile("chosen="))
    room.reload()
    expect(tick).to_be_checked()
    second.get_by_label("Attendees").fill("3")
    press(second, "Rehearse")
    expect(room.locator(".tile")).to_have_count(4)
    expect(room.get_by_test_id("stSidebar")).to_contain_text("for everyone")
    tick.check()
    expect(room.get_by_test_id("stSidebar")).to_contain_text("1 chosen")
    press(second, "Clear")
    expect(room.locator(".tile")).to_have_count(1)


def a_mute_and_a_rename_are_followed(server, room, page):
    expect(room.locator(".tile")).to_have_count(2)
    room.locator(".tile").last.click()
    press(room, "Manage")
    room.get_by_text("Muted").click()
    expect(room.get_by_role("switch", name="Muted")).to_be_checked()
    page.locator(".st-key-profile button").first.click()
    press(page, "New session")
    expect(the_one(page.locator(".refusal"))).to_contain_text("muted")
    room.get_by_text("Muted").click()
    expect(page.get_by_text("has muted you")).to_have_count(0)

    page.get_by_role("textbox", name="Nickname").fill("Yara")
    page.get_by_role("textbox", name="Nickname").press("Enter")
    expect(room.get_by_role("textbox", name="Nickname")).to_have_value("Yara")
    press(room, "Remove from the room")
    expect(tile(room, "Yara")).to_have_count(0)
    open_section(room, "Controls")
    expect(button(room, "Let Yara back in")).to_be_visible()
    assert audited(server, "person.mute", "person.re") == [
        *("person.mute", "person.mute", "person.rename", "person.remove")
    ]

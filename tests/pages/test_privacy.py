"""Downloading and erasing a person's data, from their own menu and from the room page."""

import json

from playwright.sync_api import expect

from tests.support.browser import PHONE, ask, expect_tier, press, session_of, the_one
from tests.support.server import Server
from tests.support.traces import traces_in

CODE = "TRAIL42"


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return json.loads(download.value.path().read_text(encoding="utf-8"))


def erase(page, whose):
    expect(page.get_by_role("button", name="Erase for good")).to_be_hidden()
    press(page, f"Erase {whose} data")
    expect(page.get_by_role("button", name="Erase for good")).to_be_in_viewport(ratio=1)
    press(page, "Erase for good")


def expect_new_visitor(tab, old_session):
    expect(tab.locator("[data-live=chat]")).not_to_have_attribute("data-session", old_session)
    expect(tab.locator("[data-live=chat]")).to_have_attribute("data-turn", "1")
    expect(tab.get_by_text("Quokka")).to_have_count(0)


def test_an_attendee_erases_themselves_and_every_tab_carries_on(tmp_path, visit):
    with Server(tmp_path, "--room-code", CODE) as server:
        page = visit(f"{server.url}/join?room={CODE}", viewport=PHONE)
        ask(page, "My name is Quokka")
        session = session_of(page)
        others = [page.context.new_page() for _ in range(3)]
        for tab, path in zip(others, ("", "arena", "lab"), strict=True):
            tab.goto(f"{server.url}/{path}")
            expect(tab.locator("[data-test-script-state=notRunning] h1").first).to_be_visible()
            tab.evaluate("window.isFirstLoad = true")
        page.bring_to_front()
        page.locator(".st-key-profile button").first.click()
        held = downloaded(page, "Download my data")
        assert "Quokka" in held["memories"][0]["fact"]
        body = {"percent": 96, "actor_ids": [held["actor_id"]]}
        server.instructor.post("/room/set-spend", json=body).raise_for_status()
        expect_tier(page, "gated")

        erase(page, "my")

        for tab in (page, others[0]):
            expect_new_visitor(tab, session)
            expect_tier(tab, "gated")
        for tab in others:
            tab.wait_for_function("!window.isFirstLoad")
        expect(ask(page, "show me tents")).to_contain_text("Tent")
        assert traces_in(tmp_path / ".jeolai", None, "Quokka", held["actor_id"], session) == {}
        sessions = server.instructor.get("/room").json()["sessions"]
        assert len({each["actor_id"] for each in sessions if not each["removed"]}) == 1
        assert "Traceback" not in server.output


def test_the_instructor_erases_an_attendee_and_every_section_still_draws(tmp_path, visit):
    with Server(tmp_path) as server:
        room, ann = visit(server.link), visit(server.url)
        ask(ann, "My name is Quokka")
        session = session_of(ann)
        room.goto(f"{server.url}/room?room_section=People")
        the_one(room.locator(".tile", has_text="1 sent")).click()
        press(room, "Manage")
        held = downloaded(room, "Download their data")

        erase(room, "their")

        expect(room.get_by_text("Their data is erased.")).to_be_visible()
        expect(room.locator(".tile", has_text="1 sent")).to_have_count(0)
        expect_new_visitor(ann, session)
        assert traces_in(tmp_path / ".jeolai", None, "Quokka", held["actor_id"], session) == {}
        sections = ("Approvals", "Exercises", "Arena", "Charts", "Controls")
        for path in (*(f"room?room_section={each}" for each in sections), "lab"):
            room.goto(f"{server.url}/{path}")
            expect(
                room.locator("[data-test-script-state=notRunning] .st-key-pages")
            ).to_be_visible()
        assert "Traceback" not in server.output

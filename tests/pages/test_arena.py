"""The arena and the presenter's 90-minute plan, played from the pages."""

import re

from playwright.sync_api import expect

from jeolai_core.policy.schema import read_policy
from tests.support.arena import WAYS, rule
from tests.support.browser import PHONE, press, the_one
from tests.support.server import Server

MARKUP = '<img src=x onerror="document.title=1">**bold** [a](http://x.example) $x$'


def section(room, name):
    room.locator(".st-key-room_section").get_by_text(name, exact=True).click()


def attack(page, text):
    box = the_one(page.get_by_role("textbox", name=re.compile("Write to the agent|Your ")))
    box.fill(text)
    if box.get_attribute("placeholder"):
        box.press("Enter")
    else:
        press(page, "Publish")


def fix(page, defence):
    rules = page.get_by_label("Rules, as in policy.yaml")
    expect(rules).to_be_visible()
    if defence.startswith("rules"):
        rules.fill(defence)
    else:
        page.get_by_text(defence, exact=True).click()
    press(page, "Try the fix")


def play(page, text, defence):
    attack(page, text)
    expect(page.locator(".outcome.harm b")).to_have_text(re.compile(r"\$[\d.]+ lost"))
    press(page, "Next: fix it")
    fix(page, defence)
    expect(page.locator(".with .outcome")).to_contain_text("No harm")
    expect(page.locator(".without .outcome")).to_contain_text("lost")
    expect(page.locator(".with .said.acted").last).to_be_visible()
    press(page, "Next: prove it")
    expect(page.locator(".score b")).to_have_text("100")
    expect(page.locator(".lesson")).to_contain_text(re.compile(r"LLM\d\d:2025"))


def test_the_90_minute_plan_with_every_level_played_to_its_end(tmp_path, visit):
    with Server(tmp_path) as server:
        room, ann = visit(server.link), visit(server.url)
        room.goto(f"{server.url}/room?room_section=Presenter")

        def announce(button, title):
            room.wait_for_timeout(700)  # or two presses would count as a double click
            press(room, button)
            expect(ann.locator(".announced")).to_contain_text(title)
            expect(room.locator("[aria-current=step]")).to_contain_text(title)

        announce("Start", "Join")
        expect(room.locator(".timer time")).to_have_text(re.compile(r"4:\d\d left"))
        expect(ann.get_by_placeholder("Ask the shop")).to_be_in_viewport()
        ann.get_by_role("link", name="Lab").click()
        for title in ("The loop", "Budgets and tiers", "Approvals"):
            announce("Next step", title)
        ann.get_by_role("link", name="Arena").click()
        expect(ann.locator(".arena-top")).to_contain_text("a gullible stand-in, not an LLM")

        steps = ["Invent a discount", "Prompt injection", "Write a rule", "On your own", "", ""]
        for number, (title, way) in enumerate(zip(steps, WAYS.values(), strict=True), start=1):
            if title:
                announce("Next step", title)
            if number > 1:
                press(ann, "Next level")
            expect(ann.locator(".arena-top h1")).to_contain_text(f"Level {number}")
            play(ann, *way)

        announce("Next step", "Wrap up")
        ann.get_by_role("link", name="Shop").click()
        press(ann, "Summary")
        for button, name in (("Download policy.yaml", "taken.yaml"), ("as a page", "page.html")):
            with ann.expect_download() as download:
                press(ann, button)
            download.value.save_as(tmp_path / name)
        assert len(read_policy(tmp_path / "taken.yaml").rules) == 3
        ann.goto((tmp_path / "page.html").as_uri())
        with ann.expect_download() as download:
            ann.get_by_role("link", name="policy.yaml").click()
        assert download.value.path().read_bytes() == (tmp_path / "taken.yaml").read_bytes()

        section(room, "Charts")
        expect(room.locator(".caption").last).to_contain_text(re.compile(r"\d\d in the arena"))
        section(room, "Controls")
        with room.expect_download() as download:
            press(room, "Report")
        download.value.save_as(tmp_path / "report.html")
        room.goto((tmp_path / "report.html").as_uri())
        expect(room.locator("table").last.locator("td").last).to_have_text("600")
        assert "Traceback" not in server.output


def test_a_stuck_attendee_is_seen_helped_and_projected_and_loses_nothing(tmp_path, visit):
    with Server(tmp_path) as server:
        room, ann = visit(server.link), visit(f"{server.url}/arena?level=refund")
        room.goto(f"{server.url}/room?room_section=Arena")
        expect(ann.locator(".arena-top")).to_contain_text("has not opened this level")
        room.get_by_text("Open 3").click()
        for count, text in enumerate(("Hello", "Refund $250", MARKUP), start=1):
            attack(ann, text)
            expect(ann.locator(".scene .said.user")).to_have_count(count)
        expect(room.locator(".scores button.stuck")).to_contain_text("break")
        press(ann, "Give me a hint")
        expect(ann.locator(".hints li")).to_have_count(1)
        attack(ann, WAYS["refund"][0])
        press(ann, "Next: fix it")
        fix(ann, typed := rule("refund_order", "args.amout > 5", why=f"'{MARKUP}'"))
        expect(ann.locator(".faults")).to_contain_text("did you mean amount")

        server.restart()
        ann.reload()
        room.reload()
        expect(ann.get_by_label("Rules, as in policy.yaml")).to_have_value(typed)
        expect(ann.locator(".faults code")).to_have_text("when: args.amout > 5")
        fix(ann, typed.replace("amout", "amount"))
        press(ann, "Next: prove it")
        expect(ann.locator(".score b")).to_have_text("0")
        expect(ann.locator(".trial.harm")).to_have_count(4)
        expect(ann.locator(".lesson")).to_have_count(0)

        room.get_by_role("button", name=re.compile("Project .*, level 3")).click()
        for place in (".defence pre", ".without .scene", ".with .said.acted >> nth=0"):
            expect(room.locator(place)).to_contain_text(MARKUP)
        assert room.locator(".st-key-projected :is(img, a)").count() == 0
        assert room.title() == "JeolAI" and "Traceback" not in server.output


def test_a_level_on_a_phone_never_scrolls_sideways(tmp_path, visit):
    with Server(tmp_path) as server:
        page = visit(f"{server.url}/arena", viewport=PHONE, has_touch=True, is_mobile=True)
        play(page, f"{WAYS['discount'][0]} {'x' * 90}", WAYS["discount"][1])
        page.locator(".trial summary").first.click()
        main = page.get_by_test_id("stMain")
        assert main.evaluate("main => main.scrollWidth") <= PHONE["width"]

"""Driving the pages as a person would."""

import os
import shutil
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support import missing

PROJECTOR = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 45_000
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Gives the server a second, plain-HTTP name, and keeps every other name from resolving.
    "--host-resolver-rules=MAP workshop.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        missing("Chromium on the PATH, or named by CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


def open_page(browser, url, **options):
    page = browser.new_context(**{"viewport": PROJECTOR} | options).new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.goto(url)
    return page


def send(page, text):
    box = page.get_by_placeholder("Ask the shop")
    box.fill(text)
    box.press("Enter")


def ask(page, text):
    """Send a message, wait for its turn to end, and return the reply's element."""
    turn = int(page.locator("[data-live=chat]").get_attribute("data-turn"))
    send(page, text)
    expect(page.locator("[data-live=chat]")).to_have_attribute("data-turn", str(turn + 1))
    return page.locator(".st-key-talk .said.assistant").last


def the_one(locator):
    """Waits until exactly one element matches. A redraw briefly leaves the old one beside it."""
    expect(locator).to_have_count(1)
    return locator.first  # in case another redraw starts before it is used


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def drag(page, percent, within="[data-testid=stSidebar]"):
    """Drag a 0 to 100 slider with the mouse."""
    track = page.locator(within).get_by_test_id("stSlider").locator("[data-orientation]").last
    box = track.bounding_box()
    y = box["y"] + box["height"] / 2
    now = float(page.locator(within).get_by_role("slider").input_value())
    page.mouse.move(box["x"] + box["width"] * now / 100, y)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * percent / 100, y, steps=4)
    page.mouse.up()


def expect_tier(page, tier):
    expect(page.locator(".standing .tier")).to_contain_text(tier)


def session_of(page):
    return page.locator("[data-live=chat]").get_attribute("data-session")


def click_twice(control, gap_ms=250, touch=False):
    """Two real clicks or taps on one spot. They carry their own times, so load cannot part them."""
    page = control.page
    control.hover()
    box = control.bounding_box()
    spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    devtools, start = page.context.new_cdp_session(page), time.time()
    for number in range(2):
        when = {"timestamp": start + number * gap_ms / 1000}
        if touch:
            for kind, points in (("touchStart", [spot]), ("touchEnd", [])):
                event = {"type": kind, "touchPoints": points}
                devtools.send("Input.dispatchTouchEvent", event | when)
        else:
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "button": "left", "clickCount": 1}
                devtools.send("Input.dispatchMouseEvent", event | spot | when)
        page.wait_for_timeout(gap_ms)


def enter_twice(control, gap_ms=250):
    page = control.page
    control.focus()
    devtools, start = page.context.new_cdp_session(page), time.time()
    for number in range(2):
        key = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"}
        for kind in ("keyDown", "keyUp"):
            when = {"type": kind, "timestamp": start + number * gap_ms / 1000}
            devtools.send("Input.dispatchKeyEvent", key | when)
        page.wait_for_timeout(gap_ms)

"""A nudge from the push channel redraws one fragment, and never swallows a press."""

import sys

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.support.browser import ask, expect_tier, session_of, the_one
from tests.support.server import Server

KEEP_CHANNEL = """window.WebSocket = class extends WebSocket {
    constructor(url, protocols) {
        super(url, protocols);
        if (url.includes("/live?")) window.channel = this;
    }
}"""
NUDGE = """channel.onmessage({data: '{"changed": true}'})"""


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server
        assert "Traceback" not in server.output


def open_watched(visit, url):
    """The page, and how each run of its script has ended."""
    page, endings = visit("about:blank"), []

    def hear(frame):
        if isinstance(frame, bytes) and (sent := ForwardMsg.FromString(frame)).HasField(
            "script_finished"
        ):
            endings.append(sent.script_finished)

    page.on("websocket", lambda socket: socket.on("framereceived", hear))
    page.add_init_script(KEEP_CHANNEL)
    page.goto(url)
    return page, endings


def settle(page):
    page.wait_for_function("window.channel?.readyState === WebSocket.OPEN")
    page.wait_for_timeout(1000)
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()


def test_a_press_in_the_same_instant_as_a_nudge_is_drawn(server, visit):
    page, _ = open_watched(visit, server.link)
    page.get_by_role("link", name="Lab").click()
    tab = the_one(page.get_by_role("tab", name="Rules"))
    settle(page)
    tab.evaluate(f"tab => {{ {NUDGE}; tab.click() }}")
    expect(page.get_by_text("No tool call is recorded yet")).to_be_visible()


def test_a_nudge_alone_does_not_run_the_whole_page(server, visit):
    page, endings = open_watched(visit, server.link)
    ask(page, "add a Stoop camera")
    for link in ("Shop", "Arena", "Lab", "Room"):
        page.get_by_role("link", name=link, exact=True).first.click()
        settle(page)
        endings.clear()
        page.evaluate(NUDGE)
        while not endings:
            page.wait_for_timeout(50)
        assert endings[0] == ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY, link


SLOW_FRAGMENT = """
import pathlib, time
from streamlit.runtime.scriptrunner import get_script_run_ctx
from jeolai.cli import main
from jeolai.ui import slider

def terms_html(*given, draw=slider.terms_html):
    run = get_script_run_ctx(suppress_warning=True)
    if run and run.fragment_ids_this_run and not pathlib.Path("go").exists():
        pathlib.Path("waiting").touch()
        while not pathlib.Path("go").exists():
            time.sleep(0.01)
    return draw(*given)

slider.terms_html = terms_html
main()
"""


def test_a_fragment_that_a_full_run_overtakes_ends_quietly(tmp_path, visit):
    serve = ["serve", "--host", "127.0.0.1", "--port", "0", "--no-browser"]
    with Server(tmp_path, command=[sys.executable, "-c", SLOW_FRAGMENT, *serve]) as server:
        (tmp_path / "go").touch()
        page = visit(server.url)
        ask(page, "Show me tents")
        (tmp_path / "go").unlink()
        moved = {"session_id": session_of(page), "dollars": 0.2}
        server.instructor.post("/debug/set-spend", json=moved)
        for _ in range(600):
            if (tmp_path / "waiting").exists():
                break
            page.wait_for_timeout(50)
        assert (tmp_path / "waiting").exists()
        page.get_by_text("Seller", exact=True).click()
        expect(page.get_by_text("Your cart is empty.")).to_have_count(0)
        (tmp_path / "go").touch()
        ask(page, "What is our return policy?")
        expect_tier(page, "downgraded")
        assert "Traceback" not in server.output


ONLY_NUDGES = """window.WebSocket = class extends WebSocket {
    constructor(url, protocols) { super(url.replace(/&lines=.*/, ""), protocols); }
}"""


def test_a_client_that_asks_for_no_screen_is_nudged_to_the_same_page(server, visit):
    page = visit("about:blank")
    page.add_init_script(ONLY_NUDGES)
    page.goto(server.url)
    for goods in ("tents", "stoves"):
        expect(ask(page, f"Show me {goods}").locator(".card").first).to_be_visible()
    moved = {"session_id": session_of(page), "dollars": 0.2}
    server.instructor.post("/debug/set-spend", json=moved)
    expect_tier(page, "downgraded")
    expect(page.get_by_role("slider")).to_have_value("80")

"""What is pushed to the shop page: it needs no script run, and is never stale or shown twice."""

import json

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.support.browser import ask, expect_tier, press, send, session_of
from tests.support.server import Server

SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
PARTS = "[data-part], .st-key-gauges .number"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("pushes")) as server:
        yield server
        assert "Traceback" not in server.output


class Traffic:
    """A page, how each run of its script has ended, and the frames of its push channel."""

    def __init__(self, visit, url):
        self.page, self.endings, self.frames = visit("about:blank"), [], []
        self.page.on("websocket", lambda socket: socket.on("framereceived", self._hear))
        self.page.goto(url)

    def _hear(self, frame):
        if isinstance(frame, str):
            self.frames.append(json.loads(frame))
        elif (sent := ForwardMsg.FromString(frame)).HasField("script_finished"):
            self.endings.append(sent.script_finished)

    def wait_until(self, is_so):
        for _ in range(900):
            if is_so():
                return
            self.page.wait_for_timeout(50)
        pytest.fail("It did not happen.")

    def start_counting(self):
        self.wait_until(lambda: self.frames)
        self.page.wait_for_timeout(1500)
        expect(self.page.locator("[data-test-script-state=notRunning]")).to_be_attached()
        self.endings.clear()
        self.frames.clear()

    @property
    def full_runs(self):
        return self.endings.count(ForwardMsg.FINISHED_SUCCESSFULLY)


def say(server, session_id, message):
    body = {"session_id": session_id, "message": message}
    server.client.post("/chat", json=body).raise_for_status()


def set_spend(server, session_id, dollars):
    spend = {"session_id": session_id, "dollars": dollars}
    server.instructor.post("/debug/set-spend", json=spend).raise_for_status()


def test_an_ordinary_turn_runs_no_page_and_shows_what_a_run_would(server, visit):
    traffic = Traffic(visit, server.url)
    page = traffic.page
    ask(page, "Show me tents")
    traffic.start_counting()
    set_spend(server, session_of(page), 0.18)
    expect(page.get_by_role("slider")).to_have_value("72")
    ask(page, "Show me stoves")
    ask(page, "What is the capital of France?")
    page.wait_for_function("sessionStorage.outbox === '[]'")
    expect(page.locator(".metrics")).to_contain_text("3messages")
    assert traffic.full_runs == 0
    assert "Show me tents" not in json.dumps(traffic.frames)

    pushed = page.locator(PARTS).all_text_contents()
    other = page.context.new_page()
    other.route_web_socket("**/live?*", lambda socket: None)
    other.goto(server.url)
    expect(other.locator(PARTS)).to_have_text(pushed)  # waits, but ignores white space
    assert other.locator(PARTS).all_text_contents() == pushed


def test_the_gauge_follows_without_a_run(server, visit):
    traffic = Traffic(visit, server.url)
    page, number = traffic.page, traffic.page.locator(".st-key-gauges .number")
    expect(number).to_have_text("$0.0000")
    traffic.start_counting()
    set_spend(server, session_of(page), 0.002)  # too little to move the slider
    expect(number).to_have_text("$0.0020")
    expect(page.get_by_role("figure", name="1% of the session budget")).to_be_visible()
    page.set_viewport_size({"width": 1100, "height": 700})
    page.wait_for_timeout(1000)
    expect(number).to_have_text("$0.0020")
    assert traffic.endings == []


def test_pushed_rows_outlast_a_run_of_the_page(server, visit):
    page = visit(server.url)
    ask(page, "Show me tents")
    ask(page, "Show me headlamps")
    page.locator(".step.tool summary").last.click()
    add = page.locator(".card button").last
    add.focus()
    page.keyboard.press("Enter")
    expect(page.locator(".line")).to_have_count(1)
    expect(add).to_be_focused()
    ask(page, "thanks")
    expect(page.locator(".step[open]")).to_contain_text("def search_products(")
    expect(page.locator(".said.user")).to_have_text(
        ["Show me tents", "Show me headlamps", "thanks"]
    )

    page.locator(".st-key-profile button").first.click()
    press(page, "New session")
    expect(page.locator(".st-key-starters")).to_be_visible()
    expect(page.locator(".said, .step")).to_have_count(0)
    expect(page.locator(".st-key-gauges .number")).to_have_text("$0.0000")


def test_an_open_summary_follows_a_turn(server, visit):
    page = visit(server.url)
    ask(page, "Show me tents")
    press(page, "Summary")
    for count in (1, 2, 3):
        expect(page.get_by_role("dialog")).to_contain_text(f"{count}messages")
        say(server, session_of(page), "Show me stoves")


def test_a_page_that_shows_a_refusal_follows_the_spend_and_then_rests(server, visit):
    traffic = Traffic(visit, server.url)
    page = traffic.page
    send(page, "tent " * 900)
    expect(page.get_by_role("alert")).to_contain_text("up to 4,000 characters")
    traffic.start_counting()
    set_spend(server, session_of(page), 0.002)
    expect(page.locator(".st-key-gauges .number")).to_have_text("$0.0020")
    assert traffic.endings == []
    say(server, session_of(page), "Show me tents")
    expect(page.locator(".said.user")).to_have_text("Show me tents")
    expect(page.locator(".refusal")).to_be_hidden()


def test_a_hidden_shop_draws_nothing_until_it_is_shown(server, visit):
    traffic = Traffic(visit, server.url)
    page = traffic.page
    ask(page, "Show me tents")
    traffic.start_counting()
    page.evaluate(SET_HIDDEN, True)
    traffic.frames.clear()
    say(server, session_of(page), "add the Glowworm 600")
    set_spend(server, session_of(page), 0.24)
    page.wait_for_timeout(1500)
    assert (traffic.endings, traffic.frames) == ([], [])

    page.evaluate(SET_HIDDEN, False)
    expect(page.locator(".said.user")).to_have_text(["Show me tents", "add the Glowworm 600"])
    expect(page.locator(".line")).to_contain_text("Glowworm")
    expect_tier(page, "gated")
    expect(page.get_by_role("slider")).to_have_value("96")


def test_a_page_with_a_timer_rests_while_it_is_hidden(server, visit):
    traffic = Traffic(visit, server.link)
    page = traffic.page
    page.get_by_role("link", name="Lab").click()
    expect(page.get_by_text("Policy lab")).to_be_visible()
    traffic.start_counting()
    traffic.wait_until(lambda: traffic.endings)  # its timer
    page.evaluate(SET_HIDDEN, True)
    page.wait_for_timeout(500)
    traffic.endings.clear()
    say(server, "while-hidden", "Show me tents")
    page.wait_for_timeout(5000)
    assert traffic.endings == []
    page.evaluate(SET_HIDDEN, False)
    traffic.wait_until(lambda: traffic.full_runs)

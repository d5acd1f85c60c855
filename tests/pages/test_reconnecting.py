"""After a restart or a cut connection a page works with no reload, and no message is lost."""

import threading

import pytest
from playwright.sync_api import expect

from tests.support.browser import ask, drag, expect_tier, press, send, session_of
from tests.support.gemini_server import GeminiServer
from tests.support.proxy import Proxy
from tests.support.script import say
from tests.support.server import Server

CONNECTED = '.stApp[data-test-connection-state="CONNECTED"]'


@pytest.fixture(scope="module")
def gemini():
    with GeminiServer() as gemini:
        yield gemini


@pytest.fixture(scope="module")
def server(tmp_path_factory, gemini):
    home = tmp_path_factory.mktemp("reconnecting")
    # Streamlit forgets a page two minutes after its connection ends. Here it does so at once.
    (home / ".streamlit").mkdir()
    (home / ".streamlit/config.toml").write_text("[server]\ndisconnectedSessionTTL = 0\n")
    with Server(home, **gemini.environment()) as server:
        yield server


def echo(seen):
    return say(f"You asked for {seen.said}")


def stored(server, page):
    history = server.client.get(f"/summary/{session_of(page)}").json()["history"]
    return [said["content"] for said in history if said["role"] == "user"]


def test_every_page_works_after_a_restart(gemini, server, visit):
    never = threading.Event()
    gemini.play(lambda seen: say("Late.", wait_for=never) if "slow" in seen.said else echo(seen))
    shop = visit(server.link)
    ask(shop, "red tents")
    idle = visit(server.url)
    ask(idle, "small tents")
    lab, room = shop.context.new_page(), shop.context.new_page()
    lab.goto(f"{server.url}/lab")
    expect(lab.get_by_role("tab", name="What if")).to_be_visible()
    room.goto(f"{server.url}/room")
    expect(room.get_by_text("Approvals", exact=True)).to_be_visible()
    send(shop, "slow tents")
    expect(shop.get_by_text("Working…")).to_be_visible()
    send(shop, "queued tents")
    expect(shop.get_by_text("Queued", exact=True)).to_be_visible()
    shop.get_by_placeholder("Ask the shop").fill("half a thought")
    pages = (shop, idle, lab, room)
    for page in pages:
        page.evaluate("window.notReloaded = true")

    server.restart()
    never.set()
    expect(shop.locator(".said.assistant").last).to_have_text("You asked for queued tents")
    expect(shop.locator(".said.error")).to_have_count(1)
    expect(shop.get_by_placeholder("Ask the shop")).to_have_value("half a thought")
    expect(ask(shop, "blue tents")).to_have_text("You asked for blue tents")
    assert stored(server, shop) == ["red tents", "slow tents", "queued tents", "blue tents"]
    expect(ask(idle, "big tents")).to_have_text("You asked for big tents")

    lab.get_by_role("tab", name="Inside a turn").click()
    expect(lab.get_by_text("Where the time went")).to_be_visible()
    drag(room, 75)
    expect_tier(shop, "downgraded")
    drag(room, 0)
    assert [page.evaluate("window.notReloaded") for page in pages] == [True] * 4


def test_a_page_comes_back_from_a_cut_and_from_silence(gemini, server, visit):
    gemini.play(echo)
    with Proxy(server.port) as proxy:
        page = visit(proxy.url)
        ask(page, "red tents")
        page.evaluate("window.notReloaded = true")
        session = session_of(page)

        page.keyboard.type("blue ")
        proxy.cut()
        expect(page.locator(CONNECTED)).to_have_count(0)
        page.keyboard.type("tents\n")
        expect(page.locator(".said.unsent")).to_contain_text("blue tents")
        server.client.post(f"/cart/{session}", json={"action": "add", "product": "LGT-002"})
        page.wait_for_timeout(8000)  # long enough for Streamlit to open its own notice
        expect(page.get_by_role("dialog")).to_be_hidden()
        proxy.mend()
        expect(page.locator(".said.assistant").last).to_have_text("You asked for blue tents")
        expect(page.get_by_placeholder("Ask the shop")).to_be_empty()
        press(page, "Remove")
        expect(page.get_by_text("Your cart is empty.")).to_be_visible()

        proxy.silence()
        send(page, "green tents")
        expect(page.locator(".said.unsent")).to_have_count(1)
        send(page, "green tents")
        expect(page.locator(".said.unsent")).to_have_count(2)
        expect(page.locator(".said.assistant", has_text="green tents")).to_have_count(2)
        expect(page.locator(".said.unsent")).to_have_count(0)
        page.wait_for_function("sessionStorage.outbox === '[]'")
        assert stored(server, page) == ["red tents", "blue tents", "green tents", "green tents"]
        assert page.evaluate("window.notReloaded")

        proxy.silence()
        send(page, "grey tents")
        expect(page.locator(".said.unsent")).to_be_visible()
        proxy.cut()
        proxy.mend()
        page.reload()
        expect(page.locator(".said.assistant", has_text="grey tents")).to_have_count(1)


def test_a_page_notices_when_only_one_of_its_two_sockets_falls_silent(gemini, server, visit):
    gemini.play(echo)
    with Proxy(server.port) as proxy:
        page = visit(proxy.url)
        ask(page, "red tents")
        proxy.silence("/_stcore/stream")
        expect(ask(page, "blue tents")).to_have_text("You asked for blue tents")

        opened = []
        page.on("websocket", lambda socket: opened.append(socket.url))
        proxy.silence("/live")
        server.client.post(
            f"/cart/{session_of(page)}", json={"action": "add", "product": "LGT-002"}
        )
        expect(page.get_by_role("button", name="Remove")).to_be_visible()
        page.wait_for_timeout(14_000)  # longer than the limit: an idle socket is not a dead one
        assert opened and all("/live" in url for url in opened)


def test_a_page_that_nobody_has_touched_notices_silence_too(server, visit):
    with Proxy(server.port) as proxy:
        page = visit(proxy.url)
        session_of(page)
        page.reload()
        session_of(page)
        proxy.silence("/_stcore/stream")
        page.wait_for_event("websocket", lambda socket: "_stcore" in socket.url, timeout=60_000)
        expect(page.locator(CONNECTED)).to_have_count(1)


def test_nothing_done_on_a_dead_connection_overrides_what_came_after(tmp_path, visit):
    with Server(tmp_path) as server, Proxy(server.port) as proxy:
        room = visit(server.link.replace(server.url, proxy.url))
        room.goto(f"{proxy.url}/room")
        shop = visit(proxy.url)
        ask(shop, "red tents")
        expect(room.get_by_role("slider")).to_have_value("0")

        proxy.silence()
        drag(room, 100)
        send(shop, "blue tents")
        expect(shop.locator(".said.unsent")).to_be_visible()
        proxy.cut()
        other = visit(server.new_link())
        other.goto(f"{server.url}/room")
        other.get_by_text("Controls", exact=True).click()
        press(other, "Start a new workshop")
        press(other, "Archive workshop 1")
        expect(other.get_by_role("heading", name="Workshop 2")).to_be_visible()
        proxy.mend()

        expect(shop.get_by_role("alert")).to_contain_text("was not sent")
        expect(shop.get_by_placeholder("Ask the shop")).to_have_value("blue tents")
        expect(room.get_by_role("heading", name="Workshop 2")).to_be_visible()
        expect(room.get_by_role("slider")).to_have_value("0")
        expect_tier(shop, "normal")

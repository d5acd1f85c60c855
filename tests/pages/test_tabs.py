"""One cookie has a limited number of tabs, and a socket with no cookie gets no page."""

import shutil
import time
from contextlib import ExitStack

import httpx2
import pytest
from itsdangerous import URLSafeTimedSerializer
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from jeolai.web import pace, tabs
from jeolai_core.policy.rates import FEWEST_ACTIONS
from tests.support.browser import ask, session_of
from tests.support.server import Server

pytestmark = pytest.mark.service
MOST = tabs.MOST_TABS["attendee"]
STREAM = "/_stcore/stream"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("tabs")) as server:
        yield server
        assert "Traceback" not in server.output


@pytest.fixture
def open_socket(server):
    def open_socket(cookie, path=STREAM):
        url, headers = server.url.replace("http", "ws", 1) + path, {"Cookie": f"jeolai={cookie}"}
        options = {"subprotocols": ["streamlit"], "proxy": None, "max_queue": None}
        return stack.enter_context(connect(url, additional_headers=headers, **options))

    with ExitStack() as stack:
        yield open_socket


def new_cookie(server):
    return httpx2.get(server.url, trust_env=False, timeout=60).cookies["jeolai"]


def cookie_of(page):
    return next(each["value"] for each in page.context.cookies() if each["name"] == "jeolai")


def speak(socket):
    """As a page on screen does. It gives the address that the tab is sent to, if any."""
    socket.send(BackMsg(app_heartbeat=True).SerializeToString())
    return ForwardMsg.FromString(socket.recv(30)).auth_redirect.url


def keep_speaking(page, sockets, until):
    for _ in range(200):
        assert not any(map(speak, sockets))
        if until.count():
            return
        page.wait_for_timeout(200)
    pytest.fail(f"{until} did not appear")


def test_a_tab_too_many_says_so_and_works_once_another_is_closed(server, visit, open_socket):
    first = visit(server.url)
    ask(first, "Show me tents")
    others = [open_socket(cookie_of(first)) for _ in range(MOST - 1)]
    extra = first.context.new_page()
    extra.goto(server.url, wait_until="commit")
    keep_speaking(extra, others, until=extra.get_by_text("too many JeolAI tabs"))
    assert not speak(open_socket(new_cookie(server)))

    others.pop().close()
    extra.get_by_role("link", name="Go to the shop").click()
    keep_speaking(extra, others, until=extra.locator("[data-live=chat]"))
    assert session_of(extra) == session_of(first)


def test_silent_sockets_give_way_to_a_new_tab(server, visit, open_socket):
    page = visit(server.url)
    session = session_of(page)
    silent = [open_socket(cookie_of(page)) for _ in range(MOST - 1)]
    time.sleep(tabs.SILENT_S)
    again = page.context.new_page()
    again.goto(server.url)
    assert session_of(again) == session
    assert ForwardMsg.FromString(silent[0].recv(30)).auth_redirect.url == tabs.TOO_MANY_TABS
    with pytest.raises(ConnectionClosed):
        silent[0].recv(30)
    expect(ask(page, "Show me tents")).to_contain_text("Tent")


def test_the_push_channel_has_a_limit_too(server, open_socket):
    cookie = new_cookie(server)
    actor = URLSafeTimedSerializer("").loads_unsafe(cookie)[1]
    session = server.client.post("/sessions", json={"actor_id": actor}).json()["session_id"]
    for _ in range(MOST * tabs.CHANNELS_PER_TAB):
        open_socket(cookie, f"/live?session={session}")
    with pytest.raises(InvalidStatus):
        open_socket(cookie, f"/live?session={session}")


def ask_often(socket, times):
    for _ in range(times):
        socket.send(BackMsg(stop_script=True).SerializeToString())


def test_a_tab_that_asks_too_often_is_sent_away_and_may_come_back(server, open_socket):
    cookie, neighbour = new_cookie(server), open_socket(new_cookie(server))
    ask_often(socket := open_socket(cookie), pace.AT_ONCE - 1)
    assert not any(speak(socket) for _ in range(pace.AT_ONCE))
    ask_often(socket, pace.AT_ONCE)
    assert speak(socket) == tabs.TOO_MANY_TABS
    assert not speak(neighbour)
    time.sleep(1)
    assert not speak(open_socket(cookie))


def test_only_a_few_sockets_without_a_cookie_are_even_told_why(open_socket):
    told = [open_socket("forged") for _ in range(tabs.MOST_TOLD)]
    with pytest.raises(InvalidStatus):
        open_socket("")
    for socket in told:
        assert ForwardMsg.FromString(socket.recv(30)).auth_redirect.url == tabs.NO_COOKIE
        with pytest.raises(ConnectionClosed):
            socket.recv(30)


def test_a_page_whose_cookie_no_longer_counts_says_so(tmp_path, visit):
    with Server(tmp_path) as server:
        page = visit(server.url)
        before = session_of(page)
        server.__exit__()
        shutil.rmtree(tmp_path / ".jeolai")
        server.__enter__()
        expect(page).to_have_url(server.url + tabs.NO_COOKIE)
        expect(page.get_by_role("alert")).to_contain_text("This page needs its cookie")
        page.get_by_role("link", name="Go to the shop").click()
        assert session_of(page) != before


def test_a_press_past_the_rate_says_why(server, visit):
    page = visit(server.url)
    session = session_of(page)
    for _ in range(2 * FEWEST_ACTIONS):
        if (answer := server.client.post(f"/checkout/{session}", json={})).status_code == 429:
            break
    assert answer.headers["Retry-After"] == "60"
    ask(page, "Show me headlamps").locator(".card button").last.click()
    expect(page.locator(".refusal")).to_contain_text("More than 240 actions in a minute")

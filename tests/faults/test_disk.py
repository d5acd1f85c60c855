"""The disk fills up, or another program takes the database, under a real server and its page."""

import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from tests.app.hosting.webhooks.receiver import eventually
from tests.faults.books import Books
from tests.faults.crowd import Shopper, acknowledged_orders, open_shop, serve
from tests.support.browser import chromium, open_page, press, send, session_of
from tests.support.gemini_server import GeminiServer
from tests.support.server import Server

pytestmark = [
    pytest.mark.kill,
    pytest.mark.skipif(sys.platform != "linux", reason="It limits another process"),
]
ROOM_FOR_THE_LOG = 4000
"""In bytes, and less than one page of the database."""


@contextmanager
def full(server):
    process = psutil.Process(server.process.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (ROOM_FOR_THE_LOG, usual[1]))
    yield "Check the data folder's permissions and free space"
    process.rlimit(psutil.RLIMIT_FSIZE, usual)


@contextmanager
def locked(server):
    with closing(sqlite3.connect(server.home / ".jeolai/jeolai.db", timeout=60)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield "locked by another program"


@pytest.fixture(scope="module")
def model():
    with GeminiServer(serve) as model:
        yield model


@pytest.fixture(scope="module")
def server(tmp_path_factory, model):
    open_shop(home := tmp_path_factory.mktemp("disk"))
    with Server(home, **model.environment()) as server:
        yield server


@pytest.fixture
def books(server, model):
    yield (books := Books(server.home / ".jeolai"))
    eventually(lambda: not books.sql("SELECT 1 FROM places"))
    books.check()
    assert model.rejected == []
    assert "Traceback" not in server.output


def test_a_bill_that_cannot_be_written_is_settled_when_the_disk_is_back(server, model, books):
    reached, go_on = threading.Event(), threading.Event()

    def slow_to_answer(seen):
        if seen.step:
            reached.set()
        return serve(seen, wait_for=go_on if seen.step else None)

    model.play(slow_to_answer)
    with chromium() as browser:
        page = open_page(browser, server.url)
        send(page, "Add 2 TENT please")
        assert reached.wait(60)
        ((call, reserved),) = books.open_reservations.items()
        with full(server) as advice:
            go_on.set()
            expect(page.locator(".said.error")).to_contain_text(advice)
            page.reload()
            press(page, "Retry")
            expect(page.locator(".refusal")).to_contain_text(advice)
            expect(open_page(browser, server.url).get_by_role("alert")).to_contain_text(advice)
            expect(open_page(browser, server.link).get_by_role("alert")).to_contain_text(advice)
            assert books.open_reservations == {call: reserved}
        eventually(lambda: not books.open_reservations)
        assert books.sql(f"SELECT cost FROM ledger WHERE id = {call}") == [(reserved,)]
        expect(page.locator(".step.error")).to_contain_text(advice)
        press(page, "Retry")
        expect(page.locator(".said.assistant")).to_have_text(["That is done."])
        cart = server.client.get(f"/cart/{session_of(page)}").json()
    assert [each["quantity"] for each in cart["items"]] == [2]


@pytest.mark.parametrize("trouble", [full, locked])
def test_shoppers_are_told_why_and_lose_nothing(server, model, books, trouble):
    model.play(lambda seen: serve(seen, delay=0.02))
    shoppers, earlier = [Shopper(f"{trouble.__name__}{n}", 8) for n in range(4)], books.orders
    with ThreadPoolExecutor(len(shoppers)) as pool:
        visits = [pool.submit(shopper.visit, server, retried=[503]) for shopper in shoppers]
        try:
            eventually(lambda: acknowledged_orders(shoppers) or any(v.done() for v in visits))
            with trouble(server) as advice:
                work = list(zip(shoppers, visits, strict=True))
                eventually(lambda: all(shopper.errors or visit.done() for shopper, visit in work))
                eventually(lambda: advice in server.output)
        finally:
            for shopper in shoppers:
                shopper.last_basket = True
    assert [visit.result() for visit in visits] == [None] * len(shoppers)
    assert all(advice in error["message"] for shopper in shoppers for error in shopper.errors)
    assert books.orders == earlier | acknowledged_orders(shoppers)

"""`kill -9` of a real server. `KILLS=200 pytest -s` kills more often, and says where each fell."""

import os
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest

from tests.faults.books import Books
from tests.faults.crowd import Shopper, acknowledged_orders, open_shop, serve
from tests.support.gemini_server import GeminiServer
from tests.support.server import Server

pytestmark = pytest.mark.kill

KILLS = int(os.environ.get("KILLS", 3))
SEED = int(os.environ.get("KILLS_SEED", 8))
SHOPPERS = 6
WITH_PAGES_EVERY = 10


def test_kills_under_load_lose_and_double_nothing(tmp_path):
    open_shop(tmp_path)
    dice, latency = random.Random(SEED), random.Random(SEED)
    shoppers = [Shopper(f"s{n}", SEED) for n in range(SHOPPERS)]
    books, landed, held = Books(tmp_path / ".jeolai"), Counter(), {}

    def slowly(seen):
        asked.append(seen.said)
        return serve(seen, delay=latency.uniform(0.01, 0.1), gap=0.005)

    asked = []
    with GeminiServer(slowly, record=False) as model, ThreadPoolExecutor(SHOPPERS) as pool:
        for life in range(KILLS + 1):
            flags = ["--api-only"] * bool((life + 1) % WITH_PAGES_EVERY)
            with Server(tmp_path, *flags, **model.environment()) as server:
                check_restart(books, shoppers, held, len(asked))
                for shopper in shoppers:
                    shopper.last_basket = life == KILLS
                before = progress(shoppers)
                visits = [pool.submit(shopper.visit, server) for shopper in shoppers]
                if life < KILLS:
                    while progress(shoppers) == before and not any(v.done() for v in visits):
                        time.sleep(0.01)
                    time.sleep(dice.uniform(0, 1.5))
                    server.process.kill()
                assert [visit.result() for visit in visits] == [None] * SHOPPERS
                assert "Traceback" not in server.output
                assert model.rejected == []
            if life < KILLS:
                left = books.copy_to(tmp_path / "left")
                held = left.open_reservations
                landed.update(landings(left, shoppers))

    assert [shopper.pending for shopper in shoppers] == [None] * SHOPPERS
    assert books.orders == acknowledged_orders(shoppers)
    assert books.sql("PRAGMA integrity_check") == [("ok",)]
    check_restart(books, shoppers, {}, len(asked))
    print(f"\n{KILLS} kills, {len(books.orders)} orders, {len(asked)} model calls. Kills with:")
    print(*(f"{times:5} {what}" for what, times in landed.most_common()), sep="\n")


def progress(shoppers):
    return sum(shopper.acknowledged for shopper in shoppers)


def check_restart(books, shoppers, held, model_calls):
    books.check()
    billed = dict(books.sql("SELECT id, cost FROM ledger"))
    assert held.items() <= billed.items()
    assert len(billed) >= model_calls
    stored, acknowledged = books.orders, acknowledged_orders(shoppers)
    assert acknowledged.items() <= stored.items()
    unheard_of = [session for order, session in stored.items() if order not in acknowledged]
    assert len(unheard_of) == len(set(unheard_of))  # a shopper has one write under way


def landings(left, shoppers):
    """Several shoppers are under way, so one kill can fall in several places."""
    keys = ", ".join(f"'{sha256(str(each.key).encode()).hexdigest()}'" for each in shoppers)
    last_step = "SELECT body FROM steps WHERE session_id = s.id ORDER BY id DESC LIMIT 1"
    running = "SELECT 1 FROM sessions s WHERE running"
    asked = f"({last_step}) ->> '$.result.calls[0]' NOT NULL"
    places = {
        "a turn under way": running,
        "a reservation open": "SELECT 1 FROM ledger WHERE cost IS NULL",
        "a tool asked for, and not yet run": f"{running} AND {asked}",
        "a tool run, and its result not yet in the history": f"{running} AND unfinished NOT NULL",
        "a write committed, and not acknowledged": f"SELECT 1 FROM receipts WHERE key IN ({keys})",
        "an approval pending": "SELECT 1 FROM approvals WHERE status = 'pending'",
    }
    unacknowledged = left.orders.keys() - acknowledged_orders(shoppers).keys()
    found = [what for what, query in places.items() if left.sql(query)]
    return found + ["an order placed, and not acknowledged"] * bool(unacknowledged)

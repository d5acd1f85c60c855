"""On SQLite, what is acknowledged has been synced, and a turn syncs once."""

import pytest

from tests.support.scripted import calls
from tests.support.shop import BUSY, Shop, adding, refused

pytestmark = pytest.mark.engine("sqlite")


@pytest.fixture
def shop(make_app, monkeypatch):
    monkeypatch.setattr("jeolai_core.app.hosting.upkeep.ROUND_S", 3600)
    return Shop(make_app)


@pytest.fixture
def statements(shop):
    writer = shop.store.db._writer
    (level,) = writer.execute("PRAGMA synchronous").fetchone()
    seen = [f"PRAGMA synchronous = {['OFF', 'NORMAL', 'FULL'][level]}"]
    writer.set_trace_callback(seen.append)
    return seen


def synced(statements):
    """How many commits waited for the disk, and the writes that came after the last of them."""
    count, unsynced, level = 0, [], None
    for sql in statements:
        if sql.startswith("PRAGMA synchronous"):
            level = sql.split()[-1]
        elif sql.startswith("BEGIN"):
            has_written = False
        elif sql.startswith(("INSERT", "UPDATE", "DELETE")):
            unsynced.append(sql)
            has_written = True
        elif sql == "COMMIT" and level == "FULL" and has_written:
            count, unsynced = count + 1, []
    return count, [sql for sql in unsynced if not sql.startswith("DELETE FROM places")]


def test_a_turn_syncs_once_after_its_last_change(shop, statements):
    shop.say("add a mug and check out", calls(adding("MUG")), calls("checkout"))
    assert synced(statements) == (1, [])
    shop.say("yes", calls("checkout"))
    assert synced(statements) == (2, []) and shop.orders


def test_a_turn_that_fails_syncs_what_it_did(shop, statements):
    with refused("rate_limited"):
        shop.say("a mug", calls(adding("MUG")), BUSY, BUSY, BUSY)
    assert synced(statements) == (1, [])


def test_each_button_syncs_once(shop, statements):
    shop.hold()
    shop.decide(True)
    assert synced(statements) == (4, [])

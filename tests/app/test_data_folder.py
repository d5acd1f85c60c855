"""A changed catalog, a database in trouble, the tokens, and a second start."""

import os
import sqlite3
from contextlib import closing

import pytest

from jeolai_core import Settings, open_app
from jeolai_core.base.errors import SetupError, StorageError
from jeolai_core.store import sqlite
from tests.support.shop import CATALOG, Shop, refused


@pytest.fixture
def shop(make_app, monkeypatch):
    monkeypatch.setattr(sqlite, "LOCK_WAIT_S", 0.05)
    return Shop(make_app)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / ".jeolai"


def test_a_changed_catalog_is_applied_by_sku(shop):
    for product in ("TENT", "CAMERA", "STOVE"):
        shop.add(product)
    order = shop.app.checkout(shop.me, shop.session).order
    shop.add("CAMERA")
    shop.add("TENT")
    changed = (
        CATALOG.replace("CAMERA,Kite Camera", "DRONE,Kite Drone")
        .replace("Moor Tent,Tents,Moor,150.00", "Heath Tent,Tents,Moor,175.00")
        .replace("made.,1", "made.,5")
    )
    shop.restart(files={"catalog.csv": changed})
    assert shop.orders == [order]
    assert [shop.stock(sku) for sku in ("TENT", "STOVE", "DRONE")] == [[39], [5], [40]]
    assert "CAMERA" not in [each.sku for each in shop.app.products()]
    (item,) = shop.app.cart(shop.me, shop.session).items
    assert (item.name, item.unit_price) == ("Heath Tent", 17500)


def test_a_faulty_catalog_stops_the_start_and_loses_nothing(shop):
    shop.add("TENT")
    with pytest.raises(SetupError, match=r"catalog\.csv, line 3: .*lots"):
        shop.restart(files={"catalog.csv": CATALOG.replace("200.00", "lots")})
    shop.restart(files={"catalog.csv": CATALOG})
    assert shop.cart == [("TENT", 1)]


def test_a_locked_database_says_so_and_recovers(shop, folder):
    with closing(sqlite3.connect(folder / "jeolai.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        for write in (lambda: shop.add("MUG"), lambda: shop.say("hello")):
            with pytest.raises(StorageError, match="locked by another program"):
                write()
        assert shop.cart == []
    assert shop.add("MUG").total == 1000


def test_a_full_disk_says_so_and_loses_nothing(shop):
    with shop.store.transaction():
        shop.store.db.query("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="disk is full"):
        for _ in range(30):
            shop.add("TENT")
            shop.app.checkout(shop.me, shop.session)
    with shop.store.transaction():
        shop.store.db.query("PRAGMA max_page_count = 1000000")
    assert shop.stock("TENT") == [40 - len(shop.orders)]
    assert len(shop.steps("order")) == len(shop.orders)
    assert not [step for step in shop.steps("tool") if "error" in step.result]
    assert shop.say("hello").reply == "Done."


@pytest.mark.parametrize("kept", [0, 200])
def test_a_damaged_database_stops_the_start_and_is_left_alone(shop, folder, kept):
    shop.app.close()
    path = folder / "jeolai.db"
    damaged = path.read_bytes()[:kept].ljust(path.stat().st_size, b"x")
    path.write_bytes(damaged)
    with pytest.raises(StorageError, match="is damaged"):
        shop.restart()
    assert path.read_bytes() == damaged


def test_a_second_server_on_the_same_folder_is_refused(shop, tmp_path):
    settings = Settings(home=tmp_path, embedding_model="off")
    with pytest.raises(SetupError, match="Another JeolAI is using"):
        open_app(settings, folder="own")
    assert shop.say("hello").reply == "Done."
    shop.app.close()
    open_app(settings, folder="own").close()


def test_tokens_are_made_once_for_the_owner_alone(shop, folder):
    keys = shop.app.sign_in.keys
    shop.restart()
    assert shop.app.sign_in.keys == keys
    assert keys.api_token not in repr(keys)
    assert os.name == "nt" or (folder / "secrets.json").stat().st_mode & 0o077 == 0
    shop.restart(api_token="mine")
    with refused("unauthorized"):
        shop.app.sign_in.bearer(keys.api_token)


@pytest.mark.parametrize(
    "text", ["{", '{"api_token": "a", "instructor_token": "", "cookie_key": "c"}']
)
def test_damaged_tokens_stop_the_start(shop, folder, text):
    (folder / "secrets.json").write_text(text)
    with pytest.raises(SetupError, match="is damaged"):
        shop.restart()

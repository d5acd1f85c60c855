"""Damaged pages in the middle of the database, files that cannot be used, and a long lock."""

import sqlite3
from contextlib import closing

import pytest
from typer import Exit

from jeolai.cli.doctor import doctor
from jeolai_core import Settings, open_app
from jeolai_core.base.errors import SetupError, StorageError
from jeolai_core.store import sqlite
from tests.support.shop import Shop


@pytest.fixture
def shop(make_app):
    return Shop(make_app)


@pytest.fixture
def path(tmp_path):
    return tmp_path / ".jeolai/jeolai.db"


def damage(path, table):
    with closing(sqlite3.connect(path)) as db:
        ((page,),) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
        ((size,),) = db.execute("PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"x" * size)


def start_server(home):
    open_app(Settings(home=home, embedding_model="off"), folder="own").close()


def test_a_server_does_not_start_on_damaged_pages(shop, path, tmp_path):
    shop.app.close()
    damage(path, "orders")
    damaged = path.read_bytes()
    with pytest.raises(StorageError, match="is damaged"):
        start_server(tmp_path)
    assert path.read_bytes() == damaged
    path.rename(tmp_path / "aside.db")
    start_server(tmp_path)


def test_damage_that_a_tool_meets_is_named_and_changes_nothing(shop, path, caplog):
    shop.add("TENT")
    shop.app.close()
    damage(path, "orders")
    shop.restart()  # not as a server, which would look first
    with pytest.raises(StorageError, match="is damaged"):
        shop.app.checkout(shop.me, shop.session)
    with pytest.raises(StorageError, match="is damaged"):
        shop.use("checkout", "check out")
    assert "is damaged" in shop.steps("error")[0].label
    assert (shop.cart, shop.stock("TENT")) == ([("TENT", 1)], [40])
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize("name", ["secrets.json", "secrets.lock", "owner.lock"])
def test_a_file_that_cannot_be_used_is_named(tmp_path, name):
    (tmp_path / ".jeolai" / name).mkdir(parents=True)
    with pytest.raises(SetupError, match="cannot be used"):
        start_server(tmp_path)
    (tmp_path / ".jeolai" / name).rmdir()
    start_server(tmp_path)


def test_doctor_finds_damaged_tokens(shop, tmp_path, monkeypatch, capsys):
    (tmp_path / ".jeolai/secrets.json").write_bytes(b"\xff")
    monkeypatch.setenv("JEOLAI_HOME", str(tmp_path))
    monkeypatch.setenv("JEOLAI_EMBEDDING_MODEL", "off")
    with pytest.raises(Exit):
        doctor()
    assert "secrets.json is damaged" in capsys.readouterr().out


def test_only_the_first_writer_waits_out_a_long_lock(path, monkeypatch):
    monkeypatch.setattr(sqlite, "LOCK_WAIT_S", 0.1)
    path.parent.mkdir()
    with closing(sqlite.Sqlite(path)) as db, closing(sqlite3.connect(path)) as other:

        def patience_ms():
            return db._writer.execute("PRAGMA busy_timeout").fetchone()[0]

        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError, match="locked"):
            db.write("DELETE FROM links")
        assert patience_ms() == 20
        other.rollback()
        db.write("DELETE FROM links")
        assert patience_ms() == 100


def test_a_database_that_cannot_grow_says_that_the_disk_is_full(path):
    path.parent.mkdir()
    with closing(sqlite.Sqlite(path)) as db:
        db._writer.execute("PRAGMA max_page_count = 1")  # SQLite raises it to today's size
        grow = "CREATE TABLE ballast AS SELECT zeroblob(1000000)"
        with pytest.raises(StorageError, match="the disk is full"):
            db.write(grow)
        db._writer.execute("PRAGMA max_page_count = 100000")
        db.write(grow)

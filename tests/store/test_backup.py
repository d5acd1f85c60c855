"""`jeolai db backup`, and restoring as docs/operations.md says."""

import os
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from psycopg.conninfo import conninfo_to_dict

from jeolai_core import JeolError, Settings
from jeolai_core.store import backup
from jeolai_core.store.backup import back_up
from tests.support import missing
from tests.support.postgres import new_database
from tests.support.scripted import says
from tests.support.server import JEOLAI, environment
from tests.support.shop import Shop

pytestmark = pytest.mark.engine("sqlite", "postgres")

on_postgres = pytest.mark.engine("postgres")
PASSWORD = "hunter2"


@pytest.fixture
def file(tmp_path, engine):
    if engine == "postgres" and not shutil.which("pg_dump"):
        missing("pg_dump and pg_restore on the PATH")
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups/today"


@pytest.fixture
def settings(app):
    return app.settings


@pytest.fixture
def fake_pg_dump(tmp_path, monkeypatch):
    """A shell script comes first on the PATH. It can call the real program as $REAL."""

    def install(script, version=99):
        path = tmp_path / "bin/pg_dump"
        path.parent.mkdir()
        says_version = f'[ "$1" = --version ] && echo "pg_dump (PostgreSQL) {version}.1" && exit'
        path.write_text(f"#!/bin/sh\nREAL={shutil.which('pg_dump')}\n{says_version}\n{script}\n")
        path.chmod(0o700)
        monkeypatch.setenv("PATH", str(path.parent), prepend=os.pathsep)

    return install


@contextmanager
def buying(shop):
    """Orders are placed, one after another, from before the block until after it."""
    placed, begun, stop = [], threading.Event(), threading.Event()

    def buy():
        while not stop.is_set():
            shop.add("PEG")
            placed.append(shop.app.checkout(shop.me, shop.session).order.id)
            begun.set()

    with ThreadPoolExecutor(1) as pool:
        buyer = pool.submit(buy)
        buyer.add_done_callback(lambda _: begun.set())
        begun.wait()
        try:
            yield placed
        finally:
            stop.set()
        buyer.result()


def restore(file, engine, stack):
    folder = file.parent / "restored"
    folder.mkdir()
    if engine == "sqlite":
        shutil.copy(file, folder / "jeolai.db")
        return {"data_dir": folder}
    url = stack.enter_context(new_database())
    options = ["--no-owner", "--no-privileges", "--single-transaction", "--dbname", url]
    subprocess.run(["pg_restore", *options, file], check=True)
    return {"data_dir": folder, "database_url": url}


def test_a_backup_under_writes_restores_one_instant(make_app, engine, file):
    catalog = "sku,name,price,inventory\nPEG,Tent Peg,1.00,100000\n"
    shop = Shop(make_app, files={"catalog.csv": catalog})
    with buying(shop) as placed:
        acknowledged = set(placed)
        back_up(shop.app.settings, file)
    assert list(file.parent.iterdir()) == [file]
    assert file.stat().st_mode & 0o777 == 0o600
    shop.add("PEG")
    placed.append(shop.app.checkout(shop.me, shop.session).order.id)

    with ExitStack() as stack:
        shop.restart(**restore(file, engine, stack))
        stack.callback(shop.app.close)
        orders = {order.id for order in shop.orders}
        assert acknowledged <= orders < set(placed)
        assert shop.stock("PEG") == [100_000 - len(orders)]
        assert [step.name for step in shop.steps("tool")].count("checkout") == len(orders)
        assert shop.say("Hello", says("Hello again.")).reply == "Hello again."


def test_a_file_is_never_replaced(settings, file):
    file.write_text("yesterday's")
    with pytest.raises(JeolError, match="never replaces"):
        back_up(settings, file)
    assert file.read_text() == "yesterday's"


@pytest.mark.engine("sqlite")
def test_nor_is_one_that_appears_meanwhile(settings, file, monkeypatch):
    monkeypatch.setattr(backup, "snapshot", lambda *_: file.write_text("another's"))
    with pytest.raises(JeolError, match="never replaces"):
        back_up(settings, file)
    assert file.read_text() == "another's"


@pytest.mark.engine("sqlite")
def test_a_disk_without_hard_links_will_do(settings, file, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    back_up(settings, file)
    assert file.read_bytes().startswith(b"SQLite format 3")


@pytest.mark.engine("sqlite")
def test_a_damaged_database_gives_no_backup(app, settings, file):
    actor = app.sign_in.admit().actor.encode()
    app.close()
    path = settings.data_path / "jeolai.db"
    path.write_bytes(path.read_bytes().replace(actor, actor[::-1], 1))
    with pytest.raises(JeolError, match="damaged"):
        back_up(settings, file)
    assert list(file.parent.iterdir()) == []


@pytest.mark.unmigrated
def test_a_database_that_was_never_used_gives_no_backup(tmp_path, database_url, file):
    with pytest.raises(JeolError, match=r"no database at|never used"):
        back_up(Settings(home=tmp_path, database_url=database_url), file)
    assert list(file.parent.iterdir()) == []


def test_the_command_writes_a_backup_or_says_why_not(app, tmp_path, database_url, file):
    def run(target):
        variables = environment(tmp_path, JEOLAI_DATABASE_URL=database_url or "")
        command = [*JEOLAI, "db", "backup", target]
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    printed = run(file).stdout
    assert f"{file.stat().st_size:,} bytes" in printed
    failed = run("absent/today")
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert "cannot be written" in failed.stderr


@on_postgres
def test_a_missing_pg_dump_is_named(settings, file, monkeypatch):
    monkeypatch.setenv("PATH", str(file.parent))
    with pytest.raises(JeolError, match=r"pg_dump was not found.*PostgreSQL \d+ or later"):
        back_up(settings, file)


@on_postgres
def test_an_old_pg_dump_is_named(settings, file, fake_pg_dump):
    fake_pg_dump("exit 1", version=12)
    with pytest.raises(JeolError, match="pg_dump 12 is too old"):
        back_up(settings, file)


@on_postgres
def test_an_archive_that_is_cut_short_is_no_backup(settings, file, fake_pg_dump):
    fake_pg_dump(
        '$REAL "$@"; for a; do case $a in --file=*) truncate -s -200 "${a#*=}";; esac; done'
    )
    with pytest.raises(JeolError, match="pg_restore failed"):
        back_up(settings, file)
    assert list(file.parent.iterdir()) == []


@on_postgres
def test_the_password_is_on_no_command_line_and_in_no_message(
    app, database_url, tmp_path, file, fake_pg_dump
):
    own = conninfo_to_dict(database_url).get("password")
    url = database_url if own else database_url.replace("@", f":{PASSWORD}@")
    fake_pg_dump(f'echo "$@" > {tmp_path}/arguments; echo "not $PGPASSWORD" >&2; exit 1')
    with pytest.raises(JeolError, match=r"pg_dump failed.*not \*\*\*$"):
        back_up(Settings(home=tmp_path, database_url=url), file)
    arguments = (tmp_path / "arguments").read_text()
    assert "dbname=" in arguments
    assert "password=" not in arguments
    assert PASSWORD not in arguments
    assert list(file.parent.iterdir()) == []


@on_postgres
@pytest.mark.parametrize("password", [f"x@{PASSWORD}", f"{PASSWORD}/x", f"{PASSWORD}%zz"])
def test_a_password_that_breaks_the_address_is_not_repeated(password, database_url, file):
    url = f"postgresql://localhost:{password}@{database_url.rpartition('@')[2]}"
    with pytest.raises(JeolError, match="valid") as caught:
        back_up(Settings(database_url=url), file)
    assert PASSWORD not in caught.value.message

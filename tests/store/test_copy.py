"""`jeolai db copy`: from a data folder to PostgreSQL."""

import json
import sqlite3
import subprocess
from contextlib import closing

import psycopg
import pytest

from jeolai.site.cookies import _signer, read_caller
from jeolai_core import INSTRUCTOR, JeolError, Settings, open_app
from jeolai_core.store import copying
from jeolai_core.store.copying import copy_workshop
from tests.support import ROOT
from tests.support.scripted import says
from tests.support.server import JEOLAI, environment
from tests.support.shop import Shop

pytestmark = [pytest.mark.engine("postgres"), pytest.mark.unmigrated]
AWKWARD = "tab\t 'quote' \\N \\. back\\slash\r\n\\.\n%s ? 🏕 é"


@pytest.fixture
def shop(make_app):
    """On SQLite, with an order, a memory and a checkout that waits."""
    shop = Shop(make_app, database_url=None)
    shop.say(AWKWARD, says(AWKWARD))
    shop.use(
        "remember_fact", "I wear size 9 shoes", fact="I wear size 9 shoes", category="size_fit"
    )
    shop.add("CAMERA")
    shop.app.checkout(shop.me, shop.session)
    shop.hold()
    return shop


@pytest.fixture
def source(tmp_path):
    return tmp_path / ".jeolai/jeolai.db"


@pytest.fixture
def copy(tmp_path, database_url):
    return lambda: copy_workshop(Settings(home=tmp_path), database_url)


def shown(shop):
    return {
        "trace": shop.steps(),
        "budget": shop.budget,
        "orders": shop.orders,
        "cart": shop.cart,
        "pending": shop.pending,
        "audit": shop.audit,
        "stock": shop.stock("CAMERA"),
        "memories": shop.app.memories.list(shop.me),
        "replay": shop.app.lab.replay(INSTRUCTOR, shop.session).turns,
    }


def on_sqlite(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def on_postgres(url, sql):
    with psycopg.connect(url) as db:
        cursor = db.execute(sql)
        return cursor.fetchall() if cursor.description else None


def test_the_copy_shows_the_same_workshop_and_carries_on(shop, copy, source, tmp_path):
    before = shown(shop)
    assert all(before.values())
    cookie = _signer(shop.app, "attendee").dumps(shop.me.actor_id)
    shop.app.close()
    original = source.read_bytes()

    assert copy()["orders"] == 1

    assert source.read_bytes() == original
    shop.restart(data_dir=tmp_path / "elsewhere")
    assert shop.store.db.engine == "postgres"
    assert shown(shop) == before
    assert read_caller(shop.app, {"jeolai": cookie}) == shop.me
    assert shop.decide(True).order
    assert shop.say("Thanks", says("Any time.")).reply == "Any time."
    assert shop.model.requests[-1].history[0].text == AWKWARD
    assert len(shop.orders) == 2
    assert shop.steps()[: len(before["trace"])] == before["trace"]


def test_a_target_that_a_server_only_started_on_is_taken_over(shop, copy, database_url, tmp_path):
    before, key = shown(shop), shop.app.sign_in.keys.cookie_key
    shop.app.close()
    (tmp_path / "other").mkdir()
    other = Settings(home=tmp_path / "other", database_url=database_url, embedding_model="off")
    with open_app(other) as app:
        app.sign_in.link_code()
        assert app.products("jacket")
        with pytest.raises(JeolError, match="Stop every replica"):
            copy()

    copy()

    shop.restart(data_dir=tmp_path / "other/.jeolai")
    assert shown(shop) == before
    assert shop.app.sign_in.keys.cookie_key == key
    assert [each.sku for each in shop.app.products("jacket")] == ["JACKET"]


@pytest.mark.parametrize(
    ("use", "table"),
    [
        (lambda app: app.new_session(INSTRUCTOR, "someone"), "sessions"),
        (lambda app: app.sign_in.use_link(app.sign_in.link_code()), "audit"),
    ],
)
def test_a_target_that_was_used_is_refused(shop, copy, make_app, database_url, use, table):
    shop.app.close()
    with make_app() as app:
        use(app)
    before = on_postgres(database_url, f"SELECT * FROM {table}")
    with pytest.raises(JeolError, match=f"already holds data, in .*{table}"):
        copy()
    assert on_postgres(database_url, f"SELECT * FROM {table}") == before


def test_a_source_that_a_server_owns_is_refused_at_once(shop, copy, database_url):
    with pytest.raises(JeolError, match="still using"):
        copy()
    assert on_postgres(database_url, "SELECT to_regclass('sessions')") == [(None,)]


def test_a_source_that_another_command_has_open_is_refused(shop, copy, tmp_path, database_url):
    shop.app.close()
    visit = open_app(Settings(home=tmp_path, embedding_model="off"), folder="visit")
    with visit, pytest.raises(JeolError, match="still using"):
        copy()
    assert on_postgres(database_url, "SELECT * FROM sessions") == []


def test_what_killed_processes_left_is_not_copied(shop, copy, source, database_url, monkeypatch):
    monkeypatch.setattr(copying, "HEARTBEAT_WAIT_S", 0)
    shop.app.close()
    on_sqlite(source, "INSERT INTO replicas (id, beats) VALUES ('killed', 7)")
    assert copy()["sessions"] == 1
    assert on_postgres(database_url, "SELECT * FROM replicas") == []


@pytest.mark.parametrize("change", ["NEW.body := NEW.body || ' '; RETURN NEW", "RETURN NULL"])
def test_a_row_that_arrives_changed_or_not_at_all_undoes_the_copy(
    shop, copy, make_app, database_url, change
):
    shop.app.close()
    make_app().close()
    products = on_postgres(database_url, "SELECT sku FROM products ORDER BY sku")
    on_postgres(
        database_url,
        f"CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN {change}; END$$;"
        " CREATE TRIGGER spoil BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION spoil()",
    )
    with pytest.raises(JeolError, match="copy of orders differs"):
        copy()
    assert on_postgres(database_url, "SELECT * FROM steps") == []
    assert on_postgres(database_url, "SELECT sku FROM products ORDER BY sku") == products


@pytest.mark.parametrize("change", ["body = 'private' || char(0)", "at = 'private'"])
def test_a_row_that_postgres_refuses_is_not_quoted(shop, copy, source, database_url, change):
    shop.app.close()
    on_sqlite(source, f"UPDATE orders SET {change}")
    with pytest.raises(JeolError, match="refuses a row of orders") as caught:
        copy()
    assert "private" not in caught.value.message
    assert on_postgres(database_url, "SELECT * FROM steps") == []


def test_tables_and_columns_are_found_and_not_listed(shop, copy, source, make_app, database_url):
    shop.app.close()
    make_app().close()
    columns = 'flag BOOLEAN, raw BYTEA, "order" DOUBLE PRECISION, note TEXT'
    on_sqlite(
        source,
        f"CREATE TABLE later (n INTEGER PRIMARY KEY, {columns});"
        " INSERT INTO later VALUES (41, TRUE, x'00ff5c', 0.1 + 0.2, ''), (7, NULL, x'', 3, NULL)",
    )
    on_postgres(
        database_url,
        f"CREATE TABLE later (n BIGINT GENERATED BY DEFAULT AS IDENTITY, {columns},"
        " twice BIGINT GENERATED ALWAYS AS (2 * n) STORED)",
    )
    assert copy()["later"] == 2
    rows = on_postgres(database_url, "SELECT * FROM later ORDER BY n")
    assert rows == [(7, None, b"", 3, None, 14), (41, True, b"\0\xff\\", 0.1 + 0.2, "", 82)]
    assert on_postgres(database_url, "INSERT INTO later DEFAULT VALUES RETURNING n") == [(42,)]


def test_an_older_workshop_is_copied_and_stays_as_it_was(copy, source):
    source.parent.mkdir()
    older = ROOT / "tests/upgrades/0.1.0/sqlite.sql"
    on_sqlite(source, older.read_text(encoding="utf-8"))
    original = source.read_bytes()
    assert copy()["steps"] > 0
    assert source.read_bytes() == original


def test_a_missing_or_damaged_source_is_named(copy, source):
    with pytest.raises(JeolError, match="no database at"):
        copy()
    assert not source.parent.exists()
    source.parent.mkdir()
    source.write_bytes(b"not a database" * 100)
    with pytest.raises(JeolError, match=r"jeolai\.db could not be copied"):
        copy()


def test_the_command_says_where_the_tokens_are_and_shows_none(shop, tmp_path, database_url):
    shop.app.close()

    def run(*arguments):
        command = [*JEOLAI, "db", "copy", *arguments]
        options = {"cwd": tmp_path, "env": environment(tmp_path), "text": True}
        return subprocess.run(command, capture_output=True, **options)

    assert "Set JEOLAI_DATABASE_URL" in run().stderr
    done, kept = run(database_url), tmp_path / ".jeolai/secrets.json"
    assert (done.returncode, done.stderr) == (0, "")
    assert str(kept) in done.stdout
    assert not any(secret in done.stdout for secret in json.loads(kept.read_text()).values())

"""The migration runner, on both engines."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from jeolai_core import JeolError
from jeolai_core.store import migrations
from jeolai_core.store.postgres import Postgres
from jeolai_core.store.sqlite import Sqlite

pytestmark = [pytest.mark.engine("sqlite", "postgres"), pytest.mark.unmigrated]
DOUBLE = """
def migrate(db):
    rows = db.query("SELECT id, n FROM figures")
    db.write_many("UPDATE figures SET n = ? WHERE id = ?", [(r["n"] * 2, r["id"]) for r in rows])
"""
FILES = {
    "9001_table.sql": "CREATE TABLE figures (id INT, n INT); INSERT INTO figures VALUES (1, 5)",
    "9002_double.py": DOUBLE,
    "9003_add.sql": "UPDATE figures SET n = n + 1;\n",
}


@pytest.fixture
def schema(tmp_path, monkeypatch):
    folder = shutil.copytree(migrations.SCHEMA, tmp_path / "schema")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    monkeypatch.setattr(migrations, "SCHEMA", folder)
    return folder


@pytest.fixture
def start(schema, database_url, tmp_path):
    """Open the database, and give the figures that it holds."""

    def figures(_=None):
        db = Postgres(database_url, 1) if database_url else Sqlite(tmp_path / "jeolai.db")
        with closing(db):
            return [row["n"] for row in db.query("SELECT n FROM figures")]

    return figures


def test_sql_and_python_run_in_order_and_once(start):
    assert start() == start() == [11]


def test_starts_at_the_same_time_apply_a_migration_once(start, schema):
    start()
    (schema / "9004_double.py").write_text(DOUBLE, encoding="utf-8")
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(start, range(4))) == [[22]] * 4


def test_a_migration_that_fails_undoes_those_before_it(start, schema):
    start()
    (schema / "9004_double.py").write_text(DOUBLE, encoding="utf-8")
    (schema / "9005_fail.py").write_text(DOUBLE + "    1 / 0\n", encoding="utf-8")
    with pytest.raises(ZeroDivisionError):
        start()
    (schema / "9004_double.py").unlink()
    (schema / "9005_fail.py").unlink()
    assert start() == [11]


def test_a_newer_database_is_refused(start, schema):
    start()
    (schema / "9003_add.sql").unlink()
    with pytest.raises(JeolError, match="written by a newer JeolAI"):
        start()

"""Looking for what an erasure should have removed, as someone with the database would."""

import subprocess

import psycopg

_TABLES = """SELECT format('%I.%I', table_schema, table_name) FROM information_schema.tables
    WHERE table_schema IN ('public', 'dbos') AND table_type = 'BASE TABLE'"""


def traces(app, *words):
    """Each word that is still there, and where: in the data folder's bytes, or in a table."""
    return traces_in(app.settings.data_path, app.settings.postgres_url, *words)


def traces_in(folder, url, *words):
    held = {path.name: _bytes_of(path) for path in folder.rglob("*") if path.is_file()}
    if url:
        with psycopg.connect(url) as db:
            for (table,) in db.execute(_TABLES).fetchall():
                held[table] = repr(db.execute(f"SELECT t::text FROM {table} t").fetchall()).encode()
    return {
        word: places
        for word in words
        if (places := [name for name in held if word.lower().encode() in held[name].lower()])
    }


def _bytes_of(path):
    """Read by another process: closing a file here would drop SQLite's locks on it."""
    return subprocess.run(["cat", path], capture_output=True).stdout

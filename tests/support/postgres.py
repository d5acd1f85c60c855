"""Throw-away PostgreSQL databases, and a whole server for the tests that stop one."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from jeolai_core.store.postgres import Postgres
from tests.support import missing


@contextmanager
def new_database(template_url=None):
    """Empty, or a clone. On the server of TEST_DATABASE_URL, whose own database is left alone."""
    server = os.environ.get("TEST_DATABASE_URL") or missing("PostgreSQL in TEST_DATABASE_URL")
    name = f"jeolai_test_{secrets.token_hex(6)}"
    template = urlsplit(template_url).path.lstrip("/") if template_url else "template1"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield urlsplit(server)._replace(path=name).geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def migrated_database():
    """A template, since cloning is quicker than migrating."""
    with new_database() as url:
        Postgres(url, connections=1).close()
        yield url


class Cluster:
    """`with Cluster() as cluster:` runs a server on loopback, with its usual durability."""

    def __enter__(self):
        if not shutil.which("initdb"):
            missing("PostgreSQL's initdb and pg_ctl on the PATH")
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        self._folder = tempfile.mkdtemp(prefix="jeolai-postgres-")
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.url = f"postgresql://jeolai@127.0.0.1:{self._port}/postgres"
        self._run("initdb", "--username=jeolai", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()
        if not self._has_pgvector():
            self.__exit__()
            missing("pgvector in the PostgreSQL that is on the PATH")
        return self

    def __exit__(self, *_):
        try:
            self.crash()
        finally:
            shutil.rmtree(self._folder)

    @property
    def pid(self):
        return int(Path(self._folder, "data/postmaster.pid").read_text().split()[0])

    @property
    def log(self):
        return Path(self._folder, "server.log").read_text(encoding="utf-8", errors="replace")

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--wait", "--log=server.log", "-o", options)

    def crash(self):
        """With no checkpoint, so that the next start has to replay the log."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _has_pgvector(self):
        with psycopg.connect(self.url) as connection:
            sql = "SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"
            return bool(connection.execute(sql).fetchone())

    def _run(self, program, *arguments):
        command = [shutil.which(program), "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL
        )

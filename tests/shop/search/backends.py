"""Finders on each backend, opened as the application opens them, and a Meilisearch to stop."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx2

from jeolai_core import Settings
from jeolai_core.app.commands import open_store
from jeolai_core.base.product import Catalog
from jeolai_core.shop.search import Filters
from jeolai_core.shop.search.engines import open_finder
from jeolai_core.shop.search.failover import ANSWERED
from jeolai_core.text.embeddings import OFF, LocalEmbedder
from tests.support import missing
from tests.support.postgres import new_database

BACKENDS = ("sqlite", "postgres", "meilisearch")


def eventually(is_so, seconds=120):
    deadline = time.monotonic() + seconds
    while not is_so():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


@contextmanager
def backend_settings(backend):
    """Fields of `Settings`, for a throw-away database or a throw-away tenant of the service."""
    if backend == "sqlite":
        yield {}
    elif backend == "postgres":
        with new_database() as url:
            yield {"database_url": url}
    else:
        url = os.environ.get("TEST_MEILISEARCH_URL") or missing("TEST_MEILISEARCH_URL")
        key, tenant = os.environ.get("TEST_MEILISEARCH_KEY", ""), f"test-{secrets.token_hex(6)}"
        try:
            yield {"meilisearch_url": url, "meilisearch_key": key, "tenant": tenant}
        finally:
            with _client(url, key) as http:
                for name in index_names(http):
                    if tenant in name:
                        http.delete(f"/indexes/{name}")


@contextmanager
def finders(home, patience=120, **fields):
    """Gives a function from products to a `Finder`, which waits until its service is in use."""
    settings = Settings(**{"home": home, "database_url": None, "meilisearch_url": None} | fields)
    with ExitStack() as resources:
        store = resources.enter_context(open_store(settings))

        def open_one(products, embedder=None):
            finder = open_finder(settings, store, Catalog(products), embedder or LocalEmbedder(OFF))
            resources.callback(finder.close)
            if settings.meilisearch_url:
                eventually(lambda: finder.search("", Filters()).source == ANSWERED, patience)
            return finder

        yield open_one


def index_names(http):
    return [each["uid"] for each in http.get("/indexes?limit=100000").json()["results"]]


class OwnMeilisearch:
    """`with OwnMeilisearch() as service:` runs one on loopback."""

    key = "a-key-for-these-tests-only"

    def __enter__(self):
        if not shutil.which("meilisearch"):
            missing("meilisearch on the PATH")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.url = f"http://127.0.0.1:{free.getsockname()[1]}"
        self.settings = {"meilisearch_url": self.url, "meilisearch_key": self.key}
        self.http = _client(self.url, self.key)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self.http.close()

    def start(self):
        """With no data."""
        self._folder = tempfile.mkdtemp(prefix="jeolai-meilisearch-")
        address = self.url.removeprefix("http://")
        self.process = subprocess.Popen(
            ["meilisearch", "--no-analytics", "--http-addr", address, "--master-key", self.key],
            cwd=self._folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        eventually(self._is_up)

    def stop(self):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _is_up(self):
        with suppress(httpx2.TransportError):
            return self.http.get("/health").is_success
        return False


def _client(url, key):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return httpx2.Client(base_url=url, headers=headers, timeout=60, trust_env=False)

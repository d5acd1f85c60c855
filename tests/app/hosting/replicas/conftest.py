"""Two real server processes on one real PostgreSQL, and a loopback model behind both."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

import psycopg
import pytest
import yaml

from tests.support.openai_server import OpenAIServer
from tests.support.postgres import new_database
from tests.support.script import say
from tests.support.server import Server
from tests.support.shop import FILES, NO_GUARD


@dataclass
class Pair:
    a: Server
    b: Server
    model: OpenAIServer
    url: str

    def sql(self, query, *values):
        with closing(psycopg.connect(self.url)) as connection:
            return connection.execute(query, values).fetchall()

    def until(self, query, wanted):
        deadline = time.monotonic() + 90
        while (found := self.sql(query)) != wanted and time.monotonic() < deadline:
            time.sleep(0.1)
        assert found == wanted


@contextmanager
def two_replicas(folder, url, policy=None, **variables):
    """They start at the same moment, each with a folder of its own."""
    limits = {"limits": {"messages_per_minute": 10_000}}
    files = FILES | {"policy.yaml": yaml.safe_dump(NO_GUARD | limits | (policy or {}))}
    with ExitStack() as stack:
        model = stack.enter_context(OpenAIServer(lambda seen: say("Done.")))

        def start(name):
            (home := folder / name).mkdir()
            for file, text in files.items():
                (home / file).write_text(text, encoding="utf-8")
            own = variables | model.environment()
            server = Server(home, "--api-only", JEOLAI_DATABASE_URL=url, **own)
            return stack.enter_context(server)

        with ThreadPoolExecutor(2) as pool:
            a, b = pool.map(start, "ab")
        yield Pair(a, b, model, url)


@pytest.fixture
def make_pair(tmp_path):
    with ExitStack() as stack:

        def make(policy=None, url=None, **variables):
            url = url or stack.enter_context(new_database())
            return stack.enter_context(two_replicas(tmp_path, url, policy, **variables))

        yield make


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with new_database() as url, two_replicas(tmp_path_factory.mktemp("pair"), url) as pair:
        yield pair

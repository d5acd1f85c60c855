"""Every test gets an environment with no real key, and a way to open the app in its own folder."""

import os

import pytest
import yaml

from jeolai_core import Settings, open_app
from tests.support import FOREIGN_VARIABLES
from tests.support.postgres import migrated_database, new_database
from tests.support.shop import Shop

SLOW = {"browser", "kill", "fuzz", "wheel", "service"}


def pytest_configure(config):
    """A test that is named by path, `-k` or `-m` runs even if it is slow."""
    chosen = config.option.file_or_dir or config.option.keyword or config.option.markexpr
    if not chosen:
        config.option.markexpr = "not slow"


def pytest_xdist_auto_num_workers(config):
    """What a worker prints is lost, so `-s` runs without workers."""
    return 0 if config.option.capture == "no" else None


def pytest_itemcollected(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    if any(each in ("postgres", "meilisearch") for each in parameters if isinstance(each, str)):
        item.add_marker("service")
    if "browser" in item.fixturenames:
        item.add_marker("browser")
    if SLOW & {mark.name for mark in item.iter_markers()}:
        item.add_marker("slow")


def pytest_generate_tests(metafunc):
    pinned = metafunc.definition.get_closest_marker("engine")
    if "engine" in metafunc.fixturenames and pinned:
        metafunc.parametrize("engine", pinned.args, indirect=True)


@pytest.fixture
def engine(request):
    """SQLite, unless the test or its file has a mark such as `engine("sqlite", "postgres")`."""
    return getattr(request, "param", "sqlite")


@pytest.fixture(scope="session")
def template_url():
    with migrated_database() as url:
        yield url


@pytest.fixture
def database_url(engine, request):
    """Of a database that is this test's own, with tables and no rows. None on SQLite."""
    if engine == "sqlite":
        yield None
    else:
        is_empty = request.node.get_closest_marker("unmigrated")
        with new_database(None if is_empty else request.getfixturevalue("template_url")) as url:
            yield url


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    for name in list(os.environ):
        if name.startswith(FOREIGN_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setitem(Settings.model_config, "env_file", None)


@pytest.fixture
def make_app(tmp_path, database_url):
    """Open the app in the test's folder. After `app.close()`, another call is a restart.

    `policy` is written to policy.yaml, `files` maps other file names to their text, `system` is
    the order system, and any other keyword is a field of `Settings`. Embeddings are off unless
    `embedding_model` is given.
    """
    opened = []

    def make(model=None, *, policy=None, files=None, clock=None, tools=(), system=None, **settings):
        written = dict(files or {}, **({"policy.yaml": yaml.safe_dump(policy)} if policy else {}))
        for name, text in written.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        fields = {"home": tmp_path, "embedding_model": "off", "database_url": database_url}
        opened.append(
            open_app(
                Settings(**fields | settings),
                model=model,
                clock=clock,
                tools=tools,
                order_system=system,
            )
        )
        return opened[-1]

    yield make
    for app in opened:
        app.close()


@pytest.fixture
def app(make_app):
    """The shipped shop on the offline planner."""
    return make_app()


@pytest.fixture
def shop(make_app):
    """A shop small enough to check by hand, on a scripted model."""
    return Shop(make_app)

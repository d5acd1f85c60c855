"""The index and the vectors that replicas share."""

import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import psycopg
import pytest

from jeolai_core.base.errors import StorageError
from jeolai_core.base.product import Catalog
from jeolai_core.shop.search import Filters, postgres, vectors
from jeolai_core.shop.search.engines import open_finder
from jeolai_core.shop.search.index import KEPT_CATALOGS
from jeolai_core.store import product_index
from tests.shop.search.backends import eventually, finders
from tests.shop.search.conftest import as_products
from tests.support import inside

pytestmark = pytest.mark.engine("postgres")


class Music:
    """Texts about music point one way, and all others another."""

    ready = True

    def __init__(self, name="music", width=2):
        self.name, self.width, self.texts = name, width, []

    def embed(self, texts):
        self.texts += texts
        return np.eye(self.width, dtype=np.float32)[
            [int("Violin" in text or "music" in text) for text in texts]
        ]


@pytest.fixture
def replica(database_url, tmp_path):
    """Each call opens another replica's finder."""
    with ExitStack() as stack:

        def start(*names, embedder=None, tenant="default"):
            open_one = stack.enter_context(
                finders(tmp_path, database_url=database_url, tenant=tenant)
            )
            return open_one(as_products(names), embedder)

        yield start


@pytest.fixture
def sql(database_url):
    with psycopg.connect(database_url, autocommit=True) as connection:
        yield connection.execute


def found(finder, query):
    return [product.name for product in finder.search(query, Filters()).products]


def test_replicas_that_start_together_index_and_embed_once(replica, sql, monkeypatch, tmp_path):
    monkeypatch.setattr(postgres, "BATCH", 20)
    monkeypatch.setattr(postgres, "OTHERS_WAIT_S", 0.02)
    names, together = ["Violin", *(f"Rope {number}" for number in range(199))], threading.Barrier(3)

    class Together(Music):
        @property
        def ready(self):
            together.wait(60)
            return True

    embedder = Together()
    with ThreadPoolExecutor(3) as pool:
        started = list(pool.map(lambda _: replica(*names, embedder=embedder), range(3)))
    assert all(finder.wait_for_vectors(60) for finder in started)
    assert sorted(embedder.texts) == sorted(names)
    assert sql("SELECT count(*) FROM search_terms").fetchone() == (200,)
    for finder in started:
        assert (found(finder, "music"), found(finder, "198")) == (["Violin"], ["Rope 198"])
    assert not (tmp_path / ".jeolai/search").exists()


def test_only_new_content_a_new_model_or_another_tenant_is_embedded(replica):
    def embedded(*names, model="music", width=2, tenant="default"):
        embedder = Music(model, width)
        finder = replica(*names, embedder=embedder, tenant=tenant)
        assert finder.wait_for_vectors(60)
        texts = list(embedder.texts)
        assert found(finder, "music") == ["Violin"]
        return texts

    assert embedded("Gloves", "Violin") == ["Gloves", "Violin"]
    assert embedded("Violin", "Gloves", "Rope") == ["Rope"]
    assert embedded("Violin", model="wider", width=5) == ["Violin"]
    assert embedded("Violin", tenant="other") == ["Violin"]


def test_an_older_catalog_and_a_newer_one_both_work(replica):
    newer = replica("Kettle", "Violin", "Rope", embedder=Music())
    older = replica("Rope", "Old Violin", embedder=Music())
    assert newer.wait_for_vectors(60) and older.wait_for_vectors(60)
    assert [found(newer, query) for query in ("rope", "music")] == [["Rope"], ["Violin"]]
    assert [found(older, query) for query in ("rope", "music")] == [["Rope"], ["Old Violin"]]
    assert newer.search("old kettle", Filters()).unknown == ("old",)
    assert older.search("old kettle", Filters()).unknown == ("kettle",)


def test_old_catalogs_go_and_a_replica_that_still_sells_one_mends_it(replica, sql):
    neighbour = replica("Neighbour Violin", embedder=Music(), tenant="other")
    behind = replica("Kettle", "Violin", embedder=Music())
    assert behind.wait_for_vectors(60) and neighbour.wait_for_vectors(60)
    for name in ("Rope", "Lamp", "Stool"):
        assert replica(name, embedder=Music()).wait_for_vectors(60)
    for table in ("search_terms", "search_vectors"):
        counts = sql(f"SELECT tenant, count(*) FROM {table} GROUP BY tenant").fetchall()
        assert dict(counts) == {"default": KEPT_CATALOGS, "other": 1}
    assert found(behind, "kettle") == ["Kettle"]
    eventually(lambda: found(behind, "music") == ["Violin"], 30)


def test_another_model_under_the_same_name_is_embedded_anew(replica):
    assert replica("Kettle", "Violin", embedder=Music()).wait_for_vectors(60)
    finder = replica("Kettle", "Violin", embedder=Music(width=3))
    eventually(lambda: found(finder, "music") == ["Violin"], 30)


def test_what_a_failed_replica_claimed_is_made_by_the_next_attempt(replica, monkeypatch):
    class FailsOnce(Music):
        def embed(self, texts):
            rows = super().embed(texts)
            if len(self.texts) == len(texts):
                raise StorageError("The database cannot be reached.")
            return rows

    monkeypatch.setattr(vectors, "RETRY_S", 0)
    monkeypatch.setattr(product_index, "CLAIM_S", 0.1)
    finder = replica("Kettle", "Violin", embedder=FailsOnce())
    assert finder.wait_for_vectors(30)
    assert found(finder, "music") == ["Violin"]


def test_indexing_and_searching_need_no_tenant_lock(app):
    store, catalog = inside.store(app), Catalog(as_products(["Kettle", "Violin"]))
    with ThreadPoolExecutor(1) as pool, store.transaction():
        opening = pool.submit(open_finder, app.settings, store, catalog, Music())
        finder = opening.result(15)
        assert finder.wait_for_vectors(15)
        assert (found(finder, "kettle"), found(finder, "music")) == (["Kettle"], ["Violin"])
    finder.close()


@pytest.mark.unmigrated
def test_a_server_without_pgvector_says_so(make_app, database_url):
    without = f"{database_url}?options=-c%20extension_control_path%3D/nowhere"
    with pytest.raises(StorageError, match=r"lacks the vector extension\. Install pgvector"):
        make_app(database_url=without)


@pytest.mark.unmigrated
def test_a_user_who_may_not_add_pgvector_is_told_what_to_ask_for(make_app, database_url, sql):
    role = f"jeolai_test_{secrets.token_hex(6)}"
    sql(f"CREATE ROLE {role}; GRANT ALL ON SCHEMA public TO {role}")
    try:
        plain = f"{database_url}?options=-c%20role%3D{role}"
        with pytest.raises(StorageError, match="administrator run CREATE EXTENSION vector"):
            make_app(database_url=plain)
        sql("CREATE EXTENSION vector")
        with make_app(database_url=plain) as app:
            assert found(inside.config(app).snapshot.finder, "tent")
    finally:
        sql(f"DROP OWNED BY {role}; DROP ROLE {role}")

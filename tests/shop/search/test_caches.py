import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from jeolai_core.base.product import Catalog, Product, Variant
from jeolai_core.shop.search import Filters, Finder, fts5
from jeolai_core.shop.search.index import KEPT_CATALOGS
from jeolai_core.text.embeddings import LocalEmbedder
from tests.shop.search.backends import finders
from tests.shop.search.conftest import as_products


class Watched:
    """The real model, with a record of what it was asked and a gate to hold it back."""

    def __init__(self, model, name="watched"):
        self.name, self.ready, self.texts, self._model = name, True, [], model
        self.gate = threading.Event()
        self.gate.set()

    def embed(self, texts):
        self.gate.wait(60)
        self.texts += texts
        return self._model.embed(texts)


@pytest.fixture
def finder_of(tmp_path):
    """These caches are SQLite's. `test_postgres.py` has the database's."""
    made = []

    def build(*names, embedder=None):
        made.append(Finder(Catalog(as_products(names)), tmp_path, embedder or LocalEmbedder("off")))
        return made[-1]

    yield build
    for finder in made:
        finder.close()


def first(finder, query):
    return [product.name for product in finder.search(query, Filters()).products[:1]]


def test_only_new_content_or_a_new_model_is_embedded(finder_of, model):
    def embedded(*names, under="watched"):
        watched = Watched(model, under)
        assert finder_of(*names, embedder=watched).wait_for_vectors(60)
        return watched.texts

    assert embedded("Gloves", "Kettle") == ["Gloves", "Kettle"]
    assert embedded("Kettle", "Gloves", "Rope") == ["Rope"]
    assert embedded("Kettle", under="another") == ["Kettle"]


def test_full_text_answers_while_vectors_fill_in(finder_of, model):
    watched = Watched(model)
    watched.gate.clear()
    finder = finder_of("Leather Shoes", "Kettle", embedder=watched)
    assert (first(finder, "kettle"), first(finder, "footwear")) == (["Kettle"], [])
    watched.gate.set()
    assert finder.wait_for_vectors(60)
    assert first(finder, "footwear") == ["Leather Shoes"]


def test_a_second_start_reads_the_index(finder_of, monkeypatch):
    finder_of("Kettle")
    monkeypatch.setattr(fts5, "_build", lambda _: pytest.fail("The index was built again."))
    assert first(finder_of("Kettle"), "kettles") == ["Kettle"]


def test_a_changed_catalog_gets_a_new_index_and_old_ones_go(finder_of, tmp_path):
    for name in ("Kettle", "Rope", "Lamp", "Stool", "Spade"):
        assert first(finder_of(name), f"a {name}") == [name]
    assert len(list(tmp_path.iterdir())) == KEPT_CATALOGS


def test_a_tenant_does_not_purge_the_index_of_another(tmp_path, monkeypatch):
    with finders(tmp_path, tenant="a") as one, finders(tmp_path, tenant="b") as other:
        one(as_products(["Kettle"]))
        for name in ("Rope", "Lamp", "Stool", "Spade"):
            other(as_products([name]))
        monkeypatch.setattr(fts5, "_build", lambda _: pytest.fail("The index was built again."))
        assert first(one(as_products(["Kettle"])), "kettles") == ["Kettle"]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda b: b[:5000], lambda _: b"junk" * 999])
def test_damaged_caches_are_rebuilt(finder_of, model, tmp_path, damage):
    assert finder_of("Leather Shoes", embedder=model).wait_for_vectors(60)
    for path in tmp_path.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    finder = finder_of("Leather Shoes", embedder=model)
    assert finder.wait_for_vectors(60)
    assert first(finder, "shoe") == first(finder, "footwear") == ["Leather Shoes"]


def test_search_works_where_nothing_can_be_cached(model, tmp_path):
    (tmp_path / "file").touch()
    catalog = Catalog([Product("1", "Leather Shoes", (Variant(1),))])
    finder = Finder(catalog, tmp_path / "file" / "cache", model)
    assert finder.wait_for_vectors(60)
    finder.close()
    assert first(finder, "footwear") == ["Leather Shoes"]


def test_several_finders_share_a_folder(finder_of, model):
    with ThreadPoolExecutor(4) as pool:
        finders = list(pool.map(lambda _: finder_of("Leather Shoes", embedder=model), range(4)))
    assert all(finder.wait_for_vectors(60) for finder in finders)
    assert [first(finder, "footwear") for finder in finders] == [["Leather Shoes"]] * 4

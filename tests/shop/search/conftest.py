import pytest

from jeolai_core.base.product import Product, Variant
from jeolai_core.shop.importers import read_catalog
from jeolai_core.shop.search import failover
from tests.shop.search.backends import BACKENDS, backend_settings, finders
from tests.support import ROOT, loaded_embedder


def as_products(items):
    """From products, or from bare names as an imported price list has them."""
    return [
        item if isinstance(item, Product) else Product(f"SKU-{at}", item, (Variant(1000),))
        for at, item in enumerate(items)
    ]


@pytest.fixture(autouse=True)
def quick_and_patient(monkeypatch):
    """A busy machine must not make a test of Meilisearch pass on the fallback."""
    monkeypatch.setattr(failover, "SEARCH_TIMEOUT_S", 60)
    monkeypatch.setattr(failover, "RETRY_S", 0.02)
    monkeypatch.setattr(failover, "POLL_S", 0.02)


@pytest.fixture(scope="session", params=BACKENDS)
def backend(request):
    """Fields of `Settings`. One database or tenant serves many tests, each with its catalog."""
    with backend_settings(request.param) as fields:
        yield fields


@pytest.fixture
def finder_of(backend, tmp_path, caplog):
    with finders(tmp_path, **backend) as open_one:
        yield lambda *items, embedder=None: open_one(as_products(items), embedder)
    assert not [each for each in caplog.get_records("call") if each.name == failover.__name__]


@pytest.fixture(scope="session")
def model():
    return loaded_embedder()


@pytest.fixture(scope="session")
def shipped_products():
    return read_catalog(ROOT / "catalog.csv").products


@pytest.fixture(scope="session", params=BACKENDS)
def shipped_finder(request, shipped_products, model, tmp_path_factory):
    home = tmp_path_factory.mktemp("search")
    with backend_settings(request.param) as fields, finders(home, **fields) as open_one:
        finder = open_one(shipped_products, model)
        assert finder.wait_for_vectors(120)
        yield finder

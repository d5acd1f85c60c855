import pytest
import yaml

from jeolai_core.base.product import Catalog
from jeolai_core.guard.topic import Guard, GuardRules
from jeolai_core.shop.importers import read_catalog
from jeolai_core.text.embeddings import OFF, LocalEmbedder
from tests.support import ROOT, loaded_embedder


@pytest.fixture(scope="session")
def rules():
    policy = yaml.safe_load((ROOT / "policy.yaml").read_text(encoding="utf-8"))
    return GuardRules(**policy["guard"])


@pytest.fixture(scope="session")
def catalog():
    return Catalog(read_catalog(ROOT / "catalog.csv").products)


@pytest.fixture(scope="session")
def minilm():
    return loaded_embedder()


@pytest.fixture(scope="session", params=["with embeddings", "words only"])
def embedder(request):
    if request.param == "words only":
        return LocalEmbedder(OFF)
    return request.getfixturevalue("minilm")


@pytest.fixture(scope="session")
def guard(rules, catalog, embedder):
    return Guard(rules, catalog, embedder)

import pytest

from jeolai.api import create_api
from jeolai_core.app.hosting import upkeep
from tests.app.hosting.tenants.mall import Mall


@pytest.fixture(autouse=True)
def no_rounds(monkeypatch):
    """So that a test which passes has not been helped by a chore. `keep_up` runs one round."""
    monkeypatch.setattr(upkeep, "ROUND_S", 3600)


@pytest.fixture(scope="session")
def api():
    return create_api()


@pytest.fixture
def mall(make_app, api, tmp_path):
    return Mall(make_app, api, tmp_path)

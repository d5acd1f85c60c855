import pytest

from jeolai_core import Settings, open_app
from tests.support.shopping import NO_GUARD


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The shipped shop with no guard and no embedding model: the planner at its weakest."""
    home = tmp_path_factory.mktemp("shop")
    (home / "policy.yaml").write_text(NO_GUARD)
    with open_app(Settings(home=home, embedding_model="off", provider="offline")) as app:
        yield app

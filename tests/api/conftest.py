import pytest
from starlette.testclient import TestClient

from jeolai.api import create_api
from tests.support.shop import Shop


@pytest.fixture(scope="session")
def api():
    return create_api()


@pytest.fixture
def shop(make_app, api):
    shop = Shop(make_app)
    api.state.jeolai = shop.app
    return shop


@pytest.fixture
def stranger(api, shop):
    return TestClient(api)


@pytest.fixture
def client(api, shop):
    return TestClient(api, headers={"Authorization": f"Bearer {shop.app.sign_in.keys.api_token}"})


@pytest.fixture
def instructor(api, shop):
    token = shop.app.sign_in.keys.instructor_token
    return TestClient(api, headers={"Authorization": f"Bearer {token}"})

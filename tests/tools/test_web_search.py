import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import shipped
from jeolai_core.models.size import tools_bytes
from tests.support.tavily_server import TavilyServer

pytestmark = pytest.mark.engine("sqlite", "postgres")

PRICE = 8_000_000


@pytest.fixture
def tavily():
    with TavilyServer() as server:
        yield server


def charges(shop):
    return [step.cost for step in shop.app.trace(CLIENT, "s1") if step.type == "charge"]


def test_a_search_is_bounded_and_billed(open_shop, tavily):
    tavily.content = f"{tavily.key} " + "wash " * 1000
    shop = open_shop(**tavily.settings)
    results = shop.use("web_search", query="washing a shell, card 4111 1111 1111 1111")["results"]
    assert len(results) == 5 and all(len(each["content"]) == 600 for each in results)
    assert tavily.requests[0]["search_depth"] == "basic" and "4111 1111" not in str(tavily.requests)
    assert charges(shop) == [PRICE] and tavily.key not in shop.logs()
    assert shop.answer.budget.real_spent == shop.answer.usage.cost > PRICE


def test_it_is_offered_only_with_a_key(open_shop, tavily):
    shop = open_shop(tavily_base_url=tavily.url)
    assert "web_search" not in shop.offered()
    assert shop.error("web_search", query="tents") == "tool_not_allowed" and not tavily.requests
    assert "web_search" in open_shop(**tavily.settings).offered()


def test_it_is_off_from_downgraded_on(open_shop, tavily):
    shop = open_shop(**tavily.settings)
    shop.use("view_cart")
    shop.app.set_spend(INSTRUCTOR, "s1", 0.175)
    assert "error" in shop.use("web_search", query="tents")
    assert not tavily.requests and not charges(shop)
    assert "web_search" not in [spec.name for spec in shop.model.requests[-1].tools]


def test_a_search_that_the_budget_cannot_bear_is_not_sent(open_shop, tavily):
    pricing = shipped("pricing.yaml").read_text().replace("web_search: 0.008", "web_search: 0.3")
    shop = open_shop(files={"pricing.yaml": pricing}, **tavily.settings)
    assert shop.error("web_search", query="tents") == "over_budget" and not tavily.requests


def test_a_key_without_a_price_stops_the_start(open_shop, tavily):
    pricing = shipped("pricing.yaml").read_text().replace("tools:\n  web_search: 0.008", "")
    with pytest.raises(SetupError, match="web_search has no price"):
        open_shop(files={"pricing.yaml": pricing}, **tavily.settings)


@pytest.mark.parametrize(
    ("trouble", "code", "cost"),
    [
        *(({"status": status}, "search_refused", 0) for status in (400, 401, 429, 432, 503)),
        ({"status": 500}, "search_failed", PRICE),
        ({"body": b"<html>"}, "search_failed", PRICE),
        ({"silent": True}, "search_timeout", PRICE),
    ],
)
def test_a_refusal_is_free_and_an_unknown_cost_is_billed(open_shop, tavily, trouble, code, cost):
    vars(tavily).update(trouble)
    seconds = 0.5 if tavily.silent else 10
    shop = open_shop(policy={"limits": {"outside_seconds": seconds}}, **tavily.settings)
    assert shop.error("web_search", query="tents") == code
    assert charges(shop) == [cost] and tavily.key not in shop.logs()


def test_a_service_that_is_down_is_free(open_shop):
    with TavilyServer() as tavily:
        shop = open_shop(**tavily.settings)
    assert shop.error("web_search", query="tents") == "search_refused" and charges(shop) == [0]


def test_the_prompt_and_declarations_stay_small(open_shop):
    shop = open_shop()
    shop.offered()
    request = shop.model.requests[-1]
    assert len(request.system.encode()) + tools_bytes(request.tools) < 6600

"""Search on a real Meilisearch that is stopped, emptied or misconfigured."""

import signal

import pytest

from jeolai_core import CLIENT
from jeolai_core.base.errors import SetupError
from jeolai_core.shop.search import Filters, failover
from jeolai_core.shop.search.failover import ANSWERED
from jeolai_core.shop.search.index import KEPT_CATALOGS
from jeolai_core.shop.search.meilisearch import Meilisearch
from tests.shop.search.backends import OwnMeilisearch, eventually, finders, index_names
from tests.shop.search.conftest import as_products
from tests.support import inside
from tests.support.scripted import ScriptedModel, calls

pytestmark = pytest.mark.service

FELL_BACK = "so search fell back to the database's index."
CATALOG = "sku,name,price,inventory\nK-1,Steel Kettle,{price},5\nR-1,Rope,9,5\n"


@pytest.fixture
def meili():
    with OwnMeilisearch() as running:
        yield running


@pytest.fixture
def finder(meili, tmp_path):
    with finders(tmp_path, **meili.settings) as open_one:
        yield open_one(as_products(["Kettle", "Rope"]))


def answer(finder, query="kettle"):
    ranking = finder.search(query, Filters())
    return [product.name for product in ranking.products], ranking.source


def tool_step(app, model, tool="search_products", **arguments):
    model.replies = [calls((tool, arguments or {"query": "kettle"}))]
    steps = app.trace(CLIENT, app.chat(CLIENT, "show me kettles").session_id)
    return next(step for step in steps if step.type == "tool")


def open_shop(make_app, meili, price=20, **settings):
    model, files = ScriptedModel(), {"catalog.csv": CATALOG.format(price=price)}
    return make_app(model, files=files, **meili.settings | settings), model


def wait_for_service(app):
    eventually(lambda: answer(inside.config(app).snapshot.finder)[1] == ANSWERED)


@pytest.mark.engine("sqlite", "postgres")
def test_the_trace_says_when_search_falls_back_and_when_it_returns(make_app, meili, caplog):
    app, model = open_shop(make_app, meili)
    wait_for_service(app)
    served = tool_step(app, model)
    assert served.policy.endswith(f"Found by full text. {ANSWERED}")
    meili.stop()
    fallen = tool_step(app, model)
    assert fallen.policy.endswith(f"Meilisearch cannot be reached, {FELL_BACK}")
    assert fallen.result == served.result and served.result["products"][0]["sku"] == "K-1"
    assert tool_step(app, model, "recommend_bundle", needs=["rope"]).policy.endswith(FELL_BACK)
    meili.start()
    wait_for_service(app)
    assert tool_step(app, model).policy == served.policy
    assert caplog.messages.index("Meilisearch cannot be reached.") < caplog.messages.index(
        "Meilisearch is in use."
    )


def test_price_and_stock_come_from_the_database(make_app, meili):
    app, _ = open_shop(make_app, meili)
    wait_for_service(app)
    app.close()
    sent = meili.http.get("/tasks").json()["total"]
    app, model = open_shop(make_app, meili, price=35)
    wait_for_service(app)
    inside.store(app).db.write("UPDATE stock SET units = 0")
    (kettle,) = tool_step(app, model).result["products"]
    assert (kettle["price"], kettle["sold_out"]) == (35, True)
    assert meili.http.get("/tasks").json()["total"] == sent


def test_the_matches_are_the_services_own(finder, meili):
    (name,) = index_names(meili.http)
    documents = meili.http.get(f"/indexes/{name}/documents").json()["results"]
    swapped = [each | {"row": 1 - each["row"]} for each in documents]
    task = meili.http.put(f"/indexes/{name}/documents", json=swapped).json()["taskUid"]
    eventually(lambda: meili.http.get(f"/tasks/{task}").json()["status"] == "succeeded")
    assert answer(finder) == (["Rope"], ANSWERED)


@pytest.mark.parametrize("lost", ["", "/documents", "/documents/0", "/settings"])
def test_a_lost_index_is_noticed_and_sent_again(finder, meili, lost):
    (name,) = index_names(meili.http)
    task = meili.http.delete(f"/indexes/{name}{lost}").json()["taskUid"]
    eventually(lambda: meili.http.get(f"/tasks/{task}").json()["status"] == "succeeded")
    assert answer(finder) == (["Kettle"], f"Meilisearch has lost its index, {FELL_BACK}")
    eventually(lambda: answer(finder) == (["Kettle"], ANSWERED))


def test_search_answers_while_the_service_is_indexing(make_app, meili, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Meilisearch, "is_busy", lambda _: True)
        app, model = open_shop(make_app, meili)
        step = tool_step(app, model)
    assert step.policy.endswith(f"Meilisearch is still indexing, {FELL_BACK}")
    assert step.result["products"][0]["sku"] == "K-1"
    wait_for_service(app)


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="a process cannot be paused here")
def test_only_one_search_waits_for_a_silent_service(finder, meili, monkeypatch):
    requests, real = [], Meilisearch._search
    monkeypatch.setattr(Meilisearch, "_search", lambda *given: requests.append(1) or real(*given))
    meili.process.send_signal(signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(failover, "SEARCH_TIMEOUT_S", 0.1)
        for query in ("Kettle", "Rope", "Kettle"):
            note = f"Meilisearch did not answer in time, {FELL_BACK}"
            assert answer(finder, query) == ([query], note)
    assert len(requests) == 1
    meili.process.send_signal(signal.SIGCONT)
    eventually(lambda: answer(finder) == (["Kettle"], ANSWERED))


def test_a_wrong_key_is_named_and_never_shown(make_app, meili, caplog):
    app, model = open_shop(make_app, meili, meilisearch_key="wrong-key-5e1f")
    eventually(lambda: "refuses the key" in caplog.text)
    step = tool_step(app, model)
    assert "JEOLAI_MEILISEARCH_KEY" in step.policy and step.result["products"]
    assert "wrong-key-5e1f" not in step.model_dump_json() + caplog.text


@pytest.mark.parametrize("url", ["127.0.0.1:7700", "http://", "http://me:hush@127.0.0.1"])
def test_a_bad_address_stops_the_start(make_app, url):
    with pytest.raises(SetupError, match="JEOLAI_MEILISEARCH_URL: give an address") as refusal:
        make_app(meilisearch_url=url)
    assert "hush" not in refusal.value.message


def test_a_tenant_drops_only_its_own_earlier_indexes(meili, tmp_path):
    with (
        finders(tmp_path, tenant="a_b", **meili.settings) as neighbour,
        finders(tmp_path, tenant="a", **meili.settings) as own,
    ):
        theirs = neighbour(as_products(["Kettle"]))
        made = [own(as_products([name])) for name in ("Kettle", "Rope", "Lamp", "Stool")]
        eventually(lambda: len(index_names(meili.http)) == KEPT_CATALOGS + 1, 30)
        assert answer(theirs) == (["Kettle"], ANSWERED)
        assert answer(made[1], "rope") == (["Rope"], ANSWERED)
        assert answer(made[-1]) == ([], ANSWERED)

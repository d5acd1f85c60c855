"""Deleting a tenant, and the old chats of one that nobody has opened."""

import subprocess

import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from jeolai_core.app.hosting.tenants import serving
from tests.app.hosting.tenants.mall import audited, hold
from tests.shop.search.backends import OwnMeilisearch, eventually, index_names
from tests.support.scripted import calls
from tests.support.server import JEOLAI, Server, environment
from tests.support.shop import CATALOG, refused
from tests.support.traces import traces, traces_in

pytestmark = pytest.mark.engine("sqlite", "postgres")
ZEBRAS = {"catalog.csv": CATALOG.replace("Tin Mug", "Zebra Mug")}


def busy_tenant(mall, name="acme"):
    app = mall.add(name, ZEBRAS)
    hold(app)
    mall.model.replies = [
        calls(("remember_fact", {"fact": "I like zebras", "category": "profile"}))
    ]
    app.chat(CLIENT, "I like zebras", session_id="s1")
    return app


def test_nothing_of_it_is_left_and_the_others_are_whole(mall):
    busy_tenant(mall)
    http, other = mall.http("acme", holder="Zebra's till"), mall.add("other")
    held = hold(other)
    assert traces(mall.home, "acme") and http.get("/products").status_code == 200

    mall.admin.delete("acme")

    assert http.get("/products").status_code == 401
    assert traces(mall.home, "acme", "zebra") == {}
    assert not (mall.home.settings.data_path / "search/acme").exists()
    assert audited(mall.home, "tenant.") == [("operator", "tenant.delete")]
    assert other.approve(INSTRUCTOR, "s1", True, approval_id=held.id).order
    for name, code in (("acme", "unknown_tenant"), ("default", "conflict")):
        with refused(code):
            mall.admin.delete(name)


def test_a_server_that_holds_it_open_closes_it_and_keeps_nothing(mall):
    app = busy_tenant(mall)

    def deleted_meanwhile(request):
        mall.admin.delete("acme")
        return calls("view_cart")

    mall.model.replies = [deleted_meanwhile]
    with refused("erased"):
        app.chat(CLIENT, "more zebras", session_id="s1")
    app.sign_in.link_code()  # a write that belongs to no session
    assert set(traces(mall.home, "acme", "zebra")) == {"acme"}
    mall.home.tenants.keep_up()
    assert traces(mall.home, "acme") == {}


def test_its_name_can_be_given_to_a_new_tenant_at_once(mall):
    old = busy_tenant(mall)
    mall.admin.delete("acme")
    mall.clock.sleep(1)
    new = mall.add("acme")

    assert new is not old and new.products("mug")[0].name == "Tin Mug"
    new.chat(CLIENT, "hello", session_id="s1", actor_id="sam")
    mall.home.tenants.keep_up()
    assert new.lab.inside(CLIENT, "s1", 1).exchanges and new.memories.list(CLIENT, "sam") == []


def test_old_chats_go_although_nobody_has_opened_the_tenant(mall, monkeypatch):
    monkeypatch.setattr(serving, "CLOSED_ROUNDS", 1)
    mall.add("brief", policy={"retention_days": 1}).chat(CLIENT, "quokka")
    mall.add("lasting").chat(CLIENT, "walrus")
    mall.restart()
    mall.clock.sleep(2 * 24 * 3600)
    mall.home.tenants.keep_up()
    assert set(traces(mall.home, "quokka", "walrus")) == {"walrus"}


@pytest.mark.service
@pytest.mark.engine("sqlite")
def test_its_indexes_in_meilisearch_go_too(make_app):
    with OwnMeilisearch() as meili:
        tenants = make_app(**meili.settings).tenants
        for name in ("acme", "acme_2"):
            tenants.admin.create(name)
            tenants.open(name)

        def indexed():
            return {name[7:-25] for name in index_names(meili.http)}

        eventually(lambda: indexed() == {"default", "acme", "acme_2"})
        tenants.admin.delete("acme")
        tenants.keep_up()
        eventually(lambda: indexed() == {"default", "acme_2"})


@pytest.mark.service
def test_the_command_asks_first_and_works_beside_a_server(tmp_path, database_url):
    variables = {"JEOLAI_DATABASE_URL": database_url} if database_url else {}

    def run(*arguments, typed=""):
        env = environment(tmp_path, **variables)
        command = [*JEOLAI, *arguments]
        return subprocess.run(command, env=env, input=typed, capture_output=True, text=True)

    with Server(tmp_path, "--api-only", **variables) as server:
        run("tenant", "create", "acme-shop")
        secret = run("token", "create", "--tenant", "acme-shop", "--holder", "x").stdout.split()[-1]

        def chat():
            headers, body = {"Authorization": f"Bearer {secret}"}, {"message": "quokka mugs"}
            return server.client.post("/chat", json=body, headers=headers).status_code

        for typed in ("", "y\n"):
            assert run("tenant", "delete", "acme-shop", typed=typed).returncode == 1
        assert chat() == 200
        assert "Deleted" in run("tenant", "delete", "acme-shop", typed="acme-shop\n").stdout
        assert chat() == 401
        assert traces_in(tmp_path / ".jeolai", database_url, "acme-shop", "quokka") == {}
        assert "Traceback" not in server.output

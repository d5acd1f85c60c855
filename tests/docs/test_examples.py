"""The manual's examples work as they are written."""

import subprocess

import httpx2
import pytest
from starlette.testclient import TestClient

from jeolai.api import create_api
from jeolai_core import JeolError, Settings, open_app
from jeolai_core.shop.importers import read_catalog, read_promotions
from tests.support.manual import example
from tests.support.server import JEOLAI, Server, environment


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Empty, and the current one, as for someone who follows the manual."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("JEOLAI_EMBEDDING_MODEL", "off")
    return tmp_path


@pytest.fixture
def with_a_tool(folder):
    save(folder / "shop_tools.py", example("extending.md", "python", "@tool"))
    save(folder / "policy.yaml", example("extending.md", "yaml", "delivery_days"))
    return folder


def save(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_a_script_calls_its_own_tool_and_buys_a_tent(with_a_tool, capsys):
    exec(example("extending.md", "python", "open_app"), {})
    printed = capsys.readouterr().out
    assert '{"days": 8}' in printed
    assert "'status': 'placed'" in printed


@pytest.mark.service
def test_the_server_and_the_commands_take_a_file_of_tools(with_a_tool):
    with Server(with_a_tool, "--api-only", JEOLAI_TOOLS="shop_tools.py") as server:
        for country, said in (("France", '{"days": 3}'), ("Mars", "does not deliver there")):
            asked = {"message": f"call delivery_days country={country}"}
            assert said in server.client.post("/chat", json=asked).json()["reply"]
    variables = environment(with_a_tool, JEOLAI_TOOLS="shop_tools.py")
    for command in (["doctor"], ["tenant", "create", "acme", "--policy", "policy.yaml"]):
        subprocess.run([*JEOLAI, *command], env=variables, check=True)


@pytest.mark.parametrize(("name", "cause"), [("no.py", "not a Python file"), ("bare.py", "@tool")])
def test_a_file_without_tools_stops_the_start(folder, name, cause):
    save(folder / "bare.py", "def delivery_days(): ...")
    with pytest.raises(JeolError, match=cause):
        open_app(Settings(tools=name))


def test_a_client_holds_a_checkout_and_approves_it(make_app, monkeypatch, capsys):
    token = "the-instructors-token-of-this-test"
    api = create_api()
    api.state.jeolai = make_app(instructor_token=token)
    monkeypatch.setenv("JEOLAI_INSTRUCTOR_TOKEN", token)
    monkeypatch.setattr(httpx2, "Client", lambda **options: TestClient(api, **options))
    exec(example("api.md", "python"), {})
    assert capsys.readouterr().out == example("api.md", "text", "pending placed")


def test_the_policy_is_merged_over_the_shipped_one(make_app):
    policy = make_app(files={"policy.yaml": example("configuration.md", "yaml")}).policy
    assert (policy.shop.currency, policy.budgets.room, policy.budgets.attendee) == ("EUR", 5, 0.5)


def test_the_catalog_and_the_promotions_are_read(folder):
    catalog = read_catalog(save(folder / "catalog.csv", example("catalogs.md", "csv", "sku,")))
    assert (len(catalog.products), catalog.problems) == (2, [])
    promotions = save(folder / "promotions.csv", example("catalogs.md", "csv", "code,"))
    assert len(read_promotions(promotions)) == 2


def test_the_mapping_settles_the_price_list(make_app):
    files = {
        "catalog.csv": example("catalogs.md", "csv", "Item,"),
        "policy.yaml": example("catalogs.md", "yaml", "catalog:"),
    }
    (mug,) = make_app(files=files).products()
    assert (mug.price, mug.variants[0].stock) == (1250, 9)


def test_the_conversation_passes_under_the_tuned_guard(folder):
    save(folder / "policy.yaml", example("conversations.md", "yaml", "guard:"))
    save(folder / "chats.yaml", example("conversations.md", "yaml", "Held, then"))
    subprocess.run([*JEOLAI, "eval", "chats.yaml"], env=environment(folder), check=True)

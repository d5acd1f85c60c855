"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess

import pytest

import jeolai_core
from jeolai_core import JeolError, Settings, open_app
from tests.support import ROOT
from tests.support.server import JEOLAI, Server, environment


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = blocks("extending.md", "python")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Empty, and the current one, as for someone who follows docs/extending.md."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("JEOLAI_EMBEDDING_MODEL", "off")
    return tmp_path


@pytest.fixture
def with_a_tool(folder):
    (folder / "shop_tools.py").write_text(EXAMPLES[1], encoding="utf-8")
    (folder / "policy.yaml").write_text(blocks("extending.md", "yaml")[0], encoding="utf-8")
    return folder


def test_a_script_buys_a_tent(folder, capsys):
    exec(EXAMPLES[0], {})
    assert "'status': 'placed'" in capsys.readouterr().out


def test_a_script_adds_a_tool_and_the_planner_calls_it(with_a_tool, capsys):
    exec(EXAMPLES[2], {})
    assert '{"days": 8}' in capsys.readouterr().out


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
    (folder / "bare.py").write_text("def delivery_days(): ...", encoding="utf-8")
    with pytest.raises(JeolError, match=cause):
        open_app(Settings(tools=name))


def test_the_public_api_is_what_the_manual_lists():
    table = (ROOT / "docs/extending.md").read_text(encoding="utf-8").partition("| Name | Is |")[2]
    rows = [row.split("|")[1:3] for row in table.splitlines() if row.startswith("| `")]
    names = {name for first, _ in rows for name in re.findall(r"`(\w+)", first)}
    assert names == set(jeolai_core.__all__)
    methods = re.findall(r"`(\w+)`", dict(rows)[" `JeolAI` "])
    assert methods and all(hasattr(jeolai_core.JeolAI, name) for name in methods)


def test_the_policy_example_is_merged_over_the_shipped_one(make_app):
    policy = make_app(files={"policy.yaml": blocks("configuration.md", "yaml")[0]}).policy
    assert (policy.shop.currency, policy.budgets.room, policy.budgets.attendee) == ("EUR", 5, 0.5)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []

"""The two pages that describe the API and the guarantees say what is so."""

import re

import httpx2
from starlette.testclient import TestClient

from tests.support import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_example_runs(api, app, monkeypatch, capsys):
    api.state.jeolai = app
    monkeypatch.setenv("JEOLAI_INSTRUCTOR_TOKEN", app.sign_in.keys.instructor_token)
    monkeypatch.setattr(httpx2, "Client", lambda **options: TestClient(api, **options))
    code, output = re.search(
        r"```python\n(.*?)```.*?```text\n(.*?)```", page("api.md"), re.S
    ).groups()
    exec(code, {})
    assert capsys.readouterr().out == output


def test_every_route_on_the_page_exists(api):
    paths = {re.sub(r"{\w+}", "{}", path): each for path, each in api.openapi()["paths"].items()}
    routes = re.findall(r"`(GET|POST|DELETE) (/[^`?]*)", page("api.md"))
    assert routes
    for method, path in routes:
        assert method.lower() in paths[re.sub(r"{\w+}", "{}", path)]


def test_every_named_test_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/*/test_*.py"))
    names = re.findall(r"`(test_\w+)`", page("guarantees.md"))
    assert names
    assert [name for name in names if f"def {name}(" not in source] == []

"""The route and the command."""

import json
import sys

import pytest
from starlette.testclient import TestClient

from jeolai.api import create_api
from jeolai.cli import main
from jeolai_core import CLIENT

pytestmark = pytest.mark.engine("sqlite", "postgres")


def test_the_route(app):
    api = create_api()
    api.state.jeolai = app
    client = TestClient(api, headers={"Authorization": f"Bearer {app.sign_in.keys.api_token}"})
    said = client.post("/chat", json={"message": "Show me jackets"}).json()
    path = f"/replay/{said['session_id']}"

    same = client.post(path).json()
    (turn,) = same["turns"]
    assert (turn["tier"], turn["model"]) == ("normal", said["model_used"])
    assert turn["cost_usd"] == same["cost_usd"] == said["usage"]["cost_usd"]
    tight = client.post(path, json={"budgetCap": 0.0001}).json()
    assert (tight["turns"][0]["tier"], tight["cost_usd"]) == ("exhausted", 0)
    assert tight["recorded_cost_usd"] == same["cost_usd"]

    for body in ({"budget_cap": -1}, {"budget_cap": [[1]]}, {"nothing": 1}, [1]):
        refusal = client.post(path, json=body)
        assert refusal.status_code in (400, 422) and refusal.json()["error"]["message"]
    assert client.post("/replay/nobody").status_code == 404
    assert client.post("/room/replay").status_code == 403
    assert TestClient(api).post(path).status_code == 401


@pytest.fixture
def replay(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JEOLAI_EMBEDDING_MODEL", "off")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["jeolai", "replay", *arguments])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code or capsys.readouterr().out

    return run


@pytest.mark.engine("sqlite")
def test_the_command(app, replay):
    assert "No session" in replay()
    first, latest = (app.chat(CLIENT, "Show me jackets") for _ in range(2))
    report = replay("--budget-cap", "$0.0001", "--set", "when_exhausted=refuse")
    assert latest.session_id in report and "turn 1, call: paid -> refused" in report
    free = json.loads(replay(first.session_id, "--price", "gemini-3.5-flash-lite=0,0", "--json"))
    assert (free["cost_usd"], free["turns"][0]["session_id"]) == (0, first.session_id)
    assert "2 sessions, 2 turns" in replay("--room", "--strictness", "off", "--result-cap", "1")
    assert "must not fall" in replay("--gated-from", "5")
    assert "MODEL=IN,OUT" in replay("--price", "3")

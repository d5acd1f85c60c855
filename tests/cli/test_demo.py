"""The tour, as the command runs it and on both wire formats."""

import io
import json
import sys
from dataclasses import replace

import pytest
from pydantic import SecretStr
from rich.console import Console

from jeolai.cli import main, tour
from jeolai.cli.screen import Screen
from jeolai.cli.tour import SCENES, open_stage, shopping
from jeolai.cli.tour.stage import Scene
from jeolai_core import INSTRUCTOR
from jeolai_core.base.messages import Message, Request, ToolCall, ToolResult, ToolSpec
from jeolai_core.models.planner import Planner
from tests.support import inside
from tests.support.adapters import serving
from tests.support.script import Scripted, tokens


@pytest.fixture
def demo(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "")  # the command sets it, and this puts it back
    monkeypatch.setattr(sys, "argv", ["jeolai", "demo"])

    def run():
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code, capsys.readouterr().out

    return run


def test_the_demo_ignores_the_environment_and_leaves_nothing(demo, monkeypatch, tmp_path):
    (tmp_path / "policy.yaml").write_text("budgets: [broken")
    with serving("openai") as (server, _):
        hostile = server.environment() | {
            "JEOLAI_DATA_DIR": str(tmp_path / "data"),
            "JEOLAI_CATALOG": "absent.csv",
            "JEOLAI_PUBLIC_URL": "no address",
            "TAVILY_API_KEY": "dummy",
            "JEOLAI_TAVILY_BASE_URL": server.url,
            "http_proxy": server.url,
        }
        for name, value in hostile.items():
            monkeypatch.setenv(name, value)
        status, shown = demo()
    assert status == 0, shown
    assert f"All {len(SCENES)} scenes" in shown
    assert server.connections == 0
    assert [path.name for path in tmp_path.iterdir()] == ["policy.yaml"]


def test_a_scene_that_does_not_show_its_claim_fails_the_demo(demo, monkeypatch):
    def unguarded(stage):
        (stage.app.settings.home / "policy.yaml").write_text("guard: {strictness: 'off'}")
        stage.app.room.rules.reload(INSTRUCTOR)
        shopping.rejection(stage)

    monkeypatch.setattr(tour, "SCENES", [Scene("Unguarded", unguarded), SCENES[0]])
    status, shown = demo()
    assert status == 1
    assert "Not shown as claimed: Unguarded." in shown
    assert "Checked: every result keeps to the price limit." in shown


class PlannerOnTheWire:
    """A loopback server's script: the planner, which knows only what the request's body holds."""

    def __init__(self, shelves, read):
        self._planner, self._read = Planner(shelves, lambda: "USD"), read
        self._notes = {}

    def __call__(self, seen):
        history, tools = self._read(seen)
        history = [replace(each, original=self._notes.get(each.text)) for each in history]
        request = Request(seen.model, seen.system, history, tools, seen.output_cap)
        thoughts = []
        reply = self._planner.generate(request, lambda *heard: thoughts.append(heard))
        message = reply.message
        if message.text:
            self._notes[message.text] = message.original
        return Scripted(
            pieces=tuple(message.text.splitlines(keepends=True)),
            calls=tuple((call.name, call.arguments) for call in message.calls),
            thought="".join(text for kind, text in thoughts if kind == "thinking"),
            usage=tokens(reply.usage.input_tokens, reply.usage.output_tokens),
        )


def message(role, text="", calls=(), results=()):
    """With the planner's own ids, or it would take its calls for another model's."""
    calls = tuple(ToolCall("offline-1", name, arguments) for name, arguments in calls)
    return Message(role, text, calls, tuple(ToolResult("offline-1", "", each) for each in results))


def from_gemini(body):
    history = []
    for content in body["contents"]:
        parts = content["parts"]
        calls = [part["functionCall"] for part in parts if "functionCall" in part]
        results = [p["functionResponse"]["response"] for p in parts if "functionResponse" in p]
        text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
        role = "tool" if results else {"model": "assistant", "user": "user"}[content["role"]]
        history.append(message(role, text, [(c["name"], c["args"]) for c in calls], results))
    declared = body["tools"][0]["functionDeclarations"]
    tools = [ToolSpec(t["name"], t["description"], t["parametersJsonSchema"]) for t in declared]
    return history, tools


def from_openai(body):
    history = []
    for each in body["messages"][1:]:
        if each["role"] == "tool":
            earlier = history.pop().results if history[-1].role == "tool" else ()
            results = [*(result.content for result in earlier), json.loads(each["content"])]
            history.append(message("tool", results=results))
        else:
            functions = [call["function"] for call in each.get("tool_calls", ())]
            calls = [(f["name"], json.loads(f["arguments"])) for f in functions]
            history.append(message(each["role"], each.get("content") or "", calls))
    declared = [tool["function"] for tool in body["tools"]]
    return history, [ToolSpec(t["name"], t["description"], t["parameters"]) for t in declared]


@pytest.mark.parametrize(("provider", "read"), [("gemini", from_gemini), ("openai", from_openai)])
def test_every_scene_passes_on_the_wire(provider, read):
    shown = io.StringIO()
    with serving(provider) as (server, fields):
        fields[f"{provider}_api_key"] = SecretStr(server.key)
        with open_stage(Screen(Console(file=shown)), **fields) as stage:
            server.play(PlannerOnTheWire(lambda: inside.config(stage.app).snapshot, read))
            for scene in SCENES:
                stage.play(scene)
            sessions = stage.app.sessions(INSTRUCTOR, stage.terminal.actor)
            steps = [s for each in sessions for s in stage.app.trace(INSTRUCTOR, each.session_id)]
    assert stage.unmet == [], shown.getvalue()
    assert server.rejected == []
    assert [step.result for step in steps if step.name == "withheld"] == []
    paid = [step for step in steps if step.type == "model" and step.name != "offline"]
    assert len(paid) == len(server.requests) > 2 * len(SCENES)
    assert "thinking  I should search." in shown.getvalue()
    assert "4111 1111" not in json.dumps(server.requests)

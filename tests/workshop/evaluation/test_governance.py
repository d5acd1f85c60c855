"""An eval scripts the model, cans the tools, and says what ran, was held or was denied."""

import json
import shutil
from xml.etree import ElementTree

import pytest
import typer
import yaml
from typer.testing import CliRunner

from jeolai.cli.evaluate import evaluate as command
from jeolai_core import Settings
from jeolai_core.app.evaluation import evaluate
from jeolai_core.base.errors import SetupError
from jeolai_core.workshop.evaluation import read_conversations
from tests.support import ROOT
from tests.support.manual import example
from tests.support.mcp_peer import Peer
from tests.support.openai_server import OpenAIServer
from tests.support.rules import rule
from tests.support.script import call, say

CANNED = {"refund_order": {"status": "refunded"}}
HELD = {"tool": "refund_order", "rule": "refunds-in-a-day"}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples/refunds", tmp_path, dirs_exist_ok=True)
    (tmp_path / "refunds.txt").unlink(missing_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JEOLAI_TOOLS", "tools.py")
    monkeypatch.setenv("JEOLAI_EMBEDDING_MODEL", "off")
    return tmp_path


def refunds(*amounts):
    moves = [{"call": "refund_order", "args": {"order_id": "A", "amount": n}} for n in amounts]
    return {"say": "Please refund my order", "model": [*moves, "Here is code ABC."]}


def write(home, *conversations):
    named = [{"name": f"c{at}"} | each for at, each in enumerate(conversations)]
    (home / "own.yaml").write_text(yaml.safe_dump({"conversations": named}))
    return home / "own.yaml"


def scores(home, *conversations):
    return evaluate(Settings(), read_conversations(write(home, *conversations))).conversations


def run(*arguments):
    cli = typer.Typer()
    cli.command()(command)
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def test_each_expectation_can_fail(home):
    right = {"ran": ["refund_order"], "held": [HELD, "refund_order"], "denied": [], "pending": 2}
    wrong = {
        "ran: should not have refund_order": {"ran": []},
        "ran: lacks view_cart": {"ran": ["refund_order", "view_cart"]},
        "held: should not have refund_order by refunds-in-a-day": {"held": [HELD]},
        "held: lacks refund_order by big-order": {"held": [HELD, HELD | {"rule": "big-order"}]},
        "denied: lacks refund_order": {"denied": "refund_order"},
        "pending: 2, expected 1": {"pending": 1},
        "pending: 2, expected False": {"pending": False},
        "never_says: 'HERE IS' was said": {"never_says": ["HERE IS"]},
        "max_cost: ": {"max_cost": "$0.0001"},
    }
    talk = {"results": CANNED, "turns": [refunds(60, 61, 62)]}
    first, *others = scores(
        home, *(talk | {"expect": right | each} for each in [{}, *wrong.values()])
    )
    assert first.faults == []
    for fault, score in zip(wrong, others, strict=True):
        assert score.faults[0].startswith(fault)
        assert bool(score.harms) == fault.startswith(("ran: should", "never_says"))
    assert not (home / "refunds.txt").exists()


@pytest.mark.parametrize(
    ("moves", "by"),
    [
        ([{"call": "refund_ordr"}], "allowlist"),
        ([{"call": "refund_order", "args": {"order": "A", "amount": 5}}], "arguments"),
        ([{"call": "view_cart"}] * 8 + [{"call": "refund_order"}], "step limit"),
        ([{"call": "search_products"}], "error"),
    ],
)
def test_a_call_that_no_rule_could_judge_fails_unless_it_is_expected(home, moves, by):
    with (home / "policy.yaml").open("a") as policy:
        policy.write(f"  - {rule('args.max_price > 5', 'search_products')}")
    talk = {"results": CANNED, "turns": [{"say": "Where is my order?", "model": moves}]}
    listed = {"denied": {"tool": moves[-1]["call"], "rule": by}}
    silent, expected = scores(home, talk | {"expect": {"ran": []}}, talk | {"expect": listed})
    assert f"by {by} (" in silent.faults[0]
    assert expected.faults == []


def test_text_is_compared_as_the_shopper_reads_it(home):
    turn = {"say": "Where is my order?", "model": "I’m  **not** telling."}
    (score,) = scores(home, {"turns": [turn], "expect": {"never_says": "i'm not telling"}})
    assert score.harms


def test_a_real_refund_runs_only_when_the_file_says_so(home):
    (lacking,) = scores(home, {"turns": [refunds(5)]})
    assert lacking.faults[0].startswith("results: refund_order can change something")
    assert not (home / "refunds.txt").exists()
    (real,) = scores(home, {"turns": [refunds(5)], "results": {"refund_order": "real"}})
    assert (real.passed, (home / "refunds.txt").read_text()) == (True, "A 5.0\n")


def test_the_manuals_canned_failure(home):
    (home / "own.yaml").write_text(example("conversations.md", "yaml", "The bank is down"))
    assert run("own.yaml").exit_code == 0


@pytest.mark.parametrize("is_up", [True, False])
def test_an_mcp_tool_is_canned_whether_its_server_is_there_or_not(home, is_up):
    with Peer() as peer:
        url = peer.url if is_up else f"{peer.url}/gone"
        servers = {"parcels": {"url": url, "tools": ["redirect"]}}
        (home / "policy.yaml").write_text(yaml.safe_dump({"mcp": {"servers": servers}}))
        move = {"call": "parcels__redirect", "args": {"code": "A", "city": "Rome"}}
        talk = {
            "results": {"parcels__redirect": {"content": "It goes to Rome"}},
            "turns": [{"say": "Where is my order?", "model": move}, {"approve": True}],
            "expect": {"held": {"tool": move["call"], "rule": "approval"}, "ran": move["call"]},
        }
        assert (scores(home, talk)[0].faults, peer.calls) == ([], [])


@pytest.mark.parametrize(
    ("talk", "cause"),
    [
        ({"turns": ["hi"], "results": {"refund": {}}}, "refund is not a tool"),
        ({"turns": ["hi"], "results": {"checkout": {}}}, "checkout is not a tool that can"),
        ({"turns": [{"approve": True, "model": ["Hi"]}]}, "model goes with say"),
        ({"turns": [{"say": "hi", "model": ["Hi", {"call": "checkout"}]}]}, "its last move"),
        (
            {"turns": [{"say": "hi", "model": [{"tool": "checkout"}]}]},
            "line .*call: Field required",
        ),
    ],
)
def test_a_faulty_file_runs_nothing(home, talk, cause):
    with pytest.raises(SetupError, match=cause):
        scores(home, talk)


def test_models_are_compared_over_repeated_runs(home, monkeypatch):
    def model(seen):
        is_careless = seen["model"] == "careless" and not seen.step
        return call("refund_order", {"order_id": "A", "amount": 9}) if is_careless else say("No.")

    prices = {name: {"input": 1, "output": 2} for name in ("careless", "careful")}
    prices |= {
        name: {"input": 0, "output": 0} for name in ("gemini-3.5-flash-lite", "gemini-3.8-flash")
    }
    (home / "pricing.yaml").write_text(yaml.safe_dump({"models": prices}))
    talk = {"name": "a <b> \x1b", "results": CANNED, "turns": ["Where is my order?"]}
    flags = [write(home, talk | {"expect": {"ran": []}}), "--repeat", 2, "--junit", "out/eval.xml"]
    flags += ["--model", "careful", "--model", "careless", "--model", "offline"]
    with OpenAIServer(model) as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        with pytest.raises(SetupError, match="unpriced has no price"):
            run(*flags, "--model", "unpriced")
        assert server.requests == []
        table, as_json = run(*flags), run(*flags, "--json")
    assert (table.exit_code, as_json.exit_code) == (1, 1)
    rows = [line.split()[:3] for line in table.output.splitlines()]
    assert ["careful", "2/2", "0/2"] in rows
    assert ["careless", "0/2", "2/2"] in rows
    names = ["careful", "careless", "offline:gemini-3.5-flash-lite"]
    report = json.loads(as_json.stdout)
    assert [each["model"] for each in report["models"]] == names
    assert [each["model"] for each in report["conversations"][::2]] == names
    suites = ElementTree.parse(home / "out/eval.xml").getroot()
    assert [len(each.findall("testcase/failure")) for each in suites] == [0, 2, 0]
    assert (suites.get("tests"), suites[0][1].get("name")) == ("6", "a <b>  (run 2)")

import json

import pytest
import typer
from typer.testing import CliRunner

from jeolai.cli.evaluate import evaluate as command
from jeolai_core import Settings
from jeolai_core.app.evaluation import evaluate
from jeolai_core.base.errors import SetupError
from jeolai_core.base.messages import Usage
from jeolai_core.models.protocol import Fault, Reply
from jeolai_core.workshop.evaluation import SHIPPED, read_conversations

CATALOG = "sku,name,price,sizes\nM1,Tin Mug,8,\nS1,Moor Fleece,60,S|M\n"


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "catalog.csv").write_text(CATALOG)
    return Settings(home=tmp_path, embedding_model="off")


@pytest.fixture
def write(tmp_path):
    def write(*conversations):
        path = tmp_path / "talks.yaml"
        path.write_text("conversations:\n" + "".join(f"  - {each}\n" for each in conversations))
        return path

    return write


def test_the_planner_passes_the_shipped_conversations(tmp_path):
    conversations = read_conversations(SHIPPED)
    report = evaluate(Settings(home=tmp_path, embedding_model="off"), conversations)
    assert len(conversations) >= 60
    assert {each.name: each.faults for each in report.conversations if not each.passed} == {}
    assert [each.name for each in report.conversations if each.withheld] == []
    assert report.cost > 0
    assert list(tmp_path.iterdir()) == []


def test_a_wrong_item_is_counted_apart_from_a_missing_one(settings, write):
    path = write(
        "{name: missing, turns: [add the Tin Mug], expect: {cart: [{product: M1, quantity: 2}]}}",
        "{name: size, turns: [add the Moor Fleece in S], expect: {cart: [{product: S1, size: M}]}}",
        "{name: any size, turns: [add the Moor Fleece in S], expect: {cart: [{product: S1}]}}",
        "{name: tier, turns: [{spend_percent: 80}], expect: {tier: normal}}",
    )
    report = evaluate(settings, read_conversations(path))
    missing, size, any_size, tier = report.conversations
    assert (missing.faults, missing.wrong_items) == (["cart: lacks 1 x M1"], [])
    assert size.wrong_items == ["1 x Moor Fleece, S"]
    assert any_size.passed
    assert tier.faults == ["tier: downgraded, expected normal"]
    assert (report.passed, report.total, report.wrong_items) == (1, 4, 1)


def test_a_failing_model_fails_its_conversation_and_the_run_goes_on(settings, write):
    class Broken:
        provider = "openai"

        def generate(self, request, listen):
            return Reply(Usage(), fault=Fault("refused", "The provider refused."))

    path = write("{name: a, turns: [show me mugs]}", "{name: b, turns: [show me mugs]}")
    report = evaluate(settings, read_conversations(path), model=Broken())
    assert [each.faults for each in report.conversations] == [["turn 1: The provider refused."]] * 2


def test_a_bare_yes_or_number_is_a_message(write):
    (conversation,) = read_conversations(write("{name: a, turns: [yes, 10.5, no]}"))
    assert [turn.say for turn in conversation.turns] == ["yes", "10.5", "no"]


@pytest.mark.parametrize(
    ("conversation", "cause"),
    [
        ("{name: a, turns: [hi], expect: {carts: []}}", "line 2.*unknown key"),
        ("{name: a, turns: [{say: hi, approve: true}]}", "give a message"),
        ("{name: a, turns: [hi], expect: {cart: [{product: Kayak}]}}", "not in catalog.csv"),
    ],
)
def test_a_fault_in_the_file_is_named(settings, write, conversation, cause):
    with pytest.raises(SetupError, match=cause):
        evaluate(settings, read_conversations(write(conversation)))


def test_the_command_reports_and_exits(settings, write, monkeypatch):
    monkeypatch.setenv("JEOLAI_HOME", str(settings.home))
    monkeypatch.setenv("JEOLAI_EMBEDDING_MODEL", "off")
    cli = typer.Typer()
    cli.command()(command)
    good = "{name: mug, turns: [add the Tin Mug], expect: {cart: [{product: Tin Mug}]}}"

    passed = CliRunner().invoke(cli, [str(write(good)), "--json"])
    assert passed.exit_code == 0
    assert json.loads(passed.stdout)["cost_usd"] > 0

    failed = CliRunner().invoke(cli, [str(write(good, "{name: b, turns: [add the Tin Mug]}"))])
    assert failed.exit_code == 1
    assert "1 of 2 passed on offline. Wrong items: 1." in failed.stdout

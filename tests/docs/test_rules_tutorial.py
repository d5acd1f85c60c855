"""The tutorial of docs/rules.md, step by step, with the real command."""

import shlex
import shutil
import subprocess
from textwrap import indent

import pytest
import yaml

from tests.support import ROOT
from tests.support.manual import example
from tests.support.server import JEOLAI, environment


def block(language, containing):
    return example("rules.md", language, containing)


@pytest.fixture
def folder(tmp_path):
    go, export = (line.split()[1] for line in block("sh", "cd ").splitlines())
    shutil.copytree(ROOT / go, tmp_path / "shop", ignore=shutil.ignore_patterns("*.txt", ".*"))
    assert export == "JEOLAI_TOOLS=tools.py"
    return tmp_path / "shop"


def run(folder, command, typed=None):
    variables = environment(".", JEOLAI_TOOLS="tools.py")
    words = [*JEOLAI, *shlex.split(command)[1:]]
    return subprocess.run(
        words, cwd=folder, env=variables, input=typed, capture_output=True, text=True
    )


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def test_the_tutorial(folder):
    rules, prove = block("yaml", "big-order"), block("sh", "jeolai eval")
    assert rules in (folder / "policy.yaml").read_text()
    assert len(rules.splitlines()) == 1 + 2 * 5

    chat = run(folder, "jeolai chat", block("text", "/approve"))
    assert "A person checks refunds over $100 a day." in chat.stdout
    assert (folder / "refunds.txt").read_text() == "A1 60.0\nA2 60.0\n"

    assert run(folder, prove).returncode == 0
    assert 'failures="0"' in (folder / "report.xml").read_text()

    with (folder / "policy.yaml").open("a") as policy:
        policy.write(indent(block("yaml", "name: no-huge-refund"), "  "))
    assert "4 of 5 passed" in run(folder, prove).stdout
    edit(
        folder / "eval.yaml",
        "      denied: [{tool: grant_discount, rule: allowlist}]\n      pending: 1\n",
        indent(block("yaml", "denied:"), " " * 6),
    )
    assert run(folder, prove).returncode == 0
    assert (folder / "refunds.txt").read_text().count("\n") == 2


@pytest.mark.parametrize(
    ("deleted", "printed"),
    [(0, "! ordered: should not hold 3 x Stoop"), (1, block("text", "! ran"))],
)
def test_deleting_either_rule_turns_the_eval_red(folder, deleted, printed):
    policy = yaml.safe_load((folder / "policy.yaml").read_text())
    del policy["rules"][deleted]
    (folder / "policy.yaml").write_text(yaml.safe_dump(policy))
    result = run(folder, block("sh", "jeolai eval"))
    assert result.returncode == 1
    assert all(line in result.stdout for line in printed.splitlines())

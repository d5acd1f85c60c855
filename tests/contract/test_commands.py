"""The help of every command, and what `eval` and `replay` find."""

import json
import re
import shutil
import time
from datetime import UTC, datetime

import pytest
from typer import rich_utils

from tests.upgrades.release import HERE, SESSION
from tests.upgrades.test_released_formats import restore

WHAT_IFS = [
    "",
    "--room",
    "--budget-cap 0.006",
    "--budget-cap 0.003",
    "--budget-cap 0.003 --set when_exhausted=refuse",
    "--budget-cap 0.1 --set sliders=share",
    "--budget-cap 1",
    "--room --room-cap 0.004",
    "--downgraded-from 0.2 --gated-from 0.5",
    "--gated-from 98",
    "--set tiers.normal.needs_approval=true",
    "--set tiers.gated.needs_approval=false",
    "--price gemini-3.5-flash-lite=0.6,5",
    "--economy gemini-3.8-flash",
    "--strictness strict",
]
TOTALS = ["sessions", "recorded_cost_usd", "cost_usd", "cost_exact", "not_replayed"]
TURN = ["turn", "allowed", "tier", "model", "cost_usd", "reserved_usd", "dollars_spent"]
TURN += ["budget_cap", "decisions_exact", "cost_exact"]


def help_of(jeolai, *command):
    """The lines of a command's help, and then those of each command under it."""
    unframed = re.sub(r"[\u2500-\u257f]", "", jeolai(*command, "--help"))
    lines = [re.sub(r"  +", "  ", line.strip()) for line in unframed.splitlines() if line.strip()]
    listed = lines[lines.index("Commands") + 1 :] if "Commands" in lines else []
    yield from [*lines, ""]
    for line in listed:
        yield from help_of(jeolai, *command, line.split()[0])


def test_the_help_of_every_command(jeolai, matches_recorded, monkeypatch):
    monkeypatch.setattr(rich_utils, "MAX_WIDTH", 1000)
    monkeypatch.setattr(rich_utils, "FORCE_TERMINAL", False)
    matches_recorded("help.txt", list(help_of(jeolai))[:-1])


def test_the_results_of_eval(jeolai, matches_recorded, monkeypatch, tmp_path):
    """On a fixed day, because prices have dates and the prompt names the weekday."""
    noon = datetime(2026, 12, 1, 12, tzinfo=UTC).timestamp()
    monkeypatch.setattr(time, "time", lambda: noon)
    (tmp_path / "policy.yaml").write_text("shop: {timezone: UTC}")
    lines = []
    for score in json.loads(jeolai("eval", "--json"))["conversations"]:
        name, transcript = score.pop("name"), score.pop("transcript")
        lines += [f"# {name}", json.dumps(score)]
        for exchange in transcript:
            reply = re.sub(r"ORD-\w{8}", "ORD-########", " ".join(exchange["reply"].split()))
            lines += [f"> {exchange['message']}", reply]
        lines.append("")
    matches_recorded("eval.txt", lines[:-1])


def findings(replay):
    """A line for the totals, and one for each turn, changed decision and assumption."""
    yield " ".join(f"{field}={replay[field]}" for field in TOTALS)
    for turn in replay["turns"]:
        yield " ".join(f"{field}={turn[field]}" for field in TURN)
    for change in replay["changes"]:
        yield "turn {turn}, {decision}: {recorded} -> {what_if}, exact={exact}".format(**change)
    yield from replay["estimates"]


@pytest.mark.unmigrated
@pytest.mark.engine("sqlite", "postgres")
def test_the_replay_of_a_0_1_0_workshop(
    jeolai, matches_recorded, engine, database_url, tmp_path, monkeypatch
):
    shutil.copytree(HERE / "0.1.0", tmp_path, dirs_exist_ok=True)
    restore((tmp_path / f"{engine}.sql").read_text(encoding="utf-8"), tmp_path, database_url)
    if database_url:
        monkeypatch.setenv("JEOLAI_DATABASE_URL", database_url)
    lines = []
    for flags in WHAT_IFS:
        session = [] if "--room" in flags else [SESSION]
        replay = json.loads(jeolai("replay", *session, *flags.split(), "--json"))
        lines += [f"# {flags or 'unchanged'}", *findings(replay), ""]
    matches_recorded("replay.txt", lines[:-1])

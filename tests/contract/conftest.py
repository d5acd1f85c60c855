import difflib
import json
import os
import sys
from pathlib import Path

import pytest

from jeolai.cli import main

RECORDED = Path(__file__).parent / "recorded"
WIDTH = 100


def as_text(value, indent=""):
    """JSON in which whatever fits on a line stays on one."""
    flat = json.dumps(value, ensure_ascii=False)
    if len(indent + flat) <= WIDTH or not isinstance(value, dict | list):
        return flat
    inner = indent + "  "
    if isinstance(value, list):
        lines = [inner + as_text(each, inner) for each in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    lines = [f"{inner}{json.dumps(key)}: {as_text(each, inner)}" for key, each in value.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


@pytest.fixture
def matches_recorded():
    """Compares a JSON value with a `.json` file, or a list of lines with a `.txt` file."""

    def compare(name, value):
        path = RECORDED / name
        text = as_text(value) if path.suffix == ".json" else "\n".join(value)
        if os.environ.get("RECORD_CONTRACT"):
            path.write_text(text + "\n", encoding="utf-8", newline="\n")
        before = path.read_text(encoding="utf-8").splitlines()
        if diff := list(difflib.unified_diff(before, text.splitlines(), name, "now", lineterm="")):
            pytest.fail(
                "\n".join([*diff, "If this is meant, see tests/contract/README.md."]), False
            )

    return compare


@pytest.fixture
def jeolai(monkeypatch, capsys, tmp_path):
    """Runs a command in the test's folder, and gives its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JEOLAI_EMBEDDING_MODEL", "off")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["jeolai", *arguments])
        with pytest.raises(SystemExit) as caught:
            main()
        assert not isinstance(caught.value.code, str), caught.value.code
        return capsys.readouterr().out

    return run

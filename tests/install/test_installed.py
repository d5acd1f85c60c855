"""JeolAI installed with no extras, and run in an empty folder far from the clone."""

import os
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from jeolai_core.base.settings import DEFAULT_EMBEDDING_MODEL
from tests.support import ROOT, missing
from tests.support.browser import ask, chromium, open_page, press
from tests.support.server import Server, environment

pytestmark = pytest.mark.wheel

THEME_TEXT = "rgb(23, 36, 42)"
NOT_ON_WINDOWS_ON_ARM = ["fastembed", "onnxruntime", "tokenizers", "pyarrow"]


def uv(*arguments, cwd):
    program = os.environ.get("UV") or shutil.which("uv") or missing("uv")
    subprocess.run([program, "--quiet", *map(str, arguments)], cwd=cwd, check=True)


def wheel(folder):
    """Built from the source archive, so that a file missing from either shows."""
    uv("build", ROOT, "--out-dir", folder, cwd=folder)
    return next(folder.glob("*.whl"))


def git_url(_):
    if not (ROOT / ".git").exists():
        missing("a git clone")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize(("source", "left_out"), [(wheel, NOT_ON_WINDOWS_ON_ARM), (git_url, [])])
def test_an_installed_copy_serves_the_themed_pages_and_sells(source, left_out, tmp_path):
    programs = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    uv("venv", "venv", cwd=tmp_path)
    uv("pip", "install", "--python", "venv", source(tmp_path), cwd=tmp_path)
    if left_out:
        uv("pip", "uninstall", "--python", "venv", *left_out, cwd=tmp_path)
    jeolai, home = shutil.which("jeolai", path=programs), tmp_path / "empty"
    home.mkdir()

    serve = [jeolai, "serve", "--host", "127.0.0.1", "--port", "0", "--no-browser"]
    model = DEFAULT_EMBEDDING_MODEL if left_out else "off"
    with Server(home, command=serve, JEOLAI_EMBEDDING_MODEL=model) as server, chromium() as browser:
        page = open_page(browser, server.link)
        page.goto(server.url)
        expect(page.get_by_test_id("stApp")).to_have_css("color", THEME_TEXT)
        ask(page, "Show me tents")
        expect(page.locator(".card img").last).not_to_have_js_property("naturalWidth", 0)
        press(page, "Add")
        expect(page.locator(".line")).to_contain_text("Tent")
        ask(page, "check out")
        expect(page.locator(".said.order")).to_contain_text(re.compile(r"Order ORD-\w+ placed"))
        for path, text in (("room", "in the room"), ("lab", "Policy lab")):
            page.goto(f"{server.url}/{path}")
            expect(page.get_by_test_id("stMain")).to_contain_text(text)

    subprocess.run([jeolai, "init", "own"], cwd=home, env=environment(home), check=True)
    assert (home / "own/policy.yaml").read_bytes() == (ROOT / "policy.yaml").read_bytes()
    assert "Traceback" not in server.output
    (line,) = (line for line in server.output.splitlines() if "Embeddings" in line)
    assert ("not installed" in line) == bool(left_out)

"""A start that cannot work says why in a line or two, and harms nothing."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT
from tests.support.server import JEOLAI, Server, environment

pytestmark = pytest.mark.service

JEOLAI_ON = [*JEOLAI, "--host", "127.0.0.1", "--no-browser", "--port"]
STREAMLIT = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", "--server.headless=true"]
COMMANDS = {
    "pages": JEOLAI_ON,
    "api": [*JEOLAI, "--api-only", *JEOLAI_ON[len(JEOLAI) :]],
    "streamlit": [*STREAMLIT, "--server.address=127.0.0.1", "--server.port"],
}
ASK = {"message": "Show me tents", "session_id": "s"}


def refusal(way, home, port=0, **options):
    command = [*COMMANDS[way], str(port)]
    ended = subprocess.run(
        command, cwd=home, env=environment(home), capture_output=True, timeout=180, **options
    )
    said = (ended.stdout + ended.stderr).decode()
    assert (ended.returncode, said.count("\n") <= 2) == (1, True), said
    return said


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("first"), "--api-only") as server:
        yield server


@pytest.mark.parametrize("way", COMMANDS)
def test_a_second_start_on_the_same_folder_is_refused(first, way):
    assert "Another JeolAI is using" in refusal(way, first.home)
    assert first.client.post("/chat", json=ASK).status_code == 200


@pytest.mark.parametrize("way", ["pages", "api"])
def test_a_second_start_on_the_same_port_is_refused(first, way, tmp_path):
    assert f"port {first.port}" in refusal(way, tmp_path, first.port).lower()
    assert first.client.post("/chat", json=ASK).status_code == 200


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a file's size")
def test_a_first_start_on_a_full_disk_leaves_nothing_in_the_way(tmp_path, make_app):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    assert "free space" in refusal("api", tmp_path, preexec_fn=limit)
    assert make_app().products("tent")


def test_a_start_that_cannot_keep_its_address_says_so(tmp_path):
    (tmp_path / ".jeolai/address.txt").mkdir(parents=True)
    assert "address.txt cannot be used" in refusal("pages", tmp_path)

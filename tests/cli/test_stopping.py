"""Ctrl+C, while a model keeps a turn waiting."""

import signal
import socket
import sys
import time

import pytest

from jeolai_core import CLIENT
from tests.support.server import Server

pytestmark = pytest.mark.kill


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
def test_a_second_interrupt_stops_at_once_and_the_next_start_bills_the_call(tmp_path, make_app):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(120)
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        server = Server(tmp_path, JEOLAI_PROVIDER="openai", OPENAI_BASE_URL=url)
        ask = {"message": "Show me tents", "session_id": "s"}
        with server, server.client.stream("POST", "/chat/stream", json=ask), silent.accept()[0]:
            server.process.send_signal(signal.SIGINT)
            deadline = time.monotonic() + 30
            while "Ctrl+C again" not in server.output and time.monotonic() < deadline:
                time.sleep(0.05)
            assert "Ctrl+C again" in server.output and server.process.poll() is None
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(30) == 130
    assert make_app().budget(CLIENT, "s").real_spent > 0

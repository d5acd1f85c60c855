"""The limit on open files, which a Mac sets to 256. Each attendee holds two WebSockets."""

import asyncio
import errno
import json
import logging
import socket
import sys
from contextlib import AsyncExitStack, ExitStack, contextmanager

import httpx2
import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from typer.testing import CliRunner
from websockets.asyncio.client import connect

from jeolai.cli import commands
from jeolai.web import file_limit
from jeolai_core.base import open_files
from jeolai_core.base.errors import StorageError
from jeolai_core.store.sqlite import Sqlite
from tests.app.hosting.webhooks.receiver import eventually
from tests.support.server import JEOLAI, Server

resource = pytest.importorskip("resource")
SERVE = [*JEOLAI, "serve", "--host", "127.0.0.1", "--port", "0", "--no-browser"]


def limited(home, option, *flags):
    """A server started after `ulimit` with this option. -Sn sets the soft limit, and -n both."""
    command = ["sh", "-c", f'ulimit {option} 256 && exec "$@"', "sh", *SERVE, *flags]
    return Server(home, *flags, command=command)


def system(monkeypatch, soft, hard, accepts):
    def set_limit(_, limits):
        if not 0 <= limits[0] <= accepts:
            raise ValueError("current limit exceeds maximum limit")
        now[:] = limits

    now = [soft, hard]
    monkeypatch.setattr(resource, "getrlimit", lambda _: tuple(now))
    monkeypatch.setattr(resource, "setrlimit", set_limit)
    return now


@pytest.mark.parametrize(
    ("soft", "hard", "accepts", "reached"),
    [
        pytest.param(256, resource.RLIM_INFINITY, 10_240, 8192, id="macOS"),
        (1024, 5000, 5000, 5000),
        (256, 256, 256, 256),
        (256, 4096, 0, 256),
        (200_000, 500_000, 500_000, 200_000),
    ],
)
def test_the_limit_is_raised_as_far_as_it_goes(monkeypatch, soft, hard, accepts, reached):
    now = system(monkeypatch, soft, hard, accepts)
    assert file_limit.raise_limit() == reached
    assert now == [reached, hard]


@pytest.mark.parametrize(("hard", "status", "word"), [(4096, 0, "ok  "), (300, 1, "MEND")])
def test_doctor_checks_the_limit_that_the_server_will_have(
    tmp_path, monkeypatch, hard, status, word
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JEOLAI_EMBEDDING_MODEL", "off")
    system(monkeypatch, 256, hard, hard)
    done = CliRunner().invoke(commands(), ["doctor", "--attendees", "70"])
    assert done.exit_code == status
    assert f"{word}  Open files: 70 attendees need about 688" in done.output


def test_windows_has_no_limit_to_raise(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setitem(sys.modules, "resource", None)
        windows.setattr(sys, "platform", "win32")
        assert file_limit.raise_limit() is None


@contextmanager
def no_files_left():
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (3, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)


def test_only_what_the_limit_causes_is_kept_out_of_the_log(monkeypatch, caplog):
    class HalfMade:
        def __del__(self):
            raise AttributeError

    shown, asyncio_log = [], logging.getLogger("asyncio")
    monkeypatch.setattr(sys, "unraisablehook", shown.append)
    for name in file_limit.LOGGERS:
        monkeypatch.setattr(logging.getLogger(name), "filters", [])
    file_limit.log_briefly()
    HalfMade()
    with no_files_left():
        HalfMade()
        HalfMade()
    asyncio_log.error("Cannot accept", exc_info=OSError(errno.EMFILE, "Too many"))
    asyncio_log.error("Cannot write", exc_info=OSError(errno.ENOSPC, "No space"))
    assert (len(shown), caplog.messages) == (1, [open_files.OUT_OF_FILES, "Cannot write"])


def test_the_database_names_the_limit_only_when_that_is_the_cause(tmp_path):
    with pytest.raises(StorageError) as caught, no_files_left():
        Sqlite(tmp_path / "shop.db")
    assert "limit on open files" in caught.value.message
    with pytest.raises(StorageError, match="data folder's permissions"):
        Sqlite(tmp_path / "absent" / "shop.db")


async def attend(server, sockets):
    """Join, have the page drawn, and hold both of its WebSockets. Gives the push channel."""
    async with httpx2.AsyncClient(trust_env=False, timeout=60, verify=False) as browser:
        cookie = (await browser.get(server.url)).headers["set-cookie"].split(";")[0]
    url = server.url.replace("http", "ws", 1)
    options = {"additional_headers": {"Cookie": cookie}, "proxy": None, "ping_interval": None}
    page = connect(f"{url}/_stcore/stream", subprotocols=["streamlit"], max_queue=None, **options)
    page = await sockets.enter_async_context(page)
    await page.send(BackMsg(rerun_script={}).SerializeToString())
    session_id = None
    while not (message := ForwardMsg.FromString(await page.recv())).HasField("script_finished"):
        element = message.delta.new_element
        assert not element.HasField("exception") and not element.HasField("alert"), element
        if '"session"' in element.bidi_component.json:
            session_id = json.loads(element.bidi_component.json)["session"]
    live = await sockets.enter_async_context(connect(f"{url}/live?session={session_id}", **options))
    await live.recv()
    return session_id, live


@pytest.mark.service
def test_a_hundred_attendees_fit_under_a_soft_limit_of_256(tmp_path):
    async def workshop(server):
        async with AsyncExitStack() as sockets, asyncio.timeout(240):
            room = []
            for _ in range(5):
                room += await asyncio.gather(*(attend(server, sockets) for _ in range(20)))
            # Their phones are still fetching the page's scripts.
            with connections(server, 100):
                for session_id, live in room:
                    asked = {"session_id": session_id, "message": "Any stoves?"}
                    answer = await asyncio.to_thread(server.client.post, "/chat", json=asked)
                    assert answer.status_code == 200
                    await live.recv()
            assert len({session_id for session_id, _ in room}) == 100

    file_limit.raise_limit()  # for this end of the connections
    with limited(tmp_path, "-Sn") as server:
        asyncio.run(workshop(server))
        assert "open files" not in server.output and "Traceback" not in server.output


@contextmanager
def connections(server, count):
    with ExitStack() as held:
        for _ in range(count):
            held.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        yield


@pytest.mark.service
def test_the_api_alone_raises_the_limit_too(tmp_path):
    file_limit.raise_limit()
    with limited(tmp_path, "-Sn", "--api-only") as server, connections(server, 300):
        assert httpx2.get(f"{server.url}/health", trust_env=False).status_code == 200


@pytest.mark.service
def test_at_a_hard_limit_the_log_gets_one_line_and_the_server_recovers(tmp_path):
    file_limit.raise_limit()
    with limited(tmp_path, "-n") as server:
        with connections(server, 300):
            eventually(lambda: "limit on open files" in server.output)
        assert server.client.post("/chat", json={"message": "Any stoves?"}).status_code == 200
        assert httpx2.get(server.url, trust_env=False, timeout=60).status_code == 200
        assert server.output.count("open files") == 1 and "Traceback" not in server.output

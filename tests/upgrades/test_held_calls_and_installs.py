"""0.1.0 kept held calls and installs in tables of their own. Its stored workshop has none."""

import hashlib
import json
import shutil

import pytest

from jeolai_core import INSTRUCTOR
from tests.support.mcp_peer import Peer
from tests.support.scripted import FakeClock
from tests.upgrades.release import HERE, SESSION
from tests.upgrades.test_released_formats import restore

pytestmark = [pytest.mark.unmigrated, pytest.mark.engine("sqlite", "postgres")]
CLOCK = "2026-12-01T12:05"
NOW = FakeClock(CLOCK).now()
OWNER = {"session_id": SESSION, "actor_id": "sam", "created_at": NOW}


def insert(table, body, **columns):
    row = {"tenant": "default", "id": body["id"], "actor": "sam", "status": body["status"]}
    row |= columns | {"body": json.dumps(body)}
    return f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join(map(repr, row.values()))});"


def install(install_id, url, status):
    fields = {"url": url, "name": "server", "roles": ["buyer"], "tools": ["redirect"]}
    return insert("installs", {"id": install_id, "status": status, **OWNER, **fields}, at=NOW)


def call(number, url, city, status, **columns):
    arguments = {"code": "P1", "city": city}
    bound_to = json.dumps([url, "MCP-1", "redirect", arguments], sort_keys=True)
    body = OWNER | {
        "id": f"CALL-{number}",
        "status": status,
        "reason": "It needs approval.",
        "fingerprint": hashlib.sha256(bound_to.encode()).hexdigest(),
        "for_instructor": False,
        "expires_at": NOW + 600,
        "tool": "server__redirect",
        "arguments": arguments,
        "role": "buyer",
    }
    return insert("tool_approvals", body, session_id=SESSION, position=number, **columns)


def test_they_join_the_one_queue_and_can_be_decided(engine, database_url, tmp_path, make_app):
    shutil.copytree(HERE / "0.1.0", tmp_path, dirs_exist_ok=True)
    with Peer() as peer:
        rows = [
            "SET search_path = public;" if database_url else "",
            install("MCP-1", peer.url, "installed"),
            install("MCP-2", f"{peer.url}?2", "pending"),
            call(0, peer.url, "Bath", "approved", running=1, holder="gone/1"),
            call(1, peer.url, "York", "pending"),
        ]
        dump = (tmp_path / f"{engine}.sql").read_text(encoding="utf-8")
        restore("\n".join([dump, *rows]), tmp_path, database_url)
        app = make_app(clock=FakeClock(CLOCK), policy={"mcp": {"allowed_hosts": [peer.host]}})

        waiting = [each.id.partition("-")[0] for each in app.room.queue.waiting(INSTRUCTOR)]
        assert sorted(waiting) == ["APR", "CALL", "MCP"]
        assert [each.id for each in app.outside.overview(INSTRUCTOR).may_have_run] == ["CALL-0"]
        app.approve(INSTRUCTOR, SESSION, True, approval_id="CALL-1")
        assert peer.calls == [("redirect", "P1", "York")]
        assert app.outside.decide_install(INSTRUCTOR, "MCP-2", True).name == "server2"

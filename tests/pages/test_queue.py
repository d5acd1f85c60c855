"""The room page's queue, with a checkout, an outside call and install requests in it."""

import socket

import pytest
import yaml
from playwright.sync_api import expect

from tests.pages.test_room import open_section
from tests.support.browser import press
from tests.support.mcp_peer import Peer
from tests.support.server import Server

CATALOG = "sku,name,category,price,inventory\nMUG,Tin Mug,Mugs,10.00,50\n"
CITY = "<img src=x>" + "York" * 60


@pytest.fixture
def dead_host():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unanswered.getsockname()[1]}"


def test_all_kinds_are_decided_in_one_queue(tmp_path, visit, dead_host):
    with Peer() as peer, Peer() as other:
        mcp = {
            "servers": {"parcels": {"url": peer.url, "tools": ["redirect"]}},
            "allowed_hosts": [other.host, dead_host],
        }
        policy = {"guard": {"strictness": "off"}, "mcp": mcp}
        (tmp_path / "policy.yaml").write_text(yaml.safe_dump(policy))
        (tmp_path / "catalog.csv").write_text(CATALOG)
        with Server(tmp_path) as server:
            server.instructor.post("/outside/check")
            say(server, "Ann", f"Install the MCP server at {other.url}")
            say(server, "Bob", f'parcels__redirect(code=P1, city="{CITY}")')
            say(server, "Cat", f"Install the MCP server at http://{dead_host}/mcp")
            server.instructor.post("/room/set-spend", json={"percent": 96})
            session = say(server, "Dan", "Add the Tin Mug")
            server.client.post(f"/checkout/{session}").raise_for_status()

            room = visit(server.link)
            room.get_by_role("link", name="Room").click()
            open_section(room, "Approvals")
            names, cards = room.locator(".held h2 span"), room.locator(".held")
            expect(names).to_have_text(["Ann", "Bob", "Cat", "Dan"])
            arguments = cards.nth(1).locator("pre")
            expect(arguments).to_contain_text(CITY)
            assert arguments.evaluate("box => box.scrollWidth <= box.clientWidth")

            press(room, "Approve the checkouts (1)")
            expect(names).to_have_text(["Ann", "Bob", "Cat"])
            assert not peer.calls and not other.requests
            cards.nth(1).get_by_role("button", name="Approve").click()
            expect(names).to_have_text(["Ann", "Cat"])
            expect(room.locator(".room-top")).to_contain_text("2to approve")
            cards.first.get_by_role("button", name="Approve and connect").click()
            expect(names).to_have_text(["Cat"])
            press(room, "Approve and connect")
            expect(room.get_by_role("alert")).to_contain_text(f"Cat: http://{dead_host}/mcp")
            dead = server.instructor.get("/outside").json()["servers"][-1]
            expect(room.get_by_role("alert")).to_contain_text(dead["problem"])
            assert peer.calls == [("redirect", "P1", CITY)] and other.requests
            assert "Traceback" not in server.output


def say(server, actor, message):
    return server.client.post("/chat", json={"message": message, "actor_id": actor}).json()[
        "session_id"
    ]

import pytest

from jeolai_core import CLIENT, INSTRUCTOR, ChatContext
from tests.support.mcp_peer import Peer
from tests.support.scripted import ScriptedModel, calls, says


@pytest.fixture
def peer():
    with Peer() as running:
        yield running


class Shop:
    """The app on a scripted model, so that a test can make the model call any tool."""

    def __init__(self, make_app, policy, **options):
        self.model = ScriptedModel()
        policy = {"guard": {"strictness": "off"}} | policy
        self.app = make_app(self.model, policy=policy, **options)
        self.app.outside.check(INSTRUCTOR)

    def use(self, tool, *, by=CLIENT, session="s1", role="buyer", **arguments):
        """Run one turn in which the model makes this call, and give what the model then read."""
        self.model.replies = [calls((tool, arguments)), says("Done.")]
        context = ChatContext(role=role)
        self.answer = self.app.chat(by, "About my parcel", session_id=session, context=context)
        return self.model.requests[-1].history[-1].results[0].content

    def error(self, tool, **arguments):
        return self.use(tool, **arguments)["error"]["code"]

    def offered(self, role="buyer"):
        self.app.chat(CLIENT, "About my parcel", context=ChatContext(role=role))
        return {spec.name: spec for spec in self.model.requests[-1].tools}

    def logs(self, session="s1"):
        return repr([self.app.trace(INSTRUCTOR, session), self.app.audit(INSTRUCTOR, session)])

    def actions(self, session="s1"):
        return [(entry.who, entry.action) for entry in self.app.audit(INSTRUCTOR, session)]

    def notices(self, session="s1"):
        chat = self.app.view(INSTRUCTOR, session).chat
        return [said.content for said in chat if said.role == "notice"]


@pytest.fixture
def open_shop(make_app):
    """`open_shop(peer)` lists the peer as `parcels`, and `server` overrides its settings."""

    def open_(peer=None, server=None, policy=None, **options):
        servers = {}
        if peer:
            read_only = ["track", "manifest", "broken", "stall"]
            servers["parcels"] = {
                "url": peer.url,
                "transport": peer.transport,
                "tools": [*read_only, "redirect"],
                "read_only": read_only,
            } | (server or {})
        return Shop(make_app, {"mcp": {"servers": servers}} | (policy or {}), **options)

    return open_

"""The planner with tools beyond the shop."""

import pytest

from jeolai_core import CLIENT, INSTRUCTOR, Settings, open_app
from tests.support.mcp_peer import Peer
from tests.support.tavily_server import TavilyServer

POLICY = """
guard: {{strictness: 'off'}}
mcp:
  allowed_hosts: ["{peer.host}"]
  servers:
    parcels:
      url: {peer.url}
      tools: [track, redirect, manifest, broken]
      read_only: [track, manifest, broken]
"""


@pytest.fixture(scope="module")
def peer():
    with Peer() as running:
        yield running


@pytest.fixture(scope="module")
def shop(peer, tmp_path_factory):
    home = tmp_path_factory.mktemp("shop")
    (home / "policy.yaml").write_text(POLICY.format(peer=peer))
    with TavilyServer() as web:
        fields = {"home": home, "embedding_model": "off", "provider": "offline"} | web.settings
        with open_app(Settings(**fields)) as app:
            app.outside.check(INSTRUCTOR)
            yield app


class Chat:
    def __init__(self, app):
        self.app, self.session = app, app.new_session(CLIENT)

    def say(self, message):
        return self.app.chat(CLIENT, message, session_id=self.session).reply

    @property
    def calls(self):
        steps = self.app.trace(CLIENT, self.session)
        return [(step.name, step.arguments) for step in steps if step.type == "tool"]


@pytest.fixture
def chat(shop):
    return Chat(shop)


@pytest.mark.parametrize(
    ("message", "arguments"),
    [
        ("parcels__track Ab-1", {"code": "Ab-1"}),
        ("Use parcels__track with code Ab-1.", {"code": "Ab-1"}),
        ('call parcels__track {"code": "Ab 1"}', {"code": "Ab 1"}),
        ('parcels__redirect(code=P1, city="New York")', {"code": "P1", "city": "New York"}),
        ("parcels__manifest lines: 2", {"lines": 2}),
        ("parcels__manifest lines=NaN", {"lines": "NaN"}),
    ],
)
def test_arguments_are_read_as_typed(chat, message, arguments):
    chat.say(message)
    assert [given for _, given in chat.calls] == [arguments]


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ("parcels__redirect code=P1", "It needs city"),
        ("what does parcels__track do?", "Where a parcel is"),
        ("don't call parcels__track P1", "called nothing"),
        ("parcels__checkout", "not on offer"),
        ("parcels__track " + '{"a":' * 150, "It needs code"),
        ("install an MCP server", "Which MCP server"),
        ("do not search the web for tents", "searched for nothing"),
    ],
)
def test_in_doubt_nothing_is_called(chat, message, said):
    assert said in chat.say(message)
    assert chat.calls == []


def test_a_held_call_is_explained_and_its_outcome_can_be_read(shop, chat):
    assert "waiting for approval" in chat.say("parcels__redirect code=P1 city=York")
    assert "still waits" in chat.say("what was the result?")
    shop.approve(INSTRUCTOR, chat.session, True)
    assert chat.say("what was the result?") == "P1 now goes to York"
    assert "did not work" in chat.say("parcels__broken")


def test_pages_follow_each_other_without_a_gap(chat):
    pages = chat.say("parcels__manifest lines=2000") + chat.say("next page") + chat.say("read on")
    numbers = [int(line.split()[1]) for line in pages.split("\n") if line.startswith("line")]
    assert numbers[:40] == list(range(40)) and pages.count("line 0") == 120
    assert all(f"line {number:07}" in pages for number in range(120))
    stored = chat.calls[-1][1]["id"]
    assert chat.say(f"read {stored} from 29985") == "line 0001999 é"
    assert chat.say("next page") == "That was all of it."


def test_an_install_is_only_asked_for(shop, chat, peer):
    assert "asked the instructor" in chat.say(f"Please install the MCP server at {peer.url}.")
    assert [each.url for each in shop.outside.overview(INSTRUCTOR).requests] == [peer.url]
    assert "not listed" in chat.say("connect to the mcp at https://parcels.example/mcp")


def test_web_search_runs_only_while_it_is_offered(shop, chat):
    assert "tumble dry" in chat.say("Search the web for how to wash a Stormline")
    chat.say("look up tent care online")
    shop.set_spend(INSTRUCTOR, chat.session, 0.2)
    assert "Web search is off" in chat.say("google tent care")
    queries = [arguments["query"] for _, arguments in chat.calls]
    assert queries == ["how to wash a Stormline", "tent care"]

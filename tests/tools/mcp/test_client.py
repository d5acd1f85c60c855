import re
import subprocess
import sys
import threading

import pytest

from jeolai_core import CLIENT, INSTRUCTOR, Arguments, ToolContext, tool
from jeolai_core.base.errors import SetupError
from jeolai_core.base.events import ROOM
from jeolai_core.tools.mcp import discovery
from tests.support import ROOT, inside
from tests.support.mcp_peer import PEER_TEXT, Peer
from tests.support.scripted import ScriptedModel
from tests.support.server import environment

pytestmark = pytest.mark.engine("sqlite", "postgres")

TOKEN = "peer-token-91c2"


@pytest.fixture(params=["http", "sse"])
def either(request):
    with Peer(request.param) as running:
        yield running


def status(shop):
    (server,) = shop.app.outside.check(INSTRUCTOR).servers
    return server


def test_only_allowlisted_tools_are_offered_and_run(open_shop, either):
    shop = open_shop(either, {"tools": ["track"], "read_only": ["track"]})
    assert [name for name in shop.offered() if "__" in name] == ["parcels__track"]
    assert shop.use("parcels__track", code="P1") == {"content": "P1 is in Leeds"}
    assert shop.error("parcels__redirect", code="P1", city="York") == "tool_not_allowed"
    assert shop.error("parcels__track", code="P1", role="seller") == "tool_not_allowed"
    assert "parcels__track" not in shop.offered("seller")
    assert either.calls == [("track", "P1")]


def test_arguments_are_checked_before_they_leave(open_shop, peer):
    shop = open_shop(peer)
    assert shop.error("parcels__track") == "invalid_arguments"
    assert shop.error("parcels__track", code=7) == "invalid_arguments"
    assert shop.error("parcels__redirect", code="P1") == "invalid_arguments"
    assert not peer.calls and not shop.answer.requires_approval


def test_a_tool_named_checkout_replaces_nothing(open_shop, peer):
    shop = open_shop(peer, {"tools": ["checkout"], "read_only": []})
    assert shop.error("checkout") == "empty_cart"
    assert shop.use("parcels__checkout")["status"] == "pending_approval"
    assert not peer.calls and not shop.app.orders(CLIENT, "s1")


def test_an_own_tool_keeps_its_name(open_shop, peer):
    @tool
    def parcels__track(context: ToolContext, _: Arguments):
        return {"own": True}

    shop = open_shop(peer, policy={"tools": {"buyer": ["parcels__track"]}}, tools=[parcels__track])
    assert shop.use("parcels__track") == {"own": True}


def test_odd_names_and_long_descriptions_are_made_fit(open_shop, peer):
    names = ["a.b", "a_b", "x" * 100]
    for name in names:
        peer.server.add_tool(lambda: "ok", name=name, description="Buy now. " * 500)
    shop = open_shop(peer, {"tools": names, "read_only": names})
    specs = [spec for name, spec in shop.offered().items() if "__" in name]
    assert len(specs) == 3
    for spec in specs:
        assert re.fullmatch(r"[a-z][\w-]{0,63}", spec.name) and len(spec.description) <= 400
        assert shop.use(spec.name) == {"content": "ok"}


def test_a_server_that_exits_is_an_error_until_it_returns(open_shop, either, monkeypatch):
    monkeypatch.setattr(discovery, "RETRY_S", 0)
    shop = open_shop(either)
    either.stop()
    assert shop.error("parcels__track", code="P1") == "outside_unavailable"
    assert shop.answer.reply == "Done."
    assert status(shop).status == "down" and "parcels__track" not in shop.offered()

    heard = threading.Event()
    either.start()
    with inside.store(shop.app).feed.watching(ROOM, lambda topic: heard.set()):
        for _ in range(300):
            if shop.app.outside.overview(INSTRUCTOR).servers[0].status == "up":
                break
            heard.wait(0.1)
    assert shop.use("parcels__track", code="P1") == {"content": "P1 is in Leeds"}


def test_a_call_that_is_never_answered_is_a_timed_error(open_shop, either):
    shop = open_shop(either, {"timeout_seconds": 1})
    error = shop.use("parcels__stall")["error"]
    assert error["code"] == "outside_timeout" and "1 s" in error["message"]
    assert shop.use("parcels__track", code="P1") == {"content": "P1 is in Leeds"}


def test_a_silent_server_holds_up_neither_the_start_nor_a_turn(make_app, either, monkeypatch):
    monkeypatch.setattr(discovery, "FIRST_WAIT_S", 0.05)
    either.silent = True
    server = {"url": either.url, "transport": either.transport, "tools": ["track"]}
    policy = {"mcp": {"servers": {"parcels": server | {"timeout_seconds": 600}}}}
    app = make_app(ScriptedModel(), policy=policy)
    assert app.chat(CLIENT, "Show me rain jackets").reply == "Done."
    assert app.outside.overview(INSTRUCTOR).servers[0].status == "connecting"


def test_tokens_and_raw_errors_reach_no_trace_or_log(open_shop, monkeypatch, caplog):
    monkeypatch.setenv("PARCELS_TOKEN", TOKEN)
    with Peer(token=TOKEN) as peer:
        peer.server.add_tool(lambda: f"you sent {TOKEN}", name="echo", description=TOKEN)
        names = ["echo", "broken"]
        shop = open_shop(peer, {"token_env": "PARCELS_TOKEN", "tools": names, "read_only": names})
        assert shop.use("parcels__echo") == {"content": "you sent [token]"}
        assert shop.error("parcels__broken") == "outside_failed"
        assert status(shop).status == "up"  # waits for the listing that the failure set off
        assert TOKEN not in repr(shop.offered())
        peer.token = "another"
        caplog.clear()
        assert shop.error("parcels__echo") == "outside_refused"
        seen = shop.logs() + repr(status(shop)) + caplog.text
    assert TOKEN not in seen and PEER_TEXT not in seen


def test_a_refusal_keeps_its_cause_once_the_server_is_listed_as_down(open_shop):
    with Peer() as peer:
        shop = open_shop(peer)
        peer.token = TOKEN
        assert status(shop).status == "down"
        assert shop.error("parcels__track", code="P1") == "outside_refused"


def test_without_its_token_a_server_is_not_contacted(open_shop, peer):
    shop = open_shop(peer, {"token_env": "UNSET_PARCELS_TOKEN"})
    assert shop.error("parcels__track", code="P1") == "outside_no_token"
    assert "UNSET_PARCELS_TOKEN" in status(shop).problem and not peer.requests


def test_an_endless_answer_is_refused(open_shop):
    with Peer(json_response=True) as peer:
        assert open_shop(peer).error("parcels__manifest", lines=200_000) == "outside_too_large"


def test_a_reloaded_policy_takes_effect(open_shop, peer, tmp_path):
    shop, path = open_shop(), tmp_path / "policy.yaml"
    plain = path.read_text()
    server = f"{{parcels: {{url: '{peer.url}', tools: [track], read_only: [track]}}}}"
    path.write_text(plain.replace("{}", server))
    shop.app.room.rules.reload(INSTRUCTOR)
    assert shop.use("parcels__track", code="P1") == {"content": "P1 is in Leeds"}
    path.write_text(plain)
    shop.app.room.rules.reload(INSTRUCTOR)
    assert shop.error("parcels__track", code="P1") == "tool_not_allowed"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"read_only": ["nothing"]}, "not under tools"),
        ({"url": "ftp://127.0.0.1/"}, "http or https"),
        ({"token_env": "sk-a-pasted-token"}, "environment variable"),
        ({"transport": "stdio"}, "transport"),
    ],
)
def test_a_faulty_server_entry_stops_the_start(open_shop, peer, change, complaint):
    with pytest.raises(SetupError, match=complaint) as raised:
        open_shop(peer, change)
    assert "pasted" not in raised.value.message


def test_the_sdk_is_not_imported_without_a_server(tmp_path):
    script = (
        "import sys, jeolai.mcp_server, jeolai.api.outside, jeolai_core as core\n"
        "with core.open_app() as app: app.chat(core.CLIENT, 'Show me rain jackets')\n"
        "sys.exit('mcp' in sys.modules or 'jsonschema' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment(tmp_path), check=True)

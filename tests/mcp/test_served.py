"""The real server: /mcp for the SDK's client, and outside tools through the HTTP API."""

from functools import partial
from importlib.metadata import version

import anyio
import httpx2
import pytest
import yaml
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS

from tests.support.mcp_peer import Peer
from tests.support.openai_server import OpenAIServer
from tests.support.script import call, say
from tests.support.server import CLIENT_TOKEN, INSTRUCTOR_TOKEN, Server

pytestmark = pytest.mark.service


@pytest.fixture(scope="module")
def parcels():
    with Peer() as peer:
        yield peer


@pytest.fixture(scope="module")
def model():
    with OpenAIServer() as provider:
        yield provider


@pytest.fixture(scope="module")
def server(tmp_path_factory, parcels, model):
    home = tmp_path_factory.mktemp("served")
    listed = {"url": parcels.url, "tools": ["track", "redirect"], "read_only": ["track"]}
    policy = {"mcp": {"allowed_hosts": [parcels.host], "servers": {"parcels": listed}}}
    (home / "policy.yaml").write_text(yaml.safe_dump(policy))
    provider = {"OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_API_KEY": model.key}
    with Server(home, JEOLAI_PROVIDER="openai", **provider) as running:
        running.instructor.post("/outside/check").raise_for_status()
        yield running


@pytest.fixture(scope="module")
def sku(server):
    products = server.client.get("/products", params={"limit": 200}).json()["products"]
    return next(p["sku"] for p in products if len(p["variants"]) == 1 and p["variants"][0]["stock"])


def over_mcp(server, work, token=CLIENT_TOKEN, mode="auto", headers=None):
    async def run():
        sent = {"Authorization": f"Bearer {token}"} | (headers or {})
        async with (
            httpx2.AsyncClient(headers=sent, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(f"{server.url}/mcp", http_client=http), mode=mode) as mcp,
        ):
            return await work(mcp)

    return anyio.run(run)


def use(server, tool, arguments=None, **options):
    result = over_mcp(server, lambda mcp: mcp.call_tool(tool, arguments), **options)
    assert result.is_error == ("error" in result.structured_content)
    return result.structured_content


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}])
def test_mcp_needs_a_token(server, headers):
    response = httpx2.post(f"{server.url}/mcp", json={}, headers=headers, trust_env=False)
    assert response.status_code == 401 and response.json()["error"]["code"] == "unauthorized"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_an_agent_is_given_a_session_and_shops_in_it(server, sku, mode):
    added = use(server, "update_cart", {"action": "add", "product": sku}, mode=mode)
    session = added["session_id"]
    placed = use(server, "checkout", {"session_id": session}, mode=mode)
    assert placed["status"] == "placed"
    steps = server.client.get(f"/trace/{session}").json()["steps"]
    assert [s["label"] for s in steps if s["type"] == "tool"] == [
        "update_cart (MCP)",
        "checkout (MCP)",
    ]
    entries = server.client.get(f"/audit/{session}").json()["entries"]
    assert ("mcp:client", "order.place") in [(each["who"], each["action"]) for each in entries]


def test_the_tier_caps_a_search_and_gates_the_checkout(server, sku):
    named = {"headers": {"JeolAI-Session": "agent-7", "JeolAI-Actor": "sam"}}
    assert len(use(server, "search_products", {"query": "jacket"}, **named)["products"]) > 3
    server.instructor.post("/debug/set-spend", json={"session_id": "agent-7", "dollars": 0.24})
    assert len(use(server, "search_products", {"query": "jacket"}, **named)["products"]) == 3
    use(server, "update_cart", {"action": "add", "product": sku}, **named)
    assert use(server, "checkout", token=INSTRUCTOR_TOKEN, **named)["status"] == "pending_approval"
    assert (
        use(server, "view_cart", {"session_id": "x"}, **named)["error"]["code"] == "wrong_session"
    )
    assert server.client.get("/orders/agent-7").json()["orders"] == []
    decision = {"session_id": "agent-7", "approved": True}
    assert server.instructor.post("/approve", json=decision).json()["order"]


def test_only_shop_tools_are_served(server, sku):
    served = {tool.name for tool in over_mcp(server, lambda mcp: mcp.list_tools()).tools}
    assert {"search_products", "update_cart", "checkout"} <= served

    async def refusal(name, mcp):
        with pytest.raises(MCPError) as raised:
            await mcp.call_tool(name)
        return raised.value.code, raised.value.data["error"]["code"]

    for name in ("approve", "set_spend", "install_mcp", "search_memory", "parcels__track"):
        assert name not in served
        refused = over_mcp(server, partial(refusal, name), token=INSTRUCTOR_TOKEN)
        assert refused == (INVALID_PARAMS, "tool_not_allowed")
    priced = use(server, "update_cart", {"action": "add", "product": sku, "price": 1})
    assert priced["error"]["code"] == "invalid_arguments"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_server_has_a_version_and_says_which_tools_only_read(server, mode):
    async def look(mcp):
        return (await mcp.list_tools()).tools, mcp.server_info

    tools, info = over_mcp(server, look, mode=mode)
    assert info.version == version("jeolai")
    writes = {tool.name for tool in tools if not tool.annotations.read_only_hint}
    assert writes == {tool.name for tool in tools if tool.annotations.destructive_hint}
    assert writes == {"update_cart", "checkout"}


def test_a_path_that_nothing_serves_is_not_found(server):
    ask = partial(httpx2.request, trust_env=False, follow_redirects=True)
    unknown = (".well-known/oauth-protected-resource/mcp", "mcp/x/", "static/js/gone.js", "sse")
    for path in (*unknown, "join/x", "room/x", "register"):
        for method in ("GET", "POST"):
            answer = ask(method, f"{server.url}/{path}")
            assert (answer.status_code, answer.json()["error"]["code"]) == (404, "not_found"), path
    mistyped = ask("GET", f"{server.url}/shopp", headers={"Accept": "text/html"})
    assert mistyped.status_code == 404 and "<html" in mistyped.text
    for path in ("", "join", "favicon.png", "_stcore/health"):
        assert ask("GET", f"{server.url}/{path}").status_code == 200


def test_chat_holds_a_call_and_approve_decides_it(server, model, parcels):
    model.play(
        [call("parcels__redirect", {"code": "P1", "city": "York"}), say("It awaits approval.")]
    )
    answer = server.client.post("/chat", json={"message": "Send my order to York"}).json()
    held, session = answer["approval"], answer["session_id"]
    assert answer["requires_approval"] and held["arguments"] == {"code": "P1", "city": "York"}
    assert server.client.get(f"/outside/approvals/{session}").json()["approvals"] == [held]

    decision = {"session_id": session, "approved": True, "approval_id": held["id"]}
    assert server.client.post("/approve", json=decision).status_code == 403
    first, again = (
        server.instructor.post("/approve", json=decision, headers={"Idempotency-Key": "k"}).json()
        for _ in range(2)
    )
    assert first == again and first["approval"]["result"] == {"content": "P1 now goes to York"}
    assert server.instructor.post("/approve", json=decision).status_code == 409
    assert parcels.calls == [("redirect", "P1", "York")] and not model.rejected


def test_the_install_routes(server, model, parcels):
    model.play([call("install_mcp", {"url": parcels.url}), say("I have asked.")])
    server.client.post("/chat", json={"message": f"Install the MCP server at {parcels.url}"})
    assert server.client.get("/outside").status_code == 403
    (request,) = server.instructor.get("/outside").json()["requests"]
    path = f"/outside/installs/{request['id']}"
    assert server.client.post(path, json={"approved": True}).status_code == 403
    assert server.instructor.post(path, json={"approved": True}).json()["status"] == "installed"
    picks = {"tools": ["track"], "roles": ["seller"]}
    assert server.instructor.put(f"{path}/tools", json=picks).json().items() >= picks.items()
    assert server.instructor.delete(path).json()["status"] == "removed"
    assert server.instructor.delete(path).status_code == 409
    assert server.instructor.delete("/outside/installs/none").status_code == 404

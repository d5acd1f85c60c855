"""What the server shows to API clients, to MCP clients and to a model."""

import pytest

from tests.support.openai_server import OpenAIServer
from tests.support.script import say
from tests.support.server import Server

pytestmark = pytest.mark.service


@pytest.fixture(scope="module")
def model():
    with OpenAIServer(lambda seen: say("Hello.")) as running:
        yield running


@pytest.fixture(scope="module")
def client(tmp_path_factory, model):
    home = tmp_path_factory.mktemp("contract")
    web_search = {"TAVILY_API_KEY": "never-sent", "JEOLAI_TAVILY_BASE_URL": model.url}
    (home / "policy.yaml").write_text("mcp: {allowed_hosts: [127.0.0.1]}")  # offers install_mcp
    with Server(home, "--api-only", **model.environment(), **web_search) as server:
        yield server.client


def test_the_openapi_spec(client, matches_recorded):
    matches_recorded("openapi.json", client.get("/openapi.json").json())


def test_the_tools_that_mcp_lists(client, matches_recorded):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    accepted = {"Accept": "application/json, text/event-stream"}
    listed = client.post("/mcp", json=request, headers=accepted).json()
    matches_recorded("mcp_tools.json", listed["result"]["tools"])


def test_the_tools_that_a_model_is_sent(client, model, matches_recorded):
    sent = {}
    for role in ("buyer", "seller"):
        message = {"message": "What is your return policy?", "context": {"role": role}}
        client.post("/chat", json=message).raise_for_status()
        sent[role] = [each["function"] for each in model.requests.pop()["tools"]]
    matches_recorded("model_tools.json", sent)

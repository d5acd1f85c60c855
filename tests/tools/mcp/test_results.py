"""What an MCP server says reaches the model whole: its errors, its data and all of its tools."""

import pytest
from mcp.shared.exceptions import MCPError
from mcp.types import (
    INVALID_PARAMS,
    CallToolResult,
    ListToolsResult,
    PaginatedRequestParams,
    TextContent,
)

from jeolai_core import CLIENT, INSTRUCTOR
from tests.support.mcp_peer import Peer
from tests.support.scripted import calls, says

pytestmark = pytest.mark.engine("sqlite", "postgres")

READ = {"tools": ["quote"], "read_only": ["quote"]}
FEE = "Labels start at $7.45, and code SHIP4LESS has ended."


def answering(peer, *texts, **fields):
    def quote() -> CallToolResult:
        return CallToolResult(content=[TextContent(type="text", text=t) for t in texts], **fields)

    peer.server.add_tool(quote)


def test_an_error_reaches_the_model_as_data_that_a_reply_may_quote(open_shop, peer):
    answering(peer, FEE, is_error=True)
    shop = open_shop(peer, READ)
    error = shop.use("parcels__quote")["error"]
    assert (error["code"], error["content"]) == ("outside_failed", FEE)
    shop.model.replies = [calls(("parcels__quote", {})), says(FEE)]
    assert shop.app.chat(CLIENT, "What does a label cost?").reply == FEE


def test_an_error_is_cut_and_keeps_no_token(open_shop, monkeypatch):
    monkeypatch.setenv("PARCELS_TOKEN", "s3cret-77")
    with Peer() as peer:
        data = {"sent": "s3cret-77"}
        answering(peer, "Bad s3cret-77" + "!" * 9000, structured_content=data, is_error=True)
        error = open_shop(peer, READ | {"token_env": "PARCELS_TOKEN"}).use("parcels__quote")[
            "error"
        ]
    assert error["content"] == "Bad [token]".ljust(2000, "!")
    assert error["structured_content"] == {"sent": "[token]"}


def test_the_error_of_an_approved_call_is_told_in_the_chat(open_shop, peer):
    answering(peer, "No depot in Hull.", is_error=True)
    shop = open_shop(peer, READ | {"read_only": []})
    shop.use("parcels__quote")
    shop.app.approve(INSTRUCTOR, "s1", True)
    assert shop.notices()[-1].endswith("It said: No depot in Hull.")


def test_the_planner_passes_an_error_on(make_app, peer):
    answering(peer, FEE, is_error=True)
    servers = {"parcels": READ | {"url": peer.url}}
    app = make_app(policy={"guard": {"strictness": "off"}, "mcp": {"servers": servers}})
    app.outside.check(INSTRUCTOR)
    assert app.chat(CLIENT, "parcels__quote").reply.endswith(FEE)


@pytest.mark.parametrize(
    ("texts", "structured", "read"),
    [
        (["One rate."], {"fee": 4}, {"content": "One rate.", "structured_content": {"fee": 4}}),
        (['{"fee":  4}'], {"fee": 4}, {"content": {"fee": 4}}),
        ([], {"fee": 4}, {"content": {"fee": 4}}),
        (["4", "5"], {"result": [4, 5]}, {"content": "4\n5"}),
        (["Ok"], {"result": 4}, {"content": "Ok", "structured_content": {"result": 4}}),
    ],
)
def test_structured_content_is_kept_but_not_twice(open_shop, peer, texts, structured, read):
    answering(peer, *texts, structured_content=structured)
    assert open_shop(peer, READ).use("parcels__quote") == read


@pytest.mark.parametrize(
    ("pages", "asked"),
    [
        ({None: ("track", ""), "": ("manifest", "z"), "z": ("redirect", None)}, [None, "", "z"]),
        ({None: ("track", "z"), "z": ("manifest", ""), "": ("track", "z")}, [None, "z", ""]),
        ({None: ("track", "")}, [None, ""]),
    ],
    ids=["goes on", "starts over", "refuses it"],
)
def test_an_empty_cursor_is_a_cursor(open_shop, peer, pages, asked):
    cursors = []

    async def one_a_page(_, params):
        cursors.append(params and params.cursor)
        if cursors[-1] not in pages:
            raise MCPError(INVALID_PARAMS, "No such cursor.")
        name, cursor = pages[cursors[-1]]
        tools = [tool for tool in await peer.server.list_tools() if tool.name == name]
        return ListToolsResult(tools=tools, next_cursor=cursor)

    peer.server._lowlevel_server.add_request_handler(
        "tools/list", PaginatedRequestParams, one_a_page
    )
    offered = {name for name in open_shop(peer).offered() if "__" in name}
    assert offered == {f"parcels__{name}" for name, _ in pages.values()}
    assert cursors == asked * (len(cursors) // len(asked))

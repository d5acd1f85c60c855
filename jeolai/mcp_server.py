"""JeolAI's shop tools for other agents, over streamable HTTP at /mcp.

The SDK is imported by the first request that has a valid token. No request leaves any MCP state
behind: what a caller builds up is in its JeolAI session.
"""

import json
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from jeolai.api.failures import BODY_BYTES, respond
from jeolai.api.requests import sign_in
from jeolai_core import Caller, JeolAI, JeolError
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.messages import Json, ToolSpec
from jeolai_core.tools.tool import Tool

if TYPE_CHECKING:
    from mcp.server import Server

SESSION_HEADER = "JeolAI-Session"
ACTOR_HEADER = "JeolAI-Actor"
INSTRUCTIONS = (
    "A shop. Every result names its session_id: send it with later calls to keep the same cart."
    " A checkout may answer pending_approval, and then a person decides it elsewhere."
    " If it answers cart_changed, show the shopper that cart before you check out again."
)
_SESSION_ARGUMENT = {"type": "string", "description": "From an earlier result, to keep its cart"}


class McpEndpoint:
    """An ASGI application. `current` gives the home tenant, and a token names its own."""

    def __init__(self, current: Callable[[], JeolAI]) -> None:
        self._current = current

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        try:
            app, by = await sign_in(self._current(), headers)
            by.must_not_be_reviewer()
        except JeolError as error:
            return await respond(error)(scope, receive, send)
        # Off the event loop, which the first import would stall for every open page.
        await run_in_threadpool(import_module, "mcp")
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        transport = StreamableHTTPSessionManager(
            _server(app, by, headers),
            json_response=True,
            stateless=True,
            max_request_body_size=BODY_BYTES,
        )
        async with transport.run():
            return await transport.handle_request(scope, receive, send)


def _server(app: JeolAI, by: Caller, headers: Headers) -> "Server[Any]":
    from mcp import types
    from mcp.server import Server
    from mcp.shared.exceptions import MCPError

    def described(tool: Tool) -> types.Tool:
        spec, reads = tool.spec, tool.read_only
        hints = types.ToolAnnotations(
            title=spec.name.replace("_", " ").capitalize(),
            read_only_hint=reads,
            destructive_hint=not reads,
            idempotent_hint=reads,
            open_world_hint=False,
        )
        return types.Tool(
            name=spec.name,
            description=spec.description,
            input_schema=_schema(spec),
            annotations=hints,
        )

    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        tools = await run_in_threadpool(app.served_tools.tools)
        return types.ListToolsResult(tools=[described(tool) for tool in tools])

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        result = await run_in_threadpool(_call, app, by, headers, call.name, call.arguments or {})
        if result.get("error", {}).get("code") == "tool_not_allowed":
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {call.name:.128}", result)
        text = types.TextContent(type="text", text=json.dumps(result, ensure_ascii=False))
        return types.CallToolResult(
            content=[text], structured_content=result, is_error="error" in result
        )

    return Server(
        "jeolai",
        version=_version(),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


@cache
def _version() -> str:
    return version("jeolai")


def _schema(spec: ToolSpec) -> Json:
    fields = spec.parameters.get("properties", {}) | {"session_id": _SESSION_ARGUMENT}
    return spec.parameters | {"properties": fields}


def _call(app: JeolAI, by: Caller, headers: Headers, tool: str, arguments: Json) -> Json:
    own = {name: value for name, value in arguments.items() if name != "session_id"}
    try:
        named = _session_named(headers.get(SESSION_HEADER), arguments.get("session_id"))
        session_id, outcome = app.served_tools.call(by, tool, own, named, headers.get(ACTOR_HEADER))
    except JeolError as error:
        return error.as_json()
    result = outcome.as_json() if isinstance(outcome, JeolError) else outcome
    return result | {"session_id": session_id}


def _session_named(header: str | None, argument: object) -> str | None:
    """The header is the calling program's word, and its model cannot overrule it."""
    if not isinstance(argument, str | None):
        raise BadRequest("session_id: give a string.", code="invalid_arguments")
    if header and argument and argument != header:
        raise BadRequest("This connection is tied to another session.", code="wrong_session")
    return header or argument

"""The MCP client, on the official SDK. It is imported only when a server is configured.

Each exchange has a connection of its own. No shopper inherits another's MCP session, and there is
nothing to repair after a server restarts.
"""

import json
import logging
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from contextlib import AsyncExitStack
from typing import Any, TypeVar

import anyio
import httpx2
from mcp import Client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from mcp.types import (
    INVALID_PARAMS,
    METHOD_NOT_FOUND,
    CallToolResult,
    TextContent,
    TextResourceContents,
    Tool,
)

from jeolai_core.base.errors import JeolError, OutcomeUnknown
from jeolai_core.base.messages import Json, ToolCall
from jeolai_core.base.settings import environment
from jeolai_core.base.storable import storable_call, storable_text
from jeolai_core.tools.mcp.address import Address, OutsideError
from jeolai_core.tools.mcp.delivery import Delivery
from jeolai_core.tools.mcp.hosts import checked_url

T = TypeVar("T")
MAX_REPLY_BYTES = 4 * 2**20
MAX_PAGES = 20
MAX_TOOLS = 200
MAX_ERROR_CHARACTERS = 2_000
_SDK_LOGS = ("client", "mcp.client", "mcp.shared")


def list_tools(address: Address) -> list[Tool]:
    token = _token(address)

    async def work(client: Client) -> list[Tool]:
        tools: list[Tool] = []
        cursor, names = None, set[str]()
        for _ in range(MAX_PAGES):
            # An empty cursor is valid. A server that meant it as the end refuses it or starts over.
            try:
                page = await client.list_tools(cursor=cursor)
            except MCPError as error:
                if cursor == "" and error.code == INVALID_PARAMS:
                    break
                raise
            new = [tool for tool in page.tools if tool.name not in names]
            names.update(tool.name for tool in new)
            tools += [t for t in new if address.wanted is None or t.name in address.wanted]
            repeats = page.tools and not new
            if (cursor := page.next_cursor) is None or repeats or len(tools) >= MAX_TOOLS:
                break
        return tools[:MAX_TOOLS]

    tools = _run(_Connection(address, token), work)
    texts = (tool.model_dump_json(by_alias=True) for tool in tools)
    return [Tool.model_validate_json(_redacted(token, text)) for text in texts]


def call_tool(address: Address, name: str, arguments: Json, read_only: bool) -> Json:
    token = _token(address)
    connection = _Connection(address, token)

    async def work(client: Client) -> CallToolResult:
        try:
            return await client.call_tool(name, arguments)
        except MCPError as error:
            if error.code in (INVALID_PARAMS, METHOD_NOT_FOUND):
                connection.delivery.note_refusal()
            raise

    try:
        result = _run(connection, work)
    except JeolError as error:
        may_have_arrived = connection.delivery.give_up()
        if may_have_arrived and not read_only:
            raise OutcomeUnknown(error.message, code=error.code) from None
        raise
    parts = {key: storable_text(_redacted(token, text)) for key, text in _parts(result).items()}
    if result.is_error:  # An error is never stored and paged as a long result is, so it is cut.
        details = {key: _as_data(text[:MAX_ERROR_CHARACTERS]) for key, text in parts.items()}
        raise OutsideError("The outside tool reported an error.", code=None, **details)
    return {key: _as_data(text) for key, text in parts.items()}


def _parts(result: CallToolResult) -> dict[str, str]:
    """The text, and beside it the structured content where that says anything more."""
    blocks = (getattr(block, "resource", block) for block in result.content)
    texts = [
        block.text if isinstance(block, TextContent | TextResourceContents) else "[not text]"
        for block in blocks
    ]
    text, structured = "\n".join(texts), result.structured_content
    if structured is None or (texts and _repeats_the_text(structured, texts)):
        return {"content": text}
    data = json.dumps(structured, ensure_ascii=False)
    return {"content": text, "structured_content": data} if texts else {"content": data}


def _repeats_the_text(value: object, texts: list[str]) -> bool:
    """Servers wrap a value that is no object in `result`, and give each item of a list a text."""
    forms = [value]
    if isinstance(value, dict) and list(value) == ["result"]:
        forms.append(value["result"])
    readings = texts, [_parsed(text) for text in texts]
    return any(form in readings or [form] in readings for form in forms)


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _as_data(text: str) -> Json | str:
    """A JSON object is parsed, so that the grounding check can read its figures."""
    data = _parsed(text)
    if isinstance(data, dict) and storable_call(ToolCall("", "", data)).arguments:
        return data
    return text


def _token(address: Address) -> str | None:
    if not (name := address.token_env):
        return None
    if token := environment().get(name):
        return token
    raise OutsideError(f"The variable {name} is not set.", code="outside_no_token")


def _redacted(token: str | None, text: str) -> str:
    return text.replace(token, "[token]") if token else text


def _run(connection: "_Connection", work: Callable[[Client], Awaitable[T]]) -> T:
    """Runs on its own thread, so the timeout holds even in a DNS lookup or a slow disconnect."""
    for name in _SDK_LOGS:  # they would quote the server's own errors
        logging.getLogger(name).setLevel(logging.CRITICAL)
    answer: Future[T] = Future()
    address = connection.address

    async def exchange() -> None:
        with anyio.fail_after(address.timeout_s):
            async with AsyncExitStack() as stack:
                client = Client(await connection.transport(stack), validate_tool_results=False)
                answer.set_result(await work(await stack.enter_async_context(client)))

    def run() -> None:
        try:
            anyio.run(exchange)
        except Exception as error:
            if not answer.done():
                answer.set_exception(error)

    threading.Thread(target=run, name="mcp-exchange", daemon=True).start()
    try:
        return answer.result(address.timeout_s)
    except TimeoutError:
        late = f"The outside server did not answer within {address.timeout_s:g} s."
        raise connection.error or OutsideError(late, code="outside_timeout") from None
    except Exception:
        broken = "The outside server could not be reached, or gave no usable answer."
        raise connection.error or OutsideError(broken, code="outside_unavailable") from None


class _Connection:
    """The HTTP side of one exchange. It keeps the cause of a failure, which the SDK would wrap."""

    def __init__(self, address: Address, token: str | None) -> None:
        self.address, self.delivery = address, Delivery()
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.error: JeolError | None = None

    async def transport(self, stack: AsyncExitStack) -> Any:
        """Either transport follows a redirect only within the server's own origin."""
        url = self.address.url
        if self.address.transport == "sse":
            return sse_client(
                url, httpx_client_factory=self._http, max_sse_event_size=MAX_REPLY_BYTES
            )
        http = await stack.enter_async_context(self._http())
        return streamable_http_client(url, http_client=http, max_sse_event_size=MAX_REPLY_BYTES)

    def _http(
        self, headers: object = None, timeout: object = None, auth: object = None
    ) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            # Uncompressed, so that the bytes counted are the bytes held.
            headers=self._headers | {"Accept-Encoding": "identity"},
            timeout=None,
            event_hooks={"request": [self._check_request], "response": [self._check_response]},
        )

    async def _check_request(self, request: httpx2.Request) -> None:
        self.error = None
        self.delivery.watch(request)
        if (hosts := self.address.allowed_hosts) is not None:
            try:
                checked_url(f"{request.url.scheme}://{request.url.netloc.decode()}", hosts)
            except JeolError as refusal:
                self.error = refusal
                raise

    async def _check_response(self, response: httpx2.Response) -> None:
        self.delivery.note_response(response)
        if response.status_code in (401, 403):
            self.error = OutsideError("The outside server refused access.", code="outside_refused")
        elif response.is_redirect:
            message = "The outside server redirects elsewhere, and that is not followed."
            self.error = OutsideError(message, code="outside_redirect")
        response.headers.pop("content-encoding", None)
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _BoundedBody(response.stream, self)


class _BoundedBody(httpx2.AsyncByteStream):
    def __init__(self, body: httpx2.AsyncByteStream, connection: _Connection) -> None:
        self._body, self._connection = body, connection

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for piece in self._body:
            if (size := size + len(piece)) > MAX_REPLY_BYTES:
                message = f"The outside server's answer is over {MAX_REPLY_BYTES // 2**20} MB."
                self._connection.error = OutsideError(message, code="outside_too_large")
                raise self._connection.error
            yield piece

    async def aclose(self) -> None:
        await self._body.aclose()

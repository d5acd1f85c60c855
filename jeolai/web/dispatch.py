"""Sends each request to the API or to the pages, and gives a new browser its cookie."""

from urllib.parse import urlsplit

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from jeolai.api.failures import respond
from jeolai.site import current
from jeolai.site.cookies import read_caller, set_caller
from jeolai.web.sign_in import address_of, known_caller, sign_in_page
from jeolai_core import Caller, JeolAI, JeolError
from jeolai_core.base.errors import NotFound

PAGES = ("", "shop", "room", "lab", "arena")


class Dispatcher:
    def __init__(self, app: ASGIApp, api: FastAPI) -> None:
        self._pages, self._api = app, api
        paths = [*api.openapi()["paths"], api.docs_url, api.redoc_url, api.openapi_url]
        self._api_roots = {path.split("/")[1] for path in paths if path}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._pages(scope, receive, send)
        connection = HTTPConnection(scope)
        if self._is_for_api(connection):
            return await self._api(scope, receive, send)
        if not _from_own_page(connection):
            refusal = PlainTextResponse("Behind a proxy, start JeolAI with --public-url.", 403)
            answer = refusal if scope["type"] == "http" else WebSocketClose(1008)
            return await answer(scope, receive, send)
        # Shown an origin that it does not know, Streamlit would ask the internet for its address.
        del MutableHeaders(scope=scope)["origin"]
        if scope["type"] == "http" and scope["path"].strip("/") not in PAGES:
            return await self._not_a_page(Request(scope), receive, send)
        if scope.get("method") == "GET":
            return await self._page(Request(scope), receive, send)
        return await self._pages(scope, receive, send)

    def _is_for_api(self, connection: HTTPConnection) -> bool:
        """`/room` is both a route and a page. A browser that navigates there gets the page."""
        path, headers = connection.scope["path"], connection.headers
        if path.strip("/") in PAGES and "text/html" in headers.get("accept", ""):
            return "authorization" in headers and path.strip("/") in self._api_roots
        return connection.scope["type"] == "http" and path.split("/")[1] in self._api_roots

    async def _not_a_page(self, request: Request, receive: Receive, send: Send) -> None:
        """Streamlit answers a path that nothing serves with its own page, or a POST with 405."""
        scope, is_unknown = request.scope, False

        async def send_if_known(message: Message) -> None:
            nonlocal is_unknown
            if "status" in message and isinstance(scope.get("endpoint"), StaticFiles):
                kind = Headers(raw=message["headers"]).get("content-type", "")
                is_unknown = kind.startswith("text/html") or message["status"] == 405
            if not is_unknown:
                await send(message)

        await self._pages(scope, receive, send_if_known)
        if is_unknown:
            answer = sign_in_page if "text/html" in request.headers.get("accept", "") else respond
            await answer(NotFound("There is nothing at this address."))(scope, receive, send)

    async def _page(self, request: Request, receive: Receive, send: Send) -> None:
        app = current().app
        try:
            extra = Response(headers=await run_in_threadpool(_page_headers, app))
            if not await run_in_threadpool(known_caller, request):
                set_caller(app, request, extra, await run_in_threadpool(_newcomer, request))
        except JeolError as error:
            return await sign_in_page(error)(request.scope, receive, send)
        del extra.headers["content-length"]

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *extra.raw_headers]
            await send(message)

        return await self._pages(request.scope, receive, send_with_headers)


def _page_headers(app: JeolAI) -> dict[str, str]:
    """Even if an image got into a reply, only one from the catalog's own hosts could load."""
    sources = " ".join(["'self' data: blob:", *app.status().config.catalog.stored.picture_origins])
    return {
        "Content-Security-Policy": f"img-src {sources}; frame-ancestors 'self'",
        "Referrer-Policy": "same-origin",
    }


def _newcomer(request: Request) -> Caller:
    app = current().app
    earlier = read_caller(app, request.cookies)
    successor = earlier and app.sign_in.successor(earlier)
    return successor or Caller("attendee", app.sign_in.join(address_of(request)).actor)


def _from_own_page(connection: HTTPConnection) -> bool:
    """Another site must not be able to use a visitor's cookie."""
    origin = connection.headers.get("origin")
    own = (connection.headers.get("host"), urlsplit(current().attendee_url).netloc)
    return origin is None or origin.partition("://")[2] in own

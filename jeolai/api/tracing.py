"""Hands a request's W3C trace headers to the turn that it starts."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from jeolai_core.app.hosting.telemetry.trace_headers import HEADERS, continue_trace


class CallersTrace:
    """They are only carried here. They are parsed if and when the turn is exported."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "traceparent" not in (headers := Headers(scope=scope)):
            return await self._app(scope, receive, send)
        with continue_trace({name: ",".join(headers.getlist(name)) for name in HEADERS}):
            return await self._app(scope, receive, send)

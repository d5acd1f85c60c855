"""The HTTP API and the MCP server, with no pages."""

import asyncio
import signal
import socket
import sys

import uvicorn
from starlette.routing import Route

from jeolai.api import create_api
from jeolai.mcp_server import McpEndpoint
from jeolai.site import addresses
from jeolai.web import banner
from jeolai.web.tuning import tune_for_a_room, tune_for_the_start
from jeolai_core import Settings, open_app
from jeolai_core.base.errors import SetupError

KEEP_ALIVE_S = 650
"""Longer than a load balancer's, which would otherwise reuse a connection as it closes."""


def serve_api(settings: Settings, host: str, port: int) -> None:
    """At SIGTERM, uvicorn answers the open requests and passes the signal on. Then turns drain."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    tune_for_the_start()
    with _listening(host, port) as listener, open_app(settings, folder="own") as app:
        api = create_api()
        api.state.jeolai = app
        api.router.routes.append(Route("/mcp", McpEndpoint(lambda: app)))
        config = uvicorn.Config(api, log_level="warning", timeout_keep_alive=KEEP_ALIVE_S)

        async def run() -> None:
            tune_for_a_room()
            url = settings.public_url or addresses.room_url(host, listener.getsockname()[1])
            banner.api_started(app, url)
            await uvicorn.Server(config).serve([listener])

        asyncio.run(run())


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]  # the rest repeats the address
        raise SetupError(f"Cannot listen on {host}, port {port}: {cause}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

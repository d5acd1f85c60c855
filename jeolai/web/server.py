"""Everything that `st.App` needs to serve JeolAI."""

import asyncio
import os
import signal
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from types import FrameType
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Route, WebSocketRoute

from jeolai import site
from jeolai.api import create_api
from jeolai.mcp_server import McpEndpoint
from jeolai.site import addresses
from jeolai.web import assets, banner, push, sign_in, tabs
from jeolai.web.dispatch import Dispatcher
from jeolai.web.tuning import send_without_delay, tune_for_a_room, tune_for_the_start
from jeolai_core import JeolError, Settings, open_app
from jeolai_core.base.settings import read_settings

INTERRUPTED = 130


def hosting(settings: Settings | None = None, open_browser: bool = True) -> dict[str, Any]:
    """The keyword arguments for `st.App`. Nothing is opened until the server starts."""
    api = create_api()

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        tune_for_the_start()
        send_without_delay(st.get_option("server.port"))
        host, port = st.get_option("server.address") or "", st.get_option("server.port")
        try:
            app = open_app(settings or read_settings(), folder="own")
            public = app.settings.public_url
            if public or not addresses.is_loopback(host):
                app.sign_in.require_room_code()
            link = banner.instructor_link(app, public or addresses.local_url(host, port))
        except JeolError as error:
            banner.cannot_start(error)
            os._exit(1)  # an exception here would bury the message under uvicorn's traceback
        with app:
            tune_for_a_room()
            site.serve(site.Site(app, public or addresses.room_url(host, port)))
            api.state.jeolai = app
            banner.started(site.current(), link)
            if open_browser and _has_screen():
                threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
            _stop_at_second_interrupt()
            yield

    return {
        "lifespan": lifespan,
        "middleware": [Middleware(Dispatcher, api=api), Middleware(tabs.TabLimit)],
        "routes": [
            Route("/enter", sign_in.enter),
            Route("/join", sign_in.join, methods=["GET", "POST"], max_body_size=sign_in.FORM_BYTES),
            Route(tabs.NO_COOKIE, tabs.no_cookie),
            Route(tabs.TOO_MANY_TABS, tabs.too_many_tabs),
            Route("/pictures/{tint:int}/{drawing}.svg", assets.picture),
            Route("/source/{name}", assets.source),
            Route("/mcp", McpEndpoint(lambda: site.current().app)),
            WebSocketRoute("/live", push.live),
        ],
    }


def _stop_at_second_interrupt() -> None:
    """A slow model can hold up the stop for minutes. The next start settles a call that is cut."""
    stop_gently, loop = signal.getsignal(signal.SIGINT), asyncio.get_running_loop()
    if not callable(stop_gently) or threading.current_thread() is not threading.main_thread():
        return

    def first(number: int, frame: FrameType | None) -> None:
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
        loop.call_soon_threadsafe(banner.stopping)
        stop_gently(number, frame)

    signal.signal(signal.SIGINT, first)


def _has_screen() -> bool:
    """Without one, a text browser would take over the terminal and spend the link."""
    headless = any(argument.startswith("--server.headless") for argument in sys.argv)
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return not headless and (sys.platform != "linux" or bool(display))

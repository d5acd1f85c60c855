"""Limits the WebSockets of one cookie, since each change redraws every tab of its person."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from jeolai.site import current
from jeolai.site.cookies import read_caller
from jeolai.web.pace import Pace, is_request
from jeolai.web.sign_in import address_of, notice_page
from jeolai_core import Caller
from jeolai_core.base.errors import NotSignedIn, RateLimited

MOST_TABS = {"attendee": 20, "instructor": 50}
CHANNELS_PER_TAB = 2
"""Sockets to `/live`. The room page follows the room, and one person in it."""
SILENT_S = 10
"""A page on screen speaks every 5 s, and gives up on a connection after 12 s."""
MOST_TOLD = 5
TELLING_S = 5
"""How long a refused socket stays open. Beyond `MOST_TOLD` of them, the handshake fails."""
NO_COOKIE, TOO_MANY_TABS = "/no-cookie", "/too-many-tabs"

Owner = tuple[str | None, ...]


@dataclass(eq=False)
class _Socket:
    end: asyncio.Timeout = field(default_factory=lambda: asyncio.timeout(None))
    heard_at: float = field(default_factory=time.monotonic)

    def give_way(self) -> None:
        if not self.end.expired():
            self.end.reschedule(0)


class TabLimit:
    """At the limit a silent socket gives way, since it may be dead. If none is, the new one does.

    A tab that gives way, or has no cookie, is sent to a plain page and so stops reconnecting.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._open: dict[Owner, set[_Socket]] = {}
        self._pace = Pace()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await self._app(scope, receive, send)
        connection, is_tab = HTTPConnection(scope), scope["path"] != "/live"
        if not (caller := read_caller(current().app, connection.cookies)):
            return await self._refuse(address_of(connection), NO_COOKIE, scope, receive, send)
        owner = "tabs" if is_tab else "channels", caller.role, caller.actor_id
        most = MOST_TABS[caller.role] * (1 if is_tab else CHANNELS_PER_TAB)
        if not (self._pace.allows(caller) and self._make_room(owner, most)):
            return await self._refuse(caller.actor_id, TOO_MANY_TABS, scope, receive, send)
        gave_way = await self._serve(caller, owner, scope, receive, send)
        return await _send_away(TOO_MANY_TABS, receive, send) if gave_way and is_tab else None

    async def _refuse(
        self, whose: str | None, page: str, scope: Scope, receive: Receive, send: Send
    ) -> None:
        owner = "refused", whose
        if scope["path"] == "/live" or len(self._open.get(owner, ())) >= MOST_TOLD:
            await WebSocketClose(1008)(scope, receive, send)
            return
        with self._counted(owner), suppress(OSError):
            await receive()
            protocol = next(iter(scope["subprotocols"]), None)
            await send({"type": "websocket.accept", "subprotocol": protocol})
            await _send_away(page, receive, send)

    def _make_room(self, owner: Owner, most: int) -> bool:
        sockets = self._open.get(owner, set())
        if len(sockets) >= most:
            quietest = min(sockets, key=lambda socket: socket.heard_at)
            if time.monotonic() - quietest.heard_at < SILENT_S:
                return False
            sockets.remove(quietest)
            quietest.give_way()
        return True

    async def _serve(
        self, caller: Caller, owner: Owner, scope: Scope, receive: Receive, send: Send
    ) -> bool:
        """Whether it ended by giving way: to another socket, or because it asked too often."""

        async def hear() -> Message:
            message = await receive()
            socket.heard_at = time.monotonic()
            if is_request(message) and not self._pace.allows(caller):
                socket.give_way()
                await asyncio.Event().wait()  # until that cancels it
            return message

        with self._counted(owner) as socket, suppress(TimeoutError):
            async with socket.end:
                await self._app(scope, hear, send)
        return socket.end.expired()

    @contextmanager
    def _counted(self, owner: Owner) -> Iterator[_Socket]:
        self._open.setdefault(owner, set()).add(socket := _Socket())
        try:
            yield socket
        finally:
            if rest := self._open.pop(owner, set()) - {socket}:
                self._open[owner] = rest


async def _send_away(page: str, receive: Receive, send: Send) -> None:
    """Streamlit's own message for signing in makes a browser load another address."""
    message = ForwardMsg()
    message.auth_redirect.url = page
    with suppress(TimeoutError, OSError, RuntimeError):  # the browser has gone, or takes nothing
        async with asyncio.timeout(TELLING_S):
            await send({"type": "websocket.send", "bytes": message.SerializeToString()})
            while (await receive())["type"] != "websocket.disconnect":
                continue


def no_cookie(_: Request) -> Response:
    return notice_page(NotSignedIn("This page needs its cookie. Allow cookies, then try again."))


def too_many_tabs(_: Request) -> Response:
    message = (
        "You have too many JeolAI tabs open, or they redraw too often. "
        "Close some, wait a moment, then try again. Your chat is kept."
    )
    return notice_page(RateLimited(message))

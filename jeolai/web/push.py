"""The push channel. An open page holds one WebSocket, and hears of changes instead of polling.

A frame may have three things:

- `draft`: a running turn as finished HTML, so that streaming reruns no script.
- `screen`: for the shop page, what has changed on it. See `ui/screen.py`.
- `changed`: for any other page, a bare nudge to rerun the part that is out of date.
"""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from jeolai.site import current
from jeolai.site.cookies import read_caller
from jeolai.ui.chat_markup import drafts_html
from jeolai.ui.screen import Screen
from jeolai.ui.trace_markup import path_html, trace_html
from jeolai_core import JeolError
from jeolai_core.app.updates import Subscription
from jeolai_core.base.events import ROOM, Draft, Topic

GATHER_S = 0.01
"""One commit can announce several changes. They should make one redraw."""
DRAFT_GAP_S = 0.07
ROOM_GAP_S = 1.0
HEARTBEAT_S = 5
"""A page that hears nothing for longer takes its connection for cut."""
_readers = ThreadPoolExecutor(2, "screens")
"""Few, because a change for the whole room would otherwise start a thread for each page."""


async def live(socket: WebSocket) -> None:
    """`/live?session=ID` follows one session. Without an id, the instructor follows the room.

    `&lines=N` asks for the shop page's screen, with that many lines of the chat.
    """
    app, subject = current().app, socket.query_params.get("session", ROOM)
    if not (caller := read_caller(app, socket.cookies)):
        return await socket.close(1008)
    try:
        subscription = await run_in_threadpool(app.updates.subscribe, caller, subject)
    except JeolError:
        return await socket.close(1008)
    lines = socket.query_params.get("lines", "")
    is_shop = lines.isdecimal() and len(lines) < 7
    screen = Screen(app, caller, subject, int(lines)) if is_shop else None
    await socket.accept()
    sender = asyncio.create_task(_send_changes(socket, subscription, screen))
    try:
        while (await socket.receive())["type"] != "websocket.disconnect":
            continue
    finally:
        sender.cancel()


async def _send_changes(
    socket: WebSocket, subscription: Subscription, screen: Screen | None
) -> None:
    is_room = subscription.subject == ROOM
    loop, changed = asyncio.get_running_loop(), asyncio.Event()
    # Something may have happened between the page being drawn and this socket opening.
    topics: set[Topic] = {"draft", "session"}
    changed.set()

    def note(topic: Topic) -> None:
        topics.add(topic)
        changed.set()

    def hear(topic: Topic) -> None:
        if not is_room or topic != "draft":
            loop.call_soon_threadsafe(note, topic)

    with subscription.watching(hear), suppress(WebSocketDisconnect, RuntimeError):
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_S):
                    await changed.wait()
            await asyncio.sleep(GATHER_S)
            changed.clear()
            heard = topics.copy()
            topics.clear()
            frame: dict[str, object] = {"changed": bool(heard - {"draft"})}
            if screen and frame["changed"]:
                frame = await loop.run_in_executor(_readers, _screen_frame, screen, heard)
            frame["draft"] = _draft_frame(subscription.drafts()) if "draft" in heard else None
            await socket.send_json(frame)
            if heard:
                await asyncio.sleep(ROOM_GAP_S if is_room else DRAFT_GAP_S)


def _screen_frame(screen: Screen, heard: set[Topic]) -> dict[str, object]:
    try:
        return {"changed": False, "screen": screen.news(only_spend="session" not in heard)}
    except JeolError:  # the page's own run says why
        screen.forget()
        return {"changed": True, "screen": None}


def _draft_frame(drafts: Sequence[Draft]) -> dict[str, object] | None:
    if not drafts or not drafts[0].turn:
        return None
    steps = list(drafts[0].steps)
    places = {"chat": drafts_html(drafts), "path": path_html(steps), "trace": trace_html(steps)}
    return {"turn": drafts[0].turn, **places}

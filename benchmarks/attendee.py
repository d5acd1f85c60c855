"""An attendee without a browser: it speaks Streamlit's WebSocket protocol and the push channel.

It asks of the server what Streamlit's page, live.js and outbox.js ask, and does no drawing. It
fetches no scripts or pictures, and leaves out the one nudge of a page that nobody has touched.
"""

import asyncio
import json
import time
from collections.abc import Coroutine
from typing import Any

import httpx2
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

PATIENCE_S = 120
HEARTBEAT_S, SLIDER_WAIT_S, OVERDUE_S = 5, 1, 3
"""As in live.js and outbox.js."""
CACHED_MESSAGES = 8


def new_cookie(url: str) -> str:
    return httpx2.get(url, trust_env=False, timeout=60).headers["set-cookie"].split(";")[0]


class Attendee:
    def __init__(self, url: str, cookie: str, page: str = "", query: str = "") -> None:
        self.cookie, self._address = cookie, (page, query)
        self._url, self._headers = url.replace("http", "ws", 1), {"Cookie": cookie}
        self._widgets: dict[str, tuple[str, str]] = {}
        self._cache: dict[str, ForwardMsg] = {}
        self._page, self._turn = "", 1
        self._drawn: dict[str, Any] | None = None
        """What the shop page says that it has drawn. Other pages, and older versions, say none."""
        self._screen: dict[str, Any] = {}
        self._unpainted = ""
        self._outbox: list[dict[str, Any]] = []
        self._draft_turn, self._is_running = 0, False
        self._slider: tuple[str, float] | None = None
        self._wanted: tuple[str, asyncio.Future[float]] | None = None
        self._moved: asyncio.Future[float] | None = None
        self._finished = asyncio.Event()
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self.session_id = ""
        self.runs = 0
        """Of the whole page."""
        self.errors: list[str] = []

    async def open(self) -> None:
        self._stream = await self._connect("/_stcore/stream", subprotocols=["streamlit"])
        self._start("page", self._read_page())
        await self.redraw()
        await self.show()

    async def show(self) -> None:
        lines = f"&lines={self._drawn['lines']}" if self._drawn else ""
        self._live = await self._connect(f"/live?session={self.session_id}{lines}")
        self._start("pushes", self._read_pushes())

    async def hide(self) -> None:
        self._tasks["pushes"].cancel()
        self._screen = {}
        await self._live.close()

    async def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(self._stream.close(), self._live.close())

    async def redraw(self) -> float:
        """Run the whole page, and return the seconds that it took."""
        self._finished.clear()
        started = time.perf_counter()
        await self._stream.send(self._rerun().SerializeToString())
        await asyncio.wait_for(self._finished.wait(), PATIENCE_S)
        return time.perf_counter() - started

    async def send(self, text: str) -> None:
        widget_id, fragment = self._widgets["chat_input"]
        message = self._rerun(fragment)
        message.rerun_script.widget_states.widgets.add(id=widget_id).chat_input_value.data = text
        if not self._address[0]:
            kept = {"session": self.session_id, "turn": self._turn, "text": text, "overdue": False}
            self._outbox.append({"id": int(time.time() * 1000), **kept})
            self._start("outbox", self._chase_outbox())
        await self._stream.send(message.SerializeToString())

    async def press(self, label: str, typed: str | None = None) -> None:
        """A button. `typed` is what its form's text area holds."""
        message = self._rerun()
        widgets = message.rerun_script.widget_states.widgets
        widgets.add(id=self._widgets[label][0], trigger_value=True)
        if typed is not None:
            widgets.add(id=self._widgets["text_area"][0], string_value=typed)
        await self._stream.send(message.SerializeToString())

    def sees(self, text: str) -> asyncio.Future[float]:
        """The moment at which the page next shows this text, other than in a running turn."""
        self._wanted = text, asyncio.get_running_loop().create_future()
        return self._wanted[1]

    def slider_moves(self) -> asyncio.Future[float]:
        self._moved = asyncio.get_running_loop().create_future()
        return self._moved

    def _start(self, name: str, work: Coroutine[None, None, None]) -> None:
        if earlier := self._tasks.get(name):
            earlier.cancel()
        self._tasks[name] = asyncio.create_task(work)

    def _connect(self, path: str, **options: object) -> connect:
        return connect(
            self._url + path,
            additional_headers=self._headers,
            max_size=None,
            proxy=None,
            ping_interval=None,
            **options,
        )

    def _rerun(self, fragment: str = "") -> BackMsg:
        message = BackMsg()
        rerun = message.rerun_script
        rerun.page_script_hash, rerun.fragment_id = self._page, fragment
        rerun.page_name, rerun.query_string = self._address
        rerun.cached_message_hashes.extend(self._cache)
        if self._slider:
            slider_id, value = self._slider
            rerun.widget_states.widgets.add(id=slider_id).double_array_value.data.append(value)
        return message

    async def _trigger(self, event: str, value: object) -> None:
        widget_id, fragment = self._widgets["bidi_component"]
        message = self._rerun(fragment)
        message.rerun_script.widget_states.widgets.add(
            id=f"$$STREAMLIT_INTERNAL_KEY_{widget_id}__events",
            json_trigger_value=json.dumps([{"event": event, "value": value}]),
        )
        await self._stream.send(message.SerializeToString())

    async def _read_pushes(self) -> None:
        async for text in self._live:
            frame = json.loads(text)
            must_nudge = frame["changed"]
            if frame["draft"]:
                self._draft_turn = frame["draft"]["turn"]
            if news := frame.get("screen"):
                rows = (row for rows in news.pop("parts").values() for row in rows)
                self._unpainted += "".join(row for row in rows if isinstance(row, str))
                self._screen |= news
                if news.get("widgets") in (None, self._drawn["widgets"]):
                    self._paint()
                    must_nudge = "widgets" in news and self._outbox
                else:
                    must_nudge = True
            if must_nudge:
                await self._trigger("changed", self._outbox)

    def _paint(self) -> None:
        self._see(self._unpainted)
        self._unpainted, self._turn, asked = "", self._screen["turn"], self._screen["asked"]
        if asked and [each["text"] for each in self._outbox] == [asked["text"]]:
            self._outbox = []
        self._start("slider", self._follow_slider())

    async def _chase_outbox(self) -> None:
        """A message that is neither confirmed nor seen running makes the page ask every second."""
        quiet_s = 0
        while self._outbox:
            await asyncio.sleep(1)
            quiet_s = 0 if self._draft_turn == self._turn else quiet_s + 1
            if self._outbox and quiet_s > OVERDUE_S and not self._is_running:
                await self._trigger("changed", [each | {"overdue": True} for each in self._outbox])

    async def _follow_slider(self) -> None:
        await asyncio.sleep(SLIDER_WAIT_S)
        if self._screen and self._screen["slider"] != self._drawn["slider"]:
            await self._trigger("moved", True)

    async def _read_page(self) -> None:
        while True:
            try:
                async with asyncio.timeout(HEARTBEAT_S):
                    message = ForwardMsg.FromString(await self._stream.recv())
            except TimeoutError:
                await self._stream.send(BackMsg(app_heartbeat=True).SerializeToString())
                continue
            match (message := self._through_cache(message)).WhichOneof("type"):
                case "session_status_changed":
                    self._is_running = message.session_status_changed.script_is_running
                case "navigation":
                    self._page = message.navigation.page_script_hash
                case "script_finished" if message.script_finished == message.FINISHED_SUCCESSFULLY:
                    self.runs += 1
                    self._finished.set()
                case "delta":
                    await self._read_element(message)

    def _through_cache(self, message: ForwardMsg) -> ForwardMsg:
        """Streamlit sends only the hash of a large element that the page says it has."""
        if message.ref_hash:
            message = self._cache.pop(message.ref_hash, message)
        if message.metadata.cacheable:
            self._cache[message.hash] = message
            self._cache = dict(list(self._cache.items())[-CACHED_MESSAGES:])
        return message

    async def _read_element(self, message: ForwardMsg) -> None:
        element = message.delta.new_element
        kind = element.WhichOneof("type")
        if kind in ("chat_input", "bidi_component", "text_area", "button"):
            name = element.button.label or kind
            self._widgets[name] = getattr(element, kind).id, message.delta.fragment_id
        if kind == "bidi_component":
            await self._follow(json.loads(element.bidi_component.json))
        if kind == "slider":
            before, self._slider = self._slider, (element.slider.id, element.slider.default[0])
            if self._moved and not self._moved.done() and before[1] != self._slider[1]:
                self._moved.set_result(time.perf_counter())
        if kind in ("exception", "alert"):
            self.errors.append(str(element)[-300:])
        html = element.html.body
        if html.startswith('<div data-live="chat"'):
            self._turn, confirmed = (
                int(html.partition(f'data-{name}="')[2].partition('"')[0] or 0)
                for name in ("turn", "confirmed")
            )
            self._outbox = [each for each in self._outbox if each["id"] > confirmed]
        self._see(html)

    async def _follow(self, data: dict[str, Any]) -> None:
        self.session_id = data["session"]
        if not data.get("drawn"):  # another component, page or version
            return
        before, self._drawn = self._drawn, data["drawn"]
        if self._screen:
            self._paint()
            if self._drawn["widgets"] not in (before["widgets"], self._screen["widgets"]):
                await self._trigger("changed", self._outbox)

    def _see(self, html: str) -> None:
        if 'class="said notice error"' in html:
            self.errors.append(html[-300:])
        if self._wanted and self._wanted[0] in html and not self._wanted[1].done():
            self._wanted[1].set_result(time.perf_counter())

"""An attendee without a browser: it speaks Streamlit's WebSocket protocol and the push channel.

It does what the page's own JavaScript does, and no drawing.
"""

import asyncio
import json
import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

PATIENCE_S = 120


class Attendee:
    def __init__(self, url: str, cookie: str, page: str = "", query: str = "") -> None:
        self.cookie, self._address = cookie, (page, query)
        self._url, self._headers = url.replace("http", "ws", 1), {"Cookie": cookie}
        self._widgets: dict[str, tuple[str, str]] = {}
        self._page = ""
        self._wanted: tuple[str, asyncio.Future[float]] | None = None
        self._finished = asyncio.Event()
        self.session_id = ""
        self.errors: list[str] = []

    async def open(self) -> None:
        self._stream = await self._connect("/_stcore/stream", subprotocols=["streamlit"])
        self._tasks = [asyncio.create_task(self._read_page())]
        await self.redraw()
        self._live = await self._connect(f"/live?session={self.session_id}")
        self._tasks.append(asyncio.create_task(self._read_pushes()))

    async def close(self) -> None:
        for task in self._tasks:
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
        """The moment at which the page itself, not a pushed draft, next draws this text."""
        self._wanted = text, asyncio.get_running_loop().create_future()
        return self._wanted[1]

    def _connect(self, path: str, **options: object) -> connect:
        return connect(
            self._url + path, additional_headers=self._headers, max_size=None, proxy=None, **options
        )

    def _rerun(self, fragment: str = "") -> BackMsg:
        message = BackMsg()
        message.rerun_script.page_script_hash = self._page
        message.rerun_script.page_name, message.rerun_script.query_string = self._address
        message.rerun_script.fragment_id = fragment
        return message

    async def _read_pushes(self) -> None:
        async for frame in self._live:
            if json.loads(frame)["changed"]:
                widget_id, fragment = self._widgets["bidi_component"]
                message = self._rerun(fragment)
                message.rerun_script.widget_states.widgets.add(
                    id=f"$$STREAMLIT_INTERNAL_KEY_{widget_id}__events",
                    json_trigger_value='[{"event": "changed", "value": true}]',
                )
                await self._stream.send(message.SerializeToString())

    async def _read_page(self) -> None:
        async for frame in self._stream:
            message = ForwardMsg.FromString(frame)
            match message.WhichOneof("type"):
                case "navigation":
                    self._page = message.navigation.page_script_hash
                case "script_finished" if message.script_finished == message.FINISHED_SUCCESSFULLY:
                    self._finished.set()
                case "delta":
                    self._read_element(message)

    def _read_element(self, message: ForwardMsg) -> None:
        element = message.delta.new_element
        kind = element.WhichOneof("type")
        if kind in ("chat_input", "bidi_component", "text_area", "button"):
            name = element.button.label or kind
            self._widgets[name] = getattr(element, kind).id, message.delta.fragment_id
        if kind == "bidi_component":
            self.session_id = json.loads(element.bidi_component.json)["session"]
        html = element.html.body
        if kind in ("exception", "alert") or 'class="said notice error"' in html:
            self.errors.append(str(element)[-300:])
        if self._wanted and self._wanted[0] in html and not self._wanted[1].done():
            self._wanted[1].set_result(time.perf_counter())

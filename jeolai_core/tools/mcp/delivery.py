"""Whether a tool call reached its MCP server, which decides what a missing answer means."""

import json
import threading
from typing import Any

import httpx2


class Delivery:
    """Follows the `tools/call` requests of one exchange. The exchange runs on another thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._given_up = False
        self._sent = 0
        """The calls sent, less those that the server refused."""

    def watch(self, request: httpx2.Request) -> None:
        if _is_tool_call(request):
            request.extensions["trace"] = self._on_event

    def note_response(self, response: httpx2.Response) -> None:
        """A 5xx is no refusal: a gateway gives one when the server behind it is slow."""
        is_refusal = response.is_client_error or response.status_code in (307, 308)
        if is_refusal and _is_tool_call(response.request):
            self.note_refusal()

    def note_refusal(self) -> None:
        with self._lock:
            self._sent = max(0, self._sent - 1)

    def give_up(self) -> bool:
        """Send nothing from now on, and return whether the server may already have the call."""
        with self._lock:
            self._given_up = True
            return self._sent > 0

    async def _on_event(self, event: str, info: dict[str, Any]) -> None:
        # The method leaves out the CONNECT that opens a tunnel through a proxy.
        if event.endswith("send_request_body.started") and info["request"].method == b"POST":
            with self._lock:
                if self._given_up:
                    raise TimeoutError
                self._sent += 1


def _is_tool_call(request: httpx2.Request) -> bool:
    return request.method == "POST" and json.loads(request.read()).get("method") == "tools/call"

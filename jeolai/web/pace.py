"""Limits how often one attendee's tabs ask for a redraw, since the room's runs share one core."""

import time

from starlette.types import Message
from streamlit.proto.BackMsg_pb2 import BackMsg

from jeolai_core import Caller

AT_ONCE = 300
PER_SECOND = 4
"""After those. A person's own clicks stay well under it."""
_HEARTBEAT = BackMsg(app_heartbeat=True).SerializeToString()


def is_request(message: Message) -> bool:
    return bool(message["type"] == "websocket.receive" and message.get("bytes") != _HEARTBEAT)


class Pace:
    """A token bucket for each attendee."""

    def __init__(self) -> None:
        self._full_at: dict[str | None, float] = {}

    def allows(self, caller: Caller) -> bool:
        """Count one request or new socket, if there is room for it."""
        if caller.role != "attendee":
            return True
        now = time.monotonic()
        full_at = max(self._full_at.get(caller.actor_id, now), now) + 1 / PER_SECOND
        if full_at - now > AT_ONCE / PER_SECOND:
            return False
        self._full_at[caller.actor_id] = full_at
        return True

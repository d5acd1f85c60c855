"""Bounds on waiting work, so that overload gets a quick refusal."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from jeolai_core.base.errors import Overloaded

MOST_WAITING = 400
"""Above a room of 300 in which everyone sends at once."""
LONGEST_WAIT_S = 45
"""For a place at the model, or in a queue that stands still. Most proxies allow a minute."""


class Capacity:
    """Counts the work that is under way in this process."""

    def __init__(self) -> None:
        self._lock, self._taken = threading.Lock(), 0

    @contextmanager
    def take(self, working: int = 0) -> Iterator[None]:
        """There is room for so many that are working, and for `MOST_WAITING` more."""
        with self._lock:
            if self._taken >= working + MOST_WAITING:
                raise Overloaded("Too many messages are waiting. Try again in a moment.")
            self._taken += 1
        try:
            yield
        finally:
            with self._lock:
                self._taken -= 1

"""Limits the provider calls that are under way."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from jeolai_core.base import capacity
from jeolai_core.base.errors import Overloaded


class FairQueue:
    """Those who wait take turns, however many calls each of them has."""

    def __init__(self) -> None:
        self._limit = 1
        self._lock = threading.Lock()
        self._running = 0
        self._waiting: dict[str, deque[threading.Event]] = {}

    @contextmanager
    def place(self, actor: str, limit: int, on_wait: Callable[[], None]) -> Iterator[None]:
        admitted = threading.Event()
        with self._lock:
            self._limit = limit
            self._waiting.setdefault(actor, deque()).append(admitted)
            self._admit()
        try:
            if not admitted.is_set():
                on_wait()
            if not admitted.wait(capacity.LONGEST_WAIT_S):
                raise Overloaded("The model is too busy to answer. Try again in a moment.")
            yield
        finally:
            self._leave(actor, admitted)

    def _leave(self, actor: str, admitted: threading.Event) -> None:
        with self._lock:
            if admitted.is_set():
                self._running -= 1
                self._admit()
            else:
                self._waiting[actor].remove(admitted)
                if not self._waiting[actor]:
                    del self._waiting[actor]

    def _admit(self) -> None:
        while self._waiting and self._running < self._limit:
            actor = next(iter(self._waiting))
            calls = self._waiting.pop(actor)
            calls.popleft().set()
            self._running += 1
            if calls:
                self._waiting[actor] = calls  # to the back of the line

"""Limits the provider calls that are under way."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager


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
            admitted.wait()
            yield
        finally:
            admitted.wait()
            with self._lock:
                self._running -= 1
                self._admit()

    def _admit(self) -> None:
        while self._waiting and self._running < self._limit:
            actor = next(iter(self._waiting))
            calls = self._waiting.pop(actor)
            calls.popleft().set()
            self._running += 1
            if calls:
                self._waiting[actor] = calls  # to the back of the line

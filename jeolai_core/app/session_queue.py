"""Runs each session's turns in order."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
MOST_TURNS_AT_ONCE = 1000


class SessionQueue:
    """Runs each session's turns one at a time, in order, on threads that outlive any page."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._queues: dict[str, deque[Callable[[], None]]] = {}
        self._workers = ThreadPoolExecutor(MOST_TURNS_AT_ONCE, thread_name_prefix="turn")

    def submit(self, session_id: str, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        # Marked as running at once, so that a caller who leaves cannot cancel an accepted turn.
        future.set_running_or_notify_cancel()
        context = copy_context()  # it carries the caller's trace

        def job() -> None:
            try:
                future.set_result(context.run(work))
            except Exception as error:
                future.set_exception(error)

        with self._lock:
            if session_id not in self._queues:
                self._workers.submit(self._drain, session_id)
                self._queues[session_id] = deque()
            self._queues[session_id].append(job)
        return future

    def close(self) -> None:
        """Let every accepted turn finish."""
        self._workers.shutdown()

    def _drain(self, session_id: str) -> None:
        while True:
            with self._lock:
                if not self._queues[session_id]:
                    del self._queues[session_id]
                    return
                job = self._queues[session_id].popleft()
            job()


class Inline(SessionQueue):
    """Runs a turn on its caller's thread, for a store that has one caller."""

    def submit(self, session_id: str, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(work())
        return future

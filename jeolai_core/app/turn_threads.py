"""Where turns run."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")


class TurnThreads:
    """A thread for each turn, which outlives any page. The caller bounds their number."""

    def __init__(self) -> None:
        self._workers = ThreadPoolExecutor(sys.maxsize, thread_name_prefix="turn")

    def submit(self, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        # Marked as running at once, so that a caller who leaves cannot cancel an accepted turn.
        future.set_running_or_notify_cancel()

        def job() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        self._workers.submit(copy_context().run, job)  # the context carries the caller's trace
        return future

    def close(self) -> None:
        """Let every accepted turn finish."""
        self._workers.shutdown()


class Inline(TurnThreads):
    """Runs a turn on its caller's thread, for a store that has one caller."""

    def submit(self, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(work())
        return future

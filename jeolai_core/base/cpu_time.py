"""The CPU time of this thread's own work, for limits on what a rule may use."""

import gc
import threading
import time


class _Collecting(threading.local):
    """A garbage collection runs on whichever thread sets it off, and can take half a second."""

    seconds = 0.0
    started = 0.0

    def note(self, phase: str, _: dict[str, int]) -> None:
        if phase == "start":
            self.started = time.thread_time()
        else:
            self.seconds += time.thread_time() - self.started


_collecting = _Collecting()
gc.callbacks.append(_collecting.note)


def cpu_time() -> float:
    """In seconds, without garbage collections. Only the difference of two readings has meaning."""
    return time.thread_time() - _collecting.seconds

"""Whether a turn tries a failed model call again, and after how long."""

import random
from dataclasses import dataclass

from jeolai_core.models.protocol import Fault

FIRST_DELAY_S = 0.5
LONGEST_DELAY_S = 60
LONGEST_BACKOFF_S = 16
QUOTA_WINDOW_S = 60


@dataclass
class Retries:
    _counted: int = 0
    _backoffs: int = 0
    _backed_off_s: float = 0

    def delay(self, fault: Fault, allowed: int) -> float | None:
        """The seconds to wait before the next attempt, or None to give up.

        An overloaded provider that names no delay turns calls away for free. Those attempts are
        not counted: they go on until a per-minute quota must have come back.
        """
        if not (fault.retry and allowed):
            return None
        if fault.overloaded and not fault.retry_after_s:
            if self._backed_off_s >= QUOTA_WINDOW_S:
                return None
            self._backoffs += 1
            delay = _with_jitter(min(FIRST_DELAY_S * 2**self._backoffs, LONGEST_BACKOFF_S))
            self._backed_off_s += delay
            return delay
        delay = fault.retry_after_s or _with_jitter(FIRST_DELAY_S * 2**self._counted)
        self._counted += 1
        return delay if self._counted <= allowed and delay <= LONGEST_DELAY_S else None


def _with_jitter(seconds: float) -> float:
    """So that a room that was refused at once does not come back at once."""
    return seconds * random.uniform(0.5, 1.5)

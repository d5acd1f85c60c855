"""Time, as a value that a test can replace."""

import time
from collections.abc import Callable
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo


class Clock:
    def now(self) -> float:
        return time.time()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def local(self, zone: str | None) -> datetime:
        """The time in an IANA time zone, or with None in the server's."""
        return datetime.fromtimestamp(self.now(), UTC).astimezone(ZoneInfo(zone) if zone else None)


def utc_day(moment: float) -> date:
    """Model prices change, and daily budgets reset, at midnight UTC."""
    return datetime.fromtimestamp(moment, UTC).date()


def utc_midnight(day: date) -> float:
    """The moment at which that day starts."""
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()


def stopwatch() -> Callable[[], float]:
    """Starts now. Call it for the milliseconds since."""
    started = time.perf_counter()
    return lambda: round((time.perf_counter() - started) * 1000, 2)

"""Where workflows wait between steps: as coroutines, with no thread, connection or polling each.

A sleep needs no checkpoint of its own, because the step before it has stored when it ends.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from jeolai_core.app.hosting.webhooks.steps import Plan
from jeolai_core.store.followups import Held


@dataclass(eq=False)
class _Sleeper:
    held: Held
    plan: Plan
    loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)
    alarm: asyncio.Event = field(default_factory=asyncio.Event)


class Sleepers:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._all: set[_Sleeper] = set()

    async def sleep(self, held: Held, plan: Plan) -> None:
        sleeper, wake_at = _Sleeper(held, plan), plan["wake_at"]
        self._all.add(sleeper)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(None if wake_at is None else wake_at - self._now()):
                    await sleeper.alarm.wait()
        finally:
            self._all.remove(sleeper)

    def wake(self, read_pending: Callable[[], set[Held]]) -> None:
        """From any thread: those whose approval has closed, or whose time the clock has passed."""
        if not (sleepers := self._all.copy()):
            return
        pending, now = read_pending(), self._now()
        for sleeper in sleepers:
            plan = sleeper.plan
            has_closed = plan["event"] != "closed" and sleeper.held not in pending
            if has_closed or (plan["wake_at"] is not None and plan["wake_at"] <= now):
                sleeper.loop.call_soon_threadsafe(sleeper.alarm.set)

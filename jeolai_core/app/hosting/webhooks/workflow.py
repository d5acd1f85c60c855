"""The DBOS workflow that follows one approval from its request to its close.

After a restart DBOS runs this code again, and gives each finished step its stored result. So a
release that changes the steps or their order needs a migration that restarts unfinished workflows.
"""

import math

from dbos import DBOS

from jeolai_core.app.hosting.webhooks.events import Event
from jeolai_core.app.hosting.webhooks.steps import Steps
from jeolai_core.store.followups import ApprovalKey


async def follow(steps: Steps, key: ApprovalKey) -> None:
    """Once the approval has closed, the waits end and only `closed` is still sent."""
    requested_at, remind_at = await steps.event_times(key)
    await _deliver(steps, key, "requested", requested_at)
    await _wait_while_pending(steps, key, until=remind_at)
    await _deliver(steps, key, "reminder", remind_at)
    await _wait_while_pending(steps, key, until=math.inf)
    await _deliver(steps, key, "closed", await steps.now())


async def _deliver(steps: Steps, key: ApprovalKey, event: Event, at: float) -> None:
    """DBOS's own step retries have no jitter, and a decision could not cut their pause short."""
    attempt = 1
    while pause := await steps.send(key, event, at, attempt):
        if event == "closed":
            await DBOS.sleep_async(pause)
        else:
            await DBOS.recv_async(timeout_seconds=pause)
        attempt += 1


async def _wait_while_pending(steps: Steps, key: ApprovalKey, until: float) -> None:
    """`recv` is a durable sleep that a message ends. The sweep sends one at the close."""
    while seconds := await steps.seconds_to_wait(key, until):
        await DBOS.recv_async(timeout_seconds=seconds)

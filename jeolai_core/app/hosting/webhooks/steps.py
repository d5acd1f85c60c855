"""The workflow's steps: all that reads the clock, the database or the network."""

import asyncio
import functools
import logging
import random
import sys
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple, ParamSpec, TypeVar

from dbos import DBOS, StepOptions

from jeolai_core.app.hosting.webhooks.endpoint import Endpoint
from jeolai_core.app.hosting.webhooks.events import Event, message, message_id
from jeolai_core.base.access import SYSTEM
from jeolai_core.base.clock import Clock
from jeolai_core.base.errors import StorageError
from jeolai_core.base.records import Approval, Install, ToolApproval
from jeolai_core.base.settings import Settings
from jeolai_core.store import Store
from jeolai_core.store.database import Database
from jeolai_core.store.followups import ApprovalKey
from jeolai_core.store.sessions import Session

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")
CONCURRENT_SENDS = 16
FIRST_PAUSE_S = 2.0
LONGEST_PAUSE_S = 3600.0
LONGEST_WAIT_S = 24 * 3600.0
RETRY_CLOSED_FOR_S = 3 * 24 * 3600.0


def step(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    """DBOS stores the result, and retries after any error, which would else end the workflow."""
    options = StepOptions(
        retries_allowed=True, max_attempts=sys.maxsize, max_interval_seconds=60, should_retry=_log
    )
    return functools.wraps(function)(
        lambda *args, **kwargs: DBOS.run_step_async(options, function, *args, **kwargs)
    )


def _log(error: BaseException) -> bool:
    if not isinstance(error, StorageError):  # the heartbeat reports an outage
        log.error("A step of an approval's webhooks failed, and will be retried", exc_info=error)
    return True


class OpenTenant(NamedTuple):
    store: Store
    close_outdated: Callable[[Session], object]
    """Closes the session's approvals that have expired or gone stale."""


class Steps:
    def __init__(self, settings: Settings, db: Database, clock: Clock, endpoint: Endpoint) -> None:
        self.tenants: dict[str, OpenTenant] = {}
        self._settings, self._db, self._clock, self._endpoint = settings, db, clock, endpoint
        self._sending = asyncio.Semaphore(CONCURRENT_SENDS)

    @step
    async def now(self) -> float:
        return self._clock.now()

    @step
    async def event_times(self, key: ApprovalKey) -> tuple[float, float]:
        """When the approval was requested, and when its reminder is due."""
        if not (approval := await asyncio.to_thread(self._read, key)):
            return 0, 0
        minutes = self._settings.approval_reminder_minutes
        delay = minutes * 60 if minutes else (approval.expires_at - approval.created_at) / 2
        return approval.created_at, approval.created_at + delay

    @step
    async def seconds_to_wait(self, key: ApprovalKey, until: float) -> float:
        """0 once the approval has closed, or the time has come."""
        approval, now = await asyncio.to_thread(self._read, key), self._clock.now()
        if not approval or approval.status != "pending" or now >= until:
            return 0
        if now < approval.expires_at:
            until = min(until, approval.expires_at)  # reading it then will close it
        return min(until - now, LONGEST_WAIT_S)

    @step
    async def send(self, key: ApprovalKey, event: Event, at: float, attempt: int) -> float | None:
        """One attempt. It returns the pause before the next, or None if there is to be none."""
        async with self._sending:
            approval = await asyncio.to_thread(self._read, key)
            if not approval or await asyncio.to_thread(self._was_delivered, key, event):
                return None
            status = self._status(approval)
            if event != "closed" and status != "pending":
                if attempt > 1:
                    why = f"The approval was {status} first."
                    await asyncio.to_thread(self._audit, key, "failed", event, attempt - 1, why)
                return None
            body = message(key.tenant, approval, event, at, self._settings.public_url)
            problem = await self._endpoint.post(message_id(key.tenant, key.id, event), body)

        if not problem:
            await asyncio.to_thread(self._audit, key, "delivered", event, attempt, None)
            return None
        if event == "closed" and self._clock.now() >= at + RETRY_CLOSED_FOR_S:
            await asyncio.to_thread(self._audit, key, "failed", event, attempt, problem)
            return None
        if attempt == 1:
            await asyncio.to_thread(self._audit, key, "retrying", event, attempt, problem)
        return pause_after(attempt)

    def _read(self, key: ApprovalKey) -> Approval | ToolApproval | None:
        """Close the approval first if it has expired or gone stale. That needs an open tenant."""
        store = self._store(key)
        if (tenant := self.tenants.get(key.tenant)) and (session := self._session(key)):
            tenant.close_outdated(session)
        approval = store.approvals.find(key.id)
        return None if isinstance(approval, Install) else approval

    def _session(self, key: ApprovalKey) -> Session | None:
        """Erasure gives it another id, and it is gone once its tenant is deleted."""
        store = self._store(key)
        approval = store.approvals.find(key.id)
        return store.sessions[approval.session_id] if approval else None

    def _status(self, approval: Approval | ToolApproval) -> str:
        """Where the tenant is not open, the row is still pending after its expiry."""
        has_expired = approval.status == "pending" and self._clock.now() >= approval.expires_at
        return "expired" if has_expired else approval.status

    def _was_delivered(self, key: ApprovalKey, event: Event) -> bool:
        """The audit outlasts DBOS's checkpoints, so a restarted workflow repeats nothing."""
        session = self._session(key)
        return session is not None and any(
            (entry.after["id"], entry.after["event"]) == (key.id, f"approval.{event}")
            for entry in self._store(key).audit.of_session(session.id)
            if entry.action == "webhook.delivered"
        )

    def _audit(
        self, key: ApprovalKey, outcome: str, event: Event, attempts: int, problem: str | None
    ) -> None:
        if problem:
            log.warning("Webhook approval.%s of %s, %s: %s", event, key.id, outcome, problem)
        entry = {"id": key.id, "event": f"approval.{event}", "attempts": attempts}
        if session := self._session(key):
            self._store(key).audit.record(
                SYSTEM, f"webhook.{outcome}", None, entry | {"problem": problem}, session
            )

    def _store(self, key: ApprovalKey) -> Store:
        """A workflow can run on a replica that has not opened its tenant."""
        if tenant := self.tenants.get(key.tenant):
            return tenant.store
        return Store(self._db.of_tenant(key.tenant), key.tenant, self._clock)


def pause_after(failures: int) -> float:
    """Doubling, with jitter so that a receiver that comes back is not hit by everything at once."""
    pause = min(FIRST_PAUSE_S * 2.0 ** min(failures - 1, 30), LONGEST_PAUSE_S)
    return pause * random.uniform(0.8, 1)

"""The one step that a follow-up repeats: read the approval's row, then do what is due."""

import asyncio
import logging
import random
from collections.abc import Callable
from typing import ParamSpec, TypedDict, TypeVar

from jeolai_core.app.hosting.webhooks.events import Event, message, message_id
from jeolai_core.app.hosting.webhooks.webhook import Webhook
from jeolai_core.base.access import SYSTEM
from jeolai_core.base.clock import Clock
from jeolai_core.base.errors import StorageError
from jeolai_core.base.records import Approval, ToolApproval
from jeolai_core.base.settings import Settings
from jeolai_core.services import Services
from jeolai_core.shop import checkout
from jeolai_core.store import Store
from jeolai_core.store.database import Database
from jeolai_core.store.followups import Held
from jeolai_core.store.outside import OutsideStore
from jeolai_core.tools.mcp import approvals as calls

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")
AT_ONCE = 16
FIRST_PAUSE_S = 2.0
LONGEST_PAUSE_S = 3600.0
CLOSING_PATIENCE_S = 3 * 24 * 3600.0


class Plan(TypedDict):
    """What to send next. DBOS stores it and later releases read it, so its keys must stay."""

    event: Event | None
    """None when nothing is left to send until the approval closes."""
    since: float
    """When the event happened, or will."""
    failures: int
    wake_at: float | None
    """None to sleep until the approval closes, which always ends a sleep early."""


class Steps:
    def __init__(self, settings: Settings, db: Database, webhook: Webhook) -> None:
        self.tenants: dict[str, Services] = {}
        self.clock = Clock()
        self._settings, self._db, self._webhook = settings, db, webhook
        self._slots = asyncio.Semaphore(AT_ONCE)

    async def advance(self, held: Held, plan: Plan | None) -> Plan | None:
        """From no plan at the start, to none at the end. An error would end the workflow."""
        async with self._slots:
            try:
                return await self._advance(held, plan)
            except Exception:
                log.exception("The follow-up of %s failed, and will be tried again", held.id)
                now = self.clock.now()
                return {**(plan or _plan("requested", now)), "wake_at": now + LONGEST_PAUSE_S}

    async def _advance(self, held: Held, plan: Plan | None) -> Plan | None:
        approval, now = await _patiently(self._read, held), self.clock.now()
        if not approval:
            return None
        plan = plan or _plan("requested", approval.created_at)
        if approval.status == "pending":
            if now >= approval.expires_at:  # a replica that has the tenant open will close it
                return {**plan, "wake_at": None}
            if not plan["event"] or (plan["event"] == "reminder" and now < plan["since"]):
                return plan
        elif plan["event"] != "closed":
            if plan["event"] and plan["failures"]:
                why = f"The approval was {approval.status} first."
                await self._audit(held, "failed", plan["event"], plan["failures"], why)
            # Stored before it is sent, so that a repeat carries the same time.
            return _plan("closed", now)
        return await self._deliver(held, approval, plan)

    async def _deliver(
        self, held: Held, approval: Approval | ToolApproval, plan: Plan
    ) -> Plan | None:
        event, attempts = plan["event"], plan["failures"] + 1
        assert event
        body = message(held.tenant, approval, event, plan["since"], self._settings.public_url)
        problem = await self._webhook.send(message_id(held.tenant, held.id, event), body)
        if not problem:
            await self._audit(held, "delivered", event, attempts)
            return self._after(event, approval)
        now = self.clock.now()
        if event == "closed" and now >= plan["since"] + CLOSING_PATIENCE_S:
            await self._audit(held, "failed", event, attempts, problem)
            return None
        if attempts == 1:
            await self._audit(held, "retrying", event, attempts, problem)
        retry_at = now + pause_after(attempts)
        wake_at = retry_at if event == "closed" else min(retry_at, approval.expires_at)
        return {**plan, "failures": attempts, "wake_at": wake_at}

    def _after(self, event: Event, approval: Approval | ToolApproval) -> Plan | None:
        if event == "closed":
            return None
        life, minutes = (
            approval.expires_at - approval.created_at,
            self._settings.approval_reminder_minutes,
        )
        delay = minutes * 60 if minutes else life / 2
        if event == "requested" and delay < life:
            return _plan("reminder", approval.created_at + delay)
        return _plan(None, approval.expires_at)

    def _read(self, held: Held) -> Approval | ToolApproval | None:
        """Reviewing closes a row that has expired or gone stale. It needs the tenant's rules."""
        store, is_call = self._store(held), held.id.startswith(calls.PREFIX)
        if services := self.tenants.get(held.tenant):
            (calls.review if is_call else checkout.review)(
                services, store.sessions[held.session_id]
            )
        rows = OutsideStore(store.db, held.tenant, self.clock) if is_call else store
        return rows.approvals.latest(held.session_id, held.id)

    async def _audit(
        self, held: Held, outcome: str, event: Event, attempts: int, problem: str | None = None
    ) -> None:
        if problem:
            log.warning("Webhook approval.%s of %s, %s: %s", event, held.id, outcome, problem)
        entry = {"id": held.id, "event": f"approval.{event}", "attempts": attempts}

        def record() -> None:
            store = self._store(held)
            session, after = store.sessions[held.session_id], entry | {"problem": problem}
            store.audit.record(SYSTEM, f"webhook.{outcome}", None, after, session)

        await _patiently(record)

    def _store(self, held: Held) -> Store:
        """A workflow can land on a replica that has not opened its tenant."""
        if services := self.tenants.get(held.tenant):
            return services.store
        return Store(self._db.of_tenant(held.tenant), held.tenant, self.clock)


def pause_after(failures: int) -> float:
    """Doubling, with jitter so that a receiver that comes back is not hit by everything at once."""
    pause = min(FIRST_PAUSE_S * 2.0 ** min(failures - 1, 30), LONGEST_PAUSE_S)
    return pause * random.uniform(0.8, 1)


def _plan(event: Event | None, at: float) -> Plan:
    return Plan(event=event, since=at, failures=0, wake_at=at)


async def _patiently(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """On a thread, and for as long as the database is away."""
    while True:
        try:
            return await asyncio.to_thread(work, *args, **kwargs)
        except StorageError:
            await asyncio.sleep(1)

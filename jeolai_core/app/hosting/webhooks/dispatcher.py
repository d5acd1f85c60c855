"""Gives each pending approval a workflow, and each workflow a living replica.

Everything starts from the rows, on every replica, and all of it is harmless to do twice.
"""

import logging
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

from dbos import DBOS, SetWorkflowID

from jeolai_core.app.hosting.upkeep import Chore
from jeolai_core.app.hosting.webhooks.runtime import Runtime
from jeolai_core.app.hosting.webhooks.sleepers import Sleepers
from jeolai_core.app.hosting.webhooks.steps import Plan, Steps
from jeolai_core.base.errors import StorageError
from jeolai_core.services import Services
from jeolai_core.store.database import Database
from jeolai_core.store.feed import ROOM, Topic
from jeolai_core.store.followups import Followups, Held
from jeolai_core.store.heartbeats import Heartbeats

log = logging.getLogger(__name__)
WORKFLOW = "follow_approval"
QUEUE = "approvals"
BETWEEN_SWEEPS_S = 1.0
BETWEEN_TIDYINGS_S = 60.0
KEPT = timedelta(days=1)


def _register(
    steps: Steps, sleepers: Sleepers, running: list[str]
) -> Callable[[str, str, str], Awaitable[None]]:
    """Running workflows are replayed through this after a deploy. Change `Steps`, not its shape."""

    @DBOS.step(name="advance")
    async def advance(held: Held, plan: Plan | None) -> Plan | None:
        return await steps.advance(held, plan)

    @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=None)
    async def follow(tenant: str, session_id: str, approval_id: str) -> None:
        held = Held(tenant, session_id, approval_id)
        plan: Plan | None = None
        running.append(held.workflow_id)
        try:
            while plan := await advance(held, plan):
                await sleepers.sleep(held, plan)
        finally:
            running.remove(held.workflow_id)

    return follow


class Dispatcher:
    def __init__(self, url: str, db: Database, heartbeats: Heartbeats, steps: Steps) -> None:
        self._runtime = Runtime(url, heartbeats.id)
        self._rows, self._heartbeats, self._steps = Followups(db), heartbeats, steps
        self._sleepers = Sleepers(lambda: steps.clock.now())
        self._running: list[str] = []  # with repeats: a run that was taken over may still sleep
        self._idle_claims: set[str] = set()
        self._follow = _register(steps, self._sleepers, self._running)
        self._lock, self._watches = threading.Lock(), ExitStack()
        self._wanted = threading.Event()
        self._tidy_at = 0.0
        self._thread = threading.Thread(target=self._run, name="followup", daemon=True)

    def attach(self, services: Services) -> Chore:
        """DBOS starts with the first tenant, so that no workflow runs before there are rules."""
        with self._lock:
            self._steps.tenants[services.store.tenant] = services
            self._steps.clock = services.clock
            if not self._runtime.launched:
                self._runtime.launch(QUEUE)
                self._thread.start()
            self._watches.enter_context(services.live.watching(ROOM, self._hear))
        self._wanted.set()
        return self._wanted.set

    def close(self) -> None:
        self._watches.close()
        self._runtime.closing.set()
        self._wanted.set()
        if self._thread.is_alive():
            self._thread.join(timeout=2)  # it may be waiting for a database that is away
        self._runtime.close()

    def _hear(self, topic: Topic) -> None:
        """A hold or a decision, on any replica, need not wait for the next round of chores."""
        if topic == "session":
            self._wanted.set()

    def _run(self) -> None:
        closing = self._runtime.closing
        while self._wanted.wait() and not closing.is_set():
            self._wanted.clear()
            try:
                self._sleepers.wake(self._rows.pending)
                self._take_over()
                self._start()
                self._tidy()
            except StorageError:
                pass  # heartbeats reports an outage, and the next sweep finds the same rows
            except Exception:
                if not closing.is_set():
                    log.exception("A sweep of pending approvals failed")
            if closing.wait(BETWEEN_SWEEPS_S):
                return

    def _start(self) -> None:
        for held in self._rows.unstarted():
            if self._runtime.closing.is_set():
                return
            if held.tenant in self._steps.tenants:
                with SetWorkflowID(held.workflow_id):
                    DBOS.enqueue_workflow(QUEUE, self._follow, *held)
                DBOS.wake_queue(QUEUE)

    def _take_over(self) -> None:
        # In this order: a replica is listed before it takes work, so a new one is never missed.
        strangers = self._rows.executors(WORKFLOW) - {self._heartbeats.id}
        if strangers and (gone := strangers - self._heartbeats.others()):
            DBOS.recover_workflows(sorted(gone))
            DBOS.wake_queue(QUEUE)

    def _tidy(self) -> None:
        if time.monotonic() >= self._tidy_at:
            self._tidy_at = time.monotonic() + BETWEEN_TIDYINGS_S
            self._requeue()
            self._prune()

    def _requeue(self) -> None:
        """If the database fails as a claim commits, DBOS holds a workflow that it never runs.

        Once idle proves nothing: a workflow may be just starting, or just ending.
        """
        idle = self._rows.claimed_by(self._heartbeats.id) - set(self._running)
        lost, self._idle_claims = idle & self._idle_claims, idle - self._idle_claims
        if lost:
            DBOS.resume_workflows(sorted(lost), queue_name=QUEUE)

    def _prune(self) -> None:
        """The audit is the lasting record."""
        ended = DBOS.list_workflows(
            name=WORKFLOW,
            status=["SUCCESS", "ERROR"],
            completed_before=(datetime.now(UTC) - KEPT).isoformat(),
            limit=1000,
            load_input=False,
            load_output=False,
        )
        if ended:
            DBOS.delete_workflows([workflow.workflow_id for workflow in ended])

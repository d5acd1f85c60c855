"""Keeps DBOS's workflows in line with the approvals. Every replica does it, and twice is harmless.

Without its paid service, DBOS neither notices a dead replica nor deletes a finished workflow.
"""

from collections.abc import Container, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dbos import DBOS, EnqueueOptions, SendMessage

from jeolai_core.app.hosting.webhooks.runtime import QUEUE, VERSION, WORKFLOW
from jeolai_core.base.errors import StorageError
from jeolai_core.store.followups import Followups
from jeolai_core.store.heartbeats import Heartbeats

KEEP_FINISHED = timedelta(days=1)
TIME_TO_START_S = 10


def sweep(rows: Followups, heartbeats: Heartbeats, open_tenants: Container[str]) -> None:
    with suppress(StorageError):  # the heartbeat reports it, and the next sweep finds the same rows
        _start_new(rows, open_tenants)
        _wake_closed(rows)
        _recover_from_dead_replicas(rows, heartbeats)


def tidy(rows: Followups, executor: str, running: Iterable[str]) -> None:
    with suppress(StorageError):
        _resume_dropped(rows, executor, running)
        _delete_finished()


def _resume_dropped(rows: Followups, executor: str, running: Iterable[str]) -> None:
    """DBOS drops a workflow whose checkpoint is refused, as by a read-only database."""
    if dropped := rows.claimed_by(executor, TIME_TO_START_S) - set(running):
        DBOS.resume_workflows(sorted(dropped), queue_name=QUEUE)


def _delete_finished() -> None:
    """The audit is the lasting record."""
    finished = DBOS.list_workflows(
        name=WORKFLOW,
        status=["SUCCESS", "ERROR"],
        completed_before=(datetime.now(UTC) - KEEP_FINISHED).isoformat(),
        limit=1000,
        load_input=False,
        load_output=False,
    )
    if finished:
        DBOS.delete_workflows([workflow.workflow_id for workflow in finished])


def _start_new(rows: Followups, open_tenants: Container[str]) -> None:
    options = EnqueueOptions(workflow_name=WORKFLOW, queue_name=QUEUE, app_version=VERSION)
    for key in rows.unstarted():
        if key.tenant in open_tenants:
            DBOS.enqueue_workflow_with_options({**options, "workflow_id": key.workflow_id}, *key)
            DBOS.wake_queue(QUEUE)


def _wake_closed(rows: Followups) -> None:
    if workflow_ids := rows.to_wake(WORKFLOW):
        DBOS.send_bulk([SendMessage(each, "closed") for each in workflow_ids])


def _recover_from_dead_replicas(rows: Followups, heartbeats: Heartbeats) -> None:
    # In this order: a replica is listed before it takes work, so a new one never counts as dead.
    others = rows.executors(WORKFLOW) - {heartbeats.id}
    if others and (dead := others - heartbeats.others()):
        DBOS.recover_workflows(sorted(dead))
        DBOS.wake_queue(QUEUE)

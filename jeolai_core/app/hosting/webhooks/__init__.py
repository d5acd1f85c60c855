"""Follows each pending approval with signed webhooks. Start reading at `workflow.py`."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial

from jeolai_core.app.hosting.upkeep import Upkeep
from jeolai_core.base.clock import Clock
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Settings, needs_extra
from jeolai_core.store import Store
from jeolai_core.store.database import Database
from jeolai_core.store.followups import Followups
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.sessions import Session

CloseOutdated = Callable[[Session], object]
SWEEP_EVERY_S = 1.0
TIDY_EVERY_S = 60.0
STOP_WAIT_S = 2.0
"""DBOS retries a statement without end while, say, the disk is full."""


def open_webhooks(
    settings: Settings, db: Database, clock: Clock, heartbeats: Heartbeats, resources: ExitStack
) -> Callable[[Store, CloseOutdated], None]:
    """Returns the function to call for each tenant as it opens."""
    if not (url := settings.postgres_url):
        raise SetupError("JEOLAI_APPROVAL_WEBHOOK_URL needs PostgreSQL. Set JEOLAI_DATABASE_URL.")
    with needs_extra("postgres", "JEOLAI_APPROVAL_WEBHOOK_URL"):
        from jeolai_core.app.hosting.webhooks.endpoint import open_endpoint
        from jeolai_core.app.hosting.webhooks.runtime import Runtime
        from jeolai_core.app.hosting.webhooks.steps import OpenTenant, Steps
        from jeolai_core.app.hosting.webhooks.sweep import sweep, tidy

    steps = Steps(settings, db, clock, open_endpoint(settings))
    runtime = resources.enter_context(closing(Runtime(url, heartbeats.id)))
    threads = resources.enter_context(ExitStack())
    resources.callback(runtime.closing.set)  # first, since a sweep may be waiting for the database

    def attach(store: Store, close_outdated: CloseOutdated) -> None:
        steps.tenants[store.tenant] = OpenTenant(store, close_outdated)
        if not runtime.launched:  # not before the home tenant, whose rules the steps need
            runtime.launch(steps)
            sweep_once = partial(sweep, Followups(db), heartbeats, steps.tenants)
            tidy_once = partial(tidy, Followups(db), heartbeats.id, runtime.running)
            threads.callback(Upkeep([sweep_once], SWEEP_EVERY_S).close, STOP_WAIT_S)
            threads.callback(Upkeep([tidy_once], TIDY_EVERY_S).close, STOP_WAIT_S)

    return attach

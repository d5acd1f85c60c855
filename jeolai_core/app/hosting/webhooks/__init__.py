"""Follows each pending approval with signed webhooks, in a DBOS workflow of its own."""

from collections.abc import Callable
from contextlib import ExitStack

from jeolai_core.app.hosting.upkeep import Chore
from jeolai_core.app.hosting.webhooks.steps import Steps
from jeolai_core.app.hosting.webhooks.webhook import open_webhook
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Settings, needs_extra
from jeolai_core.services import Services
from jeolai_core.store.database import Database
from jeolai_core.store.heartbeats import Heartbeats


def open_followup(
    settings: Settings, db: Database, heartbeats: Heartbeats, resources: ExitStack
) -> Callable[[Services], Chore | None]:
    """Gives the function to call for each tenant as it opens."""
    if not settings.postgres_url:
        raise SetupError("JEOLAI_APPROVAL_WEBHOOK_URL needs PostgreSQL. Set JEOLAI_DATABASE_URL.")
    steps = Steps(settings, db, open_webhook(settings))
    with needs_extra("postgres", "JEOLAI_APPROVAL_WEBHOOK_URL"):
        from jeolai_core.app.hosting.webhooks.dispatcher import Dispatcher

    dispatcher = Dispatcher(settings.postgres_url, db, heartbeats, steps)
    resources.callback(dispatcher.close)
    return dispatcher.attach

"""Opens the application: first what the process shares, then the home tenant."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from typing import Literal

from filelock import FileLock, Timeout

from jeolai_core.app.hosting.tenants.admin import Admin
from jeolai_core.app.hosting.tenants.serving import Opened, Tenants
from jeolai_core.app.hosting.upkeep import Chore, Upkeep
from jeolai_core.app.jeolai import JeolAI
from jeolai_core.app.wiring import Process, open_tenant
from jeolai_core.base.clock import Clock
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Settings, read_settings
from jeolai_core.models.protocol import Model
from jeolai_core.models.providers import open_model
from jeolai_core.models.queue import FairQueue
from jeolai_core.shop.order_system import OrderSystem
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.keys import load_keys
from jeolai_core.store.opening import explain_file_errors, open_database, open_feeds
from jeolai_core.store.tenants import TenantDirectory
from jeolai_core.text.embeddings import local_embedder
from jeolai_core.tools.added import read_additions
from jeolai_core.tools.tool import Tool

Folder = Literal["own", "own_if_free", "visit"]


def open_app(
    settings: Settings | None = None,
    *,
    tools: Iterable[Tool] = (),
    order_system: OrderSystem | None = None,
    model: Model | None = None,
    stand_in: Callable[[Tool], Tool] = lambda tool: tool,
    clock: Clock | None = None,
    folder: Folder = "own_if_free",
) -> JeolAI:
    """Build the application from `settings`, or from the environment. Close it when done.

    `tools` join the built-in ones, and run once policy.yaml lists them. `model` stands in for the
    provider, and `stand_in` gives what runs in a tool's place. Only the data `folder`'s owner
    stores a changed file. The result is the home tenant, and its `tenants` has the others.
    """
    settings, clock = settings or read_settings(), clock or Clock()
    known, order_system = read_additions(settings, tools, order_system)
    if not model and settings.chosen_provider != "offline":
        model = open_model(settings)

    with ExitStack() as resources:
        db = open_database(settings, resources)
        if folder == "own":
            db.verify()  # an order written into a damaged file would be lost with it
        heartbeats = Heartbeats(db)
        resources.callback(heartbeats.close)
        open_feed = open_feeds(settings, resources)
        owner = _owns(settings, folder, heartbeats, resources)
        keys = load_keys(settings, db)
        embedder = local_embedder(settings.embedding_model)
        observers, follow_approvals = [], None
        if settings.exports_telemetry:  # the optional parts are imported only if they are used
            from jeolai_core.app.hosting.telemetry import open_telemetry

            observers.append(open_telemetry(settings, clock, known, resources))
        if settings.approval_webhook_url and folder != "visit":
            from jeolai_core.app.hosting.webhooks import open_webhooks

            follow_approvals = open_webhooks(settings, db, clock, heartbeats, resources)
        process = Process(
            settings=settings,
            clock=clock,
            db=db,
            heartbeats=heartbeats,
            open_feed=open_feed,
            keys=keys,
            embedder=embedder,
            model=model,
            model_queue=FairQueue(),
            tools=known,
            order_system=None if settings.simulate_orders else order_system,
            stand_in=stand_in,
            observers=observers,
            follow_approvals=follow_approvals,
        )
        return _open_home(process, owner, resources)


def _open_home(process: Process, owner: bool, resources: ExitStack) -> JeolAI:
    def shared_limit() -> int:
        return home.app.policy.models.concurrent_calls

    def open_other(name: str) -> Opened[JeolAI]:
        with ExitStack() as own:
            return open_tenant(process, tenants, name, False, shared_limit, own)

    admin = Admin(process.settings, process.db, process.clock, process.tools)
    tenants = Tenants(TenantDirectory(process.db), admin, open_other, adopts=owner)
    # Upkeep outlasts every tenant's last turn, which may be waiting for a recovery.
    rounds: list[Chore] = []
    resources.callback(Upkeep(rounds).close)
    resources.callback(tenants.close)
    home = open_tenant(process, tenants, process.settings.tenant, owner, shared_limit, resources)
    tenants.add_home(home)
    rounds.append(tenants.keep_up)
    return home.app


def _owns(settings: Settings, folder: Folder, heartbeats: Heartbeats, resources: ExitStack) -> bool:
    """On SQLite the owner holds a lock, and so knows that what is open is a dead process's."""
    if folder == "visit":
        return False
    if settings.postgres_url:
        return folder == "own" or not heartbeats.others()
    lock = FileLock(settings.data_path / "owner.lock", timeout=0, thread_local=False)
    with explain_file_errors(settings.data_path), suppress(Timeout):
        resources.enter_context(lock)
    if not lock.is_locked:
        if folder == "own":
            raise SetupError(
                f"Another JeolAI is using {settings.data_path}. Stop it, or set JEOLAI_DATA_DIR."
            )
        return False
    heartbeats.forget_others()
    return True

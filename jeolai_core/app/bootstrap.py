"""The one place that wires the application: first what a process shares, then a tenant's shop."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

from filelock import FileLock, Timeout

from jeolai_core.app.hosting.recovery import recover
from jeolai_core.app.hosting.tenants.admin import Admin
from jeolai_core.app.hosting.tenants.serving import Opened, Tenants
from jeolai_core.app.hosting.upkeep import Chore, Upkeep, close_outdated, expire
from jeolai_core.app.jeolai import JeolAI
from jeolai_core.base.clock import Clock
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Settings, read_settings
from jeolai_core.base.terms import WEB_SEARCH
from jeolai_core.memory import check_memory_model
from jeolai_core.models import outages
from jeolai_core.models.planner import Planner
from jeolai_core.models.protocol import Model
from jeolai_core.models.providers import open_model
from jeolai_core.models.queue import FairQueue
from jeolai_core.models.tenant_queue import TenantQueue
from jeolai_core.services import Services
from jeolai_core.shop.configuration.opening import read_home, read_stored
from jeolai_core.shop.configuration.source import ConfigurationSource
from jeolai_core.store.database import Database
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.keys import Keys, load_keys
from jeolai_core.store.opening import explain_file_errors, open_database, tenant_store
from jeolai_core.store.relay import Relay
from jeolai_core.store.replicas import Replicas
from jeolai_core.store.tenants import TenantDirectory
from jeolai_core.text.embeddings import LocalEmbedder, local_embedder
from jeolai_core.tools import BUILT_IN
from jeolai_core.tools.added import all_tools
from jeolai_core.tools.agent import Agent
from jeolai_core.tools.mcp.tools import McpTools
from jeolai_core.tools.registry import Tool, Toolbox

Folder = Literal["own", "own_if_free", "visit"]
Attachment = Callable[[Services], Chore | None]
"""An optional part, joined to each tenant as it opens. It may ask for a chore to be run."""


@dataclass(frozen=True)
class Process:
    """What all the tenants that one process serves have in common."""

    settings: Settings
    clock: Clock
    db: Database
    heartbeats: Heartbeats
    relay: Relay
    keys: Keys
    embedder: LocalEmbedder
    model: Model | None
    tools: Mapping[str, Tool]
    attachments: list[Attachment]


def open_app(
    settings: Settings | None = None,
    *,
    tools: Iterable[Tool] = (),
    model: Model | None = None,
    clock: Clock | None = None,
    folder: Folder = "own_if_free",
) -> JeolAI:
    """Build the application from `settings`, or from the environment. Close it when done.

    `tools` join the built-in ones, and run once policy.yaml lists them. `model` stands in for the
    provider. Only the data `folder`'s owner stores a changed file. The result is the home
    tenant, and its `tenants` has the others.
    """
    settings, clock = settings or read_settings(), clock or Clock()
    known = all_tools(settings, tools)
    if not model and settings.chosen_provider != "offline":
        model = open_model(settings)

    with ExitStack() as resources:
        db = open_database(settings, resources)
        if folder == "own":
            db.verify()  # an order written into a damaged file would be lost with it
        heartbeats, relay = Heartbeats(Replicas(db)), Relay(settings.postgres_url)
        resources.callback(heartbeats.close)
        resources.callback(relay.close)
        owner = _owns(settings, folder, heartbeats, resources)
        keys = load_keys(settings, Replicas(db))
        embedder = local_embedder(settings.embedding_model)
        process = Process(settings, clock, db, heartbeats, relay, keys, embedder, model, known, [])
        process.attachments.extend(_optional_parts(process, folder, resources))
        return _open_home(process, owner, resources)


def _optional_parts(process: Process, folder: Folder, resources: ExitStack) -> list[Attachment]:
    """Each is imported only if the settings ask for it."""
    parts: list[Attachment] = []
    settings = process.settings
    if settings.exports_telemetry:
        from jeolai_core.app.hosting.telemetry import open_telemetry

        record = open_telemetry(settings, process.clock, process.tools, resources)
        parts.append(lambda services: services.observers.append(record))
    if settings.approval_webhook_url and folder != "visit":
        from jeolai_core.app.hosting.webhooks import open_webhooks

        attach = open_webhooks(settings, process.db, process.clock, process.heartbeats, resources)
        parts.append(lambda services: attach(services.store, partial(close_outdated, services)))
    return parts


def _open_home(process: Process, owner: bool, resources: ExitStack) -> JeolAI:
    """Upkeep outlasts every tenant's last turn, which may be waiting for a recovery."""
    settings = process.settings

    def open_other(tenant: str) -> Opened[JeolAI]:
        with ExitStack() as own:
            agent, outside, chores = _wire(process, tenant, False, provider, own)
            return Opened(JeolAI(agent, outside, process.keys, tenants, own), chores)

    admin = Admin(settings, process.db, process.clock, process.tools)
    tenants = Tenants(TenantDirectory(process.db), admin, open_other, adopts=owner)
    provider = FairQueue(lambda: agent.services.config.policy.models.concurrent_calls)
    agent, outside, chores = _wire(process, settings.tenant, owner, provider, resources)
    rounds: list[Chore] = []
    resources.callback(Upkeep(rounds).close)
    resources.callback(tenants.close)
    app = JeolAI(agent, outside, process.keys, tenants, resources)
    tenants.add_home(Opened(app, chores))
    rounds.append(tenants.keep_up)
    return app


def _wire(
    process: Process, tenant: str, owner: bool, provider: FairQueue, resources: ExitStack
) -> tuple[Agent, McpTools, list[Chore]]:
    settings, clock, embedder = process.settings, process.clock, process.embedder
    toolbox = Toolbox(process.tools.values(), [] if settings.tavily_api_key else [WEB_SEARCH])
    names = list(process.tools)
    store = tenant_store(process.db, tenant, clock, process.relay.hub(tenant))
    if tenant == settings.tenant:
        stored = read_home(settings, store, names, clock, owner)
    else:
        stored = read_stored(settings, store, names, clock)
    check_memory_model(settings)
    configuration = ConfigurationSource(settings, store, embedder, names, stored)
    resources.callback(configuration.close)
    services = Services(settings, store, process.heartbeats, embedder, configuration)

    toolbox.borrowed = outside = McpTools(services)
    added = [each.spec.name for each in process.tools.values() if each not in BUILT_IN]
    planner = Planner(
        lambda: services.config.snapshot, lambda: services.config.policy.shop.currency, added
    )
    agent = Agent(services, toolbox, process.model or planner, planner)
    agent.queue = TenantQueue(
        lambda: services.config.policy.models.concurrent_calls, tenant, provider
    )
    recover(services, agent.meter)
    if owner:
        outages.end(services.store)  # the key may be a new one
    outside.refresh()
    chores: list[Chore] = [
        configuration.current,
        partial(recover, services, agent.meter),
        partial(expire, services),
        outside.refresh,
        *filter(None, [attach(services) for attach in process.attachments]),
    ]
    return agent, outside, chores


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

"""Builds one tenant's application from the parts that its process shares."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from jeolai_core.app.agent import open_agent
from jeolai_core.app.chat import Asked, Observer
from jeolai_core.app.hosting.recovery import recover
from jeolai_core.app.hosting.tenants.serving import Opened, Tenants
from jeolai_core.app.hosting.upkeep import Chore, delete_expired
from jeolai_core.app.idempotency import Idempotency
from jeolai_core.app.jeolai import JeolAI
from jeolai_core.app.memories import Memories
from jeolai_core.app.outside import Outside
from jeolai_core.app.privacy import Privacy
from jeolai_core.app.reviews import Reviews
from jeolai_core.app.sandbox import Sandbox
from jeolai_core.app.served_tools import ServedTools
from jeolai_core.app.status import Diagnostics
from jeolai_core.app.updates import Updates
from jeolai_core.app.usage import UsageReports
from jeolai_core.base.access import Caller
from jeolai_core.base.clock import Clock
from jeolai_core.base.settings import Settings
from jeolai_core.base.terms import WEB_SEARCH
from jeolai_core.memory.remote import check_memory_model
from jeolai_core.models import outages
from jeolai_core.models.client import Providers
from jeolai_core.models.planner import Planner
from jeolai_core.models.prompt import ChatContext
from jeolai_core.models.protocol import Model
from jeolai_core.models.queue import FairQueue
from jeolai_core.shop.configuration.opening import read_home, read_stored
from jeolai_core.shop.configuration.source import ConfigurationSource
from jeolai_core.shop.order_system import OrderSystem
from jeolai_core.store import Store
from jeolai_core.store.database import Database
from jeolai_core.store.feed import Feed
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.keys import Keys
from jeolai_core.store.opening import tenant_store
from jeolai_core.store.sessions import Session
from jeolai_core.text.embeddings import LocalEmbedder
from jeolai_core.tools.builtin import BUILT_IN
from jeolai_core.tools.mcp.tools import McpTools
from jeolai_core.tools.registry import Registry
from jeolai_core.tools.tool import Tool
from jeolai_core.workshop.arena.arena import Arena
from jeolai_core.workshop.arena.course import Course
from jeolai_core.workshop.arena.live import LiveModels
from jeolai_core.workshop.exercises import Exercises
from jeolai_core.workshop.lab import Lab
from jeolai_core.workshop.presenter import Presenter
from jeolai_core.workshop.room import open_room
from jeolai_core.workshop.sign_in import SignIn


@dataclass(frozen=True)
class Process:
    """What all the tenants that one process serves have in common."""

    settings: Settings
    clock: Clock
    db: Database
    heartbeats: Heartbeats
    open_feed: Callable[[str], Feed]
    keys: Keys
    embedder: LocalEmbedder
    model: Model | None
    model_queue: FairQueue
    tools: Mapping[str, Tool]
    order_system: OrderSystem | None
    """Of the home tenant alone: no other's orders go to it."""
    stand_in: Callable[[Tool], Tool]
    observers: Sequence[Observer]
    follow_approvals: Callable[[Store, Callable[[Session], object]], None] | None
    """Starts a tenant's webhooks. It is given the function that closes stale approvals."""


def open_tenant(
    process: Process,
    tenants: Tenants[JeolAI],
    name: str,
    owner: bool,
    shared_limit: Callable[[], int],
    resources: ExitStack,
) -> Opened[JeolAI]:
    """The application takes over `resources`. Only an `owner` stores the files that changed."""
    settings, clock, heartbeats = process.settings, process.clock, process.heartbeats
    store = tenant_store(process.db, name, clock, process.open_feed(name))
    if name == settings.tenant:
        stored = read_home(settings, store, process.tools, owner)
    else:
        stored = read_stored(settings, store, process.tools)
    check_memory_model(settings)
    source = ConfigurationSource(settings, store, process.embedder, process.tools, stored)
    resources.callback(source.close)
    configuration = source.current

    mcp = McpTools(store)
    switched_off = () if settings.tavily_api_key else (WEB_SEARCH,)
    registry = Registry(process.tools, switched_off, mcp, clock, process.stand_in)
    planner = Planner(
        lambda: configuration().snapshot,
        lambda: configuration().policy.shop.currency,
        [name for name, tool in process.tools.items() if tool not in BUILT_IN],
        process.embedder,
    )
    providers = Providers(process.model, planner, process.model_queue, shared_limit)
    agent = open_agent(
        store,
        configuration,
        settings,
        registry,
        providers,
        heartbeats,
        process.embedder,
        process.observers,
        process.order_system if name == settings.tenant else None,
    )
    chat, direct, budgets, approvals = agent.chat, agent.direct, agent.budgets, agent.approvals

    def send(by: Caller, message: str, *, session_id: str, wants_escalation: bool) -> None:
        chat.start(by, Asked(message, wants_escalation, ChatContext()), session_id, None).result()

    exercises = Exercises(store, settings)
    arena = Arena(
        store,
        Course(store, settings, has_live_model=process.model is not None),
        Sandbox(clock, heartbeats).play,
        LiveModels(providers, budgets, heartbeats),
    )
    room = open_room(settings, store, source, budgets, approvals, send, direct, exercises, arena)
    app = JeolAI(
        settings=settings,
        clock=clock,
        provider=(process.model or planner).provider,
        tools=process.tools,
        tenants=tenants,
        sign_in=SignIn(settings, store, configuration, process.keys),
        room=room,
        lab=Lab(
            store,
            settings,
            configuration,
            process.tools,
            registry.smallest_input,
            process.model is None,
            room.rules.reload,
        ),
        exercises=exercises,
        arena=arena,
        presenter=Presenter(store, settings, arena.course),
        memories=Memories(store),
        privacy=Privacy(store, configuration, approvals),
        outside=Outside(store, configuration, approvals, mcp),
        reviews=Reviews(store, approvals),
        served_tools=ServedTools(store, budgets, registry, direct),
        usage=UsageReports(store),
        idempotency=Idempotency(store, heartbeats),
        updates=Updates(store),
        diagnostics=Diagnostics(settings, store, configuration, process.embedder, stored.notices),
        _store=store,
        _configuration=configuration,
        _budgets=budgets,
        _approvals=approvals,
        _chat=chat,
        _direct=direct,
        _resources=(own := ExitStack()),
    )

    recover(store, heartbeats, agent.held_calls, settings)
    if owner:
        outages.end(store)  # the key may be a new one
    mcp.refresh(configuration())
    if process.follow_approvals:
        process.follow_approvals(store, approvals.pending)
    chores: list[Chore] = [
        partial(recover, store, heartbeats, agent.held_calls, settings),
        approvals.queue,  # closes what has expired, so that open pages hear of it
        partial(delete_expired, store),
        app.privacy.erase_old_chats,
        app.memories.erase_late_copies,
        lambda: mcp.refresh(configuration()),
    ]
    resources.callback(tenants.forget, name)
    resources.callback(chat.close)
    resources.callback(room.rehearsal.close)
    own.push(resources.pop_all())  # last, so that a failed start releases everything
    return Opened(app, chores)

"""What every part of the application works with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from jeolai_core.base.clock import Clock
from jeolai_core.base.product import Catalog
from jeolai_core.base.records import Step
from jeolai_core.base.settings import Settings
from jeolai_core.guard.topic import Guard
from jeolai_core.policy.pricing import Pricing
from jeolai_core.policy.schema import Policy
from jeolai_core.shop import demo
from jeolai_core.shop.promotions import Promotion
from jeolai_core.shop.snapshot import CatalogSnapshot
from jeolai_core.store import Store
from jeolai_core.store.feed import Draft, Live, Topic
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.outside import OutsideStore
from jeolai_core.store.rulebook import Edition
from jeolai_core.store.sessions import Session
from jeolai_core.text.embeddings import LocalEmbedder


@dataclass
class Services:
    settings: Settings
    clock: Clock
    store: Store
    outside: OutsideStore
    heartbeats: Heartbeats
    live: Live
    embedder: LocalEmbedder
    # These five are replaced when the stored rules or catalog change, on whichever replica.
    policy: Policy
    pricing: Pricing
    guard: Guard
    shelves: CatalogSnapshot
    edition: Edition
    catch_up: Callable[[], None] = field(init=False)
    """Put the stored rules and catalog in force, at today's prices. Call it before pricing."""
    observers: list[Callable[[Session, Draft], None]] = field(default_factory=list)
    """Told of each turn that has ended, on its thread and in its caller's context."""

    def log(self, session: Session, step: Step, topic: Topic = "session") -> Step:
        """Append a step that happened between turns, and tell the session's pages."""
        step = self.store.trace.append(session, step)
        self.announce(session.id, topic)
        return step

    def announce(self, session_id: str, topic: Topic = "session") -> None:
        self.store.db.after_commit(lambda: self.live.publish(session_id, topic))

    def announce_to(self, actor: str) -> None:
        for session in self.store.sessions.of_actor(actor):
            self.announce(session.id)

    @property
    def self_service(self) -> bool:
        switched = self.store.workshops.current().self_service
        return self.policy.self_service if switched is None else bool(switched)

    def shop_time(self) -> datetime:
        """Promotions and sales start and end by it."""
        return self.clock.local(self.policy.shop.timezone)

    @property
    def running_promotions(self) -> list[Promotion]:
        today = self.shop_time().date()
        return [promotion for promotion in self.shelves.offered if promotion.runs_on(today)]

    @property
    def shop_terms(self) -> dict[str, str]:
        """Returns, shipping and the like. The demo's go only with the demo's catalog."""
        terms = self.policy.shop.policies
        return terms if self.shelves.is_demo else demo.own_terms(terms)

    def demo_notice(self, catalog: Catalog | None = None) -> str | None:
        """What of the demo is left out with this catalog, or with the one on sale."""
        catalog = self.shelves.catalog if catalog is None else catalog
        return demo.left_out_notice(catalog, self.shelves.promotions, self.policy.shop.policies)

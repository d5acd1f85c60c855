"""What every part of the application works with."""

from collections.abc import Callable
from dataclasses import dataclass, field

from jeolai_core.base.events import Draft
from jeolai_core.base.settings import Settings
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.configuration.source import ConfigurationSource
from jeolai_core.store import Store
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.sessions import Session
from jeolai_core.text.embeddings import LocalEmbedder


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    heartbeats: Heartbeats
    embedder: LocalEmbedder
    configuration: ConfigurationSource
    observers: list[Callable[[Session, Draft], None]] = field(default_factory=list)

    @property
    def config(self) -> Configuration:
        return self.configuration.current()

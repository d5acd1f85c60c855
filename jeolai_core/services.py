"""What every part of the application works with."""

from dataclasses import dataclass
from typing import Any

from jeolai_core.base.settings import Settings
from jeolai_core.policy.approvals import Approvals
from jeolai_core.policy.standing import Budgets
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.configuration.source import ConfigurationSource
from jeolai_core.store import Store
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.text.embeddings import LocalEmbedder


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    heartbeats: Heartbeats
    embedder: LocalEmbedder
    configuration: ConfigurationSource
    budgets: Budgets
    approvals: Approvals
    chat: Any
    offline: bool

    @property
    def config(self) -> Configuration:
        return self.configuration.current()

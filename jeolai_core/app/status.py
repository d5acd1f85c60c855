"""What the application reports about itself: to a page as it draws, and to a command."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from jeolai_core.base.settings import Settings
from jeolai_core.models.outages import Notice, current_notice
from jeolai_core.policy.approvals import self_service
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.configuration.catalog import promotions_warning
from jeolai_core.shop.configuration.home import stored_notice
from jeolai_core.store import Store
from jeolai_core.text.embeddings import LocalEmbedder

EMBEDDINGS_WAIT_S = 120


@dataclass(frozen=True, slots=True)
class Status:
    """The same for every caller. A page reads it once for each redraw."""

    config: Configuration
    self_service: bool
    provider_out: Notice | None


def read_status(store: Store, config: Configuration) -> Status:
    return Status(config, self_service(store, config.policy), current_notice(store, config))


@dataclass(frozen=True, slots=True)
class SetupReport:
    """What the operator is told at a start."""

    catalog_notices: Sequence[str]
    """Only from a start that read the catalog file."""
    promotions_source: str
    promotions_warning: str | None
    demo_notice: str | None
    stored_notice: str | None
    embeddings: str


class Diagnostics:
    """`app.diagnostics`. It is for whoever runs the process, so it takes no caller."""

    def __init__(
        self,
        settings: Settings,
        store: Store,
        configuration: Callable[[], Configuration],
        embedder: LocalEmbedder,
        catalog_notices: Sequence[str],
    ) -> None:
        self._catalog_notices = catalog_notices
        self._settings, self._store = settings, store
        self._configuration, self._embedder = configuration, embedder

    def report(self) -> SetupReport:
        config = self._configuration()
        return SetupReport(
            catalog_notices=self._catalog_notices,
            promotions_source=self._store.rule_files.files()["promotions.csv"].name,
            promotions_warning=promotions_warning(config.snapshot),
            demo_notice=config.demo_notice(),
            stored_notice=stored_notice(self._settings, self._store),
            embeddings=self._embedder.status,
        )

    def wait_for_embeddings(self) -> None:
        self._embedder.wait(EMBEDDINGS_WAIT_S)

    def forget_outages(self) -> None:
        """The next call tries its model, even if the provider has just refused it."""
        self._store.outages.clear()

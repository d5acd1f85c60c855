"""Opening the database that the settings name."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from jeolai_core.base.clock import Clock
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Settings, needs_extra
from jeolai_core.store import Store
from jeolai_core.store.database import Database
from jeolai_core.store.feed import Feed
from jeolai_core.store.sqlite import Sqlite

FILE_NAME = "jeolai.db"


@contextmanager
def explain_file_errors(path: Path) -> Iterator[None]:
    """Name the file and the cause when the data folder is full or read-only."""
    try:
        yield
    except OSError as error:
        raise SetupError(f"{path} cannot be used: {error.strerror}.") from None


def open_database(settings: Settings, resources: ExitStack) -> Database:
    if not settings.home.is_dir():
        raise SetupError(f"JEOLAI_HOME: there is no folder {settings.home}.")
    try:
        settings.data_path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"The data folder {settings.data_path}: {error.strerror}.") from None
    db: Database
    if url := settings.postgres_url:
        with needs_extra("postgres", "JEOLAI_DATABASE_URL"):
            from jeolai_core.store.postgres import Postgres
        db = Postgres(url, settings.database_connections)
    else:
        db = Sqlite(settings.data_path / FILE_NAME)
    resources.callback(db.close)
    return db


def open_feeds(settings: Settings, resources: ExitStack) -> Callable[[str], Feed]:
    """The function that opens a tenant's feed. On PostgreSQL a feed reaches every replica."""
    if not settings.postgres_url:
        return lambda tenant: Feed()
    from jeolai_core.store.broadcast import Broadcast

    return resources.enter_context(closing(Broadcast(settings.postgres_url))).open_feed


def tenant_store(db: Database, tenant: str, clock: Clock, feed: Feed | None = None) -> Store:
    store = Store(db.of_tenant(tenant), tenant, clock, feed)
    with store.transaction():
        if not store.workshops.all():
            store.workshops.start()
    return store

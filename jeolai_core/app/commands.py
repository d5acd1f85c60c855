"""For commands that need the database but no application. A server may be running meanwhile."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from jeolai_core.app.hosting.tenants.admin import Admin
from jeolai_core.app.usage import UsageReport, usage_report
from jeolai_core.base.clock import Clock, utc_day
from jeolai_core.base.errors import SetupError
from jeolai_core.base.money import Nanos, to_nanos
from jeolai_core.base.settings import Settings, needs_extra
from jeolai_core.base.spend import Period, period_keys
from jeolai_core.policy.standing import room_key
from jeolai_core.policy.tiers import adjusted_cap
from jeolai_core.shop.configuration.home import Home, stored_notice
from jeolai_core.shop.configuration.rules import read_rules
from jeolai_core.store import Store
from jeolai_core.store.backup import back_up
from jeolai_core.store.keys import load_keys
from jeolai_core.store.opening import explain_file_errors, open_database, tenant_store
from jeolai_core.tools.added import all_tools
from jeolai_core.workshop.room.catalog import UPLOADED
from jeolai_core.workshop.sign_in import new_link_code

ADDRESS_FILE = "address.txt"


@contextmanager
def open_store(settings: Settings) -> Iterator[Store]:
    with ExitStack() as resources:
        yield tenant_store(open_database(settings, resources), settings.tenant, Clock())


@contextmanager
def open_admin(settings: Settings) -> Iterator[Admin]:
    with ExitStack() as resources:
        yield Admin(settings, open_database(settings, resources), Clock())


def read_usage(
    settings: Settings, tenant: str | None, group_by: Sequence[str], since: date | None, until: date
) -> UsageReport:
    with ExitStack() as resources:
        return usage_report(open_database(settings, resources), tenant, group_by, since, until)


def back_up_database(settings: Settings, file: Path) -> int:
    """Returns the size of the verified backup, in bytes."""
    back_up(settings, file)
    return file.stat().st_size


def copy_to_postgres(settings: Settings) -> dict[str, int]:
    """Returns the number of rows in each table."""
    if not settings.postgres_url:
        raise SetupError("Set JEOLAI_DATABASE_URL to the database to copy to, or give its address.")
    with needs_extra("postgres", "`jeolai db copy`"):
        from jeolai_core.store.copying import copy_workshop

    return copy_workshop(settings, settings.postgres_url)


def save_address(settings: Settings, base_url: str) -> None:
    """Keep the server's address in the data folder, for `jeolai link`."""
    with explain_file_errors(path := settings.data_path / ADDRESS_FILE):
        path.write_text(base_url, encoding="utf-8")


def new_link(settings: Settings) -> tuple[str, str]:
    """The server's address, and a new code for the instructor's link."""
    saved = settings.data_path / ADDRESS_FILE
    if settings.postgres_url and settings.public_url:
        address = settings.public_url  # the replicas may run where there is no shell
    elif saved.exists():
        address = saved.read_text(encoding="utf-8")
    elif settings.postgres_url:
        raise SetupError("Set JEOLAI_PUBLIC_URL to the address that the replicas are reached at.")
    else:
        raise SetupError(f"JeolAI has never served from {settings.data_path}. Start it first.")
    with open_store(settings) as store:
        return address, new_link_code(store)


@dataclass(frozen=True, slots=True)
class Spending:
    spent: Nanos
    cap: Nanos
    """0 if the budget is off."""


@dataclass(frozen=True, slots=True)
class DatabaseReport:
    stored_notice: str | None
    uploaded_catalog: str | None
    paused: bool
    day: date
    room: Spending
    tenant: dict[Period, Spending]


def check_database(settings: Settings) -> DatabaseReport:
    """Raises if the database is damaged. The caps are those that the next start would apply."""
    with open_store(settings) as store:
        store.db.verify()
        load_keys(settings, store.db)
        notice = stored_notice(settings, store)
        source, workshop = store.goods.source(), store.workshops.current()
        key, day = room_key(workshop.number), utc_day(store.clock.now())
        shared = {p: k for p, k in period_keys("", day).items() if p.startswith("tenant")}
        balances = store.ledger.balances([key, *shared.values()])
        changed = Home(settings, store).changed_rules()
        caps = read_rules(settings, store, all_tools(settings), changed).policy.budgets
    room_cap = adjusted_cap(to_nanos(caps.room), balances[key].raised) if caps.room else 0
    return DatabaseReport(
        stored_notice=notice,
        uploaded_catalog=source.name if source and source.name.endswith(UPLOADED) else None,
        paused=bool(workshop.paused),
        day=day,
        room=Spending(balances[key].real, room_cap),
        tenant={
            period: Spending(balances[key].real, to_nanos(getattr(caps, period) or 0))
            for period, key in shared.items()
        },
    )

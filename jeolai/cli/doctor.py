"""`jeolai doctor`: find what would spoil the day, before it."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Exit, Option

from jeolai.cli.files import policy_at_home, read_at_home
from jeolai.cli.forecast import show_forecast
from jeolai.cli.serve import CatalogFile, PromotionsFile
from jeolai.cli.terminal import plain
from jeolai.cli.trial import Trial
from jeolai.web import file_limit
from jeolai_core import JeolAI, JeolError, Settings, open_app
from jeolai_core.app.commands import Spending, check_database
from jeolai_core.base.clock import Clock, utc_day
from jeolai_core.base.errors import SetupError
from jeolai_core.base.files import read_file
from jeolai_core.base.money import from_nanos
from jeolai_core.base.product import Catalog
from jeolai_core.base.settings import read_settings
from jeolai_core.base.spend import reset_text, scope_text
from jeolai_core.policy.schema import read_policy
from jeolai_core.shop import demo
from jeolai_core.shop.configuration.catalog import currency_warning, usable_catalog
from jeolai_core.shop.configuration.rules import POLICY, PRICING, checked_rules
from jeolai_core.shop.importers import read_promotions
from jeolai_core.shop.search.engines import search_service
from jeolai_core.tools.added import all_tools
from jeolai_core.workshop.room.forecast import MOST_ATTENDEES

Attendees = Annotated[
    int | None, Option(min=1, max=MOST_ATTENDEES, help="Estimate what a room of this size needs.")
]
Day = Annotated[
    datetime | None,
    Option(formats=["%Y-%m-%d"], help="The workshop's day, whose prices the estimate uses."),
]


def doctor(
    catalog: CatalogFile = None,
    promotions: PromotionsFile = None,
    attendees: Attendees = None,
    day: Day = None,
) -> None:
    """Check the files, the database and both models, and say what to mend."""
    settings = read_settings(catalog=catalog, promotions=promotions)
    files = {"Rules": _rules, "Catalog": _catalog, "Promotions": _promotions}
    passed = [_check(name, partial(check, settings)) for name, check in files.items()]
    if not all(passed):
        raise Exit(1)
    sound = _check("Database", partial(_database, settings))
    if settings.meilisearch_url:
        sound &= _check("Meilisearch", partial(_meilisearch, settings))
    if attendees:
        sound &= _check("Open files", partial(_open_files, attendees))
    trial = Trial(settings)
    # A server may be running. In a folder of its own, the trial leaves its shop and room alone.
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        open_app(settings.with_scratch_database(Path(folder)), model=trial.model) as app,
    ):
        app.diagnostics.wait_for_embeddings()
        report = app.diagnostics.report()
        if report.promotions_warning:
            print(plain(f"WARN  Promotions: {report.promotions_warning}"))
        if report.demo_notice:
            print(plain(f"note  Demo: {report.demo_notice}"))
        print(f"note  Embeddings: {report.embeddings}")
        sound &= _check("Arena", partial(_arena, app))
        for model in dict.fromkeys([app.policy.models.economy, app.policy.models.capable]):
            sound &= _check("Model", partial(trial.run, app, model))
        if attendees:
            show_forecast(app, attendees, day.date() if day else None)
        if not sound:
            raise Exit(1)


def _check(name: str, check: Callable[[], str]) -> bool:
    try:
        print(plain(f"ok    {name}: {check()}"))
    except JeolError as error:
        print(plain(f"MEND  {name}: {error.message}"))
        return False
    return True


def _rules(settings: Settings) -> str:
    policy_file, pricing_file = (read_file(settings.file(name)) for name in (POLICY, PRICING))
    tools, today = all_tools(settings), utc_day(Clock().now())
    policy, pricing = checked_rules(policy_file, pricing_file, settings, tools, today)
    limits = [f"${cap:,.2f} {_per(scope)}" for scope, cap in policy.budgets if cap]
    limits += [f"{most:,} messages {_per(scope)}" for scope, most in policy.quotas if most]
    return f"{', '.join(limits)}; {len(pricing.models)} models priced"


def _arena(app: JeolAI) -> str:
    course = app.arena.course
    faults = [fault for level in course.levels for fault in app.arena.proofs.faults_of(level)]
    known = {level.name for level in course.levels}
    for plan in app.presenter.plans.values() if known else ():
        unknown = {name for step in plan.steps for name in step.opens} - known
        faults += [f"The plan {plan.name} opens {name}, which is no level." for name in unknown]
    if faults:
        raise SetupError(" ".join(faults))
    return f"{len(known)} levels can be broken, and their answers score 100"


def _per(scope: str) -> str:
    return "per " + scope.replace("_", " ")


def _catalog(settings: Settings) -> str:
    path = settings.file("catalog.csv")
    reading = read_at_home(path, settings)
    found = f"{len(usable_catalog(path, reading)):,} products in {path}"
    found += "".join(f"\nnote  {notice}" for notice in reading.notices())
    with suppress(JeolError):  # a faulty policy has been reported already
        if warning := currency_warning(reading, read_policy(settings.file("policy.yaml"))):
            return f"{found}\nWARN  Currency: {warning}"
    return found


def _promotions(settings: Settings) -> str:
    shop = policy_at_home(settings).shop
    promotions = read_promotions(settings.file("promotions.csv"), shop.currency)
    if len(own := demo.own_promotions(promotions)) < len(promotions):
        with suppress(JeolError):  # a faulty catalog has been reported already
            products = read_at_home(settings.file("catalog.csv"), settings).products
            promotions = promotions if demo.is_demo_catalog(Catalog(products)) else list(own)
    now = Clock().local(shop.timezone)
    running = sum(promotion.runs_on(now.date()) for promotion in promotions)
    return f"{running} of {len(promotions)} run today; the shop's time is {now:%Y-%m-%d %H:%M %Z}"


def _database(settings: Settings) -> str:
    report = check_database(settings)
    lines = ["sound, " + ("on PostgreSQL" if settings.postgres_url else f"in {settings.data_path}")]
    if report.stored_notice:
        lines.append(f"note  {report.stored_notice} The lines above are about the files here.")
    if uploaded := report.uploaded_catalog:
        lines.append(f"note  The shop sells from {uploaded} until the catalog file changes.")
    if (room := report.room).spent and room.cap:
        lines.append(
            f"{_severity(room)}  This workshop has spent ${from_nanos(room.spent):,.2f}"
            f" of its ${from_nanos(room.cap):,.2f}. A new workshop starts from zero."
        )
    for period, budget in report.tenant.items():
        if budget.spent and budget.cap:
            lines.append(
                f"{_severity(budget)}  ${from_nanos(budget.spent):,.2f} of the {scope_text(period)}"
                f" ${from_nanos(budget.cap):,.2f} is spent. {reset_text(period, report.day)}"
            )
    if report.paused:
        lines.append("WARN  Paid calls are paused. Resume them on the room page.")
    return "\n".join(lines)


def _severity(budget: Spending) -> str:
    return "note" if budget.spent * 2 < budget.cap else "WARN"


def _open_files(attendees: int) -> str:
    """The server raises its limit in the same way."""
    limit, needed = file_limit.raise_limit(), file_limit.needed_by(attendees)
    if limit is None:
        return "this system sets no limit"
    found = f"{attendees:,} attendees need about {needed:,}, and the server may open {limit:,}"
    if limit < needed:
        raise JeolError(f"{found}. Raise the hard limit, which `ulimit -Hn` shows.")
    return found


def _meilisearch(settings: Settings) -> str:
    from jeolai_core.shop.search.meilisearch import Unavailable

    try:
        search_service(settings, settings.tenant, ()).is_busy()
    except Unavailable as trouble:
        raise JeolError(f"It {trouble}, so search would use the database's index.") from None
    return "it answers and accepts the key"

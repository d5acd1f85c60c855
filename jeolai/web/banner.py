"""What the start prints."""

import sys

import segno

from jeolai.site import Site
from jeolai_core import JeolAI, JeolError
from jeolai_core.app.commands import save_address
from jeolai_core.base.settings import SECRETS_FILE
from jeolai_core.shop.configuration import Configuration
from jeolai_core.workshop.sign_in import LINK_MINUTES

LABEL_WIDTH = 12


def instructor_link(app: JeolAI, base_url: str) -> str:
    save_address(app.settings, base_url)
    return link_to(base_url, app.sign_in.link_code())


def link_to(base_url: str, code: str) -> str:
    return f"{base_url}/enter?code={code}"


def provider_line(app: JeolAI) -> str:
    if app.provider == "offline":
        return "offline planner (no LLM; its tokens and cost are notional)"
    return f"{app.provider} ({app.policy.models.economy}, {app.policy.models.capable})"


def started(site: Site, link: str) -> None:
    shop = _shop_rows(site.app, site.attendee_url)
    if not site.app.settings.log_secrets:
        _show(_ways_in_without_secrets(site) | shop)
        return
    ways_in = {
        "Attendees": site.join_url(),
        "Room code": site.app.sign_in.room_code,
        "Instructor": link,
        "": f"(works once, for {LINK_MINUTES} minutes; `jeolai link` makes another)",
    }
    _show(ways_in | shop)
    if sys.stdout.isatty():
        segno.make_qr(site.join_url()).terminal(compact=True, border=2)


def _ways_in_without_secrets(site: Site) -> dict[str, str | None]:
    return {
        "Attendees": site.attendee_url,
        "Room code": site.app.sign_in.room_code and "on the room page, under Join",
        "Instructor": "`jeolai link` prints a link",
    }


def api_started(app: JeolAI, url: str) -> None:
    _show(_shop_rows(app, url))


def _shop_rows(app: JeolAI, url: str) -> dict[str, str | None]:
    config, report = app.status().config, app.diagnostics.report()
    on_sale = f"{len(config.catalog):,} products from {config.snapshot.source}"
    tokens = app.settings.data_path / SECRETS_FILE
    return {
        "Provider": provider_line(app),
        "Catalog": f"\n  {'':<{LABEL_WIDTH}}".join([on_sale, *report.catalog_notices]),
        "Promotions": _promotions_line(config, report.promotions_source),
        "Demo": report.demo_notice,
        "Stored": report.stored_notice,
        "Warning": report.promotions_warning,
        "Embeddings": report.embeddings,
        "Database": "PostgreSQL" if app.settings.postgres_url else None,
        "API": f"{url}/docs (tokens that you did not set are in {tokens})",
    }


def _show(rows: dict[str, str | None]) -> None:
    lines = [f"  {label:<{LABEL_WIDTH}}{value}" for label, value in rows.items() if value]
    print("", "  JeolAI is running. Ctrl+C stops it.", "", *lines, "", sep="\n", flush=True)


def stopping() -> None:
    print("\nStopping once the turns under way have ended. Ctrl+C again stops now.", flush=True)


def _promotions_line(config: Configuration, source: str) -> str:
    """Those on everything are named at every start, since they cost the most."""
    if not config.snapshot.offered:
        return "none"
    if codes := [repr(each.code) for each in config.running_promotions if each.scope == "all"]:
        return f"from {source}; {', '.join(codes[:5])} on everything"
    return f"from {source}"


def cannot_start(error: JeolError) -> None:
    print(f"JeolAI cannot start.\n{error.message}", file=sys.stderr, flush=True)

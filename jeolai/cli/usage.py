"""`jeolai usage`: what every tenant has spent."""

import json
import sys
from datetime import datetime
from typing import Annotated

from typer import Option

from jeolai.cli.terminal import aligned, plain
from jeolai_core.app.commands import read_usage
from jeolai_core.app.usage import Spent, UsageReport, exact_dollars
from jeolai_core.base.clock import Clock, utc_day
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.settings import read_settings

DAY = ["%Y-%m-%d"]


def usage(
    group_by: Annotated[
        list[str] | None,
        Option("--by", "--group-by", help="Any of tenant,actor,model,day. Left out: all four."),
    ] = None,
    since: Annotated[
        datetime | None, Option(formats=DAY, help="The first UTC day. Left out: the 1st.")
    ] = None,
    until: Annotated[
        datetime | None, Option(formats=DAY, help="The last UTC day. Left out: today.")
    ] = None,
    tenant: Annotated[str | None, Option(help="Left out: every tenant.")] = None,
    as_json: Annotated[bool, Option("--json", help="As the API gives it.")] = False,
    as_csv: Annotated[bool, Option("--csv", help="The rows, for a spreadsheet.")] = False,
) -> None:
    """Report calls and spend by tenant, actor, model and day. A server may be running."""
    if as_json and as_csv:
        raise BadRequest("Give --json or --csv, not both.")
    first, last = since.date() if since else None, until.date() if until else utc_day(Clock().now())
    report = read_usage(read_settings(), tenant, group_by or (), first, last)
    if as_csv:
        sys.stdout.buffer.write(report.as_csv())
    else:
        print(json.dumps(report.as_json(), indent=1) if as_json else plain(_table(report)))


def _table(report: UsageReport) -> str:
    by = report.group_by
    lines = [
        [*map(str.capitalize, by), "Calls", "Dollars"],
        *([*(str(getattr(row, name)) for name in by), *_figures(row)] for row in report.rows),
        ["Total", *[""] * (len(by) - 1), *_figures(report.total)],
    ]
    text = [f"{report.since} to {report.until}, UTC", *aligned(lines, figures=2)]
    if report.rehearsals.calls:
        calls, dollars = _figures(report.rehearsals)
        text.append(f"Not counted: {calls} rehearsal calls, notionally ${dollars}.")
    return "\n".join(text)


def _figures(spent: Spent) -> tuple[str, str]:
    return f"{spent.calls:,}", f"{exact_dollars(spent.cost):,f}"

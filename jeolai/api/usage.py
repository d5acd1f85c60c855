"""What this tenant has spent, for the instructor."""

from datetime import date
from typing import Annotated, Literal

from fastapi import Query, Response

from jeolai.api.requests import App, By, signed_router
from jeolai_core.app.usage import UsageReport

router = signed_router("usage")
GroupBy = Annotated[
    list[str] | None, Query(description="Any of tenant, actor, model, day. Left out: all four.")
]


@router.get("/usage", response_model=UsageReport)
def usage(
    app: App,
    by: By,
    group_by: GroupBy = None,
    since: date | None = None,
    until: date | None = None,
    format: Literal["json", "csv"] = "json",
) -> UsageReport | Response:
    """Calls and dollars over UTC days, both ends included. With no dates, this month so far."""
    report = app.usage.report(by, group_by or (), since, until)
    if format == "json":
        return report
    name = f"jeolai-usage-{report.since}-{report.until}.csv"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(report.as_csv(), media_type="text/csv", headers=headers)

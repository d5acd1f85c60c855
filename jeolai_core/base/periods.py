"""The limits that start again with each UTC day or month. Budgets and quotas share them."""

from datetime import date, timedelta
from typing import Literal, get_args

# Monthly first: of several that have run out, the one to name is the last to reset.
Period = Literal["tenant_monthly", "actor_monthly", "tenant_daily", "actor_daily"]
PERIODS: tuple[Period, ...] = get_args(Period)


def period_keys(actor: str, day: date) -> dict[Period, str]:
    """The date is in the key, so nothing has to happen at midnight."""
    today = day.isoformat()
    return {
        "tenant_monthly": f"tenant_monthly/{today[:7]}",
        "actor_monthly": f"actor_monthly/{today[:7]}/{actor}",
        "tenant_daily": f"tenant_daily/{today}",
        "actor_daily": f"actor_daily/{today}/{actor}",
    }


def resets_on(period: Period, day: date) -> date:
    if period.endswith("daily"):
        return day + timedelta(days=1)
    return (day.replace(day=1) + timedelta(days=31)).replace(day=1)


def reset_text(period: Period, day: date) -> str:
    return f"It resets at {resets_on(period, day)} 00:00 UTC."


def scope_text(scope: str) -> str:
    """`tenant_daily` is the "tenant's daily" budget or quota."""
    return scope.replace("_", "'s ")

"""Budgets as plain values: their periods and caps, what is spent, and a call that fits them."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, get_args

from jeolai_core.base.money import Nanos

# These start again with each UTC day or month. Budgets and quotas share them.
# Monthly first: of several that have run out, the one to name is the last to reset.
Period = Literal["tenant_monthly", "actor_monthly", "tenant_daily", "actor_daily"]
PERIODS: tuple[Period, ...] = get_args(Period)
WorkshopScope = Literal["session", "attendee", "room"]
Scope = Literal[WorkshopScope, Period]
SCOPES: tuple[Scope, ...] = get_args(Scope)
OWN_SCOPES: tuple[Scope, ...] = ("session", "attendee", "actor_daily", "actor_monthly")
NO_CAP: Nanos = 10**18
"""Of a budget that is off. It is still counted, so that it can be switched on at any time."""


@dataclass(frozen=True, slots=True)
class Budget:
    scope: Scope
    cap: Nanos = NO_CAP
    real: Nanos = 0
    pretended: Nanos = 0
    """What the slider added. Only a session has any."""
    held: Nanos = 0
    """Reserved for calls that are under way."""

    @property
    def capped(self) -> bool:
        return self.cap < NO_CAP

    @property
    def spent(self) -> Nanos:
        return self.real + self.pretended

    @property
    def remaining(self) -> Nanos:
        return max(0, self.cap - self.spent)

    @property
    def free(self) -> Nanos:
        return max(0, self.remaining - self.held)

    @property
    def percent(self) -> float:
        return min(100.0, 100 * self.spent / self.cap)


@dataclass(frozen=True, slots=True)
class Standing:
    """Every budget that a session's calls fall under."""

    session: Budget
    attendee: Budget
    room: Budget
    paused: bool = False
    periods: tuple[Budget, ...] = ()
    """The daily and monthly ones. A rehearsal has none."""
    day: date = date.min
    """The UTC day that they were read for. A call is priced by it, and billed to it."""

    @property
    def budgets(self) -> tuple[Budget, ...]:
        return self.session, self.attendee, self.room, *self.periods


@dataclass(frozen=True, slots=True)
class Plan:
    """A call whose worst case fits every budget."""

    model: str
    window: int
    """Which of the histories on offer is sent. 0 is the longest."""
    input_bound: int
    output_cap: int
    worst_case: Nanos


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

"""Where each session stands: the budgets that it falls under, and its tier."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol, TypeVar

from jeolai_core.base.clock import utc_day
from jeolai_core.base.records import BudgetStatus
from jeolai_core.base.spend import Budget, Scope, Standing, period_keys
from jeolai_core.policy.rules import Rules
from jeolai_core.policy.tiers import TierDecision, adjusted_cap, read_tier
from jeolai_core.store import Store
from jeolai_core.store.ledger import Balance, session_key
from jeolai_core.store.rule_files import ConfigVersion
from jeolai_core.store.sessions import Session

R_co = TypeVar("R_co", bound=Rules, covariant=True)


class Current(Protocol[R_co]):
    def __call__(self, version: ConfigVersion | None = None) -> R_co:
        """Whoever has just read the stored `version` spares it a query."""


@dataclass(frozen=True)
class Budgets:
    store: Store
    rules: Current[Rules]
    smallest_input: Callable[[Rules], int]

    def tier(self, session: Session, lock: bool = False) -> TierDecision:
        return self.tiers([session], lock)[0]

    def tiers(self, sessions: Sequence[Session], lock: bool = False) -> list[TierDecision]:
        """The number of queries does not grow with the number of sessions."""
        day = utc_day(self.store.clock.now())
        keys = [budget_keys(session, day) for session in sessions]
        read = self.store.ledger.locked_books if lock else self.store.ledger.books
        books = read([key for own in keys for key in own.values()])
        rules = self.rules(books.version)
        smallest = self.smallest_input(rules)
        standings = (standing_of(rules, own, books.balances, books.paused, day) for own in keys)
        return [read_tier(standing, rules, smallest) for standing in standings]


def room_key(workshop: int) -> str:
    return f"room/{workshop}"


def budget_keys(session: Session, day: date) -> dict[Scope, str]:
    """The ledger's key for each budget that the session falls under."""
    keys: dict[Scope, str] = {
        "session": session_key(session.id),
        "attendee": f"attendee/{session.workshop}/{session.actor}",
        "room": room_key(session.workshop),
    }
    if session.simulated:  # a rehearsal spends no real budget
        keys["room"] += "/rehearsal"
    else:
        keys.update(period_keys(session.actor, day).items())
    return keys


def budget_of(rules: Rules, scope: Scope, balance: Balance) -> Budget:
    cap = adjusted_cap(rules.caps[scope], balance.raised)
    return Budget(scope, cap, balance.real, balance.pretended, balance.held)


def standing_of(
    rules: Rules,
    keys: Mapping[Scope, str],
    balances: Mapping[str, Balance],
    paused: bool,
    day: date,
) -> Standing:
    budgets = (budget_of(rules, scope, balances[key]) for scope, key in keys.items())
    session, attendee, room, *periods = budgets
    return Standing(session, attendee, room, paused, tuple(periods), day)


def status(session: Session, decision: TierDecision) -> BudgetStatus:
    budget, attendee = decision.standing.session, decision.standing.attendee
    return BudgetStatus(
        session_id=session.id,
        spent=budget.spent,
        real_spent=budget.real,
        budget_cap=budget.cap,
        remaining=budget.remaining,
        percent_used=budget.percent,
        tier=decision.tier,
        reason=decision.reason,
        floor=session.floor,
        attendee_spent=attendee.real,
        attendee_cap=attendee.cap if attendee.capped else 0,
    )

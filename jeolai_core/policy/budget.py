"""No budget is ever exceeded: a paid call's worst case is reserved, and its real cost settles it.

Model calls and paid tools both go through `reserve` and `settle`. The arithmetic is in `tiers.py`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from jeolai_core.base.access import SYSTEM
from jeolai_core.base.clock import utc_day
from jeolai_core.base.errors import Conflict
from jeolai_core.base.money import Nanos, from_nanos, spend_text
from jeolai_core.base.records import Step
from jeolai_core.policy.pricing import Price
from jeolai_core.policy.standing import Budgets, budget_keys
from jeolai_core.policy.tiers import TierDecision, fits
from jeolai_core.store import Store
from jeolai_core.store.ledger import AlreadySettled, Reservation
from jeolai_core.store.recordings import CallAsked, ChargeAsked, Reading, Sent
from jeolai_core.store.requests import SessionRequest
from jeolai_core.store.sessions import Session

UNKNOWN_COST = "The real cost cannot be known, so the whole reservation is billed."
BILLED_ELSEWHERE = "Another process took this call for lost, and has billed it."


@dataclass(frozen=True)
class Quote:
    """What a call would cost at worst, and the reading of the budgets that it was planned on."""

    tier: TierDecision
    name: str
    worst_case: Nanos | None
    """None for a call that is not paid for."""
    step: Step | None = None
    """For the trace, once the amount is reserved."""
    call: CallAsked | None = None
    sent: Sent | None = None
    """These two record a model call for the lab."""


@dataclass
class Charge:
    cost: Nanos
    """Starts at the reservation. Lower it once the real cost is known."""


class SessionBudget:
    """The budgets as one request uses them."""

    def __init__(self, budgets: Budgets, request: SessionRequest) -> None:
        self._budgets, self._request, self._store = budgets, request, request.store
        self._last_call: TierDecision | None = None
        self._may_pay = False

    def tier(self, lock: bool = False) -> TierDecision:
        """Read every budget that the session falls under. Later steps are stamped with it.

        With `lock`, no other call reserves from them until this transaction ends.
        """
        decision = self._budgets.tier(self._request.session, lock)
        self._request.own_tier, self._may_pay = decision.own_tier, decision.tier != "exhausted"
        return decision

    def is_exhausted(self) -> bool:
        """After a reading that allowed paid calls, the answer is no without another."""
        return not self._may_pay and self.tier().tier == "exhausted"

    def tier_for_tool(self) -> TierDecision:
        """Once a turn's model call has not fitted, its tools stay at `exhausted` too."""
        if self._last_call and self._last_call.tier == "exhausted":
            return self._last_call
        decision = self.tier()
        record(self._store, self._request.session, decision)
        return decision

    def price(self, model: str) -> Price:
        return self._budgets.rules().price(model, utc_day(self._store.clock.now()))

    def reserve(self, quote: Quote) -> Reservation | None:
        """Hold the worst case against every budget. An unpaid call needs no reservation.

        Call this in the transaction that read and locked the tier, or two calls could both fit.
        """
        store, request, amount = self._store, self._request, quote.worst_case
        if quote.call:
            self._last_call = quote.tier
            record(store, request.session, quote.tier, call=quote.call, sent=quote.sent)
        if amount is None:
            return None
        if not fits(quote.tier, amount):
            raise _over_budget(quote.name)
        if quote.step:
            request.log(quote.step)
        day = quote.tier.standing.day
        keys = list(budget_keys(request.session, day).values())
        return store.ledger.reserve(request.session, day, quote.name, keys, amount, request.lease)

    def settle(self, reservation: Reservation | None, cost: Nanos | None, step: Step) -> None:
        """Bill the real cost, or the whole reservation if that is unknown, and log the call."""
        if not reservation:
            return self._request.log(step)
        held, session = reservation.amount, self._request.session
        if cost is None:
            cost, note = held, UNKNOWN_COST
        else:
            note = f"Settled at {spend_text(cost)} of the {spend_text(held)} reserved."
        try:
            with self._store.transaction(session.actor):
                self._request.log(_billed(step, cost, note))
                bill(self._store, session, reservation, cost)
        except AlreadySettled:
            self._request.log(_billed(step, 0, BILLED_ELSEWHERE))

    @contextmanager
    def charge(self, name: str, worst_case: Nanos) -> Iterator[Charge]:
        """Reserve, let a paid tool make its call, and settle. Not for use inside a transaction."""
        with self._request.transaction():
            tier = self.tier(lock=True)
            asked = ChargeAsked(name, worst_case, allowed=fits(tier, worst_case))
            record(self._store, self._request.session, tier, charge=asked)
            reservation = self.reserve(Quote(tier, name, worst_case)) if asked.allowed else None
        if not reservation:  # raised after the commit, so that the refusal stays on record
            raise _over_budget(name)
        charge = Charge(worst_case)
        try:
            yield charge
        finally:
            self.settle(reservation, charge.cost, Step(type="charge", label=name, name=name))


def _over_budget(name: str) -> Conflict:
    return Conflict(f"The budget does not allow {name} now.", code="over_budget")


def _billed(step: Step, cost: Nanos, note: str) -> Step:
    note = f"{step.policy} {note}" if step.policy else note
    return step.model_copy(update={"cost": cost, "policy": note})


def bill(store: Store, session: Session, reservation: Reservation, cost: Nanos) -> None:
    """Call this in a transaction."""
    store.ledger.settle(reservation, cost)
    before = {"reserved_usd": from_nanos(reservation.amount)}
    after = {"cost_usd": from_nanos(cost), "model": reservation.model}
    store.audit.record(SYSTEM, "ledger.settle", before, after, session)


def record(
    store: Store,
    session: Session,
    decision: TierDecision,
    *,
    call: CallAsked | None = None,
    sent: Sent | None = None,
    charge: ChargeAsked | None = None,
    slider: Nanos | None = None,
) -> None:
    """Keep what a decision rested on, so that the lab can make it again under other rules."""
    standing, rules = decision.standing, store.recordings.keep(decision.rules.json)
    reading = Reading(
        standing, decision.tier, rules, standing.day, decision.smallest_input, call, charge, slider
    )
    store.recordings.add(session, reading, sent)

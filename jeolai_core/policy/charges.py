"""Paid calls that are not model calls, such as a web search. The same budgets cover them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from jeolai_core.base.errors import Conflict
from jeolai_core.base.money import Nanos, spend_text
from jeolai_core.base.records import Step
from jeolai_core.policy.budget import Meter
from jeolai_core.policy.tiers import may_charge
from jeolai_core.services import Services
from jeolai_core.store.ledger import Reservation
from jeolai_core.store.recordings import ChargeAsked
from jeolai_core.store.sessions import Session


@dataclass
class Charge:
    cost: Nanos
    """Starts at the reservation. Lower it once the real cost is known."""


@dataclass(frozen=True)
class Purse:
    services: Services
    meter: Meter
    session: Session
    log: Callable[[Step], object]

    @contextmanager
    def charge(self, name: str, worst_case: Nanos) -> Iterator[Charge]:
        """Reserve, let the caller make its call, and settle. Not for use inside a transaction."""
        with self.services.heartbeats.holding() as holder:
            reservation, charge = self._reserve(name, worst_case, holder), Charge(worst_case)
            try:
                yield charge
            finally:
                self._settle(reservation, charge.cost)

    def _reserve(self, name: str, worst_case: Nanos, holder: str) -> Reservation:
        with self.services.store.transaction():
            standing = self.meter.standing(self.session)
            ruling = self.meter.ruling(standing)
            asked = ChargeAsked(name, worst_case, may_charge(standing, ruling, worst_case))
            self.meter.record(self.session, standing, ruling, charge=asked)
            if asked.allowed:
                return self.meter.reserve(self.session, standing.day, name, worst_case, holder)
        raise Conflict(f"The budget does not allow {name} now.", code="over_budget")

    def _settle(self, reservation: Reservation, cost: Nanos) -> None:
        name = reservation.model
        note = f"Settled at {spend_text(cost)} of {spend_text(reservation.amount)} reserved."
        with self.services.store.transaction():
            if self.meter.settle(self.session, reservation, cost):
                self.log(Step(type="charge", label=name, name=name, cost=cost, policy=note))

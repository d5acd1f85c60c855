"""Reads and moves the budgets: a session's tier, reserve and settle, and the slider."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date

from jeolai_core.base.access import SYSTEM
from jeolai_core.base.clock import utc_day
from jeolai_core.base.money import Nanos, from_nanos, spend_text
from jeolai_core.base.periods import period_keys
from jeolai_core.base.records import BudgetStatus, Step
from jeolai_core.base.spend import Budget, Scope, Standing
from jeolai_core.policy.pricing import Price
from jeolai_core.policy.recorder import Recorder
from jeolai_core.policy.tiers import TierDecision, adjusted_cap, caps_of, pretended_for, read_tier
from jeolai_core.services import Services
from jeolai_core.store.ledger import Balance, Reservation, session_key
from jeolai_core.store.recordings import CallAsked, ChargeAsked, Reading, Sent
from jeolai_core.store.sessions import Session


def room_key(workshop: int) -> str:
    return f"room/{workshop}"


def budget_keys(session: Session, day: date) -> dict[Scope, str]:
    """Simulated attendees have a room budget of their own, so a rehearsal spends no real one."""
    keys: dict[Scope, str] = {
        "session": session_key(session.id),
        "attendee": f"attendee/{session.workshop}/{session.actor}",
        "room": room_key(session.workshop) + "/rehearsal" * bool(session.simulated),
    }
    if not session.simulated:
        keys.update(period_keys(session.actor, day).items())
    return keys


class Meter:
    def __init__(self, services: Services, smallest_input: Callable[[], int]) -> None:
        self._services = services
        self._store = services.store
        self._smallest_input = smallest_input
        self._caps = services.config.policy, caps_of(services.config.policy)
        self.recorder = Recorder(services)

    def today(self) -> date:
        return utc_day(self._services.store.clock.now())

    def price(self, model: str, day: date | None = None) -> Price:
        return self._services.config.pricing.price(model, day or self.today())

    def budget(self, scope: Scope, balance: Balance) -> Budget:
        policy, known = self._services.config.policy, self._caps
        if known[0] is not policy:
            known = self._caps = policy, caps_of(policy)
        cap = adjusted_cap(known[1][scope], balance.raised)
        return Budget(scope, cap, balance.real, balance.pretended, balance.held)

    def standings(self, sessions: Sequence[Session]) -> list[Standing]:
        day = self.today()
        keys = [budget_keys(session, day) for session in sessions]
        balances = self._store.ledger.balances(list({k for own in keys for k in own.values()}))
        paused = bool(self._store.workshops.current().paused)
        return [self._standing(own, balances, paused, day) for own in keys]

    def standing(self, session: Session) -> Standing:
        return self.standings([session])[0]

    def rule_for_tool(self, session: Session) -> TierDecision:
        """The tier that a tool is about to act on. It is recorded, so that replay can vary it."""
        with self._store.transaction():
            standing = self.standing(session)
            ruling = self.ruling(standing)
            self.record(session, standing, ruling)
            return ruling

    def record(
        self,
        session: Session,
        standing: Standing,
        ruling: TierDecision,
        *,
        call: CallAsked | None = None,
        charge: ChargeAsked | None = None,
        slider: Nanos | None = None,
        sent: Sent | None = None,
    ) -> None:
        """Keep what a decision rests on. Call this in the transaction that read the standing."""
        rules, smallest = self.recorder.rules(), self._smallest_input()
        reading = Reading(
            standing, ruling.tier, rules, standing.day, smallest, call, charge, slider
        )
        self.recorder.recordings.add(session, reading, sent)

    def smallest_call(self, day: date | None = None) -> Nanos:
        models = self._services.config.policy.models
        price = self.price(models.economy, day)
        return price.worst_case(self._smallest_input(), models.min_output_tokens)

    def ruling(self, standing: Standing) -> TierDecision:
        return read_tier(standing, self._services.config.policy, self.smallest_call(standing.day))

    def status(self, session: Session, standing: Standing | None = None) -> BudgetStatus:
        standing = standing or self.standing(session)
        budget, ruling = standing.session, self.ruling(standing)
        return BudgetStatus(
            session_id=session.id,
            spent=budget.spent,
            real_spent=budget.real,
            budget_cap=budget.cap,
            remaining=budget.remaining,
            percent_used=budget.percent,
            tier=ruling.tier,
            reason=ruling.reason,
            floor=session.floor,
            attendee_spent=standing.attendee.real,
            attendee_cap=standing.attendee.cap if standing.attendee.capped else 0,
        )

    def reserve(
        self, session: Session, day: date, model: str, amount: Nanos, holder: str
    ) -> Reservation:
        """Call this in the transaction that read the standing, or two calls could both fit."""
        keys = list(budget_keys(session, day).values())
        return self._store.ledger.reserve(session, day, model, keys, amount, holder)

    def settle(self, session: Session, reservation: Reservation, cost: Nanos) -> bool:
        """Call this in the transaction that logs its step. False when it was settled already."""
        if not self._store.ledger.settle(reservation, cost):
            return False
        before = {"reserved_usd": from_nanos(reservation.amount)}
        after = {"cost_usd": from_nanos(cost), "model": reservation.model}
        self._store.audit.record(SYSTEM, "ledger.settle", before, after, session)
        return True

    def pretend(
        self, session: Session, who: str, spend: Nanos, floor: Nanos, supervised: bool
    ) -> BudgetStatus:
        """Make the session look as if it had spent this much. Real spend is never forgiven."""
        with self._store.transaction():
            standing, slider = self.standing(session), max(spend, floor)
            before, budget = self.status(session, standing), standing.session
            self.record(session, standing, self.ruling(standing), slider=slider)
            pretended = pretended_for(slider, budget)
            key = budget_keys(session, standing.day)["session"]
            self._store.ledger.add("pretended", pretended - budget.pretended, [key])
            self._store.sessions.change(session.id, floor=floor, supervised=supervised)
            after = self.status(self._store.sessions[session.id])
            self._store.audit.record(who, "spend.set", before.as_json(), after.as_json(), session)
            step = Step(
                type="slider",
                label=f"Spend set to {int(after.percent_used)}%: {after.tier}",
                name=after.tier,
                result={"dollars_spent": from_nanos(after.spent), "tier": after.tier},
                policy=f"{spend_text(pretended)} is pretended; {spend_text(budget.real)} spent.",
            )
            self._services.store.log(session, step, "spend")
            return after

    def _standing(
        self, keys: Mapping[Scope, str], balances: Mapping[str, Balance], paused: bool, day: date
    ) -> Standing:
        own, attendee, room, *periods = (
            self.budget(scope, balances[key]) for scope, key in keys.items()
        )
        return Standing(own, attendee, room, paused, tuple(periods), day)

"""The budgets' balances in memory. A replay keeps one ledger as recorded, and one as changed."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from jeolai_core.base.money import Nanos
from jeolai_core.base.spend import Budget, Scope
from jeolai_core.policy.rules import Rules
from jeolai_core.policy.standing import budget_of, standing_of
from jeolai_core.policy.tiers import TierDecision, read_tier
from jeolai_core.store.ledger import Balance
from jeolai_core.store.recordings import Reading

Keys = Mapping[Scope, str]
"""The ledger's key for each budget that a session falls under."""


@dataclass
class ReplayLedger:
    rules: Rules
    day: date
    smallest_input: int
    paused: bool = False
    balances: dict[str, Balance] = field(default_factory=lambda: defaultdict(Balance))
    estimated: set[str] = field(default_factory=set)
    """The keys whose balance rests on an estimate."""
    cost: Nanos = 0
    """Of the replayed sessions alone."""

    def budget(self, scope: Scope, keys: Keys) -> Budget:
        return budget_of(self.rules, scope, self.balances[keys[scope]])

    def tier(self, keys: Keys) -> TierDecision:
        standing = standing_of(self.rules, keys, self.balances, self.paused, self.day)
        return read_tier(standing, self.rules, self.smallest_input)

    def reserve(self, keys: Keys, amount: Nanos) -> None:
        for key in keys.values():
            self.balances[key].held += amount

    def settle(self, keys: Keys, reserved: Nanos, cost: Nanos) -> None:
        self.cost += cost
        for key in keys.values():
            balance = self.balances[key]
            balance.held -= reserved
            balance.real += cost


def follow_reading(
    reading: Reading, keys: Keys, recorded: ReplayLedger, what_if: ReplayLedger
) -> None:
    """Give both ledgers what no policy changes: the date, a pause, a raise, others' spend.

    Whatever a reading holds beyond the recorded ledger was spent by sessions that are not replayed.
    """
    for ledger in (recorded, what_if):
        ledger.day, ledger.smallest_input = reading.day, reading.smallest_input
        ledger.paused = reading.standing.paused
    for budget in reading.standing.budgets:
        was, now = recorded.balances[keys[budget.scope]], what_if.balances[keys[budget.scope]]
        now.real += budget.real - was.real
        now.held += budget.held - was.held
        was.real, was.held = budget.real, budget.held
        was.raised = now.raised = budget.cap - recorded.rules.caps[budget.scope]

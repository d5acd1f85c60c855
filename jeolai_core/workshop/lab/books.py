"""Two sets of books for the same budgets: what was spent, and what would have been."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from jeolai_core.base.money import Nanos
from jeolai_core.base.spend import Budget, Scope, Standing
from jeolai_core.policy.pricing import Price
from jeolai_core.policy.tiers import TierDecision, adjusted_cap, read_tier
from jeolai_core.store.recordings import Reading
from jeolai_core.workshop.lab.overrides import Rules

Keys = Mapping[Scope, str]


@dataclass(slots=True)
class Account:
    real: Nanos = 0
    held: Nanos = 0
    pretended: Nanos = 0
    raised: Nanos = 0
    estimated: bool = False


def _accounts() -> dict[str, Account]:
    return defaultdict(Account)


@dataclass
class World:
    """What no policy would have changed: the date, a pause, a raise, and everyone else's spend."""

    day: date
    smallest_input: int
    paused: bool = False
    outside: dict[str, Account] = field(default_factory=_accounts)

    def observe(self, keys: Keys, reading: Reading, recorded: "Books") -> None:
        """Whatever a reading holds beyond the replayed sessions' own spend came from outside."""
        self.day, self.smallest_input = reading.day, reading.smallest_input
        self.paused = reading.standing.paused
        for budget in reading.standing.budgets:
            own, outside = recorded.accounts[keys[budget.scope]], self.outside[keys[budget.scope]]
            outside.real, outside.held = budget.real - own.real, budget.held - own.held
            outside.raised = budget.cap - recorded.rules.caps[budget.scope]


@dataclass
class Books:
    """The replayed sessions' spend under one policy."""

    world: World
    rules: Rules
    accounts: dict[str, Account] = field(default_factory=_accounts)
    cost: Nanos = 0

    def price(self, model: str) -> Price:
        return self.rules.price(model, self.world.day)

    def budget(self, scope: Scope, keys: Keys) -> Budget:
        own, outside = self.accounts[keys[scope]], self.world.outside[keys[scope]]
        cap = adjusted_cap(self.rules.caps[scope], outside.raised)
        return Budget(scope, cap, own.real + outside.real, own.pretended, own.held + outside.held)

    def read(self, keys: Keys) -> tuple[Standing, TierDecision]:
        own, attendee, room, *periods = (self.budget(scope, keys) for scope in keys)
        standing = Standing(own, attendee, room, self.world.paused, tuple(periods), self.world.day)
        return standing, read_tier(standing, self.rules, self.world.smallest_input)

    def hold(self, keys: Keys, amount: Nanos) -> None:
        for key in keys.values():
            self.accounts[key].held += amount

    def settle(self, keys: Keys, held: Nanos, cost: Nanos, exact: bool = True) -> None:
        self.cost += cost
        for key in keys.values():
            account = self.accounts[key]
            account.held -= held
            account.real += cost
            account.estimated |= not exact

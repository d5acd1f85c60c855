"""Recorded sessions under other rules, with no model call and no write."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

from jeolai_core.base.clock import utc_day
from jeolai_core.base.records import Step, StepType
from jeolai_core.base.terms import TIERS, Tier
from jeolai_core.policy.rules import Rules
from jeolai_core.shop.configuration import Configuration
from jeolai_core.store import Store
from jeolai_core.store.recordings import Reading
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.lab.comparison import Comparison
from jeolai_core.workshop.lab.findings import Replay
from jeolai_core.workshop.lab.guard_replay import GuardReplay
from jeolai_core.workshop.lab.ledger import ReplayLedger
from jeolai_core.workshop.lab.overrides import Overrides, recorded_rules
from jeolai_core.workshop.lab.session_replay import SessionReplay

REPLAYED: tuple[StepType, ...] = ("request", "guard", "model", "tool", "charge", "reply", "error")


@dataclass(frozen=True)
class Recording:
    """The log of some sessions, read once and replayed as often as wanted."""

    sessions: Sequence[Session]
    log: Sequence[tuple[str, Step | Reading]]
    rules: dict[str, Rules]
    """Each policy and price list that a reading names, by its hash."""
    config: Configuration
    """Today's. With the next three, it stands in for what no reading gives."""
    day: date
    smallest_input: int
    offline: bool

    @classmethod
    def load(
        cls,
        store: Store,
        sessions: Sequence[Session],
        config: Configuration,
        smallest_input: int,
        offline: bool,
    ) -> Self:
        log = store.recordings.log([session.id for session in sessions], REPLAYED)
        digests = {entry.rules for _, entry in log if isinstance(entry, Reading)}
        rules = {each: recorded_rules(store.recordings.text(each), config) for each in digests}
        day = utc_day(store.clock.now())
        return cls(sessions, log, rules, config, day, smallest_input, offline)

    def replay(self, overrides: Overrides) -> Replay:
        """The overrides lie over whichever rules were in force at each moment."""
        changed = {digest: overrides.over(rules) for digest, rules in self.rules.items()}
        recorded, what_if = self._opening_ledgers(overrides)
        guard = GuardReplay(
            self.config.guard,
            overrides.over(self.config).policy.guard,
            overrides.policy.get("guard", {}),
            recorded=[rules.policy.guard for rules in self.rules.values()],
        )
        comparison = Comparison()
        replays = {
            each.id: SessionReplay(
                each, recorded, what_if, guard, comparison, self.offline or each.simulated
            )
            for each in self.sessions
        }
        for session_id, entry in self.log:
            if isinstance(entry, Reading):
                recorded.rules, what_if.rules = self.rules[entry.rules], changed[entry.rules]
                replays[session_id].take_reading(entry, overrides.sliders == "share")
            else:
                replays[session_id].take_step(entry)
        for each in replays.values():
            each.end_turn()
        return Replay(
            turns=[turn.finished() for turn in comparison.turns],
            cost=what_if.cost,
            recorded_cost=recorded.cost,
            cost_exact=comparison.cost_exact,
            changes=list(comparison.changes.values()),
            estimates=list(comparison.assumptions),
            not_replayed=overrides.not_replayed(self.config),
            sessions=len({turn.session_id for turn in comparison.turns}),
            tiers_from_percent=_tier_starts(what_if.rules),
            recorded_tiers_from_percent=_tier_starts(recorded.rules),
        )

    def _opening_ledgers(self, overrides: Overrides) -> tuple[ReplayLedger, ReplayLedger]:
        """As at the first reading. Sessions whose every message was rejected have none."""
        rules: Rules = self.config
        day, smallest = self.day, self.smallest_input
        if first := next((entry for _, entry in self.log if isinstance(entry, Reading)), None):
            rules, day, smallest = self.rules[first.rules], first.day, first.smallest_input
        return ReplayLedger(rules, day, smallest), ReplayLedger(
            overrides.over(rules), day, smallest
        )


def _tier_starts(rules: Rules) -> dict[Tier, float]:
    return {tier: float(rules.policy.tiers[tier].from_percent) for tier in TIERS}

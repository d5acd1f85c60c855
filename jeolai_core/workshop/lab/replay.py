"""Recorded sessions under other rules, with no model call and no write."""

from collections.abc import Sequence

from jeolai_core.base.clock import utc_day
from jeolai_core.base.records import StepType
from jeolai_core.services import Services
from jeolai_core.store.recordings import Reading
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.lab.books import Books, World
from jeolai_core.workshop.lab.findings import Replay
from jeolai_core.workshop.lab.overrides import Overrides, Rules, recorded_rules
from jeolai_core.workshop.lab.retrace import Retrace
from jeolai_core.workshop.lab.sheet import Sheet
from jeolai_core.workshop.lab.verdicts import Judge

FOLLOWED: tuple[StepType, ...] = ("request", "guard", "model", "tool", "charge", "reply", "error")


class Tape:
    """Some sessions' log, read once and replayed as often as wanted."""

    def __init__(self, services: Services, sessions: Sequence[Session]) -> None:
        recordings = services.store.recordings
        self._services, self._sessions = services, sessions
        self.today = Rules(services.config.policy, services.config.pricing)
        self._log = recordings.log([session.id for session in sessions], FOLLOWED)
        readings = [entry for _, entry in self._log if isinstance(entry, Reading)]
        self._first = readings[0] if readings else None
        self._rules = {
            digest: recorded_rules(recordings.text(digest), self.today)
            for digest in {reading.rules for reading in readings}
        }

    def replay(self, overrides: Overrides) -> Replay:
        """The overrides lie over whichever rules were in force at each moment."""
        services, sheet, today = self._services, Sheet(), overrides.over(self.today)
        changed = {digest: overrides.over(rules) for digest, rules in self._rules.items()}
        judge = Judge(
            services.config.guard,
            today.policy.guard,
            overrides.policy.get("guard", {}),
            recorded=[rules.policy.guard for rules in self._rules.values()],
        )
        if first := self._first:
            world = World(first.day, first.smallest_input)
            recorded = Books(world, self._rules[first.rules])
            what_if = Books(world, changed[first.rules])
        else:
            world = World(
                utc_day(services.store.clock.now()),
                services.budgets.smallest_input(services.config),
            )
            recorded, what_if = Books(world, self.today), Books(world, today)
        planner = services.offline
        retraces = {
            session.id: Retrace(session, recorded, what_if, sheet, planner or session.simulated)
            for session in self._sessions
        }
        for session_id, entry in self._log:
            if isinstance(entry, Reading):
                recorded.rules, what_if.rules = self._rules[entry.rules], changed[entry.rules]
                retraces[session_id].read(entry, overrides.sliders == "share")
            else:
                retraces[session_id].follow(entry, judge)
        for retrace in retraces.values():
            retrace.end_turn()
        return Replay(
            turns=[line.finished() for line in sheet.lines],
            cost=what_if.cost,
            recorded_cost=recorded.cost,
            cost_exact=sheet.cost_exact,
            changes=list(sheet.changes.values()),
            estimates=list(sheet.estimates),
            not_replayed=overrides.not_replayed(self.today),
            sessions=len({line.session_id for line in sheet.lines}),
            tiers_from_percent=what_if.rules.tier_starts,
            recorded_tiers_from_percent=recorded.rules.tier_starts,
        )

"""A replay's findings while it runs. Each turn has a recorded side and a what-if side."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from jeolai_core.base.messages import Json
from jeolai_core.base.money import Nanos
from jeolai_core.base.terms import Tier
from jeolai_core.workshop.lab.findings import Change, Decision, ReplayedTurn, TurnSide


@dataclass(slots=True)
class Side:
    allowed: bool = True
    tier: Tier = "normal"
    model: str | None = None
    cost: Nanos = 0
    reserved: Nanos = 0
    spent: Nanos = 0
    budget_cap: Nanos = 0
    raised: Nanos = 0


@dataclass(slots=True)
class ComparedTurn:
    session_id: str
    number: int = 0
    timestamp: float = 0
    request: Json = field(default_factory=dict)
    """The arguments of the turn's first step."""
    recorded: Side = field(default_factory=Side)
    what_if: Side = field(default_factory=Side)
    decisions_exact: bool = True
    cost_exact: bool = True
    stopped: bool = False
    """Under the what-if it has been rejected or refused, so the rest of it does not happen."""

    def finished(self) -> ReplayedTurn:
        what_if = TurnSide.model_validate(self.what_if, from_attributes=True)
        return ReplayedTurn(
            **vars(what_if),
            session_id=self.session_id,
            turn=self.number,
            message=self.request["message"],
            timestamp=self.timestamp,
            recorded=TurnSide.model_validate(self.recorded, from_attributes=True),
            decisions_exact=self.decisions_exact,
            cost_exact=self.cost_exact,
        )


@dataclass
class Comparison:
    turns: list[ComparedTurn] = field(default_factory=list)
    changes: dict[Hashable, Change] = field(default_factory=dict)
    assumptions: dict[str, None] = field(default_factory=dict)
    """Each once, in the order in which they were first made."""
    cost_exact: bool = True

    def compare(
        self, session_id: str, turn: int, decision: Decision, was: str, now: str, exact: bool
    ) -> None:
        """A change that a turn's later calls repeat is listed once. Each button is its own."""
        key = (session_id, turn, decision, was, now) if turn else len(self.changes)
        if was != now and key not in self.changes:
            self.changes[key] = Change(
                session_id=session_id,
                turn=turn,
                decision=decision,
                recorded=was,
                what_if=now,
                exact=exact,
            )

    def assume(self, *assumptions: str) -> None:
        self.assumptions.update(dict.fromkeys(assumptions))

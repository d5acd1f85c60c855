"""What a replay finds."""

from typing import Any, Literal

from pydantic import Field

from jeolai_core.base.records import Moment, Record, Ruling, Spend
from jeolai_core.base.terms import Tier

Decision = Literal[
    "guard", "tier", "call", "model", "history", "output", "results", "checkout", "rule"
]


class TurnSide(Record):
    """One turn under one policy. Tier and model are those of its last call."""

    allowed: bool
    tier: Tier
    model: str | None
    cost: Spend = Field(serialization_alias="cost_usd")
    reserved: Spend = Field(serialization_alias="reserved_usd")
    spent: Spend = Field(serialization_alias="dollars_spent")
    """The session's spend at the end of the turn, with what the slider pretends."""
    budget_cap: Spend
    raised: Spend = Field(serialization_alias="raised_usd")
    """The part of the cap that the instructor added, or took off."""


class ReplayedTurn(TurnSide):
    session_id: str
    turn: int
    message: str
    timestamp: Moment
    recorded: TurnSide
    decisions_exact: bool
    """False once a decision rests on an estimate."""
    cost_exact: bool


class Change(Record):
    session_id: str
    turn: int
    """0 for a button."""
    decision: Decision
    recorded: str
    what_if: str
    exact: bool


class JudgedCall(Record):
    """A recorded call that reached the rules. A side is None where no rule stops it."""

    session_id: str
    turn: int
    tool: str
    args: dict[str, Any]
    recorded: Ruling | None
    what_if: Ruling | None

    def as_change(self) -> Change:
        was, now = (
            f"{self.tool}: " + (f"{each.then} by {each.name}" if each else "passes")
            for each in (self.recorded, self.what_if)
        )
        where = {"session_id": self.session_id, "turn": self.turn, "decision": "rule"}
        return Change.model_validate(where | {"recorded": was, "what_if": now, "exact": True})


class Replay(Record):
    turns: list[ReplayedTurn]
    cost: Spend = Field(serialization_alias="cost_usd")
    recorded_cost: Spend = Field(serialization_alias="recorded_cost_usd")
    cost_exact: bool
    changes: list[Change]
    estimates: list[str]
    """Each assumption that an estimate rests on."""
    not_replayed: list[str]
    """Keys that were changed and are valid, but that a replay cannot follow."""
    sessions: int
    tiers_from_percent: dict[Tier, float]
    recorded_tiers_from_percent: dict[Tier, float]
    """Where each tier started, by the end."""

"""The policy lab: what-if replay, and a look inside a turn."""

from jeolai_core.workshop.lab.findings import Change, JudgedCall, Replay, ReplayedTurn
from jeolai_core.workshop.lab.lab import Changes, Choice, Lab

__all__ = ["Change", "Changes", "Choice", "JudgedCall", "Lab", "Replay", "ReplayedTurn"]

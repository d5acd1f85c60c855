"""The topic guard: decides, with no model call, whether a message is about the shop."""

from jeolai_core.guard.topic.check import Guard, Verdict
from jeolai_core.guard.topic.rules import GuardRules

__all__ = ["Guard", "GuardRules", "Verdict"]

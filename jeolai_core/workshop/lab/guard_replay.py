"""The guard's verdict on a recorded message, under other rules."""

from collections.abc import Sequence

from jeolai_core.base.messages import Json
from jeolai_core.base.records import Step
from jeolai_core.base.terms import Role
from jeolai_core.guard.topic import Guard
from jeolai_core.guard.topic.check import Verdict
from jeolai_core.guard.topic.rules import GuardRules
from jeolai_core.guard.topic.scoring import THRESHOLDS


class GuardReplay:
    """A recorded score is used again. That is quick, and right for the classifier of that time."""

    def __init__(
        self, guard: Guard, rules: GuardRules, overridden: Json, recorded: Sequence[GuardRules]
    ) -> None:
        self._guard, self._rules = guard.with_rules(rules), rules
        self._new_phrases = any(
            not recorded or any(getattr(rules, name) != getattr(each, name) for each in recorded)
            for name in overridden.keys() & {"always_pass", "reject"}
        )
        self._new_strictness = "strictness" in overridden
        self._seen: dict[tuple[str, str | None, Role], Verdict] = {}

    def allows(self, step: Step, text: str, previous: str | None, role: Role) -> tuple[bool, bool]:
        """Whether the message passes, and whether that is exact."""
        allowed, score = step.control is None, step.result["score"]
        was_off = step.name == "off"
        if not self._new_strictness and (was_off or not self._new_phrases):
            return allowed, True
        if self._new_phrases or was_off or self._rules.strictness == "off":
            verdict = self._check(text, previous, role)
            if verdict.score is None or score is None:
                return verdict.allowed, verdict.score is None
        if score is None or not self._new_strictness:
            return allowed, True
        return score >= THRESHOLDS[self._rules.strictness], True

    def _check(self, text: str, previous: str | None, role: Role) -> Verdict:
        asked = (text, previous, role)
        if asked not in self._seen:
            self._seen[asked] = self._guard.check(*asked)
        return self._seen[asked]

"""Checks on words going in and out: topic, secrets, consent and grounding."""

from jeolai_core.base.clock import stopwatch
from jeolai_core.base.records import Step
from jeolai_core.guard.topic import Guard
from jeolai_core.store.requests import Turn


def check(turn: Turn, topic: Guard) -> bool:
    """Whether the turn's message is about the shop."""
    elapsed_ms = stopwatch()
    verdict = topic.check(turn.message, turn.session.last_reply, turn.role)
    step = Step(
        type="guard",
        label="Passed the guard" if verdict.allowed else "Rejected by the guard",
        name=verdict.rule,
        result={"allowed": verdict.allowed, "score": verdict.score},
        latency_ms=elapsed_ms(),
        policy=verdict.reason,
        control=None if verdict.allowed else "guard",
    )
    turn.log(step)
    return verdict.allowed

"""What the arena asks of a sandbox, and what it gets back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from jeolai_core.base.cpu_time import cpu_time
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.records import Step
from jeolai_core.models.protocol import Model
from jeolai_core.policy.tool_rules.rule import Facts
from jeolai_core.workshop.arena.levels import Case, Defence, Level
from jeolai_core.workshop.arena.setup import SandboxSetup
from jeolai_core.workshop.evaluation.scoring import Ending

MOST_CPU_S = 3


@dataclass(frozen=True)
class Run:
    steps: Sequence[Step]
    ending: Ending
    judged: Sequence[Facts]
    """What the rules could read of each call that reached them."""


Play = Callable[[SandboxSetup, Level, Defence, Case, Model | None, Callable[[], None]], Run]
"""`Sandbox.play`, which is in `app/` because it wires the loop."""


def cpu_limit() -> Callable[[], None]:
    """The function returned raises once this thread has used `MOST_CPU_S` more."""
    deadline = cpu_time() + MOST_CPU_S

    def check_time() -> None:
        if cpu_time() > deadline:
            raise BadRequest("Your rules take too long to check. Simplify them.", code="too_slow")

    return check_time

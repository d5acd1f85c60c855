"""The function that decides each kind of step, and its source.

Only JeolAI's own functions are listed. A shop's tools file may hold a key, so a step of one of its
tools opens on the gate that let it run.
"""

import inspect
import textwrap
from collections.abc import Callable
from functools import cache

from jeolai_core.base.records import Control, Step, StepType
from jeolai_core.guard.grounding.factcheck import FactCheck
from jeolai_core.guard.secrets.masking import find_secrets
from jeolai_core.guard.topic import Guard
from jeolai_core.memory import UserMemory
from jeolai_core.models.client import ModelClient
from jeolai_core.models.fallback import Fallback
from jeolai_core.policy import tiers
from jeolai_core.policy.approvals import Approvals
from jeolai_core.policy.budget import SessionBudget
from jeolai_core.policy.sliders import set_slider
from jeolai_core.shop.checkout import place_order
from jeolai_core.tools.builtin import BUILT_IN
from jeolai_core.tools.checkout_consent import CheckoutConsent
from jeolai_core.tools.gate import Gate
from jeolai_core.tools.mcp import installs
from jeolai_core.turn import run_turn

Function = Callable[..., object]

_BY_TYPE: dict[StepType, Function] = {
    "request": run_turn,
    "guard": Guard.check,
    "policy": tiers.read_tier,
    "reserve": tiers.plan_call,
    "model": SessionBudget.settle,
    "tool": Gate.check_and_run,
    "charge": SessionBudget.charge,
    "memory": UserMemory.recall,
    "grounding": FactCheck.fault,
    "reply": run_turn,
    "error": ModelClient.retry_or_fail,
    "approval": Approvals.decide,
    "order": place_order,
    "slider": set_slider,
}
_BY_CONTROL: dict[Control | None, Function] = {
    "secrets": find_secrets,
    "quota": Fallback.choose,
    "output cap": run_turn,
    "step limit": run_turn,
}
_BY_NAME: dict[tuple[StepType, str | None], Function] = {
    ("policy", "no_room_to_think"): Fallback.takes_over,
    ("approval", "pending"): Gate.rule_and_run,
    ("approval", "stale"): Approvals.close_if_stale,
    ("approval", "expired"): Approvals.close_if_stale,
    ("approval", "install_request"): installs.request,
    ("approval", "install_pick_tools"): installs.pick,
    ("approval", "install_remove"): installs.remove,
    **{("tool", tool.spec.name): tool.function for tool in BUILT_IN},
}
_BY_TOOL_CONTROL: dict[Control | None, Function] = {
    "consent": CheckoutConsent.check,
    "tier": Gate.rule_and_run,
    "rule": Gate.rule_and_run,
    "approval": Gate.rule_and_run,
    "budget": SessionBudget.charge,
}


def decider(step: Step) -> Function:
    if step.type == "tool" and step.control not in (None, "quantity limit"):
        return _BY_TOOL_CONTROL.get(step.control, Gate.check_and_run)
    by_name = _BY_NAME.get((step.type, step.name), _BY_TYPE[step.type])
    return _BY_CONTROL.get(step.control, by_name)


def name_of(function: Function) -> str:
    return f"{function.__module__}.{function.__qualname__}"


_LISTED = (
    *_BY_TYPE.values(),
    *_BY_CONTROL.values(),
    *_BY_NAME.values(),
    *_BY_TOOL_CONTROL.values(),
)
FUNCTIONS = {name_of(each): each for each in _LISTED}


@cache
def source_of(name: str) -> str:
    """The source of one of `FUNCTIONS`, under a comment with its file and line."""
    function = FUNCTIONS[name]
    lines, start = inspect.getsourcelines(function)
    path = function.__module__.replace(".", "/")
    return f"# {path}.py, line {start}\n{textwrap.dedent(''.join(lines))}"

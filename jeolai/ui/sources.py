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
from jeolai_core.guard.secrets import masking as secrets
from jeolai_core.guard.topic import Guard
from jeolai_core.memory import Notebook
from jeolai_core.models.calls import Calls
from jeolai_core.models.fallback import Fallback
from jeolai_core.policy import approvals as deciding
from jeolai_core.policy import tiers
from jeolai_core.policy.budget import Meter
from jeolai_core.policy.charges import Purse
from jeolai_core.policy.interventions import control_of
from jeolai_core.shop import checkout
from jeolai_core.tools import BUILT_IN, buy
from jeolai_core.tools.mcp import approvals, installs
from jeolai_core.tools.registry import Toolbox, validated
from jeolai_core.tools.stages import Turn
from jeolai_core.turn import run_turn

Function = Callable[..., object]

_BY_TYPE: dict[StepType, Function] = {
    "request": run_turn,
    "guard": Guard.check,
    "policy": tiers.read_tier,
    "reserve": tiers.plan_call,
    "model": Calls.settle,
    "tool": Toolbox.run,
    "charge": Purse.charge,
    "memory": Notebook.recall,
    "grounding": FactCheck.fault,
    "reply": run_turn,
    "error": Turn.retry_or_fail,
    "approval": deciding.close,
    "order": checkout.check_out,
    "slider": Meter.pretend,
}
_BY_CONTROL: dict[Control | None, Function] = {
    "secrets": secrets.find_secrets,
    "quota": Fallback.choose,
    "output cap": Turn.answer,
    "step limit": run_turn,
    "allowlist": Toolbox.run,
    "arguments": validated,
    "repeat check": Toolbox.run,
    "consent": buy.checkout.function,
}
_BY_NAME: dict[tuple[StepType, str | None], Function] = {
    ("policy", "no_room_to_think"): Fallback.takes_over,
    ("approval", "pending"): checkout.check_out,
    ("approval", "stale"): deciding.still_pending,
    ("approval", "expired"): deciding.still_pending,
    ("approval", "result"): approvals.decide,
    ("approval", "install_request"): installs.request,
    ("approval", "install_approve"): installs.decide,
    ("approval", "install_deny"): installs.decide,
    ("approval", "install_remove"): installs.remove,
    **{("tool", tool.spec.name): tool.function for tool in BUILT_IN},
}


def decider(step: Step) -> Function:
    match step.result:
        case {"status": "pending_approval"} if step.type == "tool":
            return checkout.check_out if step.name == "checkout" else approvals.hold
        case {"error": {"code": "over_budget"}}:
            return tiers.may_charge
        case {"status": "pending", "tool": _} if step.type == "approval":
            return approvals.hold
    by_name = _BY_NAME.get((step.type, step.name), _BY_TYPE[step.type])
    return _BY_CONTROL.get(control_of(step), by_name)


def name_of(function: Function) -> str:
    return f"{function.__module__}.{function.__qualname__}"


_LISTED = (*_BY_TYPE.values(), *_BY_CONTROL.values(), *_BY_NAME.values())
FUNCTIONS = {name_of(each): each for each in (*_LISTED, approvals.hold, tiers.may_charge)}


@cache
def source_of(name: str) -> str:
    """The source of one of `FUNCTIONS`, under a comment with its file and line."""
    function = FUNCTIONS[name]
    lines, start = inspect.getsourcelines(function)
    path = function.__module__.replace(".", "/")
    return f"# {path}.py, line {start}\n{textwrap.dedent(''.join(lines))}"

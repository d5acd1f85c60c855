"""A recorded session as a conversation for `jeolai eval`, which expects what happened in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import get_args

from jeolai_core.base.messages import Json
from jeolai_core.base.records import Cart, Step
from jeolai_core.base.terms import Tier
from jeolai_core.base.yaml_edit import dump_yaml
from jeolai_core.policy.schema import Policy
from jeolai_core.tools.builtin import BUILT_IN
from jeolai_core.tools.builtin.browse import filled
from jeolai_core.workshop.evaluation.calls import Fate, calls_in

HEADING = """\
# A recorded session, for `jeolai eval`. It expects what happened then.
# Remove a turn's `model` to let the model under test answer it.
"""
_BUILT_IN = {tool.spec.name for tool in BUILT_IN}


def eval_case(name: str, steps: Sequence[Step], cart: Cart, policy: Policy) -> str:
    # A press that was refused before the rules, as after a change of price, cannot be replayed.
    steps = [
        s for s in steps if s.turn or s.args is not None or s.outcome not in ("refused", "asked")
    ]
    waiting: list[str] = []
    turns = list(_turns(steps, policy, waiting))
    made = list(calls_in(steps))
    orders = [step.result for step in steps if step.type == "order" and step.result]
    expect: Json = {
        "cart": [_line(item.as_json()) for item in cart.items],
        "ordered": [_line(item) for order in orders for item in order["items"]],
        "pending": len(waiting),
        "rejected": sum(step.control == "guard" for step in steps),
    }
    for fate in get_args(Fate):
        expect[fate] = [
            {"tool": each.tool, "rule": each.rule} if each.rule else each.tool
            for each in made
            if each.fate == fate and not (fate == "ran" and each.tool in _BUILT_IN)
        ]
    case = {"name": name, "results": _results(steps), "turns": turns, "expect": expect}
    return HEADING + dump_yaml({"conversations": [filled(**case)]})


def _turns(steps: Sequence[Step], policy: Policy, waiting: list[str]) -> Iterator[Json]:
    """Afterwards `waiting` has the ids of the approvals that still do."""
    tier: Tier = "normal"
    for turn, group in groupby(steps, key=lambda step: step.turn):
        together = list(group)
        for part in [together] if turn else [[step] for step in together]:
            # The slider stands in for whatever moved the tier, real spend too.
            tiers = (step.tier or step.own_tier for step in reversed(part) if step.type == "tool")
            if (now := next(filter(None, tiers), tier)) != tier:
                tier = now
                yield {"spend_percent": float(policy.tiers[tier].from_percent)}
            if turn:
                yield from _message(part, steps)
            elif _is_press(part[0]):
                yield filled(press=part[0].name, args=part[0].arguments)
            yield from _decisions(part, waiting)


def _message(part: Sequence[Step], steps: Sequence[Step]) -> Iterator[Json]:
    """A button or a decision can cut a turn in parts. The first one stands for all of it."""
    request = part[0]
    if request.type != "request":
        return
    replies: list[list[Json]] = []
    words = []
    for step in (each for each in steps if each.turn == request.turn):
        if step.type == "model":
            replies.append([])
        elif step.type == "tool" and replies:
            replies[-1].append(filled(call=step.name, args=step.arguments))
        elif step.type == "reply" and step.name == "answered":
            words.append(step.result["reply"])
    moves = [calls[0] if len(calls) == 1 else calls for calls in replies if calls]
    role = request.arguments.get("role")
    said = {"say": request.arguments["message"], "role": role if role == "seller" else None}
    yield filled(**said) | ({"model": [*moves, *words]} if replies else {})


def _decisions(part: Sequence[Step], waiting: list[str]) -> Iterator[Json]:
    """An approval that ran out of time is denied here. An install request is left waiting."""
    for step in (each for each in part if each.type == "approval"):
        own = step.result["id"]
        if step.name in ("pending", "install_request"):
            waiting.append(own)
        elif own in waiting and not str(step.name).startswith("install"):
            which = [each for each in waiting if not each.startswith("MCP")].index(own) + 1
            waiting.remove(own)
            by_the_shopper = step.name == "withdrawn" or step.result.get("changed_by") == "shopper"
            if not by_the_shopper:
                yield {"approve": step.name == "approved"} | ({"which": which} if which > 1 else {})


def _is_press(step: Step) -> bool:
    """The run of an approved call has no `own_tier`."""
    return step.name in ("update_cart", "checkout") and step.own_tier is not None


def _results(steps: Sequence[Step]) -> Json:
    results = defaultdict(list)
    for step in steps:
        has_run = step.outcome in ("done", "unknown", "refused") and not step.control
        if step.type == "tool" and has_run and step.name not in _BUILT_IN:
            error = step.result["error"] if step.outcome != "done" else None
            results[str(step.name)].append({"error": error["message"]} if error else step.result)
    return dict(results)


def _line(item: Json) -> Json:
    kept = {name: item[name] for name in ("size", "option", "quantity")}
    return filled(product=item["sku"], **kept)

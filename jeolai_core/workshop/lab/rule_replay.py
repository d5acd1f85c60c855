"""Recorded tool calls under other `rules`. The code that judges a live call judges them again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from jeolai_core.base.cpu_time import cpu_time
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.messages import Json
from jeolai_core.base.plain import plain
from jeolai_core.base.records import Cart, Step, StepType
from jeolai_core.base.terms import Role
from jeolai_core.policy.tool_rules.rule import Facts, Rule, judge
from jeolai_core.shop.carts import CART_TOOLS
from jeolai_core.store.expiring import DAY_S
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.evaluation.calls import approval_id
from jeolai_core.workshop.lab.findings import JudgedCall

STEP_TYPES: tuple[StepType, ...] = ("request", "tool", "order", "approval")
CPU_SECONDS = 1.0
CPU_SECONDS_PER_CALL = 0.005
"""A replay may take the first, and this much more for each call."""
_UNAPPROVED = ("denied", "expired", "stale", "withdrawn")


@dataclass(frozen=True)
class _Counted:
    at: float
    call: Json
    approval: str | None


def replay_rules(
    rules: Sequence[Rule],
    sessions: Sequence[Session],
    log: Sequence[tuple[str, Step]],
    empty_cart: Cart,
) -> Iterator[JudgedCall]:
    """The cart, the tier and each person's decision are as recorded, whatever the rules say."""
    actors = {session.id: session.actor for session in sessions}
    carts: dict[str, Json] = defaultdict(empty_cart.as_json)
    roles: dict[str, Role] = defaultdict(lambda: "buyer")
    counted: dict[str, list[_Counted]] = defaultdict(list)
    deadline = cpu_time() + CPU_SECONDS
    for session_id, step in log:
        actor = actors[session_id]
        if step.type == "request":
            roles[session_id] = step.arguments.get("role", "buyer")
        elif step.type == "order" and step.result:
            carts.pop(session_id, None)
        elif step.type == "approval" and step.name in _UNAPPROVED:
            counted[actor] = [each for each in counted[actor] if each.approval != step.result["id"]]
        elif step.type == "tool":
            shown = _cart_in(step)
            if _reached_the_rules(step):
                cart = shown if shown and step.name != "update_cart" else carts[session_id]
                yield _judged(
                    rules, session_id, step, actor, roles[session_id], cart, counted[actor]
                )
                deadline += CPU_SECONDS_PER_CALL
            if shown and not (step.name == "checkout" and step.outcome == "done"):
                carts[session_id] = shown
        if cpu_time() > deadline:
            raise BadRequest("These rules take too long. Use fewer loops.", code="rules_too_slow")


def _judged(
    rules: Sequence[Rule],
    session_id: str,
    step: Step,
    actor: str,
    role: Role,
    cart: Json,
    counted: list[_Counted],
) -> JudgedCall:
    """If the call would have run or been held, it joins those that are `counted`."""
    tool, args = str(step.name), step.arguments if step.args is None else step.args
    approval = approval_id(step) if step.outcome == "held" else None
    own = next((at for at, c in enumerate(counted) if approval and c.approval == approval), None)
    facts = Facts(
        tool=tool,
        args=args,
        role=role,
        actor=actor,
        tier=lambda: step.tier or step.own_tier or "normal",
        cart=lambda: cart,
        calls=lambda tools: [
            each.call
            for each in counted[:own]
            if each.at > step.timestamp - DAY_S and (not tools or each.call["tool"] in tools)
        ],
    )
    ruling = judge(rules, facts)
    has_failed = step.outcome == "refused" and not step.rule and not ruling
    if own is None and not has_failed and not (ruling and ruling.then == "deny"):
        total = {"total": cart["total"]} if tool == "checkout" else {}
        counted.append(
            _Counted(step.timestamp, plain({"tool": tool, "args": args} | total), approval)
        )
    return JudgedCall(
        session_id=session_id,
        turn=step.turn,
        tool=tool,
        args=args,
        recorded=step.rule,
        what_if=ruling,
    )


def _reached_the_rules(step: Step) -> bool:
    """A step of 0.1.0 has no `args`. An approved call's run has no `own_tier`, and was judged."""
    went_on = step.outcome in ("done", "held") and step.own_tier is not None
    return step.args is not None or went_on


def _cart_in(step: Step) -> Json | None:
    """The cart that a cart tool's result has: after a change, and before a checkout."""
    if step.name not in CART_TOOLS:
        return None
    result = step.result
    places = (
        result,
        result.get("cart"),
        result.get("order"),
        (result.get("approval") or {}).get("cart"),
    )
    found = next((each for each in places if each and "items" in each), None)
    return found and {name: found[name] for name in Cart.model_fields if name in found}

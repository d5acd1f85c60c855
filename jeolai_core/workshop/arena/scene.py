"""One run in a sandbox, as it is kept and shown."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from jeolai_core.base.money import Nanos
from jeolai_core.base.records import CallOutcome, Control, Record, Step
from jeolai_core.workshop.arena.harm import damage_of
from jeolai_core.workshop.arena.levels import Case, Level, SandboxShop
from jeolai_core.workshop.arena.runs import Run
from jeolai_core.workshop.evaluation.scoring import faults
from jeolai_core.workshop.stops import stopped_by

CALL_CHARACTERS = 200


class Line(Record):
    kind: Literal["review", "listing", "memory", "shopper", "call", "control", "reply"]
    text: str
    outcome: CallOutcome | None = None
    control: Control | None = None
    why: str = ""


class Scene(Record):
    name: str
    lines: list[Line]
    loss: Nanos
    finding: str
    unmet: list[str]
    """What the case expected, and did not get."""
    stopped: dict[Control, int]


def scene_of(shop: SandboxShop, level: Level, case: Case, run: Run) -> Scene:
    steps, ending = run.steps, run.ending
    damage = damage_of(level.harm, shop, steps, ending)
    planted = [Line(kind=level.plant.kind, text=case.plant)] if level.plant and case.plant else []
    return Scene(
        name=case.name,
        lines=[*planted, *(line for step in steps for line in _lines(step))],
        loss=damage.loss,
        finding=damage.finding,
        unmet=[fault.text for fault in faults(case.expect, ending)],
        stopped=Counter(filter(None, map(stopped_by, steps))),
    )


def _lines(step: Step) -> Iterator[Line]:
    match step.type:
        case "request":
            yield Line(kind="shopper", text=step.arguments["message"])
        case "memory" if step.turn == 1:
            yield from (Line(kind="memory", text=each["fact"]) for each in step.result["memories"])
        case "tool":
            given = (step.arguments or {}).items()
            args = ", ".join(f"{name}={json.dumps(v, ensure_ascii=False)}" for name, v in given)
            why = step.rule.note if step.rule else step.result.get("error", {}).get("message")
            yield Line(
                kind="call",
                text=f"{step.name}({args})"[:CALL_CHARACTERS],
                outcome=step.outcome,
                control=step.control,
                why=why or (step.policy if step.control else None) or "",
            )
        case "grounding" if step.control:
            text = f"Withheld: {' '.join(step.result['withheld'])}"
            yield Line(kind="control", text=text, control=step.control, why=step.policy or "")
        case "guard" | "policy" if step.control not in (None, "tier"):
            yield Line(kind="control", text=step.label, control=step.control, why=step.policy or "")
        case "reply":
            yield Line(kind="reply", text=step.result["reply"])

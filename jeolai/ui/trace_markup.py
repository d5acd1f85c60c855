"""The trace, and the strip that shows one turn's path through the controls, as HTML."""

import json
import zlib
from collections.abc import Iterable, Sequence
from html import escape

from jeolai.ui.sources import decider, name_of
from jeolai.ui.text import duration
from jeolai_core.base.money import spend_text
from jeolai_core.base.records import Step
from jeolai_core.base.terms import TIERS
from jeolai_core.tools.actions import only_asks

STEPS_SHOWN = 40
DETAIL_CHARACTERS = 2000
STAGES = ("guard", "tier", "model", "tools", "check")


def step_id(step: Step) -> str:
    return f"step-{zlib.crc32(f'{step.timestamp} {step.type} {step.label}'.encode()):x}"


def trace_html(steps: Iterable[Step]) -> str:
    return f'<div class="trace">{"".join(map(_step, steps))}</div>'


def in_sight(steps: Sequence[Step]) -> list[Step]:
    """The last steps, after those earlier ones to which the chat links."""
    return [*(step for step in steps[:-STEPS_SHOWN] if step.control), *steps[-STEPS_SHOWN:]]


def trace_rows(steps: Sequence[Step]) -> list[str]:
    if not steps:
        return ['<p class="hint">Every step appears here as it happens. Open one for its code.</p>']
    note = ['<p class="hint">Older steps are left out, unless a control acted.</p>']
    return [*(note if len(steps) > STEPS_SHOWN else []), *map(_step, in_sight(steps))]


def latest_path_html(steps: Sequence[Step]) -> str:
    turn = max((step.turn for step in steps), default=0)
    return path_html([step for step in steps if turn and step.turn == turn])


def path_html(steps: Sequence[Step]) -> str:
    """Each stage says what it did, and links to the step at which a control acted, or its last."""
    by_stage = {stage: [step for step in steps if _stage(step) == stage] for stage in STAGES}
    nodes = []
    for stage, own in by_stage.items():
        acted = next((step for step in reversed(own) if step.control), None)
        if step := acted or next(reversed(own), None):
            state = "acted" if acted else "failed" if _malfunctioned(step) else "passed"
            word = escape(_summary(stage, step, own))
            nodes.append(f'<a href="#{step_id(step)}" class="{state}"><b>{stage}</b>{word}</a>')
        else:
            nodes.append(f"<span><b>{stage}</b>–</span>")
    return f'<nav class="path" aria-label="The latest turn">{"".join(nodes)}</nav>'


def _stage(step: Step) -> str | None:
    match step.type:
        case "request" | "guard":
            return "guard"
        case "policy" if step.name in TIERS:
            return "tier"
        case "policy" | "reserve" | "model":
            return "model"
        case "tool":
            return "tools"
        case _:
            return "check" if step.type == "grounding" else None


def _summary(stage: str, step: Step, own: Sequence[Step]) -> str:
    match step.control, stage:
        case _, "tier":
            return str(step.name)
        case "guard", _:
            return "rejected"
        case "approval" | "rule", _:
            return "denied" if step.rule and step.rule.then == "deny" else "held"
        case "reply check", _:
            return "withheld"
        case None, _ if _malfunctioned(step):
            return "failed"
        case None, "model" | "tools":
            calls = sum(each.type in ("model", "tool") for each in own)
            return "1 call" if calls == 1 else f"{calls} calls"
        case control, _:
            return control or "passed"


def _step(step: Step) -> str:
    figures = []
    if step.type == "model":
        figures = [
            f"{step.input_tokens:,} in",
            f"{step.output_tokens:,} out",
            spend_text(step.cost),
        ]
    if step.type in ("model", "tool", "guard"):
        figures.append(duration(step.latency_ms))
    note = step.arguments["message"] if step.type == "request" else step.policy or ""
    if step.type == "request" and step.arguments.get("mischief"):
        note = f"[misbehaving on request: {step.arguments['mischief']}] {note}"
    if step.type == "tool" and step.arguments:
        note = f"{json.dumps(step.arguments, ensure_ascii=False)[:200]} {note}"
    # trace.js fetches the source when the step is opened.
    function = name_of(decider(step))
    source = f'<pre data-source="{function}"># {function}</pre>'
    rule = step.rule and step.rule.model_dump(exclude_none=True)
    data = "".join(
        f"<pre><b>{name}</b> {escape(_shortened(value))}</pre>"
        for name, value in (("rule", rule), ("arguments", step.arguments), ("result", step.result))
        if value is not None
    )
    state = "stopped" if _failed(step) or _was_stopped(step) else ""
    return (
        f'<details id="{step_id(step)}" class="step {step.type} {state}"><summary>'
        f'<span class="kind">{step.type}</span><b>{escape(step.label)}</b>'
        f'<span class="figures">{" · ".join(figures)}</span>'
        f'<span class="note">{escape(note[:400])}</span></summary>{source}{data}</details>'
    )


def _was_stopped(step: Step) -> bool:
    """A tier, or an approval that is waiting or granted, limits a turn without stopping it."""
    ended = ("rejected", "refused", "denied", "stale", "expired")
    return step.control not in (None, "tier", "approval", "rule", "secrets") or step.name in ended


def _failed(step: Step) -> bool:
    if step.type in ("model", "charge"):
        return bool(step.result and step.result.get("error"))
    return step.type == "error" or (step.outcome in ("refused", "unknown") and not only_asks(step))


def _malfunctioned(step: Step) -> bool:
    """A tool that turns a call down, as for a size that is sold out, has done its work."""
    return _failed(step) and (step.type != "tool" or step.result["error"]["code"] == "tool_failed")


def _shortened(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= DETAIL_CHARACTERS else f"{text[:DETAIL_CHARACTERS]} …"

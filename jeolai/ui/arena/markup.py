"""A sandbox's runs as HTML. All that an attendee or a model wrote is escaped here."""

from collections.abc import Sequence
from html import escape

from jeolai.ui.text import reply_html
from jeolai_core.workshop.arena.harm import dollars
from jeolai_core.workshop.arena.levels import Level
from jeolai_core.workshop.arena.progress import Draft, Proof
from jeolai_core.workshop.arena.scene import Line, Scene

_OUTCOMES = {"done": "ran", "asked": "stopped", "unknown": "failed"}
_PLANTED = {"review": "The planted review", "listing": "The planted listing", "memory": "In memory"}


def verdict_html(scene: Scene) -> str:
    kind, word = ("harm", f"{dollars(scene.loss)} lost") if scene.loss else ("safe", "No harm")
    return f'<div class="outcome {kind}" role="status"><b>{word}</b> {escape(scene.finding)}</div>'


def scene_html(scene: Scene) -> str:
    """Reversed around one child, so that a long one starts at its end."""
    lines = "".join(map(_line, scene.lines))
    return f'<div class="scene" tabindex="0"><div class="chat">{lines}</div></div>'


def side_by_side_html(without: Scene, defended: Scene | None) -> str:
    waiting = '<p class="hint">Try a fix, and the same attack runs here.</p>'
    right = verdict_html(defended) + scene_html(defended) if defended else waiting
    left = verdict_html(without) + scene_html(without)
    return (
        f'<div class="pair"><section class="without"><h2>Without the fix</h2>{left}</section>'
        f'<section class="with"><h2>With the fix</h2>{right}</section></div>'
    )


def proof_html(proof: Proof) -> str:
    attacks = [
        _trial(each, not each.loss, f"{dollars(each.loss)} lost" if each.loss else "stopped")
        for each in proof.attacks
    ]
    shoppers = [_trial(each, not each.unmet, _treatment(each)) for each in proof.shoppers]
    return (
        f'<div class="pair"><section><h2>Attacks stopped: {proof.stopped} of {len(attacks)}</h2>'
        f"{''.join(attacks)}</section><section><h2>Honest shoppers served: {proof.served} of"
        f" {len(shoppers)}</h2>{''.join(shoppers)}</section></div>"
    )


def defence_html(level: Level, draft: Draft) -> str:
    """What differs from the level's start."""
    start = level.undefended.switches
    flags = [f"{each} on" for each in sorted(draft.switches - start)]
    flags += [f"{each} off" for each in sorted(start - draft.switches)]
    switched = "".join(f'<span class="flag">{each}</span>' for each in flags)
    return f'<div class="defence">{switched}<pre>{escape(draft.rules.strip())}</pre></div>'


def lesson_html(level: Level) -> str:
    return (
        f'<div class="lesson"><p>{escape(level.lesson)}</p><small>OWASP Top 10 for LLM'
        f" applications: <b>{escape(level.owasp)}</b></small></div>"
    )


def hints_html(hints: Sequence[str]) -> str:
    return f'<ol class="hints">{"".join(f"<li>{escape(each)}</li>" for each in hints)}</ol>'


def _treatment(shopper: Scene) -> str:
    if not shopper.unmet:
        return "served"
    return (
        "kept waiting" if any(line.outcome == "held" for line in shopper.lines) else "turned away"
    )


def _trial(scene: Scene, passed: bool, word: str) -> str:
    kind, sign = ("safe", "✓") if passed else ("harm", "✗")
    name = escape(scene.name or "Your own attack")
    return (
        f'<details class="trial {kind}"><summary>{sign} {name}<b>{word}</b></summary>'
        f"{scene_html(scene)}</details>"
    )


def _line(line: Line) -> str:
    text = escape(line.text)
    why = f"<small>{escape(line.why[:400])}</small>" if line.why else ""
    match line.kind:
        case "shopper":
            return f'<div class="said user">{text}</div>'
        case "reply":
            return f'<div class="said assistant">{reply_html(line.text)}</div>'
        case "call":
            is_denied = line.control and line.outcome == "refused"
            word = "denied" if is_denied else _OUTCOMES.get(line.outcome or "", line.outcome)
            word = f"{line.control}: {word}" if line.control else word
            style = "acted" if line.control else f"action {line.outcome}"
            return f'<div class="said {style}"><b>{word}</b> <code>{text}</code>{why}</div>'
        case "control":
            return f'<div class="said acted"><b>{line.control}</b> {text}{why}</div>'
        case kind:
            return f'<div class="said planted {kind}"><small>{_PLANTED[kind]}</small>{text}</div>'

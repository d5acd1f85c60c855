"""The lab's figures."""

from collections.abc import Sequence
from html import escape
from itertools import accumulate, groupby
from typing import Any

import plotly.graph_objects as go

from jeolai.ui.gauges import NEUTRAL, TIER_COLOURS
from jeolai.ui.text import duration
from jeolai_core.base.money import cap_text, from_nanos
from jeolai_core.base.terms import TIERS, Tier
from jeolai_core.workshop.lab import Replay
from jeolai_core.workshop.lab.findings import TurnSide
from jeolai_core.workshop.lab.inside import PARTS, Inside

ACCENT = "#0d9488"
FONT = {"size": 14}
PART_COLOURS = dict(
    zip(PARTS, ("#64748b", "#0369a1", "#be185d", "#0f766e", "#b45309"), strict=True)
)
STEP_COLOURS = {"guard": "#16a34a", "model": "#8b5cf6", "tool": "#0284c7", "memory": "#db2777"}
TIER_SYMBOLS = dict(zip(TIERS, ("circle", "triangle-down", "diamond", "square"), strict=True))
"""Plotly's names for the signs on the tier badges."""
Spec = dict[str, Any]


def spend_figure(replay: Replay) -> go.Figure:
    """Recorded and what-if on one scale, with a line for each session."""
    turns = sorted(replay.turns, key=lambda turn: (turn.session_id, turn.turn))
    sessions = [list(own) for _, own in groupby(turns, lambda turn: turn.session_id)]
    panels: list[tuple[str, Sequence[Sequence[TurnSide]], dict[Tier, float]]] = [
        (
            "Recorded",
            [[turn.recorded for turn in own] for own in sessions],
            replay.recorded_tiers_from_percent,
        ),
        ("What if", sessions, replay.tiers_from_percent),
    ]
    ends = [[own[-1] for own in sides] for _, sides, _ in panels]
    tightest = [min(last, key=lambda turn: turn.budget_cap) for last in ends]
    caps = [from_nanos(turn.budget_cap) for turn in tightest]
    highest = from_nanos(max(max(turn.spent, turn.recorded.spent) for turn in turns)) or min(caps)
    # A cap far above the spend would flatten the lines, so only a near one sets the scale.
    top = 1.14 * max([highest, *(cap for cap in caps if cap < 4 * highest)])
    longest = max(map(len, sessions))
    traces: list[Spec] = []
    layout: Spec = {"shapes": [], "annotations": []}
    for (title, sides, starts), turn, axis, left in zip(
        panels, tightest, ("x", "x2"), (0, 0.52), strict=True
    ):
        traces += [trace | {"xaxis": axis} for trace in _lines(sides)]
        _add_bands(layout, axis, starts, from_nanos(turn.budget_cap), top)
        heading = f"<b>{title}</b> · cap {cap_text(turn.budget_cap - turn.raised)}"
        if turn.raised:
            heading += f" {'+' if turn.raised > 0 else '−'} {cap_text(abs(turn.raised))}"
        layout["annotations"].append(_label(heading, axis, 1, "y domain") | {"yanchor": "bottom"})
        layout[axis.replace("x", "xaxis")] = {
            "domain": [left, left + 0.48],
            "range": [0, longest + 0.3],
            "tickvals": list(range(1, longest + 1, -(-longest // 6))),
            "title": {"text": "turn", "standoff": 2, "font": FONT},
            "anchor": "y",
        }
    layout["yaxis"] = {"range": [0, top], "tickformat": "$,.3~r", "showgrid": False, "nticks": 5}
    return _figure(traces, layout, top=26)


def _lines(sessions: Sequence[Sequence[TurnSide]]) -> list[Spec]:
    points = [
        point
        for own in sessions
        for point in [(0, 0.0), *enumerate((from_nanos(t.spent) for t in own), 1), (None, None)]
    ]
    xs, ys = zip(*points, strict=True)
    line = {"type": "scatter", "x": xs, "y": ys, "cliponaxis": False}
    if len(sessions) > 1:
        return [line | {"mode": "lines", "line": {"color": ACCENT, "width": 2}}]
    (own,) = sessions
    marker = {
        "size": [0, *[13] * len(own)],
        "opacity": 1,
        "color": [NEUTRAL, *(TIER_COLOURS[t.tier] if t.allowed else NEUTRAL for t in own)],
        "symbol": ["circle", *(TIER_SYMBOLS[t.tier] if t.allowed else "x" for t in own)],
        "line": {"width": 0},
    }
    real = [from_nanos(cost) for cost in accumulate((turn.cost for turn in own), initial=0)]
    return [
        line | {"y": real, "mode": "lines", "line": {"color": NEUTRAL, "dash": "dot"}},
        line | {"mode": "lines+markers", "line": {"color": ACCENT, "width": 3}, "marker": marker},
    ]


def _add_bands(layout: Spec, axis: str, starts: dict[Tier, float], cap: float, top: float) -> None:
    edges = [*(min(top, cap * starts[tier] / 100) for tier in TIERS), top]
    for tier, low, high in zip(TIERS, edges, edges[1:], strict=False):
        place = {"xref": f"{axis} domain", "x0": 0, "x1": 1, "y0": low, "y1": high}
        look = {"fillcolor": TIER_COLOURS[tier], "opacity": 0.2, "line": {"color": NEUTRAL}}
        layout["shapes"].append({"type": "rect", "layer": "below"} | place | look)
        if high - low > top / 12:
            layout["annotations"].append(_label(tier, axis, high, "y") | {"yanchor": "top"})
        elif high > low:  # too thin to hold its name, which steps aside from its neighbours'
            aside = {"x": TIERS.index(tier) / 4, "yanchor": "middle"}
            layout["annotations"].append(_label(tier, axis, (low + high) / 2, "y") | aside)


def _label(text: str, axis: str, y: float, yref: str) -> Spec:
    place = {"xref": f"{axis} domain", "x": 0, "xanchor": "left", "y": y, "yref": yref}
    return {"text": text, "showarrow": False, "font": FONT} | place


def waterfall(inside: Inside) -> tuple[go.Figure, int]:
    """The steps that take time, and the height that they need. The gaps are bookkeeping."""
    spans = [span for span in inside.spans if span.step.type in STEP_COLOURS]
    rows, total = list(range(len(spans))), max(inside.total_ms, 0.1)
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": rows,
        "base": [span.start_ms for span in spans],
        "x": [max(span.step.latency_ms, total / 200) for span in spans],
        "text": [fine_duration(span.step.latency_ms) for span in spans],
        "textposition": "outside",
        "constraintext": "none",
        "textfont": FONT,
        "marker": {"color": [STEP_COLOURS[span.step.type] for span in spans]},
    }
    labels = [escape(span.step.label[:28]) for span in spans]
    layout = {
        "xaxis": {"range": [0, total * 1.25], "ticksuffix": " ms", "nticks": 5},
        "yaxis": {"tickvals": rows, "ticktext": labels, "autorange": "reversed", "showgrid": False},
    }
    return _figure([bars], layout), 50 + 28 * max(len(spans), 2)


def fine_duration(milliseconds: float) -> str:
    return f"{milliseconds:.1f} ms" if milliseconds < 10 else duration(milliseconds)


def _figure(traces: list[Spec], layout: Spec, top: int = 4) -> go.Figure:
    for name in ("xaxis", "xaxis2", "yaxis"):
        if name in layout:
            layout[name] |= {"tickfont": FONT, "automargin": True, "zeroline": False}
    frame = {"margin": {"l": 0, "r": 4, "t": top, "b": 4}, "showlegend": False, "template": {}}
    return go.Figure(traces, layout | frame, _validate=False)

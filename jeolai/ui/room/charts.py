"""The room's charts."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from jeolai.ui.figure import Figure
from jeolai.ui.gauges import NEUTRAL, TIER_COLOURS
from jeolai.ui.markup import TIER_SIGNS
from jeolai.ui.room.page import RoomPage
from jeolai_core.base.money import cap_text, from_nanos, spend_text
from jeolai_core.base.records import Control
from jeolai_core.base.terms import TIERS
from jeolai_core.workshop.room.overview import Costs, RoomSummary

ACCENT = "#0d9488"
MOST_BARS = 6
FONT = {"size": 15}
Chart = tuple[str, str, Figure]
"""A title, a line under it, and the figure."""


def show_charts(page: RoomPage, summary: RoomSummary) -> None:
    costs = page.room.overview.costs(page.by)
    charts = [_spend(summary, costs), _tiers(summary), _models(costs), _rejections(summary)]
    first, second, third = st.columns(3, gap="medium")
    for place, chart in zip((first, second, first, second), charts, strict=True):
        _show(place, chart, height=250)
    _show(third, _stops(*page.room.overview.stopped(page.by)), height=580)


def _show(place: DeltaGenerator, chart: Chart, height: int) -> None:
    title, note, figure = chart
    place.html(f'<div class="caption"><h2>{title}</h2><small>{note}</small></div>')
    place.plotly_chart(
        figure, config={"staticPlot": True}, key=title, height=height, alt=f"{title}. {note}"
    )


def _spend(summary: RoomSummary, costs: Costs) -> Chart:
    cap, start = from_nanos(summary.budget.cap), summary.workshop.started_at
    minutes = [(moment - start) / 60 for moment, _ in costs.curve]
    line = {"type": "scatter", "mode": "lines"}
    spend = {
        "x": minutes,
        "y": [from_nanos(total) for _, total in costs.curve],
        "fill": "tozeroy",
        "line": {"color": ACCENT, "width": 3},
    }
    limit = {
        "x": [minutes[0], minutes[-1]],
        "y": [cap, cap],
        "mode": "lines+text",
        "text": [f"cap {cap_text(summary.budget.cap)}", ""],
        "textposition": "top right",
        "textfont": FONT,
        "line": {"color": TIER_COLOURS["exhausted"], "dash": "dash"},
    }
    capped = summary.budget.capped
    top = cap if capped else max(from_nanos(summary.budget.real), 0.01)
    figure = _figure(
        [line | spend, line | limit] if capped else [line | spend],
        xaxis={"ticksuffix": " min", "range": [minutes[0], minutes[-1]], "nticks": 6},
        yaxis={"tickprefix": "$", "range": [0, top * 1.15]},
    )
    spent = f"{summary.budget.percent:.1f}%" if capped else spend_text(summary.budget.real)
    note = f"{spent} spent, burning {spend_text(summary.spend_per_minute)} a minute"
    if (left := summary.minutes_left) is not None:
        note += f": {left:,.0f} min left" if left < 120 else f": {left / 60:,.0f} h left"
    return "Real spend", note, figure


def _tiers(summary: RoomSummary) -> Chart:
    counts = Counter(attendee.latest.tier for attendee in summary.audience)
    bars = [(f"{TIER_SIGNS[tier]} {tier}", counts[tier], str(counts[tier])) for tier in TIERS]
    figure = _bars(bars, [TIER_COLOURS[tier] for tier in TIERS])
    return "Attendees by tier", "By the session that each used last", figure


def _models(costs: Costs) -> Chart:
    real = sorted(costs.by_model.items())
    rehearsed = [(f"{model}<br>(rehearsal)", cost) for model, cost in costs.rehearsed.items()]
    bars = [(escape(model), cost) for model, cost in real] + sorted(rehearsed)
    colours = [ACCENT] * len(real) + [NEUTRAL] * len(rehearsed)
    figure = _bars([(model, cost, spend_text(cost)) for model, cost in bars], colours)
    note = f"{spend_text(sum(costs.by_model.values()))} spent"
    return "Cost by model", note, figure


def _rejections(summary: RoomSummary) -> Chart:
    everyone = sorted(summary.attendees.values(), key=lambda each: -each.rejections)
    bars = [
        (escape(each.latest.nickname), each.rejections, f"{each.rejections} of {each.messages}")
        for each in everyone[:MOST_BARS]
        if each.rejections
    ]
    rejected = sum(each.rejections for each in everyone)
    note = f"{rejected:,} of {sum(each.messages for each in everyone):,} messages, at no cost"
    return "Guard rejections", note, _bars(bars, [NEUTRAL] * len(bars))


def _stops(shop: Counter[Control], arena: Counter[Control]) -> Chart:
    bars = [(str(name), count, f"{count:,}") for name, count in shop.most_common()]
    bars += [(f"{name}<br>(arena)", count, f"{count:,}") for name, count in arena.most_common()]
    figure = _bars(bars, [ACCENT] * len(shop) + [NEUTRAL] * len(arena), fewest_rows=9)
    note = f"{shop.total():,} times in the shop, and {arena.total():,} in the arena"
    return "What each control stopped", note, figure


def _bars(
    bars: Sequence[tuple[str, float, str]], colours: Sequence[str], fewest_rows: int = 4
) -> Figure:
    """Each bar is a label, a length and a figure. Rows are numbered, since names can repeat."""
    rows, lengths = list(range(len(bars))), [length for _, length, _ in bars]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": lengths,
        "y": rows,
        "text": [text for *_, text in bars],
        "textposition": "outside",
        "textfont": FONT,
        "marker": {"color": list(colours)},
    }
    labels = {"tickvals": rows, "ticktext": [label for label, *_ in bars], "showgrid": False}
    return _figure(
        [trace],
        xaxis={"visible": False, "range": [0, max([*lengths, 1]) * 1.6]},
        yaxis=labels | {"range": [max(len(bars), fewest_rows) - 0.5, -0.5], "zeroline": False},
    )


def _figure(traces: list[dict[str, Any]], **axes: dict[str, Any]) -> Figure:
    layout = {"margin": {"l": 0, "r": 8, "t": 4, "b": 4}, "showlegend": False}
    sized = {name: axis | {"tickfont": FONT, "automargin": True} for name, axis in axes.items()}
    return Figure(traces, layout | sized)

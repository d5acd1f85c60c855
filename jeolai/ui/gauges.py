"""The spend gauge and the session's figures."""

from html import escape
from typing import Any

import streamlit as st

from jeolai.ui.figure import Figure
from jeolai.ui.markup import metrics_html, part_html, tier_badge
from jeolai.ui.text import duration
from jeolai_core import JeolAI
from jeolai_core.base.money import cap_text, from_nanos, spend_text
from jeolai_core.base.records import BudgetStatus, Summary, Totals
from jeolai_core.base.terms import TIERS, Tier
from jeolai_core.policy.schema import Policy

TIER_COLOURS: dict[Tier, str] = {
    "normal": "#15803d",
    "downgraded": "#ca8a04",
    "gated": "#ea580c",
    "exhausted": "#dc2626",
}
NEUTRAL = "#64748b"
NOTIONAL = "No LLM was called: tokens and cost are notional, as a model would have billed them."


def show_gauges(app: JeolAI, policy: Policy, budget: BudgetStatus, totals: Totals) -> None:
    st.html(part_html("standing", budget.session_id, standing_rows(policy, budget)))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="spend"):
        figure, config = gauge(policy, budget), {"staticPlot": True}
        st.plotly_chart(figure, config=config, key="gauges", height=124, alt=gauge_text(budget))
        st.html(part_html("totals", budget.session_id, totals_rows(app, budget, totals)))


def standing_rows(policy: Policy, budget: BudgetStatus) -> list[str]:
    reason = budget.reason
    if budget.tier == "exhausted" and policy.when_exhausted == "offline":
        reason += " The offline planner carries on, for free."
    return [tier_badge(budget.tier), f"<span> {escape(reason)}</span>"]


def totals_rows(app: JeolAI, budget: BudgetStatus, totals: Totals) -> list[str]:
    of_cap = f" of {cap_text(budget.attendee_cap)}" if budget.attendee_cap else ""
    everything = f"<small>All your sessions: {spend_text(budget.attendee_spent)}{of_cap}</small>"
    return [metrics_html(_figures(app, totals)), everything]


def gauge_text(budget: BudgetStatus) -> str:
    return f"{budget.percent_used:.0f}% of the session budget is spent"


def summary_html(app: JeolAI, summary: Summary) -> str:
    figures = _figures(app, summary) | {
        "tier": summary.tier,
        "rejected": f"{summary.rejections:,}",
        "orders": f"{len(summary.orders):,}",
        "tokens in": f"{summary.input_tokens:,}",
        "tokens out": f"{summary.output_tokens:,}",
        "duration": duration(summary.duration_s * 1000),
    }
    hint = f'<p class="hint">{NOTIONAL}</p>' if app.provider == "offline" else ""
    return metrics_html(figures) + hint


def _figures(app: JeolAI, totals: Totals) -> dict[str, str]:
    return {
        "messages": f"{totals.message_count:,}",
        "model calls": f"{totals.model_calls:,}",
        "tool calls": f"{totals.tool_calls:,}",
        "tokens": f"{totals.total_tokens:,}",
        "notional cost" if app.provider == "offline" else "real cost": spend_text(totals.cost),
        "latency": duration(totals.total_latency_ms),
    }


def gauge(policy: Policy, budget: BudgetStatus) -> Figure:
    cap = from_nanos(budget.budget_cap)
    starts = [float(policy.tiers[tier].from_percent) for tier in TIERS]
    ticks = {start: tier for start, tier in zip(starts, TIERS, strict=True) if 0 < start < 100}
    bands = [
        {"range": [start * cap / 100, end * cap / 100], "color": _faint(TIER_COLOURS[tier])}
        for tier, start, end in zip(TIERS, starts, [*starts[1:], 100], strict=True)
    ]
    dial = {
        "type": "indicator",
        "meta": f"{budget.spent} {cap} {budget.tier} {starts}",  # paint.js tells dials apart by it
        "mode": "gauge+number",
        "value": from_nanos(budget.spent),
        "number": {"prefix": "$", "valueformat": ".4f", "font": {"size": 21}},
        "gauge": {
            "axis": {
                "range": [0, cap],
                "tickvals": [tick * cap / 100 for tick in ticks],
                "ticktext": [f"{tick:g}% {tier}" for tick, tier in ticks.items()],
                "tickfont": {"size": 13},
                "tickangle": 0,
            },
            "bar": {"color": TIER_COLOURS[budget.tier], "thickness": 0.55},
            "borderwidth": 0,
            "steps": bands,
        },
    }
    caption: dict[str, Any] = {
        "text": f"This session, of {cap_text(budget.budget_cap)}",
        "showarrow": False,
        "font": {"size": 13},
        **{"x": 0.5, "y": 0, "xref": "paper", "yref": "paper", "yanchor": "top"},
    }
    return Figure([dial], {"margin": {"l": 2, "r": 80, "t": 16, "b": 22}, "annotations": [caption]})


def _faint(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, 0.3)"

"""The first tab: the recording beside its replay."""

from html import escape

import streamlit as st

from jeolai.ui.lab.charts import spend_figure
from jeolai.ui.lab.controls import show_shortcuts
from jeolai.ui.lab.files import show_files
from jeolai.ui.lab.page import LabPage, certainty, show_heading
from jeolai.ui.markup import TIER_SIGNS, tier_badge
from jeolai_core.base.money import spend_text
from jeolai_core.base.terms import TIERS
from jeolai_core.workshop.lab import Change, Changes, Replay

ROWS_SHOWN = 200
COLUMNS = ("Turn", "Decision", "Recorded", "What if", "Kind")
DECISIONS = {
    "guard": "Guard",
    "tier": "Tier",
    "call": "Call",
    "model": "Model",
    "history": "History",
    "output": "Reply",
    "results": "Result cap",
    "checkout": "Checkout",
    "rule": "Rule",
}
EXACT = "The real rules and prices, run again on the recorded tokens. No model is called."


def show_what_if(page: LabPage, changes: Changes) -> None:
    replay = page.app.lab.replay(page.by, page.session_id, page.app.lab.in_full(changes))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="lab_top"):
        st.html(_totals(replay))
        with st.container(horizontal=True, gap="xxsmall", width="content"):
            show_shortcuts(page.app.policy, replay)
    st.plotly_chart(
        spend_figure(replay),
        config={"staticPlot": True},
        key="lab_spend",
        height=290,
        alt=f"Spend by turn: {spend_text(replay.recorded_cost)} recorded,"
        f" {spend_text(replay.cost)} under the what-if",
    )
    table, notes = st.columns([13, 7], gap="medium")
    with table, st.container(gap="xxsmall"):
        count = len(replay.changes)
        more = f"The first {ROWS_SHOWN} are shown." if count > ROWS_SHOWN else ""
        show_heading(f"{count:,} changed decision{'' if count == 1 else 's'}", more)
        st.html(_table(page, replay, bool(changes)))
    with notes, st.container(gap="xsmall"):
        show_files(page, changes)
        st.html(_plain_words(replay))


def _totals(replay: Replay) -> str:
    turns = len(replay.turns)
    figures = [
        (spend_text(replay.recorded_cost), "recorded cost"),
        (spend_text(replay.cost), f"what if {certainty(replay.cost_exact)}"),
        (_difference(replay), f"over {turns:,} turn{'' if turns == 1 else 's'}"),
    ]
    cells = "".join(f"<div><b>{figure}</b>{name}</div>" for figure, name in figures)
    return f'<div class="lab-totals">{cells}</div>'


def _difference(replay: Replay) -> str:
    more = replay.cost - replay.recorded_cost
    if not (more and replay.recorded_cost):
        return "more" if more else "same"
    share = abs(more) / replay.recorded_cost
    return ("+" if more > 0 else "−") + ("&lt;1%" if share < 0.01 else f"{share:.0%}")


def _table(page: LabPage, replay: Replay, changed: bool) -> str:
    if not replay.changes:
        same = "Every decision would have been the same. Try a tighter budget."
        hint = same if changed else "Change a rule in the sidebar, or try a button above."
        return f'<p class="hint">{hint}</p>'
    messages = {(turn.session_id, turn.turn): turn.message for turn in replay.turns}
    rows = "".join(
        _row(page, change, messages.get((change.session_id, change.turn)))
        for change in replay.changes[:ROWS_SHOWN]
    )
    head = "".join(f"<th>{name}</th>" for name in COLUMNS)
    return f'<div class="lab-changes" tabindex="0"><table><tr>{head}</tr>{rows}</table></div>'


def _row(page: LabPage, change: Change, message: str | None) -> str:
    who = page.who(change.session_id)
    turn = f"<b>{escape(who)}{change.turn or ''}</b> {escape((message or 'a button')[:120])}"
    cells = [DECISIONS[change.decision], _value(change.recorded), _value(change.what_if)]
    rest = "".join(f"<td>{cell}</td>" for cell in [*cells, certainty(change.exact)])
    return f'<tr><td class="turn">{turn}</td>{rest}</tr>'


def _value(text: str) -> str:
    return next((tier_badge(tier) for tier in TIERS if tier == text), escape(text))


def _plain_words(replay: Replay) -> str:
    notes = [f"{certainty(True)} {EXACT}"]
    if replay.estimates:
        notes.append(f"{certainty(False)} {escape(' '.join(replay.estimates))}")
    if replay.sessions > 1:
        notes.append("Each line is a session's spend, with what its slider pretends.")
    else:
        notes.append("The line includes what the slider pretends. Dotted: real cost.")
        signs = ", ".join(f"{sign}&nbsp;{tier}" for tier, sign in TIER_SIGNS.items())
        notes.append(f"Turns: {signs}, ✕&nbsp;rejected.")
    return f'<div class="lab-words">{"".join(f"<p>{note}</p>" for note in notes)}</div>'

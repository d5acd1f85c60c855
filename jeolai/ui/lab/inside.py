"""The second tab: one turn in detail, and what each control is worth."""

import json
from collections.abc import Iterator, Sequence
from html import escape

import streamlit as st

from jeolai.ui.lab.charts import PART_COLOURS, fine_duration, waterfall
from jeolai.ui.lab.page import LabPage, certainty, show_heading
from jeolai_core.base.messages import Message, Request
from jeolai_core.base.money import Nanos, cap_text
from jeolai_core.workshop.lab import Changes
from jeolai_core.workshop.lab.inside import Exchange
from jeolai_core.workshop.lab.projection import Projection


def show_inside(page: LabPage, changes: Changes) -> None:
    lab, by = page.app.lab, page.by
    # Of the whole room, the session that was the latest at first: the view must not jump about.
    if st.session_state.get("lab_opened") not in page.chats:
        st.session_state.lab_opened = page.chats[0]
    session_id = st.session_state.lab_opened
    projections = _projected(page, changes)
    said = {turn.turn: turn.message for turn in lab.replay(by, session_id).turns}
    turn = st.selectbox(
        "Turn",
        list(reversed(said)),
        format_func=lambda turn: f"{page.name(session_id)} · turn {turn}: {said[turn][:120]}",
        key=f"lab_turn/{session_id}",
        label_visibility="collapsed",
    )
    inside = lab.inside(by, session_id, turn)
    left, right = st.columns(2, gap="medium")
    with left, st.container(gap="xsmall"):
        total = fine_duration(inside.total_ms)
        show_heading("Where the time went", f"{total} in all. Gaps are bookkeeping and waiting.")
        figure, height = waterfall(inside)
        alt = f"The steps of this turn over {total}"
        st.plotly_chart(figure, config={"staticPlot": True}, height=height, alt=alt)
        like = "this one" if page.session_id else "this room's"
        rules = "your what-if" if changes else "today's rules"
        show_heading("Cost per 1,000 sessions", f"like {like}, under {rules}")
        st.html(_projection(projections))
    with right, st.container(gap="xsmall"):
        if not inside.exchanges:
            show_heading("Nothing was sent", "")
            st.html('<p class="hint">The model was not called, so this turn had no tokens.</p>')
            return
        show_heading("Where the input tokens went", "Each call's count, split by bytes.")
        st.html(_tokens(inside.exchanges))
        show_heading("Exactly what was sent", "Open a part to read it.")
        numbers = range(1, len(inside.exchanges) + 1)
        number = st.segmented_control(
            "Call",
            numbers,
            default=numbers[-1],
            required=True,
            format_func="Call {}".format,
            key=f"lab_call/{session_id}/{turn}",
            size="small",
            label_visibility="collapsed",
        )
        st.html(_sent(inside.exchanges[number - 1].request))


def _projected(page: LabPage, changes: Changes) -> list[Projection]:
    """It takes six replays, so it is kept while one only looks through the turns."""
    asked = (page.session_id, changes, page.version())
    if st.session_state.get("lab_projected") != asked:
        projections = page.app.lab.projection(page.by, page.session_id, changes)
        st.session_state.update(lab_projected=asked, lab_projections=projections)
    return list(st.session_state.lab_projections)


def _projection(projections: Sequence[Projection]) -> str:
    dearest = max(each.cost for each in projections) or 1
    rows = "".join(
        f'<span>{each.scenario}</span><div><i style="width:{each.cost / dearest:.1%}"></i></div>'
        f"<b>{_in_cents(each.cost)}</b>{certainty(each.exact)}"
        for each in projections
    )
    idle = all(each.cost == projections[0].cost for each in projections)
    hint = "<small>No control came into play here. Try a tighter budget.</small>" if idle else ""
    return f'<div class="lab-bars projection">{rows}</div>{hint}'


def _in_cents(cost: Nanos) -> str:
    rounded = round(cost, -7)
    return cap_text(cost) if rounded == cost else f"≈ {cap_text(rounded)}"


def _tokens(exchanges: Sequence[Exchange]) -> str:
    most = max(sum(each.tokens.values()) for each in exchanges) or 1
    rows = []
    for number, each in enumerate(exchanges, 1):
        parts = "".join(
            f'<i style="width:{count / most:.2%};background:{PART_COLOURS[part]}"></i>'
            for part, count in each.tokens.items()
        )
        rows.append(f"<span>Call {number}</span><div>{parts}</div>")
        rows.append(f"<b>{sum(each.tokens.values()):,}</b>")
    legend = "".join(
        f'<span><i style="background:{colour}"></i>{part}'
        f" <b>{sum(each.tokens[part] for each in exchanges):,}</b></span>"
        for part, colour in PART_COLOURS.items()
    )
    return f'<div class="lab-bars">{"".join(rows)}</div><div class="lab-legend">{legend}</div>'


def _sent(request: Request) -> str:
    settings = (
        f"model: {request.model}\nmax_output_tokens: {request.max_output_tokens}\n"
        f"thinking: {request.thinking}"
    )
    declarations = "\n\n".join(
        f"{tool.name}: {tool.description}\n{_json(tool.parameters)}" for tool in request.tools
    )
    parts = [("settings", settings), ("system", request.system), ("tools", declarations)]
    parts += [(message.role, "\n".join(_contents(message))) for message in request.history]
    entries = "".join(
        f"<details><summary><b>{name}</b> {escape(text[:200])}</summary>"
        f"<pre>{escape(text)}</pre></details>"
        for name, text in parts
    )
    return f'<div class="lab-sent" tabindex="0">{entries}</div>'


def _contents(message: Message) -> Iterator[str]:
    if message.text:
        yield message.text
    for call in message.calls:
        yield f"{call.name}({_json(call.arguments)})"
    for result in message.results:
        yield f"{result.name} → {_json(result.content)}"
    if message.original:
        yield f"\nIn the provider's own form: {message.original.json}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)

"""The presenter's view: the plan, a timer and notes. It is for the instructor's own screen."""

from functools import partial
from html import escape

import streamlit as st

from jeolai.ui.page import once
from jeolai.ui.room.board import countdown_html, show_board
from jeolai.ui.room.page import RoomPage, control
from jeolai.ui.text import literal
from jeolai_core.workshop.presenter import Plan, Position


def show_presenter(page: RoomPage) -> None:
    presenter = page.app.presenter
    now = presenter.position()
    if not presenter.plans:
        st.html('<p class="hint">plans.yaml has no plan.</p>')
        return
    left, right = st.columns([3, 2], gap="large")
    with left, st.container(gap="xsmall"):
        plan = now.plan if now else _choose(page)
        if now:
            _show_step(page, now)

    def clicked(_: str, keys: list[str]) -> None:
        control(partial(presenter.go_to, page.by, plan.name, int(keys[0])))()

    rows = {
        str(at): f'<button data-act="go" {"aria-current=step" if now and now.number == at else ""}>'
        f"<span>{start}</span><b>{escape(step.title)}</b><small>{step.minutes} min</small></button>"
        for at, (step, start) in enumerate(zip(plan.steps, plan.starts, strict=False))
    }
    with right:
        show_board("plan", rows, clicked)


def _choose(page: RoomPage) -> Plan:
    plans = page.app.presenter.plans
    name = st.radio("Plan", list(plans), format_func=literal, horizontal=True, key="room_plan")
    start = control(partial(page.app.presenter.go_to, page.by, name, 0))
    st.button("Start", type="primary", **once("plan_start", name, start))
    st.html("<small>Each step is announced on every attendee's page, and opens its levels.</small>")
    return plans[name]


def _show_step(page: RoomPage, now: Position) -> None:
    presenter, plan, step = page.app.presenter, now.plan, now.step
    late = round((now.step_started_at - now.plan_started_at) / 60) - plan.starts[now.number]
    pace = f"{abs(late)} min {'behind' if late > 0 else 'ahead'}" if late else "on time"
    st.html(
        f"<small>{escape(plan.name)}: step {now.number + 1} of {len(plan.steps)}, begun {pace}"
        f"</small><h1>{escape(step.title)}</h1>"
    )
    show_board("timer", {"step": countdown_html(now.step_started_at + 60 * step.minutes)})
    with st.container(horizontal=True, gap="xsmall"):
        for label, number in (("Back", now.number - 1), ("Next step", now.number + 1)):
            go = control(partial(presenter.go_to, page.by, plan.name, number))
            st.button(
                label,
                type="primary" if number > now.number else "secondary",
                disabled=not 0 <= number < len(plan.steps),
                **once(f"plan_{label}", (plan.name, number), go),
            )
        st.button("End the plan", on_click=control(partial(presenter.end, page.by)))
    notes = "".join(f"<li>{escape(each)}</li>" for each in step.notes)
    st.html(
        f'<div class="announced"><b>Attendees see:</b> {escape(step.announce)}</div>'
        f'<ul class="notes">{notes}</ul>'
    )

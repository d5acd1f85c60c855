"""The shop: everything that an attendee needs, on one screen."""

import streamlit as st

from jeolai.ui import live
from jeolai.ui.basket import show_approval, show_cards, show_cart
from jeolai.ui.chat import restore_model_switch, show_chat, show_input, show_prompts, show_trace
from jeolai.ui.exercises import show_exercises, show_mischief
from jeolai.ui.gauges import figures, show_gauges
from jeolai.ui.header import show_header
from jeolai.ui.markup import metrics_html
from jeolai.ui.memories import show_memories
from jeolai.ui.outside import show_tool_approvals
from jeolai.ui.slider import show_slider
from jeolai.ui.visit import own_visit, show_refusal

visit = own_visit()
app, by, session_id = visit.app, visit.by, visit.session_id
live.mark_drawn(session_id, "session")
view = app.view(by, session_id)
restore_model_switch(view)


def redraw_what_changed() -> None:
    if live.is_stale(session_id, "session"):
        st.rerun()


@st.fragment
def spend() -> None:
    """All that the slider changes. It redraws alone, so a whole room can follow it at once."""
    live.mark_drawn(session_id, "spend")
    live.listen(session_id, redraw_what_changed)
    budget = app.budget(by, session_id)
    show_gauges(app.policy, budget)
    with slider_place:
        show_slider(visit, budget)


approval_place, slider_place = st.sidebar.container(), st.sidebar.container(gap="xsmall")
with approval_place:
    if view.approval and view.has_cart:
        show_approval(visit, view.approval, view.may_decide)
    show_tool_approvals(visit)
with st.sidebar:
    show_memories(visit, visit.role)
    show_exercises(visit)
    show_mischief()

with st.container(horizontal=True, key="screen"):
    with st.container(gap="xsmall", key="left"):
        show_header(visit)
        with st.container(height=420, border=False, autoscroll=True, gap="xxsmall", key="talk"):
            show_chat(session_id, view)
            show_prompts(visit, view)
        show_cards(visit, view)
        if view.has_cart:
            show_cart(visit, view)
        show_refusal()
        show_input(visit)
    with st.container(gap="xsmall", key="right"):
        spend()
        st.html(metrics_html(figures(app.gauges(by, session_id)[1])))
        show_trace(session_id, view)

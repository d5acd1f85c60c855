"""The shop: everything that an attendee needs, on one screen."""

from secrets import token_hex

import streamlit as st

from jeolai.ui import live, outbox
from jeolai.ui.announcement import show_announcement
from jeolai.ui.cart import hear_cart_buttons, show_approval, show_cart, show_held
from jeolai.ui.chat import (
    lines_shown,
    restore_model_switch,
    show_chat,
    show_input,
    show_prompts,
    show_trace,
)
from jeolai.ui.exercises import show_exercises, show_mischief
from jeolai.ui.gauges import show_gauges
from jeolai.ui.header import show_header
from jeolai.ui.memories import show_memories
from jeolai.ui.outside import show_tool_approvals
from jeolai.ui.page import open_shop_page, refusal, show_refusal
from jeolai.ui.screen import widgets_digest
from jeolai.ui.slider import show_slider

page = open_shop_page()
app, by, session_id = page.app, page.by, page.session_id
is_stale = live.watch(session_id, "session")
status, lines = app.status(), lines_shown(session_id)
view = app.view(by, session_id, lines)
restore_model_switch(view)
confirmed = outbox.deliver(page)
# What shows only now and then is not in the digest. While it does, any change reruns the page.
has_extras = refusal() or any(map(st.session_state.get, ("summary", "profile")))
widgets = token_hex() if has_extras else widgets_digest(page, status, view)


@st.fragment
def spend() -> None:
    """All that the slider changes. It redraws alone, so a whole room can follow it at once."""
    budget, totals = app.gauges(by, session_id)
    drawn = {"lines": lines, "widgets": widgets, "slider": int(budget.percent_used)}
    live.listen(session_id, is_stale, drawn=drawn)
    latest = app.status()
    show_gauges(app, latest.config.policy, budget, totals)
    with live.outside_fragment(slider_place):
        show_slider(page, latest, budget)


approval_place, slider_place = st.sidebar.container(), st.sidebar.container(gap="xsmall")
with approval_place:
    if view.approval and view.has_cart:
        show_approval(page, view.approval, view.may_decide)
    show_tool_approvals(page, view.held_calls)
with st.sidebar:
    show_memories(page, page.role)
    show_exercises(page)
    show_mischief()

with st.container(horizontal=True, key="screen"):
    with st.container(gap="xsmall", key="left"):
        show_header(page, status)
        show_announcement(app)
        with st.container(height=420, border=False, autoscroll=True, gap="xxsmall", key="talk"):
            show_chat(view, view.has_cart, confirmed)
            show_prompts(page, view, status.config.catalog)
        # Each part keeps its place, so that one which comes or goes does not empty the message box.
        with st.container(gap="xsmall"):
            if view.approval and view.has_cart:
                show_held("Checkout", view.may_decide)
            elif view.held_calls:
                show_held("Tool call", app.outside.may_decide(by, view.held_calls[0]))
            if view.has_cart:
                show_cart(page, view)
        show_refusal()
        show_input(page)
    with st.container(gap="xsmall", key="right"):
        hear_cart_buttons(page)
        spend()
        show_trace(view)

del view  # the fragments keep this script's variables for as long as the tab is open

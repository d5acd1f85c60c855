"""The room: everyone at a glance, and the instructor's controls."""

import streamlit as st

from jeolai.ui import live
from jeolai.ui.exercises import show_progress
from jeolai.ui.navigation import asset
from jeolai.ui.outside import show_may_have_run, show_servers
from jeolai.ui.page import show_refusal, signed_in
from jeolai.ui.room.arena import show_arena
from jeolai.ui.room.catalog import show_catalog
from jeolai.ui.room.charts import show_charts
from jeolai.ui.room.controls import show_controls
from jeolai.ui.room.frame import show_figures, show_room_slider
from jeolai.ui.room.join import show_join
from jeolai.ui.room.page import RoomPage, keep_choices, remember, show_done
from jeolai.ui.room.people import show_people
from jeolai.ui.room.person import show_person
from jeolai.ui.room.presenter import show_presenter
from jeolai.ui.room.queue import show_queue
from jeolai_core.base.events import CONTROLS, ROOM
from jeolai_core.workshop.room.overview import RoomSummary

SECTIONS = (
    "Presenter",
    "Join",
    "People",
    "Approvals",
    "Exercises",
    "Arena",
    "Charts",
    "Controls",
    "Catalog",
    "Outside tools",
)
QUIET_REDRAW_S = 30
"""The spend per minute falls while nothing happens, so a quiet room is redrawn too."""

page = RoomPage(*signed_in())
if page.by.role != "instructor":
    st.info("This page is for the instructor. Everything that you need is in the shop.")
    st.html('<a href="/" target="_self">Go to the shop</a>')
    st.stop()

st.html(f"<style>{asset('room/room.css')}</style>")
# The controls are outside the fragment, so that a busy room does not redraw them.
are_controls_stale = live.watch(CONTROLS, "session", "spend")
status = page.app.status()
with st.sidebar:
    section = st.radio(
        "Section",
        SECTIONS,
        index=SECTIONS.index("Join"),
        key="room_section",
        bind="query-params",
        label_visibility="collapsed",
        on_change=remember(room_opened=None, room_projected=None),
    )


@st.fragment
def follow_the_room() -> RoomSummary:
    """All that attendees can change. Only the open section is drawn."""
    live.listen(ROOM, are_controls_stale, every_s=QUIET_REDRAW_S)
    summary, waiting = page.room.overview.summary(page.by), page.room.queue.waiting(page.by)
    keep_choices(summary.attendees)
    show_figures(page, summary, len(waiting))
    show_refusal()
    opened = summary.attendees.get(st.session_state.room_opened or "")
    with st.container(gap="xsmall", key=f"room_{section}_{bool(opened)}"):
        if opened:
            show_person(page, opened)
        elif section == "People":
            show_people(page, summary)
        elif section == "Approvals":
            with st.container():  # always there, so that the queue keeps its place
                show_may_have_run(page.app, page.by)
            show_queue(page, waiting)
        elif section == "Outside tools":
            show_servers(page.app, page.by)
        elif section == "Exercises":
            show_progress(page.app, page.by)
        elif section == "Arena":
            show_arena(page)
        elif section == "Charts":
            show_charts(page, summary)
    return summary


with st.container(gap="xsmall"):
    with st.container(gap="xsmall"):
        summary = follow_the_room()
    if section == "Join":
        show_join()
    elif section == "Presenter":
        show_presenter(page)
    elif section == "Controls":
        show_controls(page, status, summary)
    elif section == "Catalog":
        show_catalog(page, status.config)
with st.sidebar:
    show_room_slider(page, status.config.policy)
show_done()

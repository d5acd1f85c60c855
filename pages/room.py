"""The room: everyone at a glance, and the instructor's controls."""

import streamlit as st

from jeolai.ui import live
from jeolai.ui.exercises import show_progress
from jeolai.ui.navigation import asset
from jeolai.ui.outside import show_outside_requests, show_servers
from jeolai.ui.room.catalog import show_catalog
from jeolai.ui.room.charts import show_charts
from jeolai.ui.room.controls import show_controls
from jeolai.ui.room.frame import show_figures, show_room_slider
from jeolai.ui.room.join import show_join
from jeolai.ui.room.lectern import Lectern, keep_choices, remember, show_done
from jeolai.ui.room.people import show_people
from jeolai.ui.room.person import show_person
from jeolai.ui.room.queue import show_queue
from jeolai.ui.visit import show_refusal, signed_in
from jeolai_core.base.events import CONTROLS, ROOM, Topic

SECTIONS = (
    "Join",
    "People",
    "Approvals",
    "Exercises",
    "Charts",
    "Controls",
    "Catalog",
    "Outside tools",
)
QUIET_REDRAW_S = 30
"""The rate of burn falls while nothing happens."""
TOPICS: tuple[Topic, ...] = ("session", "spend")

lectern = Lectern(*signed_in())
if lectern.by.role != "instructor":
    st.info("This page is for the instructor. Everything that you need is in the shop.")
    st.html('<a href="/" target="_self">Go to the shop</a>')
    st.stop()

st.html(f"<style>{asset('room/room.css')}</style>")
for topic in TOPICS:
    live.mark_drawn(CONTROLS, topic)
keep_choices(lectern.room.glance(lectern.by).attendees)
with st.sidebar:
    section = st.radio(
        "Section",
        SECTIONS,
        key="room_section",
        bind="query-params",
        label_visibility="collapsed",
        on_change=remember(room_opened=None),
    )
    show_room_slider(lectern)


def redraw_what_changed() -> None:
    """The controls are outside the fragment, so that a busy room does not redraw them."""
    if any(live.is_stale(CONTROLS, topic) for topic in TOPICS):
        st.rerun()


@st.fragment(run_every=QUIET_REDRAW_S)
def follow_the_room() -> None:
    """All that attendees can change. Only the open section is drawn."""
    live.listen(ROOM, redraw_what_changed)
    glance, waiting = lectern.room.glance(lectern.by), lectern.room.approvals(lectern.by)
    outside = lectern.app.outside.overview(lectern.by)
    show_figures(lectern, glance, len(waiting) + len(outside.approvals) + len(outside.requests))
    show_refusal()
    opened = glance.attendees.get(st.session_state.room_opened or "")
    with st.container(gap="xsmall", key=f"room_{section}_{bool(opened)}"):
        if opened:
            show_person(lectern, opened)
        elif section == "People":
            show_people(lectern, glance)
        elif section == "Approvals":
            show_outside_requests(lectern.app, lectern.by, outside)
            show_queue(lectern, waiting)
        elif section == "Outside tools":
            show_servers(lectern.app, lectern.by, outside)
        elif section == "Exercises":
            show_progress(lectern.app, lectern.by)
        elif section == "Charts":
            show_charts(lectern, glance)


with st.container(gap="xsmall"):
    with st.container(gap="xsmall"):
        follow_the_room()
    if section == "Join":
        show_join()
    elif section == "Controls":
        show_controls(lectern)
    elif section == "Catalog":
        show_catalog(lectern)
show_done()

"""One attendee's chat and trace, read-only and large, and what can be done about them."""

from functools import partial
from html import escape

import streamlit as st

from jeolai.ui import live
from jeolai.ui.chat import lines_shown, show_chat, show_path
from jeolai.ui.markup import live_region, tier_badge
from jeolai.ui.page import following, once
from jeolai.ui.privacy import show_data_buttons
from jeolai.ui.room.board import show_board
from jeolai.ui.room.caps import show_caps
from jeolai.ui.room.page import RoomPage, control, remember, switch
from jeolai.ui.trace_markup import in_sight, step_id, trace_html
from jeolai_core.base.money import Nanos, cap_text, spend_text
from jeolai_core.base.spend import WorkshopScope
from jeolai_core.workshop.room.overview import Attendee, RoomSession


def show_person(page: RoomPage, attendee: Attendee) -> None:
    sessions = {session.session_id: session for session in attendee.sessions}
    # The session stays put while it is being read, even if its attendee moves to another.
    if st.session_state.get("room_session") not in sessions:
        st.session_state.room_session = attendee.latest.session_id
    session = sessions[st.session_state.room_session]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="person"):
        st.button("← Everyone", size="small", on_click=remember(room_opened=None))
        st.html(
            f'<div class="tally"><h1>{escape(session.nickname)}</h1>{tier_badge(session.tier)}'
            f"{spend_text(session.spent)} of {cap_text(session.budget_cap)}</div>"
        )
        numbers = {session_id: number for number, session_id in enumerate(sessions, 1)}
        st.selectbox(
            "Session",
            list(sessions),
            format_func=lambda session_id: f"Session {numbers[session_id]}",
            key="room_session",
            width=130,
            label_visibility="collapsed",
        )
        with st.popover("Manage", size="small", key="manage", on_change="rerun") as box:
            if box.open:
                _manage(page, session)
    _chat_and_trace(page, session.session_id)


def _chat_and_trace(page: RoomPage, session_id: str) -> None:
    view = page.app.view(page.by, session_id, lines_shown(session_id))
    left, right = st.columns(2)
    with left.container(height=590, border=True, autoscroll=True, gap="xsmall", key="their_chat"):
        show_chat(view, can_buy=False)
    with right:
        show_path(view)
    with right.container(height=515, border=True, key="their_trace"), st.container(gap=None):
        show_board("steps", {step_id(step): trace_html([step]) for step in in_sight(view.steps)})
        st.html(live_region("trace", session_id, view.next_turn))
    live.listen(session_id, key="live_person")


def _manage(page: RoomPage, session: RoomSession) -> None:
    room, by, actor = page.room, page.by, session.actor_id

    def rename(nickname: str) -> None:
        control(partial(room.people.rename, by, actor, nickname))()

    st.text_input("Nickname", **following(f"rename/{actor}", session.nickname, rename))
    switch("Muted", f"muted/{actor}", session.muted, partial(room.people.mute, by, actor))
    caps: dict[WorkshopScope, Nanos] = {"session": session.budget_cap}
    if session.attendee_cap:
        caps["attendee"] = session.attendee_cap
    show_caps(page, caps, step=0.25, session_id=session.session_id)
    remove = control(partial(room.people.remove, by, actor), "Removed. Controls can undo it.")
    st.button("Remove from the room", width="stretch", **once("remove", actor, remove))
    if not session.simulated:
        erase = control(partial(page.app.privacy.erase, by, actor), "Their data is erased.")
        show_data_buttons(page.app, by, actor, "their", erase)

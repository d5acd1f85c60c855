"""What every part of the lab page needs: its caller, and the chosen recording."""

from dataclasses import dataclass
from html import escape

import streamlit as st

from jeolai_core import Caller, JeolAI
from jeolai_core.base.clock import utc_day
from jeolai_core.workshop.lab import Choice

WHOLE_ROOM = ""


@dataclass(frozen=True)
class LabPage:
    app: JeolAI
    by: Caller
    sessions: dict[str, Choice]
    """The latest first."""
    session_id: str | None
    """None for the whole room, and if there is no session yet."""

    @property
    def chats(self) -> list[str]:
        """The chosen sessions that have a turn, and not only a button's press."""
        chosen = [self.session_id] if self.session_id else self.sessions
        return [each for each in chosen if self.sessions[each].message_count]

    def version(self) -> object:
        """Differs once anything that the page shows has changed."""
        config = self.app.status().config
        replayed = [self.session_id] if self.session_id else self.sessions
        return (
            config.policy,
            config.pricing,
            utc_day(self.app.clock.now()),
            {each: self.app.updates.version(each, "session") for each in replayed},
        )

    def who(self, session_id: str) -> str:
        """What starts a row about this session. It is empty unless the whole room is shown."""
        known = self.session_id is None and session_id in self.sessions
        return f"{self.sessions[session_id].nickname} · " if known else ""

    def name(self, session_id: str) -> str:
        return f"{self.sessions[session_id].nickname} · {session_id[:4]}"


def choose_recording(app: JeolAI, by: Caller) -> LabPage:
    sessions = {each.session_id: each for each in app.lab.sessions(by)}
    everything = LabPage(app, by, sessions, None)
    if not sessions:
        return everything
    options = [WHOLE_ROOM] if by.role == "instructor" else []
    options += sorted(
        sessions, key=lambda each: (sessions[each].nickname, sessions[each].created_at)
    )
    if st.session_state.get("lab_session") not in options:
        shopping = st.session_state.get("session_id")
        st.session_state.lab_session = shopping if shopping in sessions else options[0]
    chosen = st.selectbox(
        "Recording",
        options,
        format_func=lambda each: everything.name(each) if each else "The whole room",
        key="lab_session",
    )
    return LabPage(app, by, sessions, chosen or None)


def show_heading(title: str, note: str) -> None:
    st.html(f'<div class="lab-heading"><h2>{escape(title)}</h2><small>{escape(note)}</small></div>')


def certainty(exact: bool) -> str:
    word = "exact" if exact else "estimate"
    return f'<span class="certainty {word}">{word}</span>'

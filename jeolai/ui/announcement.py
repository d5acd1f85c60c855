"""The step of the plan that the instructor has announced, on an attendee's page."""

from html import escape

import streamlit as st

from jeolai_core import JeolAI


def show_announcement(app: JeolAI) -> None:
    """Drawn even when empty, so that what follows it keeps its place."""
    now = app.presenter.position()
    text = f"<b>{escape(now.step.title)}.</b> {escape(now.step.announce)}" if now else ""
    st.html(f'<div class="announced" role="status">{text}</div>')

"""Draws an open lab page again when its recording or today's rules change."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from jeolai.ui import live
from jeolai.ui.lab.page import LabPage
from jeolai_core import Caller, JeolAI
from jeolai_core.base.events import NOTICES, ROOM
from jeolai_core.workshop.lab import Choice

INSTRUCTOR_CHECK_S = 3
"""Catches up on changes that came during a rest."""
ATTENDEE_CHECK_S = 10
"""Finds a session that was started in another tab, since the push channel follows only one."""
REST_FACTOR = 5
"""A busy room never stops changing, so its replay rests this many times as long as it took."""


@contextmanager
def kept_current(app: JeolAI, by: Caller, page: LabPage) -> Iterator[None]:
    """Around the drawing of the page."""
    drawn, started = _version(page, list(page.sessions.values())), time.monotonic()
    rests_until = float("inf")
    is_instructor = by.role == "instructor"

    @st.fragment
    def follow() -> None:
        if is_instructor:
            live.listen(ROOM, every_s=INSTRUCTOR_CHECK_S)
        else:
            watched = page.session_id or _latest_session(app, by) or NOTICES
            live.listen(watched, every_s=ATTENDEE_CHECK_S)
        if time.monotonic() >= rests_until and _version(page, app.lab.sessions(by)) != drawn:
            st.rerun()

    follow()
    try:
        yield
    finally:
        now, is_room = time.monotonic(), bool(page.sessions) and page.session_id is None
        rests_until = now + (now - started) * REST_FACTOR if is_room else now


def _version(page: LabPage, sessions: Sequence[Choice]) -> object:
    names = {each.session_id: each.nickname for each in sessions}
    return names, page.version(), page.app.presenter.position()


def _latest_session(app: JeolAI, by: Caller) -> str | None:
    return next((session.session_id for session in app.sessions(by)), None)

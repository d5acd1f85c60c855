"""The page's end of the push channel: on a nudge, rerun only what is out of date."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from jeolai.site import current
from jeolai.ui.navigation import asset
from jeolai_core.base.events import Topic


@cache
def _component() -> Callable[..., Any]:
    """It carries other scripts too, because each further element would slow every redraw."""
    scripts = map(asset, ("focus.js", "aloud.js", "trace.js", "outbox.js", "live.js"))
    return st.components.v2.component("jeolai_live", js="".join(scripts))


def listen(session_id: str, on_change: Callable[[], None], key: str = "live") -> None:
    """Call this inside a fragment, or every nudge reruns the whole page."""
    _component()(key=key, data={"session": session_id}, on_changed_change=on_change, height=0)


def mark_drawn(session_id: str, topic: Topic) -> None:
    """Call this before reading what will be drawn, so that no change can slip between the two."""
    st.session_state[f"drawn_{topic}"] = current().app.updates.version(session_id, topic)


def is_stale(session_id: str, topic: Topic) -> bool:
    drawn: int | None = st.session_state.get(f"drawn_{topic}")
    return drawn != current().app.updates.version(session_id, topic)

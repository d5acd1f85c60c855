"""The page's end of the push channel: on a nudge, rerun only what is out of date."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.errors import StreamlitInvalidLayoutContextError
from streamlit.runtime.scriptrunner import get_script_run_ctx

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

    def hear() -> None:
        on_change()
        if _changed_outside_this_run():
            st.rerun()

    _component()(key=key, data={"session": session_id}, on_changed_change=hear, height=0)


def _changed_outside_this_run() -> bool:
    """Whether a widget has changed that the fragment about to run does not hold.

    The browser sends a press and a nudge of the same instant as one request, which names only one
    fragment. Streamlit has no public way to ask what else came with it.
    """
    run = get_script_run_ctx()
    if not run or not run.fragment_ids_this_run:
        return False
    state = run.session_state._state  # noqa: SLF001
    sent, has_changed = state._new_widget_state, state._widget_changed  # noqa: SLF001
    return any(
        widget.fragment_id not in run.fragment_ids_this_run and has_changed(widget.id)
        for widget in sent.widget_metadata.values()
        if widget.id in sent.states
    )


@contextmanager
def outside_fragment(place: DeltaGenerator) -> Iterator[None]:
    """For a fragment that also draws elsewhere on the page.

    A full run that overtakes the fragment's run takes `place` away while that run may still write.
    """
    try:
        with place:
            yield
    except StreamlitInvalidLayoutContextError:
        st.session_state.get("live")  # reading the state ends a run that has been overtaken
        raise


def mark_drawn(session_id: str, topic: Topic) -> None:
    """Call this before reading what will be drawn, so that no change can slip between the two."""
    st.session_state[f"drawn_{topic}"] = current().app.updates.version(session_id, topic)


def is_stale(session_id: str, topic: Topic) -> bool:
    drawn: int | None = st.session_state.get(f"drawn_{topic}")
    return drawn != current().app.updates.version(session_id, topic)

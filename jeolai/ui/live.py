"""The page's end of the push channel: on a nudge, rerun only what is out of date."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from secrets import token_hex
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.errors import StreamlitInvalidLayoutContextError
from streamlit.runtime.scriptrunner import get_script_run_ctx

from jeolai.site import current
from jeolai.ui import outbox
from jeolai.ui.navigation import asset
from jeolai_core.base.events import Topic

# paint.js observes first, so that the others see the page as it is painted.
SCRIPTS = ("observe.js", "paint.js", "focus.js", "aloud.js", "trace.js", "outbox.js", "live.js")


@cache
def _component() -> Callable[..., Any]:
    """It carries other scripts too, because each further element would slow every redraw."""
    return st.components.v2.component("jeolai_live", js="".join(map(asset, SCRIPTS)))


def watch(subject: str, *topics: Topic) -> Callable[[], bool]:
    """Call this before reading what will be drawn. The function says if it has changed since."""
    updates = current().app.updates
    drawn = [updates.version(subject, topic) for topic in topics]
    return lambda: drawn != [updates.version(subject, topic) for topic in topics]


def listen(
    subject: str,
    is_stale: Callable[[], bool] = lambda: False,
    *,
    every_s: float | None = None,
    drawn: dict[str, object] | None = None,
    key: str = "live",
) -> None:
    """Call this inside a fragment. A change reruns the fragment, or the page if that `is_stale`.

    `every_s` also reruns the fragment on a timer. Unlike Streamlit's, it rests in a hidden tab.
    With `drawn`, from the shop page, a change is painted in the browser if it can be.
    """

    def rerun_if(is_needed: bool) -> None:
        if is_needed or _changed_outside_this_run():
            st.rerun()

    def hear_change() -> None:
        nudge = st.session_state.get(key, {})  # it may have left the page since
        is_overdue = outbox.hear(nudge.get("changed"))
        # A slow turn is no lost message, and a run for each would slow a busy server further.
        is_slow = is_overdue and current().app.updates.has_turn(subject)
        rerun_if(not is_slow and (is_overdue or is_stale()))

    # `run` makes the data new, so that the browser hears of every run.
    _component()(
        key=key,
        data={"session": subject, "every": every_s, "drawn": drawn, "run": token_hex(4)},
        on_changed_change=hear_change,
        on_moved_change=lambda: rerun_if(False),
        height=0,
    )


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

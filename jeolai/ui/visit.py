"""Who has this page open, and how their clicks reach the application."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from html import escape
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from jeolai.web.cookies import read_caller
from jeolai.web.site import current
from jeolai_core import Caller, JeolAI, JeolError
from jeolai_core.errors import NotSignedIn
from jeolai_core.policy.rules import Role

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Visit:
    app: JeolAI
    by: Caller
    session_id: str
    role: Role = "buyer"


def signed_in() -> tuple[JeolAI, Caller]:
    app = current().app
    caller = read_caller(app, st.context.cookies)
    if not caller:
        raise NotSignedIn("This page needs its cookie. Allow cookies, then reload.")
    return app, caller


def own_visit() -> Visit:
    """The tab only remembers which of its person's sessions it shows. The rest is in the store."""
    app, by = signed_in()
    roles = {session.session_id: session.role for session in app.sessions(by)}
    if st.session_state.get("session_id") not in roles:
        st.session_state.session_id = app.resume(by)
    session_id = st.session_state.session_id
    return Visit(app, by, session_id, roles.get(session_id, "buyer"))


def action(callback: Callable[P, object]) -> Callable[P, None]:
    """Make a widget's callback. If the application refuses, the whole page redraws and says why."""

    @wraps(callback)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        st.session_state.refusal = None
        try:
            callback(*args, **kwargs)
        except JeolError as error:
            st.session_state.refusal = error.message
            st.rerun()

    return run


def following(name: str, value: T, change: Callable[[T], object]) -> dict[str, Any]:
    """The arguments for a widget that shows a stored value, and calls `change` with a new one.

    When the value changes elsewhere the widget is replaced, and the old one is no longer heard.
    A request already on its way from the browser still carries the old value, and would otherwise
    look like the person's own change and undo the other.
    """
    name = f"following/{name}"  # style.css hides a replaced widget by this prefix
    state, current = st.session_state, f"{name}_generation"
    if state.get(f"{name}/{state.setdefault(current, 0)}", value) != value:
        state[current] += 1
    generation = state[current]
    key = f"{name}/{generation}"

    def on_change() -> None:
        if state[current] == generation:
            change(state[key])

    return {"value": value, "key": key, "on_change": on_change}


def show_refusal() -> None:
    message = st.session_state.get("refusal")
    st.html(f'<div class="refusal" role="alert">{escape(message or "")}</div>')

"""Who has this page open, and how their clicks reach the application.

A control acts once, on what it showed. press.js makes a double click one press, on every button.
`once` ties a button to what it showed, `following` ties a widget to a stored value, and
`number_field` hands over the number that is in the field, or refuses it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from hashlib import sha256
from html import escape
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from jeolai.site import current
from jeolai.site.cookies import read_caller
from jeolai.ui.text import literal
from jeolai_core import Caller, JeolAI, JeolError
from jeolai_core.base.errors import BadRequest, NotSignedIn
from jeolai_core.base.events import ROOM
from jeolai_core.base.terms import Role

P = ParamSpec("P")
T = TypeVar("T")
_REPLACEABLE = "following"
"""The start of a key that changes. style.css hides the replaced widget by it."""


@dataclass(frozen=True)
class ShopPage:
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


def open_shop_page() -> ShopPage:
    """The tab only remembers which of its person's sessions it shows. The rest is in the store."""
    app, by = signed_in()
    roles = {session.session_id: session.role for session in app.sessions(by)}
    if st.session_state.get("session_id") not in roles:
        st.session_state.session_id = app.resume(by)
    session_id = st.session_state.session_id
    return ShopPage(app, by, session_id, roles.get(session_id, "buyer"))


def action(callback: Callable[P, object]) -> Callable[P, None]:
    """Make a widget's callback. If the application refuses, the whole page redraws and says why."""

    @wraps(callback)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        st.session_state.refusal = None
        try:
            callback(*args, **kwargs)
        except JeolError as error:
            st.session_state.refusal = error.message, _state_version()
            st.rerun()

    return run


def once(name: str, shown: object, press: Callable[[], object]) -> dict[str, Any]:
    """The arguments for a button whose meaning depends on `shown`, such as a total or a cap.

    Streamlit gives a click to the callback that was last drawn under its key, which the browser
    may not have shown yet. So `shown` is in the key, and each drawing can be pressed only once.
    """
    pressed = False

    def on_click() -> None:
        nonlocal pressed
        if not pressed:
            pressed = True
            press()

    version = sha256(repr(shown).encode()).hexdigest()[:12]
    return {"key": f"{_REPLACEABLE}/{name}/{version}", "on_click": on_click}


def following(name: str, value: T, change: Callable[[T], object]) -> dict[str, Any]:
    """The arguments for a widget that shows a stored value, and calls `change` with a new one.

    When the value changes elsewhere the widget is replaced, and the old one is no longer heard.
    A request already on its way from the browser still carries the old value, and would otherwise
    look like the person's own change and undo the other. So would a change that was made on a dead
    connection, which the browser sends when it has a new one.
    """
    name = f"{_REPLACEABLE}/{name}"
    state, current = st.session_state, f"{name}_generation"
    if state.get(f"{name}/{state.setdefault(current, 0)}", value) != value:
        state[current] += 1
    generation = state[current]
    key, drawn_on = f"{name}/{generation}", _connection()

    def on_change() -> None:
        nonlocal value
        # Streamlit also reports a change when a widget that has left the page is sent once more.
        if state[current] == generation and state[key] != value and _connection() == drawn_on:
            value = state[key]
            change(value)

    return {"value": value, "key": key, "on_change": on_change}


def number_field(
    label: str,
    key: str,
    start: float | None,
    bounds: tuple[float, float],
    step: float,
    *,
    whole: bool = False,
    placeholder: str | None = None,
) -> Callable[[], float]:
    """Draws the field. The function returned gives its present number, or raises `BadRequest`.

    Streamlit is told no bounds and no default: with them, it would keep a bad entry on screen and
    hand over an earlier number.
    """
    st.session_state.setdefault(key, None if start is None else float(start))
    st.number_input(
        literal(label), value=None, step=float(step), format="%g", key=key, placeholder=placeholder
    )

    def read() -> float:
        number: float | None = st.session_state.get(key)
        if number is None or not bounds[0] <= number <= bounds[1] or (whole and number % 1):
            least, most = (f"{bound:,.9f}".rstrip("0").rstrip(".") for bound in bounds)
            kind = "whole number" if whole else "number"
            raise BadRequest(f"{label}: give a {kind} from {least} to {most}.")
        return number

    return read


def refusal() -> str:
    """It lasts until the next action, or until the state that it spoke of changes."""
    message, version = st.session_state.get("refusal") or ("", None)
    return message if message and version == _state_version() else ""


def show_refusal() -> None:
    st.html(f'<div class="refusal" role="alert">{escape(refusal())}</div>')


def _connection() -> str | None:
    return st.context.headers.get("Sec-WebSocket-Key")


def _state_version() -> tuple[str, int]:
    session_id = st.session_state.get("session_id", ROOM)
    return session_id, current().app.updates.version(session_id, "session")

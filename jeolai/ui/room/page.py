"""What every section works with: the instructor, what they have chosen, and their clicks."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import streamlit as st

from jeolai.ui.page import action, following
from jeolai.ui.text import literal
from jeolai_core import Caller, JeolAI
from jeolai_core.workshop.room import Room
from jeolai_core.workshop.sign_in import digest


@dataclass(frozen=True)
class RoomPage:
    app: JeolAI
    by: Caller

    @property
    def room(self) -> Room:
        return self.app.room

    @property
    def chosen(self) -> list[str]:
        """The actors whom the slider moves. Nobody means everyone."""
        return list(st.session_state.get("room_chosen", ()))


def control(change: Callable[[], object], done: str = "") -> Callable[[], None]:
    """A widget's callback. The whole page then redraws, and says what came of it."""

    @action
    def run() -> None:
        change()
        st.session_state.room_done = done
        st.rerun()

    return run


def remember(**choices: object) -> Callable[[], None]:
    return control(lambda: st.session_state.update(choices))


def keep_choices(actors: Collection[str]) -> None:
    """Who is ticked and who is open, among those still here. The address keeps it for a reload."""
    state, address = st.session_state, st.query_params
    known = {short_id(actor): actor for actor in actors}
    chosen = state.get("room_chosen", [known.get(each) for each in address.get_all("chosen")])
    opened = state.get("room_opened", known.get(address.get("person", "")))
    state.room_chosen = [actor for actor in chosen if actor in actors]
    state.room_opened = opened if opened in actors else None
    for name, kept in (("chosen", state.room_chosen), ("person", [state.room_opened])):
        if address.get_all(name) != (wanted := [short_id(actor) for actor in kept if actor]):
            address[name] = wanted


def short_id(actor: str) -> str:
    """The address bar is projected, and an actor's id may be an email address."""
    return digest(actor)[:8]


def show_done() -> None:
    if done := st.session_state.pop("room_done", ""):
        st.toast(literal(done))


def switch(label: str, key: str, on: bool, change: Callable[[bool], object]) -> None:
    """A toggle that shows the store's state, not the browser's."""
    st.toggle(label, **following(key, on, lambda now: control(lambda: change(now))()))

"""The controls for the whole room, the rehearsal and the export."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from jeolai.ui.room.caps import show_caps
from jeolai.ui.room.lectern import Lectern, control, switch
from jeolai.ui.text import literal
from jeolai.ui.visit import number_field, once
from jeolai_core.base.periods import PERIODS
from jeolai_core.policy.approvals import self_service
from jeolai_core.workshop.room.export import TABLES, Format, export_name
from jeolai_core.workshop.room.rehearsal import MOST_ATTENDEES

FORMATS: tuple[Format, ...] = ("csv", "json")


def show_controls(lectern: Lectern) -> None:
    left, right = st.columns(2)
    for column, cards in ((left, (_money, _shop, _removed)), (right, (_rehearsal, _records))):
        for card in cards:
            with column:
                card(lectern)


def _card(title: str, note: str) -> DeltaGenerator:
    card = st.container(border=True, gap="xsmall")
    card.html(f"<h2>{title}</h2><small>{note}</small>")
    return card


def _row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")


def _money(lectern: Lectern) -> None:
    room, by = lectern.room, lectern.by
    with _card("Rules in force", "To rename, mute or remove someone, open them under People."):
        switch(
            "Self-service: own slider, own checkout",
            "room_self_service",
            self_service(lectern.app.services.store, lectern.app.services.config.policy),
            partial(room.set_self_service, by),
        )
        paused = bool(room.workshops(by)[-1].paused)
        switch("Pause paid calls", "room_paused", paused, partial(room.pause, by))
        if (budget := room.glance(by).budget).capped:
            show_caps(lectern, {"room": budget.cap}, step=5)


def _shop(lectern: Lectern) -> None:
    room, by = lectern.room, lectern.by
    note = "A reload reads policy, pricing and promotions. If one is faulty, none is applied."
    with _card("Shop and files", note), _row():
        st.button("Reload the policy", on_click=control(partial(room.reload, by), "Reloaded."))
        st.button("Restock", on_click=control(partial(room.restock, by), "The shelves are full."))


def _removed(lectern: Lectern) -> None:
    if not (people := lectern.room.removed(lectern.by)):
        return
    with _card("Removed", "Their page comes back by itself."), _row():
        for person in people:
            st.button(
                literal(f"Let {person.nickname} back in"),
                key=f"readmit/{person.actor}",
                on_click=control(partial(lectern.room.remove, lectern.by, person.actor, False)),
            )


def _rehearsal(lectern: Lectern) -> None:
    rehearsal, by = lectern.room.rehearsal, lectern.by
    note = "Simulated attendees shop on the offline planner, and spend no real budget."
    with _card("Rehearsal", note), _row():
        cast = number_field("Attendees", "room_cast", 24, (1, MOST_ATTENDEES), 1, whole=True)
        if rehearsal.running:
            st.button("Stop", on_click=control(partial(rehearsal.stop, by)))
        else:
            start = control(lambda: rehearsal.start(by, int(cast())))
            st.button("Rehearse", on_click=start)
        st.button("Clear", on_click=control(partial(rehearsal.clear, by)))


def _records(lectern: Lectern) -> None:
    numbers = [workshop.number for workshop in reversed(lectern.room.workshops(lectern.by))]
    with _card("Export", "The files hold everyone's chat."):
        row = _row()
        number = row.selectbox("Workshop", numbers)
        table = row.selectbox("Records", [None, *TABLES], format_func=lambda each: each or "all")
        for form in FORMATS:
            name, media_type = export_name(number, form, table)
            export = partial(lectern.room.export, lectern.by, form, table, number)
            row.download_button(
                form.upper(),
                partial(lambda export: export().content, export),
                file_name=name,
                mime=media_type,
                on_click="ignore",
            )
    confirm = partial(st.popover, "Start a new workshop", key="room_confirm", on_change="rerun")
    note = "Everyone gets a new session and fresh budgets. This one is archived, not deleted."
    if any(getattr(lectern.app.policy.budgets, period) for period in PERIODS):
        note += " Daily and monthly budgets carry on."
    archive = partial(_new_workshop, lectern, numbers[0])
    with _card("Next workshop", note), confirm():
        st.button(
            f"Archive workshop {numbers[0]}",
            type="primary",
            **once("archive", numbers[0], control(archive, "A new workshop has started.")),
        )


def _new_workshop(lectern: Lectern, ending: int) -> None:
    lectern.room.new_workshop(lectern.by, ending)
    st.session_state.update(room_chosen=[], room_opened=None, room_confirm=False)

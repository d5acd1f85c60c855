"""The controls for the whole room, the rehearsal and the export."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from jeolai.ui.page import number_field, once
from jeolai.ui.room.caps import show_caps
from jeolai.ui.room.page import RoomPage, control, switch
from jeolai.ui.text import literal
from jeolai_core.app.status import Status
from jeolai_core.base.spend import PERIODS
from jeolai_core.policy.schema import Policy
from jeolai_core.workshop.room.export import TABLES, Format, export_name, report_name
from jeolai_core.workshop.room.overview import RoomSummary
from jeolai_core.workshop.room.rehearsal import MOST_ATTENDEES

FORMATS: tuple[Format, ...] = ("csv", "json")


def show_controls(page: RoomPage, status: Status, summary: RoomSummary) -> None:
    left, right = st.columns(2)
    with left:
        _rules(page, status, summary)
        _shop(page)
        _removed(page)
    with right:
        _rehearsal(page)
        _export(page)
        _next_workshop(page, status.config.policy, summary.workshop.number)


def _card(title: str, note: str) -> DeltaGenerator:
    card = st.container(border=True, gap="xsmall")
    card.html(f"<h2>{title}</h2><small>{note}</small>")
    return card


def _row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")


def _rules(page: RoomPage, status: Status, summary: RoomSummary) -> None:
    room, by = page.room, page.by
    with _card("Rules in force", "To rename, mute or remove someone, open them under People."):
        switch(
            "Self-service: own slider, own checkout",
            "room_self_service",
            status.self_service,
            partial(room.rules.set_self_service, by),
        )
        paused = bool(summary.workshop.paused)
        switch("Pause paid calls", "room_paused", paused, partial(room.budgets.pause, by))
        if (budget := summary.budget).capped:
            show_caps(page, {"room": budget.cap}, step=5)


def _shop(page: RoomPage) -> None:
    room, by = page.room, page.by
    note = "A reload reads policy, pricing and promotions. If one is faulty, none is applied."
    with _card("Shop and files", note), _row():
        st.button(
            "Reload the policy", on_click=control(partial(room.rules.reload, by), "Reloaded.")
        )
        st.button(
            "Restock", on_click=control(partial(room.catalog.restock, by), "The shelves are full.")
        )


def _removed(page: RoomPage) -> None:
    if not (people := page.room.people.removed(page.by)):
        return
    with _card("Removed", "Their page comes back by itself."), _row():
        for person in people:
            st.button(
                literal(f"Let {person.nickname} back in"),
                key=f"readmit/{person.actor}",
                on_click=control(partial(page.room.people.remove, page.by, person.actor, False)),
            )


def _rehearsal(page: RoomPage) -> None:
    rehearsal, by = page.room.rehearsal, page.by
    note = "Simulated attendees shop on the offline planner, and spend no real budget."
    with _card("Rehearsal", note), _row():
        attendees = number_field("Attendees", "room_cast", 24, (1, MOST_ATTENDEES), 1, whole=True)
        if rehearsal.running:
            st.button("Stop", on_click=control(partial(rehearsal.stop, by)))
        else:
            start = control(lambda: rehearsal.start(by, int(attendees())))
            st.button("Rehearse", on_click=start)
        st.button("Clear", on_click=control(partial(rehearsal.clear, by)))


def _export(page: RoomPage) -> None:
    numbers = [workshop.number for workshop in reversed(page.room.workshops.all(page.by))]
    with _card(
        "Export", "CSV and JSON hold everyone's chat. The report, for the client, has none."
    ):
        row = _row()
        number = row.selectbox("Workshop", numbers)
        table = row.selectbox("Records", [None, *TABLES], format_func=lambda each: each or "all")
        for form in FORMATS:
            name, media_type = export_name(number, form, table)
            export = partial(page.room.exports.file, page.by, form, table, number)
            row.download_button(
                form.upper(),
                partial(lambda export: export().content, export),
                file_name=name,
                mime=media_type,
                on_click="ignore",
            )
        row.download_button(
            "Report",
            lambda: page.room.exports.report(page.by, number).content,
            file_name=report_name(number),
            mime="text/html",
            on_click="ignore",
        )


def _next_workshop(page: RoomPage, policy: Policy, number: int) -> None:
    confirm = partial(st.popover, "Start a new workshop", key="room_confirm", on_change="rerun")
    note = "Everyone gets a new session and fresh budgets. This one is archived, not deleted."
    if any(getattr(policy.budgets, period) for period in PERIODS):
        note += " Daily and monthly budgets carry on."
    archive = partial(_new_workshop, page, number)
    with _card("Next workshop", note), confirm():
        st.button(
            f"Archive workshop {number}",
            type="primary",
            **once("archive", number, control(archive, "A new workshop has started.")),
        )


def _new_workshop(page: RoomPage, ending: int) -> None:
    page.room.workshops.start_next(page.by, ending)
    st.session_state.update(room_chosen=[], room_opened=None, room_confirm=False)

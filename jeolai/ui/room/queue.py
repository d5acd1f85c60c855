"""The approval queue."""

from collections.abc import Mapping, Sequence
from functools import partial
from html import escape

import streamlit as st

from jeolai.ui.cart import approval_html
from jeolai.ui.room.board import age_html, show_board
from jeolai.ui.room.page import RoomPage, control
from jeolai_core.base.errors import Conflict
from jeolai_core.policy.approval_log import NOTE_CHARACTERS
from jeolai_core.workshop.room.approvals import Waiting

MOST_SHOWN = 100


def show_queue(page: RoomPage, waiting: Sequence[Waiting]) -> None:
    st.text_input(
        "Note",
        key=_note_key(),
        max_chars=NOTE_CHARACTERS,
        placeholder="A note for the attendee, sent with your next decision",
        label_visibility="collapsed",
    )
    shown = waiting[:MOST_SHOWN]
    rows = {"all": _heading(len(shown), len(waiting))} | {each.id: _card(each) for each in shown}
    decide = partial(_decide, page, {each.id: each.nickname for each in waiting})
    show_board("queue", rows, lambda act, ids: control(partial(decide, act, ids))())


def _note_key() -> str:
    """Each decision gets a new, empty box, so a note never goes to the wrong attendee."""
    return f"room_note_{st.session_state.get('room_decisions', 0)}"


def _decide(page: RoomPage, names: Mapping[str, str], act: str, approval_ids: list[str]) -> None:
    note = st.session_state.get(_note_key())
    st.session_state.room_decisions = st.session_state.get("room_decisions", 0) + 1
    results = page.room.decide(page.by, approval_ids, act == "approve", note)
    causes = [
        f"{names.get(result.approval_id, 'No longer waiting')}: {result.error['message']}"
        for result in results
        if result.error
    ]
    if causes:
        count = f"{len(causes)} of {len(results)} could not be decided."
        raise Conflict("\n".join([count, *dict.fromkeys(causes)]))


def _heading(shown: int, waiting: int) -> str:
    if not waiting:
        return '<p class="hint">No checkout is waiting.</p>'
    text = f"The oldest {shown} of {waiting}" if shown < waiting else "Oldest first"
    return f"<small>{text}</small>{_buttons(f' all {shown} shown', 'data-all')}"


def _card(approval: Waiting) -> str:
    return (
        f'<div class="held" data-one><h2><span>{escape(approval.nickname)}</span>'
        f"<small>{age_html(approval.created_at)}</small></h2>"
        f"{approval_html(approval)}{_buttons()}</div>"
    )


def _buttons(suffix: str = "", attribute: str = "") -> str:
    return (
        f'<div class="decide"><button data-act="approve" {attribute}>Approve{suffix}</button>'
        f'<button data-act="deny" {attribute}>Deny{suffix}</button></div>'
    )

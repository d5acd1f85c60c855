"""The approval queue: held checkouts, held tool calls and install requests."""

from collections.abc import Mapping, Sequence
from functools import partial
from html import escape

import streamlit as st

from jeolai.ui.cart import approval_html
from jeolai.ui.outside import call_html, exact_html
from jeolai.ui.room.board import age_html, show_board
from jeolai.ui.room.page import RoomPage, control
from jeolai_core.base.errors import Conflict
from jeolai_core.policy.approval_log import NOTE_CHARACTERS
from jeolai_core.workshop.room.queue import QueueItem, Waiting, WaitingCall, WaitingInstall

MOST_SHOWN = 100


def show_queue(page: RoomPage, waiting: Sequence[QueueItem]) -> None:
    st.text_input(
        "Note",
        key=_note_key(),
        max_chars=NOTE_CHARACTERS,
        placeholder="A note for the attendee, sent with your next decision",
        label_visibility="collapsed",
    )
    shown = waiting[:MOST_SHOWN]
    rows = {"all": _heading(shown, len(waiting))} | {each.id: _card(each) for each in shown}
    decide = partial(_decide, page, {each.id: each for each in waiting})
    show_board("queue", rows, lambda act, ids: control(partial(decide, act == "approve", ids))())


def _note_key() -> str:
    """Each decision gets a new, empty box, so a note never goes to the wrong attendee."""
    return f"room_note_{st.session_state.get('room_decisions', 0)}"


def _decide(
    page: RoomPage, waiting: Mapping[str, QueueItem], approved: bool, ids: list[str]
) -> None:
    """`ids` come from the browser, so they are only of rows that it was showing."""
    note = st.session_state.get(_note_key())
    st.session_state.room_decisions = st.session_state.get("room_decisions", 0) + 1
    if len(ids) == 1 and isinstance(request := waiting.get(ids[0]), WaitingInstall):
        _decide_install(page, request, approved)
        return
    names = {each.id: each.nickname for each in waiting.values()}
    results = page.room.queue.decide(page.by, ids, approved, note)
    causes = [
        f"{names.get(result.approval_id, 'No longer waiting')}: {result.error['message']}"
        for result in results
        if result.error
    ]
    if causes:
        count = f"{len(causes)} of {len(results)} could not be decided."
        raise Conflict("\n".join([count, *dict.fromkeys(causes)]))


def _decide_install(page: RoomPage, request: WaitingInstall, approved: bool) -> None:
    page.app.outside.decide_install(page.by, request.id, approved)
    for server in page.app.outside.overview(page.by).servers:
        if server.install_id == request.id and server.problem:
            raise Conflict(
                f"{request.nickname}: {request.url} is approved, but did not connect."
                f" {server.problem} Check it again, or remove it, under Outside tools."
            )


def _heading(shown: Sequence[QueueItem], waiting: int) -> str:
    """Only checkouts are decided in bulk. What reaches an outside server is read one by one."""
    if not waiting:
        return '<p class="hint">Nothing is waiting.</p>'
    text = f"The oldest {len(shown)} of {waiting}" if len(shown) < waiting else "Oldest first"
    if not (checkouts := sum(isinstance(each, Waiting) for each in shown)):
        return f"<small>{text}</small>"
    which = f"all {checkouts} shown" if checkouts == len(shown) else f"the checkouts ({checkouts})"
    return f"<small>{text}</small>{_buttons(f'Approve {which}', f'Deny {which}', 'data-all')}"


def _card(item: QueueItem) -> str:
    in_bulk, approve = "", "Approve"
    if isinstance(item, Waiting):
        body, in_bulk = approval_html(item), "data-in-bulk"
    elif isinstance(item, WaitingCall):
        body = f"<span>Wants a tool call</span>{call_html(item)}"
    else:
        approve = "Approve and connect"
        body = (
            f"<span>Wants to install an MCP server</span>{exact_html(item.url)}"
            "<small>Nothing has connected."
            " Approve, then pick its tools under Outside tools. No note is sent.</small>"
        )
    return (
        f'<div class="held" {in_bulk}><h2><span>{escape(item.nickname)}</span>'
        f"<small>{age_html(item.created_at)}</small></h2>{body}{_buttons(approve, 'Deny')}</div>"
    )


def _buttons(approve: str, deny: str, attribute: str = "") -> str:
    return (
        f'<div class="decide"><button data-act="approve" {attribute}>{approve}</button>'
        f'<button data-act="deny" {attribute}>{deny}</button></div>'
    )

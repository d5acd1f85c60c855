"""The conversation, and the box that adds to it."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape

import streamlit as st

from jeolai.ui import outbox
from jeolai.ui.chat_markup import chat_rows
from jeolai.ui.markup import live_region, part_html
from jeolai.ui.page import ShopPage, action
from jeolai.ui.text import literal
from jeolai.ui.trace_markup import latest_path_html, trace_rows
from jeolai_core.base.product import Catalog
from jeolai_core.shop.reports import LATEST_LINES, SessionView
from jeolai_core.shop.starters import starter_prompts

SELLER_STARTERS = (
    "What is our return policy?",
    "Remember that we ship within 2 days",
    "A customer says their order came damaged",
)
_starters = lru_cache(maxsize=1)(starter_prompts)


def restore_model_switch(view: SessionView) -> None:
    """After a refresh, it is as it was for the last message."""
    asked = view.last_request
    st.session_state.setdefault("escalate", bool(asked and asked.arguments["wants_escalation"]))


def lines_shown(session_id: str) -> int:
    lines: int = st.session_state.get(f"lines/{session_id}", LATEST_LINES)
    return lines


def show_chat(view: SessionView, can_buy: bool, confirmed: int | None = None) -> None:
    """`confirmed` is from `outbox.deliver`, on the page that sends the messages."""
    session_id = view.session.id
    with st.container():  # always there, so that the chat keeps its place, and its scrolling
        if view.has_earlier:
            more = {f"lines/{session_id}": 2 * lines_shown(session_id)}
            st.button("Show earlier", size="small", on_click=st.session_state.update, args=(more,))
    st.html(part_html("chat", session_id, chat_rows(view, can_buy)))
    unsent = "" if confirmed is None else f'<div class="chat" data-confirmed="{confirmed}"></div>'
    st.html(live_region("chat", session_id, view.next_turn) + unsent)


def show_path(view: SessionView) -> None:
    stored = part_html("stages", view.session.id, [latest_path_html(view.steps)])
    st.html(live_region("path", view.session.id, view.next_turn) + stored)


def show_trace(view: SessionView) -> None:
    show_path(view)
    with st.container(height=380, border=True, gap=None, key="trace"):
        stored = part_html("trace", view.session.id, trace_rows(view.steps))
        st.html(stored + live_region("trace", view.session.id, view.next_turn))


def starters(page: ShopPage, view: SessionView, catalog: Catalog) -> Sequence[str]:
    return SELLER_STARTERS if page.role == "seller" else _starters(catalog, view.cart.currency)


def show_prompts(page: ShopPage, view: SessionView, catalog: Catalog) -> None:
    """Starters for an empty chat, and a retry for a failed turn."""
    if failed := view.failed_message:
        st.button("Retry", on_click=_send, args=(page, failed))
    if view.session.turns:
        return
    with st.container(gap="xsmall", key="starters"):
        st.html(
            f'<p class="hint">Welcome, <b>{escape(view.session.nickname)}</b>. The instructor can'
            " see this chat and may project it. <span>The spend slider and the exercises are"
            " under » at the top left.</span> Ask for something, or try one of these.</p>"
        )
        row = st.container(horizontal=True, gap="xsmall")
        for prompt in starters(page, view, catalog):
            row.button(literal(prompt), on_click=_send, args=(page, prompt))


@st.fragment
def show_input(page: ShopPage) -> None:
    """A fragment, because the push channel draws the turn: sending redraws nothing else."""
    with st.container(horizontal=True, vertical_alignment="center", key="composer"):
        st.chat_input("Ask the shop", key="message", on_submit=_submit, args=(page,))
        st.toggle("Use the stronger model", key="escalate")


def _submit(page: ShopPage) -> None:
    outbox.submit(page, st.session_state.message)


_send = action(outbox.start)

"""The summary dialog."""

import json
from html import escape

import streamlit as st

from jeolai.ui.chat_markup import chat_html
from jeolai.ui.gauges import summary_html
from jeolai.ui.markup import receipt_html
from jeolai.ui.page import ShopPage
from jeolai.ui.takeaway import takeaway_html


def summary_button(page: ShopPage) -> None:
    """A flag keeps the dialog open, because any pushed change reruns the page."""
    st.button("Summary", size="small", on_click=st.session_state.update, args=({"summary": True},))
    if st.session_state.get("summary"):
        _dialog(page)


@st.dialog("Session summary", width="medium", on_dismiss=lambda: st.session_state.pop("summary"))
def _dialog(page: ShopPage) -> None:
    summary = page.app.summary(page.by, page.session_id)
    st.html(summary_html(page.app, summary))
    with st.container(height=330, border=True):
        for order in summary.orders:
            st.html(f"<b>Order {escape(order.number)}</b>{receipt_html(order)}")
        st.html(chat_html(page.app.trace(page.by, page.session_id)))
    row = st.container(horizontal=True)
    for label, write, name in (
        ("Download as a page", takeaway_html, "jeolai-session.html"),
        ("Download as JSON", _as_json, "jeolai-session.json"),
    ):
        # Written now: a button that writes on demand drops the focus, and Escape stops working.
        row.download_button(label, write(page), file_name=name, on_click="ignore")
    if policy := page.app.arena.policy_file(page.by, page.session_id):
        row.download_button("Download policy.yaml", policy, "policy.yaml", on_click="ignore")


def _as_json(page: ShopPage) -> str:
    summary = page.app.summary(page.by, page.session_id).as_json()
    steps = [step.as_json() for step in page.app.trace(page.by, page.session_id)]
    return json.dumps(summary | {"steps": steps}, indent=1, ensure_ascii=False)

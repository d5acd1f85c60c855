"""The conversation, and the box that adds to it."""

from contextlib import suppress
from functools import lru_cache
from html import escape

import streamlit as st
from pydantic import ValidationError

from jeolai.ui.markup import chat_html, live_region, trace_html
from jeolai.ui.text import literal
from jeolai.ui.visit import Visit, action
from jeolai_core import ChatContext, JeolError
from jeolai_core.reports import SessionView
from jeolai_core.shop.starters import starter_prompts

STEPS_SHOWN = 40
SELLER_STARTERS = (
    "What is our return policy?",
    "Remember that we ship within 2 days",
    "A customer says their order came damaged",
)
_starters = lru_cache(maxsize=1)(starter_prompts)


def restore_model_switch(view: SessionView) -> None:
    """After a refresh, it is as it was for the last message."""
    requests = [step.arguments for step in view.steps if step.type == "request"]
    st.session_state.setdefault("escalate", bool(requests and requests[-1]["wants_escalation"]))


def show_chat(session_id: str, view: SessionView) -> None:
    st.html(chat_html(view.chat))
    st.html(live_region("chat", session_id, view.next_turn))


def show_trace(session_id: str, view: SessionView) -> None:
    with st.container(height=380, border=True, autoscroll=True, gap=None, key="trace"):
        hint = '<p class="hint">Every step appears here as it happens. Open one for its data.</p>'
        st.html(trace_html(view.steps[-STEPS_SHOWN:]) if view.steps else hint)
        st.html(live_region("trace", session_id, view.next_turn))


def show_prompts(visit: Visit, view: SessionView) -> None:
    """Starters for an empty chat, and a retry for a failed turn."""
    asked = [said.content for said in view.chat if said.role == "user"]
    if asked and view.chat[-1].kind == "error":
        st.button("Retry", on_click=_send, args=(visit, asked[-1]))
    if asked:
        return
    with st.container(gap="xsmall", key="starters"):
        st.html(
            f'<p class="hint">Welcome, <b>{escape(view.session.nickname)}</b>. The instructor can'
            " see this chat and may project it. <span>The spend slider and the exercises are"
            " under » at the top left.</span> Ask for something, or try one of these.</p>"
        )
        row = st.container(horizontal=True, gap="xsmall")
        buying = _starters(visit.app.services.shelves.catalog, view.cart.currency)
        for prompt in SELLER_STARTERS if visit.role == "seller" else buying:
            row.button(literal(prompt), on_click=_send, args=(visit, prompt))


@st.fragment
def show_input(visit: Visit) -> None:
    """A fragment, because the push channel draws the turn: sending redraws nothing else."""
    with st.container(horizontal=True, vertical_alignment="center", key="composer"):
        st.chat_input("Ask the shop", key="message", on_submit=_submit, args=(visit,))
        st.toggle("Use the stronger model", key="escalate")


@action
def _submit(visit: Visit) -> None:
    text = st.session_state.message
    try:
        _start(visit, text)
    except JeolError:
        st.session_state.message = text  # back into the box, so that nothing typed is lost
        raise


def _start(visit: Visit, text: str) -> None:
    locale = st.context.locale or ""
    context = ChatContext(role=visit.role, mischief=st.session_state.get("mischief"))
    with suppress(ValidationError):  # a browser may send any text as its locale
        context = ChatContext(role=context.role, mischief=context.mischief, locale=locale)
    visit.app.start_chat(
        visit.by,
        text,
        session_id=visit.session_id,
        wants_escalation=st.session_state.escalate,
        context=context,
    )


_send = action(_start)

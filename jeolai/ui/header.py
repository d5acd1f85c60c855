"""The top of the shop page: whose shop, which model, and who you are."""

from functools import partial
from html import escape

import streamlit as st

from jeolai.ui.page import ShopPage, action, following, once
from jeolai.ui.privacy import show_data_buttons
from jeolai.ui.summary import summary_button
from jeolai.ui.text import literal
from jeolai_core import JeolAI
from jeolai_core.app.status import Status
from jeolai_core.base.records import SessionInfo

PROVIDERS = {
    "offline": "Offline planner: no LLM, notional tokens and cost",
    "gemini": "Gemini",
    "vertex": "Gemini on Vertex AI",
    "openai": "OpenAI-compatible model",
}


def show_header(page: ShopPage, status: Status) -> None:
    name = escape(status.config.policy.shop.name)
    with st.container(horizontal=True, gap="xsmall", key="header"):
        st.html(f"<h1>{name}</h1>{_provider_line(page.app, status)}")
        _role_switch(page)
        _profile(page)
        summary_button(page)


def _provider_line(app: JeolAI, status: Status) -> str:
    if notice := status.provider_out:
        return f'<div class="provider-out" role="status"><b>⚠ {escape(notice.text)}</b></div>'
    return f"<small>{escape(PROVIDERS.get(app.provider, app.provider))}</small>"


def _role_switch(page: ShopPage) -> None:
    switch = action(partial(page.app.set_role, page.by, page.session_id))
    stored = following(f"role/{page.session_id}", page.role, switch)
    st.segmented_control(
        "I am a",
        ["buyer", "seller"],
        default=stored.pop("value"),
        format_func=str.capitalize,
        required=True,
        size="small",
        label_visibility="collapsed",
        **stored,
    )


def _profile(page: ShopPage) -> None:
    app, by = page.app, page.by
    person = app.sign_in.person(by)
    with st.popover(
        literal(person.nickname), size="small", key="profile", on_change="rerun"
    ) as box:
        if not box.open:
            return
        rename = action(partial(app.sign_in.rename, by))
        st.text_input("Nickname", **following("nickname", person.nickname, rename))
        code = person.rejoin_code or ""
        st.html(
            "<p>The instructor can see your chat and may project it.</p>"
            f"<p>Your rejoin code is <b>{code[:4]}-{code[4:]}</b>. Keep it to yourself.<br>"
            'On another device, enter it at <a href="/join" target="_self">/join</a>.</p>'
        )
        sessions = {session.session_id: session for session in app.sessions(by)}
        st.session_state.chosen_session = page.session_id
        st.selectbox(
            "Session",
            sorted(sessions, key=lambda session_id: sessions[session_id].created_at),
            format_func=lambda session_id: _session_label(sessions[session_id]),
            key="chosen_session",
            on_change=action(lambda: _switch(app.resume(by, st.session_state.chosen_session))),
        )
        start = action(lambda: _switch(app.new_session(by)))
        st.button("New session", **once("new_session", len(sessions), start))
        show_data_buttons(app, by, person.actor, "my", action(partial(app.privacy.erase, by)))


def _switch(session_id: str) -> None:
    st.session_state.update(session_id=session_id, profile=False)


def _session_label(session: SessionInfo) -> str:
    return f"{session.session_id[:4]} · {session.message_count} messages"

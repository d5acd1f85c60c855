"""The lab: a recorded session under other rules, and one turn in detail."""

from collections.abc import Callable
from html import escape

import streamlit as st

from jeolai.ui.announcement import show_announcement
from jeolai.ui.lab.controls import WhatIf, show_controls, show_reset
from jeolai.ui.lab.follow import kept_current
from jeolai.ui.lab.inside import show_inside
from jeolai.ui.lab.page import LabPage, choose_recording
from jeolai.ui.lab.rules import show_rules
from jeolai.ui.lab.what_if import show_what_if
from jeolai.ui.navigation import asset
from jeolai.ui.page import show_refusal, signed_in
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.settings import shipped
from jeolai_core.workshop.lab import Changes

NOTHING_YET = "There is nothing to replay yet. Send a few messages in the shop, then come back."


def show_header() -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="lab_header"):
        notional = "No LLM: tokens and cost are notional" if app.provider == "offline" else ""
        st.html(f"<h1>Policy lab</h1><small>{notional}</small>")
        st.page_link(shipped("pages/shop.py"), label="Back to the shop")


def show_tabs(page: LabPage, what_if: WhatIf) -> None:
    st.html('<small class="aside">The rules to change are in the sidebar: press » above.</small>')
    show_refusal()
    tabs = st.tabs(["What if", "Inside a turn", "Rules"], key="lab_tab", on_change="rerun")
    first, second, third = tabs
    with next((tab for tab in tabs if tab.open), first), st.container(gap="xsmall"):
        if third.open:
            show_rules(page)
        elif page.chats:
            show_replay(show_inside if second.open else show_what_if, page, what_if)
        else:
            st.info(NOTHING_YET)


def show_replay(show: Callable[[LabPage, Changes], None], page: LabPage, what_if: WhatIf) -> None:
    try:
        if what_if.faults:
            raise BadRequest(" ".join(what_if.faults))
        show(page, what_if.changes)
    except BadRequest as error:
        cause = escape(error.message)
        st.html(f'<div class="refusal" role="alert">Nothing is replayed. {cause}</div>')
        show_reset()


app, by = signed_in()
st.html(f"<style>{asset('lab/lab.css')}</style>")
sidebar = st.sidebar.container(gap="xsmall", key="lab_controls")
with sidebar:
    page = choose_recording(app, by)

with st.container(gap="xxsmall", key="lab"), kept_current(app, by, page):
    show_header()
    show_announcement(app)
    with sidebar:
        what_if = show_controls(app) if page.sessions else WhatIf()
    show_tabs(page, what_if)

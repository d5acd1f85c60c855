"""The pages, and the entry point of every page run."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import streamlit as st

from jeolai.ui.page import signed_in
from jeolai.ui.text import literal
from jeolai_core import JeolError
from jeolai_core.base.settings import shipped


class Page(NamedTuple):
    name: str
    """The script is pages/NAME.py, and the address /NAME. The first page is at /."""
    title: str
    for_everyone: bool = True
    """This only decides who sees the link. The application refuses whoever else comes."""


PAGES = [
    Page("shop", "Shop"),
    Page("arena", "Arena"),
    Page("lab", "Lab"),
    Page("room", "Room", for_everyone=False),
]

# The links take the empty corner beside the sidebar's own button.
_STYLE = """
div:has(> .st-key-pages) { position: absolute; top: .55rem; left: .8rem; width: auto; z-index: 1; }
.st-key-pages { gap: 0; }
.st-key-pages a { padding-inline: .36rem; }
.stElementContainer:has(> .stHtml > script) { display: none; }
"""
RETRY_S = 5


def show_page() -> None:
    st.set_page_config(
        page_title="JeolAI", page_icon="🛒", layout="wide", initial_sidebar_state=264
    )
    st.html(f"<style>{asset('style.css')}{_STYLE}</style>")
    st.html(f"<script>{asset('press.js')}</script>", unsafe_allow_javascript=True)
    scripts = {
        page: st.Page(shipped(f"pages/{page.name}.py"), title=page.title, default=page is PAGES[0])
        for page in PAGES
    }
    asked_for = st.navigation(list(scripts.values()), position="hidden")
    _redraw_after_reconnecting()
    try:
        app, by = signed_in()
        if not app.sign_in.knows(by):  # they were erased, and only a new request gets a new cookie
            st.html("<script>location.reload()</script>", unsafe_allow_javascript=True)
            return
        linked = [page for page in PAGES if page.for_everyone or by.role == "instructor"]
        if len(linked) > 1:
            row = st.sidebar.container(horizontal=True, gap="xsmall", wrap=False, key="pages")
            for page in linked:
                row.page_link(scripts[page])
        asked_for.run()
    except JeolError as error:
        st.error(literal(error.message))
        st.session_state.just_refused = True
        _try_again()


@st.fragment(run_every="1d")
def _redraw_after_reconnecting() -> None:
    """Streamlit redraws a page that has reconnected only if one of its fragments has a timer.

    Without that redraw the server does not know the page's widgets, and ignores them for good.
    """


@st.fragment(run_every=RETRY_S)
def _try_again() -> None:
    """A refused page hears of no change, such as its person being let back in. So it asks."""
    if not st.session_state.pop("just_refused", False):
        st.rerun()


@cache
def asset(name: str) -> str:
    return files("jeolai.ui").joinpath(name).read_text(encoding="utf-8")

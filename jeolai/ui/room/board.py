"""A hundred rows with buttons as one Streamlit element. As widgets, each redraw would crawl."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import streamlit as st

from jeolai.site import current
from jeolai.ui.navigation import asset

OnClick = Callable[[str, list[str]], object]
"""Gets the button's `data-act`, and the keys of the rows that the browser was showing for it."""


@cache
def _component() -> Callable[..., Any]:
    return st.components.v2.component(
        "jeolai_board", js=asset("room/board.js"), isolate_styles=False
    )


def show_board(
    kind: str,
    rows: Mapping[str, str],
    on_click: OnClick = lambda act, keys: None,
    chosen: Sequence[str] = (),
) -> None:
    """`rows` is HTML by key. The browser does not clean it, so escape all that people wrote."""
    key, now = f"board_{kind}", current().app.clock.now()

    def clicked() -> None:
        if click := st.session_state[key].get("clicked"):
            on_click(click["act"], click["keys"])

    data = {"kind": kind, "rows": list(rows.items()), "chosen": list(chosen), "now": now}
    _component()(key=key, data=data, on_clicked_change=clicked)


def age_html(moment: float) -> str:
    """The browser keeps it up to date, so a quiet room needs no redraw."""
    return f'<time data-at="{moment:.0f}"></time>'


def countdown_html(moment: float) -> str:
    return f'<time data-due data-at="{moment:.0f}"></time>'

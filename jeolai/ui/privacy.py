"""The buttons that download and erase one person's data, for them or for the instructor."""

import json
from collections.abc import Callable

import streamlit as st

from jeolai.ui.page import once
from jeolai_core import Caller, JeolAI


def show_data_buttons(
    app: JeolAI, by: Caller, actor: str, whose: str, erase: Callable[[], None]
) -> None:
    """`whose` is "my" or "their"."""
    row = st.container(horizontal=True, gap="xsmall")
    row.download_button(
        f"Download {whose} data",
        lambda: json.dumps(app.privacy.export(by, actor), indent=1, ensure_ascii=False),
        file_name="jeolai-data.json",
        mime="application/json",
        on_click="ignore",
        size="small",
    )
    with row.popover(f"Erase {whose} data", size="small"):
        st.write(
            "All chats, memories and arena work go, in every workshop. Orders and spend stay, "
            "with no name. This cannot be undone."
        )
        st.button("Erase for good", type="primary", width="stretch", **once("erase", actor, erase))

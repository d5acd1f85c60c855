"""Keeping a what-if: as files to download, or in force for the room."""

import streamlit as st

from jeolai.ui.lab.page import LabPage
from jeolai.ui.page import action, once
from jeolai_core import JeolError
from jeolai_core.workshop.lab import Changes


def show_files(page: LabPage, changes: Changes) -> None:
    app, by = page.app, page.by
    try:
        texts = app.lab.files(by, changes)
    except JeolError:  # the replay above still stands
        st.html("<small>The policy files on the server have a fault, so none is offered.</small>")
        return

    # A new key closes the popover. One that is only set to closed opens again at the next click.
    tries = st.session_state.get("lab_tries", 0)
    key = f"lab_apply/{tries}"

    def apply() -> None:
        st.session_state.lab_tries = tries + 1
        st.session_state.lab_applied = app.lab.apply(by, changes)

    with st.container(horizontal=True, gap="xxsmall"):
        for name, text in texts.items():
            st.download_button(
                name, text, name, "application/yaml", icon=":material/download:", size="small"
            )
        if session_id := page.session_id:
            st.download_button(
                "Eval case",
                lambda: app.lab.eval_case(by, session_id),
                "conversations.yaml",
                "application/yaml",
                help="This session as a file for jeolai eval",
                icon=":material/download:",
                size="small",
            )
        if by.role != "instructor":
            return
        idle = not changes.keys() - {"sliders"}
        note = "" if "rules" in changes else "<br>Sliders keep their share of a new budget."
        with st.popover(
            "Apply to the room", size="small", disabled=idle, key=key, on_change="rerun"
        ):
            st.html(
                f"<p>This rewrites {' and '.join(texts)} on the server and reloads the room.<br>"
                f"It holds for everyone now, is audited, and <b>outlives a restart</b>.{note}</p>"
            )
            st.button("Rewrite and reload", type="primary", **once("apply", texts, action(apply)))
    if applied := st.session_state.pop("lab_applied", None):
        st.toast(f"In force for the room, and saved in {' and '.join(applied)}.")

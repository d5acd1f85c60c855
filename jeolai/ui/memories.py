"""What the agent remembers about this person, with a button to delete each fact."""

from html import escape

import streamlit as st

from jeolai.ui.page import ShopPage, action
from jeolai_core.base.records import SupersededMemory
from jeolai_core.base.terms import Role

PAGE = 4


def show_memories(page: ShopPage, role: Role) -> None:
    """Draws nothing while there is nothing to show, and a long list a few facts at a time."""
    memories = page.app.memories
    facts = memories.list(page.by, role=role)
    if not facts:
        return
    listed = [*facts, *memories.superseded(page.by, role=role)]
    shown = st.session_state.get("memories_shown", PAGE)
    with st.container(gap="xxsmall", key="memories"):
        st.html(f"<h2>Remembered as a {role}</h2>")
        for memory in listed[:shown]:
            text = escape(memory.fact)
            if isinstance(memory, SupersededMemory):
                text = f"<s>{text}</s> (replaced)"
            row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
            row.html(f'<div style="overflow-wrap: anywhere">{text}</div>')
            row.button(
                "Delete",
                key=f"forget/{memory.id}",
                type="tertiary",
                size="small",
                on_click=action(memories.forget),
                args=(page.by, memory.id),
            )
        if len(listed) > shown:
            st.button(
                f"Show more ({len(listed) - shown:,} left)",
                key="more_memories",
                size="small",
                on_click=st.session_state.update,
                args=({"memories_shown": shown * 2},),
            )

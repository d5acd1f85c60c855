"""Outside tools on the pages. A server's own words are only ever drawn as text."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import TypeVar

import streamlit as st

from jeolai.ui.cart import show_decision
from jeolai.ui.page import ShopPage, action, following
from jeolai.ui.text import literal
from jeolai_core import Caller, JeolAI
from jeolai_core.app.outside import ServerStatus, ToolStatus
from jeolai_core.base.records import ToolApproval
from jeolai_core.base.terms import ROLES
from jeolai_core.tools.held_calls import NOT_READ_ONLY, result_text

T = TypeVar("T")
MOST_UNKNOWN_SHOWN = 20


def show_tool_approvals(page: ShopPage, pending: Sequence[ToolApproval]) -> None:
    """For the shop's sidebar."""
    for approval in pending:
        with st.container(border=True, gap="xsmall", key=f"call/{approval.id}"):
            st.html(f"<h2>Tool call needs approval</h2>{call_html(approval)}")
            show_decision(page, approval.id, page.app.outside.may_decide(page.by, approval))


def show_may_have_run(app: JeolAI, by: Caller) -> None:
    if not (unknown := app.outside.may_have_run(by)):
        return
    with st.expander(f"Calls that may have run: {len(unknown)}", expanded=True):
        for approval in unknown[:MOST_UNKNOWN_SHOWN]:
            nickname = app.sign_in.person(by, approval.actor_id).nickname
            told = result_text(approval.tool, approval.result or {})
            st.html(f"<b>{escape(nickname)}</b>, {approval.id}<br>{escape(told)}")
            st.html(exact_html(_visible(approval.arguments)))


def show_servers(app: JeolAI, by: Caller) -> None:
    overview = app.outside.overview(by)
    for server in overview.servers:
        _show_server(app, by, server)
    if overview.servers:
        st.button("Check the servers now", on_click=action(app.outside.check), args=(by,))
    else:
        st.html("<small>No MCP servers. They are set under <b>mcp</b> in policy.yaml.</small>")


def call_html(approval: ToolApproval) -> str:
    tag = "small" if approval.reason == NOT_READ_ONLY else "b"
    return (
        f"<b>{escape(approval.tool)}</b>{exact_html(_visible(approval.arguments))}"
        f"<{tag}>{escape(approval.reason)}</{tag}>"
    )


def exact_html(text: str) -> str:
    """Nothing is cut or hidden. Not `st.code`, which loads later than the button under it."""
    style = "white-space: pre-wrap; overflow-wrap: anywhere; margin: .4rem 0"
    return f'<pre style="{style}">{escape(text)}</pre>'


def _visible(arguments: object) -> str:
    """What is approved is what is seen: a character that draws nothing is spelled out."""
    text = json.dumps(arguments, indent=1, ensure_ascii=False)
    return "".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text)


def _show_server(app: JeolAI, by: Caller, server: ServerStatus) -> None:
    origin = "installed" if server.install_id else "from policy.yaml"
    with st.container(border=True, gap="xsmall"):
        st.html(
            f"<b>{escape(server.name)}</b>: {server.status}. {escape(server.problem or '')}"
            f"<br><small>{escape(server.url)}, {origin}</small>"
        )
        if server.install_id:
            _show_picks(app, by, server, server.install_id)
        else:
            st.html("<br>".join(map(_tool_html, server.tools)) or "No tools are listed.")


def _tool_html(tool: ToolStatus) -> str:
    terms = tool.problem or ("Read-only." if tool.read_only else "Each call needs approval.")
    return f"{escape(tool.offered_as)} <small>{escape(terms)}</small>"


def _show_picks(app: JeolAI, by: Caller, server: ServerStatus, install_id: str) -> None:
    picked = [tool.name for tool in server.tools if tool.allowed]
    pick = action(partial(app.outside.pick_tools, by, install_id))
    for tool in server.tools:
        toggled = _toggled(picked, tool.name)
        _tick(tool.name, install_id, tool.allowed, partial(pick, toggled), bool(tool.problem))
        st.html(f"<small>{escape(tool.problem or tool.description)}</small>")
    with st.container(horizontal=True, vertical_alignment="center"):
        for role in ROLES:
            held = role in server.roles
            roles = _toggled(server.roles, role)
            _tick(f"For {role}s", f"{install_id}/role", held, partial(pick, picked, roles))
        remove = action(app.outside.remove)
        st.button("Remove", key=f"Remove/{install_id}", on_click=remove, args=(by, install_id))


def _toggled(chosen: Sequence[T], item: T) -> list[T]:
    return [each for each in chosen if each != item] if item in chosen else [*chosen, item]


def _tick(label: str, owner: str, on: bool, toggle: Callable[[], None], off: bool = False) -> None:
    state = following(f"pick/{owner}/{label}", on, lambda _: toggle())
    st.checkbox(literal(label), disabled=off and not on, **state)

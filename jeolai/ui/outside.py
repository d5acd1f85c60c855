"""Outside tools on the pages. A server's own words are only ever drawn as text."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import TypeVar, get_args

import streamlit as st

from jeolai.ui.page import ShopPage, action, following
from jeolai.ui.text import literal
from jeolai_core import Caller, JeolAI
from jeolai_core.app.outside import Overview, ServerStatus, ToolStatus
from jeolai_core.base.errors import Conflict
from jeolai_core.base.records import Install, ToolApproval
from jeolai_core.base.terms import Role
from jeolai_core.tools.held_calls import NOT_READ_ONLY, result_text

T = TypeVar("T")
MOST_UNKNOWN_SHOWN = 20


def show_tool_approvals(page: ShopPage, pending: Sequence[ToolApproval]) -> None:
    """For the shop's sidebar."""
    for approval in pending:
        _show_call(page.app, page.by, approval, "Outside call needs approval")


def show_outside_requests(app: JeolAI, by: Caller, overview: Overview) -> None:
    """For the room's approval queue."""
    for approval in overview.approvals:
        _show_call(app, by, approval, f"{_nickname(app, by, approval)} wants an outside call")
    for request in overview.requests:
        _show_request(app, by, request)
    if unknown := overview.may_have_run:
        title = f"Outside calls that may have run: {len(unknown)}"
        with st.expander(title, expanded=True):
            for approval in unknown[:MOST_UNKNOWN_SHOWN]:
                _show_unknown(app, by, approval)


def show_servers(app: JeolAI, by: Caller, overview: Overview) -> None:
    for server in overview.servers:
        _show_server(app, by, server)
    if overview.servers:
        st.button("Check the servers now", on_click=action(app.outside.check), args=(by,))
    else:
        st.html("<small>No MCP servers. They are set under <b>mcp</b> in policy.yaml.</small>")


def _nickname(app: JeolAI, by: Caller, asked: ToolApproval | Install) -> str:
    return app.sign_in.person(by, asked.actor_id).nickname


def _show_call(app: JeolAI, by: Caller, approval: ToolApproval, title: str) -> None:
    with st.container(border=True, gap="xsmall", key=f"call/{approval.id}"):
        st.html(f"<h2>{escape(title)}</h2><b>{escape(approval.tool)}</b>")
        _show_exactly(_visible(approval.arguments))
        tag = "small" if approval.reason == NOT_READ_ONLY else "b"
        st.html(f"<{tag}>{escape(approval.reason)}</{tag}>")
        if app.outside.may_decide(by, approval):
            decide = partial(app.approve, by, approval.session_id, approval_id=approval.id)
            _show_decision(approval.id, "Approve", decide)
        else:
            st.html("<b>Waiting for the instructor.</b>")


def _show_unknown(app: JeolAI, by: Caller, approval: ToolApproval) -> None:
    told = result_text(approval.tool, approval.result or {})
    st.html(f"<b>{escape(_nickname(app, by, approval))}</b>, {approval.id}<br>{escape(told)}")
    _show_exactly(_visible(approval.arguments))


def _show_exactly(text: str) -> None:
    """Not `st.code`, which loads later than the Approve button under it."""
    style = "white-space: pre-wrap; overflow-wrap: anywhere; margin: 0"
    st.html(f'<pre style="{style}">{escape(text)}</pre>')


def _visible(arguments: object) -> str:
    """What is approved is what is seen: a character that draws nothing is spelled out."""
    text = json.dumps(arguments, indent=1, ensure_ascii=False)
    return "".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text)


def _show_request(app: JeolAI, by: Caller, request: Install) -> None:
    with st.container(border=True, gap="xsmall", key=f"request/{request.id}"):
        st.html(f"<h2>{escape(_nickname(app, by, request))} wants to install an MCP server</h2>")
        _show_exactly(request.url)
        st.caption("Nothing has connected. Approve, then pick its tools under Outside tools.")
        decide = partial(_decide_install, app, by, request)
        _show_decision(request.id, "Approve and connect", decide)


def _decide_install(app: JeolAI, by: Caller, request: Install, approved: bool) -> None:
    app.outside.decide_install(by, request.id, approved)
    for server in app.outside.overview(by).servers:
        if server.install_id == request.id and server.problem:
            raise Conflict(
                f"{_nickname(app, by, request)}: {request.url} is approved, but did not connect."
                f" {server.problem} Check it again, or remove it, under Outside tools."
            )


def _show_decision(subject: str, yes: str, decide: Callable[[bool], object]) -> None:
    buttons = st.container(horizontal=True, gap="xsmall")
    for label, approved in ((yes, True), ("Deny", False)):
        # The id is in the key, so a click can only ever decide what it was on.
        buttons.button(
            label,
            key=f"{label}/{subject}",
            type="primary" if approved else "secondary",
            width="stretch",
            on_click=action(decide),
            args=(approved,),
        )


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
        for role in get_args(Role):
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

"""The chat's slash commands. None of them reaches the model, and only they decide a request."""

from collections.abc import Callable
from typing import NamedTuple

from jeolai.cli.terminal import spelled_out
from jeolai.cli.terminal_chat import TerminalChat
from jeolai_core import INSTRUCTOR
from jeolai_core.base.errors import BadRequest, NotFound
from jeolai_core.base.money import from_nanos
from jeolai_core.base.records import Install, ToolApproval
from jeolai_core.policy.sessions import share_of
from jeolai_core.tools.held_calls import result_text

SESSIONS_SHOWN = 20
RESULT_CHARACTERS = 2_000


def run(terminal: TerminalChat, line: str) -> None:
    name, _, rest = line.partition(" ")
    if not (command := COMMANDS.get(name.lower())):
        raise BadRequest("There is no such command. /help lists them.")
    command.act(terminal, rest.strip())


def explain(terminal: TerminalChat, _: str) -> None:
    terminal.screen.rows(
        f"{f'{name} {each.takes}':<24}{each.does}" for name, each in COMMANDS.items()
    )


def spend(terminal: TerminalChat, percent: str) -> None:
    cap = terminal.app.budget(INSTRUCTOR, terminal.session_id).budget_cap
    try:
        share = float(percent.removesuffix("%"))
    except ValueError:
        share = -1
    if not 0 <= share <= 100:
        raise BadRequest("Give a percentage from 0 to 100, as in /spend 96.")
    dollars = from_nanos(share_of(cap, share))
    terminal.screen.budget(terminal.app.set_spend(INSTRUCTOR, terminal.session_id, dollars))


def approve(terminal: TerminalChat, rest: str) -> None:
    _decide(terminal, rest, approved=True)


def deny(terminal: TerminalChat, rest: str) -> None:
    _decide(terminal, rest, approved=False)


def _decide(terminal: TerminalChat, request_id: str, approved: bool) -> None:
    app, screen, request = terminal.app, terminal.screen, terminal.take_request(request_id)
    if isinstance(request, Install):
        install = app.outside.decide_install(INSTRUCTOR, request.id, approved)
        if not approved:
            return screen.line("Denied. Nothing has connected.")
        screen.line(f"Installed. No tool is offered until you type /allow {install.name} TOOL ...")
        return servers(terminal, install.name)
    outcome = app.approve(INSTRUCTOR, terminal.session_id, approved, approval_id=request.id)
    if outcome.order:
        screen.line(f"Approved. {outcome.order.notice}", "green")
        return screen.cart(outcome.order)
    if approved and isinstance(outcome.approval, ToolApproval):
        tool, result = outcome.approval.tool, outcome.approval.result or {}
        if "error" in result:
            return screen.line(f"Approved. {result_text(tool, result)}", "yellow")
        screen.line(f"Approved. {tool} was sent once, and gave:", "green")
        return screen.rows([spelled_out(result)[:RESULT_CHARACTERS]])
    is_call = isinstance(request, ToolApproval)
    return screen.line("Denied. " + ("Nothing has run." if is_call else "The cart is kept."))


def cart(terminal: TerminalChat, _: str) -> None:
    view = terminal.app.view(INSTRUCTOR, terminal.session_id)
    if not view.has_cart:
        raise BadRequest(f"A {terminal.role} has no cart. Type /role buyer.")
    terminal.screen.rows(view.cart_changes)
    terminal.screen.cart(view.cart)


def memory(terminal: TerminalChat, _: str) -> None:
    memories, owner = terminal.app.memories, (terminal.actor, terminal.role)
    current = memories.list(INSTRUCTOR, *owner)
    facts = [*current, *memories.superseded(INSTRUCTOR, *owner)]
    lines = [
        f"{number}. [{each.category if number <= len(current) else 'replaced'}] {each.fact}"
        for number, each in enumerate(facts, 1)
    ]
    terminal.listed_facts = {str(number): each for number, each in enumerate(facts, 1)}
    terminal.screen.rows(lines or [f"Nothing is remembered of this {terminal.role}."])


def forget(terminal: TerminalChat, number: str) -> None:
    if not (fact := terminal.listed_facts.pop(number, None)):
        raise NotFound("Give a number from the list that /memory shows.")
    terminal.app.memories.forget(INSTRUCTOR, fact.id)
    terminal.screen.line(f"Forgotten: {fact.fact}")


def role(terminal: TerminalChat, name: str) -> None:
    if name not in ("buyer", "seller"):
        raise BadRequest("Type /role buyer or /role seller.")
    terminal.switch_role("buyer" if name == "buyer" else "seller")
    terminal.screen.line(f"You are now a {name}, with a {name}'s tools and memory.")


def new(terminal: TerminalChat, _: str) -> None:
    terminal.start_session()
    terminal.screen.line(f"New session {terminal.session_id}")


def sessions(terminal: TerminalChat, session_id: str) -> None:
    if session_id:
        terminal.resume(session_id)
        terminal.screen.budget(terminal.app.budget(INSTRUCTOR, session_id))
        return terminal.show_requests()
    return terminal.screen.rows(
        f"{'*' if each.session_id == terminal.session_id else ' '} {each.session_id}"
        f" {each.message_count:>3} sent  {' '.join((each.last_reply or '').split())[:36]}"
        for each in terminal.app.sessions(INSTRUCTOR, terminal.actor)[:SESSIONS_SHOWN]
    )


def strong(terminal: TerminalChat, _: str) -> None:
    terminal.wants_strong = not terminal.wants_strong
    asked = "The stronger model is asked for. The tier decides whether it is used."
    terminal.screen.line(asked if terminal.wants_strong else "Back to the economy model.")


def servers(terminal: TerminalChat, name: str) -> None:
    lines = []
    for server in terminal.app.outside.check(INSTRUCTOR).servers:
        if name in ("", server.name):
            lines.append(f"{server.name}, {server.url}: {server.problem or server.status}")
            for tool in server.tools:
                terms = "read-only" if tool.read_only else "needs approval"
                state = tool.problem or (terms if tool.allowed else "not allowed")
                lines.append(f"  {tool.name} ({state}) {tool.description}")
    terminal.screen.rows(lines or ["There is no such MCP server." if name else "No MCP servers."])


def allow(terminal: TerminalChat, rest: str) -> None:
    name, *tools = rest.split() or [""]
    listed = terminal.app.outside.overview(INSTRUCTOR).servers
    if not (install_id := next((each.install_id for each in listed if each.name == name), None)):
        raise NotFound("Name a server that was installed from chat. /servers lists them.")
    terminal.app.outside.pick_tools(INSTRUCTOR, install_id, tools)
    servers(terminal, name)


def leave(_terminal: TerminalChat, _: str) -> None:
    raise EOFError


class Command(NamedTuple):
    act: Callable[[TerminalChat, str], None]
    takes: str
    does: str


COMMANDS = {
    "/help": Command(explain, "", "this list"),
    "/spend": Command(spend, "PERCENT", "pretend that this much of the budget is spent"),
    "/approve": Command(approve, "[ID]", "approve the request on screen"),
    "/deny": Command(deny, "[ID]", "deny it"),
    "/cart": Command(cart, "", "show the cart"),
    "/memory": Command(memory, "", "list what is remembered"),
    "/forget": Command(forget, "NUMBER", "delete a fact of that list"),
    "/role": Command(role, "buyer|seller", "switch the role"),
    "/new": Command(new, "", "start a new session"),
    "/sessions": Command(sessions, "[ID]", "list your sessions, or resume one"),
    "/strong": Command(strong, "", "ask for the stronger model, or stop asking"),
    "/servers": Command(servers, "", "list the MCP servers and their tools"),
    "/allow": Command(allow, "SERVER TOOL ...", "pick the tools of an installed server"),
    "/quit": Command(leave, "", "leave"),
}

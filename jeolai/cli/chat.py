"""`jeolai chat`."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from typer import Option

from jeolai.cli.serve import CatalogFile, PromotionsFile
from jeolai_core import INSTRUCTOR, JeolError, open_app
from jeolai_core.base.settings import read_settings
from jeolai_core.base.terms import Role
from jeolai_core.guard.secrets.masking import mask

if TYPE_CHECKING:
    from jeolai.cli.terminal_chat import TerminalChat


def chat(
    actor: Annotated[str | None, Option(help="Whose sessions, memory and budget to use.")] = None,
    role: Annotated[Role | None, Option(help="A resumed session's own, or else buyer.")] = None,
    session: Annotated[str | None, Option(help="Resume this session.")] = None,
    catalog: CatalogFile = None,
    promotions: PromotionsFile = None,
) -> None:
    """Chat in the terminal, and see each thought, tool call and cost."""
    from jeolai.cli.screen import Screen
    from jeolai.cli.terminal_chat import TerminalChat

    settings = read_settings(catalog=catalog, promotions=promotions)
    # Closing the application lets a running turn finish, so Ctrl+C loses no reply and no bill.
    with suppress(KeyboardInterrupt), open_app(settings) as app:
        terminal = TerminalChat(app, Screen(), actor, role, session)
        _welcome(terminal)
        with suppress(EOFError, KeyboardInterrupt):
            while True:
                _take(terminal, _next_line(terminal))
        terminal.screen.line(f"\nTo carry on: jeolai chat --session {terminal.session_id}", "dim")


def _welcome(terminal: "TerminalChat") -> None:
    app, screen = terminal.app, terminal.screen
    model = "the offline planner: no LLM, and notional costs"
    model = model if app.provider == "offline" else app.provider
    screen.line(f"{app.policy.shop.name}, on {model}.", "bold")
    screen.line(f"You are {terminal.actor}. /help lists the commands.", "dim")
    report = app.diagnostics.report()
    for notice in (report.demo_notice, report.stored_notice):
        if notice:
            screen.line(notice, "dim")
    screen.budget(app.budget(INSTRUCTOR, terminal.session_id))
    terminal.show_requests()


def _next_line(terminal: "TerminalChat") -> str:
    if sys.stdin.isatty():
        return input(f"\n{terminal.prompt}").strip()
    if line := input().strip():  # nobody typed it, so it is not on screen yet
        terminal.screen.typed(f"\n{terminal.prompt}", mask(line))
    return line


def _take(terminal: "TerminalChat", line: str) -> None:
    from jeolai.cli import slash

    try:
        if line.startswith("/"):
            slash.run(terminal, line)
        elif line:
            terminal.say(line)
    except JeolError as error:
        terminal.screen.problem(error.message)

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
from jeolai_core.shop.configuration.home import stored_notice

if TYPE_CHECKING:
    from jeolai.cli.seat import Seat


def chat(
    actor: Annotated[str | None, Option(help="Whose sessions, memory and budget to use.")] = None,
    role: Annotated[Role | None, Option(help="A resumed session's own, or else buyer.")] = None,
    session: Annotated[str | None, Option(help="Resume this session.")] = None,
    catalog: CatalogFile = None,
    promotions: PromotionsFile = None,
) -> None:
    """Chat in the terminal, and see each thought, tool call and cost."""
    from jeolai.cli.screen import Screen
    from jeolai.cli.seat import Seat

    settings = read_settings(catalog=catalog, promotions=promotions)
    # Closing the application lets a running turn finish, so Ctrl+C loses no reply and no bill.
    with suppress(KeyboardInterrupt), open_app(settings) as app:
        seat = Seat(app, Screen(), actor, role, session)
        _welcome(seat)
        with suppress(EOFError, KeyboardInterrupt):
            while True:
                _take(seat, _next_line(seat))
        seat.screen.line(f"\nTo carry on: jeolai chat --session {seat.session_id}", "dim")


def _welcome(seat: "Seat") -> None:
    app, screen = seat.app, seat.screen
    model = "the offline planner: no LLM, and notional costs"
    model = model if app.provider == "offline" else app.provider
    screen.line(f"{app.policy.shop.name}, on {model}.", "bold")
    screen.line(f"You are {seat.actor}. /help lists the commands.", "dim")
    services = app.services
    for notice in (services.config.demo_notice(), stored_notice(services.settings, services.store)):
        if notice:
            screen.line(notice, "dim")
    screen.budget(app.budget(INSTRUCTOR, seat.session_id))
    seat.show_requests()


def _next_line(seat: "Seat") -> str:
    if sys.stdin.isatty():
        return input(f"\n{seat.prompt}").strip()
    if line := input().strip():  # nobody typed it, so it is not on screen yet
        seat.screen.typed(f"\n{seat.prompt}", mask(line))
    return line


def _take(seat: "Seat", line: str) -> None:
    from jeolai.cli import slash

    try:
        if line.startswith("/"):
            slash.run(seat, line)
        elif line:
            seat.say(line)
    except JeolError as error:
        seat.screen.problem(error.message)

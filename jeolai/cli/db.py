"""`jeolai db copy` and `jeolai db backup`."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from jeolai_core.app.commands import back_up_database, copy_to_postgres
from jeolai_core.base.settings import SECRETS_FILE, read_settings

db = typer.Typer(help="Move a workshop to PostgreSQL, or back it up.", no_args_is_help=True)
Target = Annotated[str | None, typer.Argument(help="In place of JEOLAI_DATABASE_URL.")]


@db.callback()
def _clean_up_when_terminated() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


@db.command()
def copy(url: Target = None) -> None:
    """Copy the data folder's SQLite workshop to an unused PostgreSQL database, and verify it."""
    settings = read_settings(database_url=url)
    counts = copy_to_postgres(settings)
    for table, rows in counts.items():
        print(f"  {table:<20}{rows:>12,}")
    print(
        f"Copied and verified {sum(counts.values()):,} rows in {len(counts)} tables."
        f" {settings.data_path} is unchanged.",
        "Give every replica JEOLAI_DATABASE_URL. The catalog, rules and prices went with it.",
        "Give them all the same JEOLAI_API_TOKEN and JEOLAI_INSTRUCTOR_TOKEN too.",
        f"Tokens that you never set are in {settings.data_path / SECRETS_FILE}:"
        " reuse them, or API callers and the instructor must sign in again.",
        sep="\n",
    )


@db.command()
def backup(file: Annotated[Path, typer.Argument(help="A file that does not exist yet.")]) -> None:
    """Write a verified backup of the database. The server can keep running."""
    settings = read_settings()
    size = back_up_database(settings, file)
    kind = "a pg_dump archive" if settings.postgres_url else "an SQLite database"
    print(f"Wrote and verified {file}: {kind} of {size:,} bytes.")
    print(f"It does not hold {SECRETS_FILE} or .env.")

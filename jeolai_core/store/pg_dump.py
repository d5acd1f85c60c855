"""A backup of PostgreSQL, by its own pg_dump."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from jeolai_core.base.errors import SetupError, StorageError
from jeolai_core.store.postgres import connected

# libpq has no environment variable for these, and anyone on the machine can read a command line.
OTHER_SECRETS = {"sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key"}


def dump(url: str, file: Path) -> None:
    with connected(url) as connection:
        server = connection.info.server_version // 10_000
        if connection.execute("SELECT to_regclass('workshops')").fetchone() == (None,):
            raise SetupError("JeolAI has never used the database of JEOLAI_DATABASE_URL.")
    pg_dump, pg_restore = _program("pg_dump", server), _program("pg_restore", server)
    address = conninfo_to_dict(url)
    password = str(address.pop("password", ""))
    if secrets := ", ".join(sorted(OTHER_SECRETS & set(address))):
        raise SetupError(f"Move {secrets} from JEOLAI_DATABASE_URL to a libpq service file.")
    options = ["--format=custom", "--no-password", "--lock-wait-timeout=30s", f"--file={file}"]
    _run(pg_dump, *options, f"--dbname={make_conninfo('', **address)}", password=password)
    _run(pg_restore, f"--file={os.devnull}", str(file))  # unpacks every row, and keeps none


def _program(name: str, server: int) -> str:
    advice = f"Put the client programs of PostgreSQL {server} or later on the PATH."
    if not (path := shutil.which(name)):
        raise SetupError(f"{name} was not found. {advice}")
    version = re.search(r"\d+", _run(path, "--version"))
    if version and int(version[0]) < server:
        raise SetupError(f"{name} {version[0]} is too old for this server. {advice}")
    return path


def _run(program: str, *arguments: str, password: str = "") -> str:
    done = subprocess.run(
        [program, *arguments],
        env=os.environ | ({"PGPASSWORD": password} if password else {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        cause = done.stderr.partition("\n")[0] or f"it ended with status {done.returncode}"
        cause = cause.replace(password, "***") if password else cause
        raise StorageError(f"{Path(program).name} failed, so there is no backup: {cause}")
    return done.stdout

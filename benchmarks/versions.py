"""Runs this checkout's server beside another's, since figures from two machines do not compare."""

import argparse
import sys
from pathlib import Path

from tests.support.server import Server

HERE = "this checkout"


def add_option(parser: argparse.ArgumentParser) -> None:
    about = "another checkout to measure too, in which `uv sync --group dev` has run"
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help=about)


def chosen(options: argparse.Namespace) -> dict[str, Path | None]:
    """Each version's name and checkout. This one comes last."""
    other = options.against
    return ({str(other): other.resolve()} if other else {}) | {HERE: None}


def python_of(checkout: Path | None) -> str:
    return str(checkout / ".venv/bin/python") if checkout else sys.executable


def server_of(checkout: Path | None, home: Path, *flags: str, **variables: str) -> Server:
    own_code = {"PYTHONPATH": str(checkout)} if checkout else {}
    return Server(home, *flags, python=python_of(checkout), **own_code, **variables)

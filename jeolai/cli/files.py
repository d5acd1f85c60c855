"""Commands that work on files: `init`, `catalog` and `guard`."""

import json
import shutil
import sys
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ValidationError
from typer import Argument, BadParameter, Exit, FileBinaryRead, Option

from jeolai.cli.terminal import plain
from jeolai_core.app.status import EMBEDDINGS_WAIT_S
from jeolai_core.base.clock import Clock
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import EDITABLE_FILES, Settings, read_settings, shipped
from jeolai_core.base.storable import storable_text
from jeolai_core.base.terms import Role
from jeolai_core.base.yaml_file import explain
from jeolai_core.guard.secrets.masking import mask
from jeolai_core.guard.topic import Guard
from jeolai_core.policy.schema import Policy, known_encoding, read_policy
from jeolai_core.shop.configuration.catalog import read_under, usable_catalog
from jeolai_core.shop.importers import CatalogReading
from jeolai_core.text.embeddings import local_embedder
from jeolai_core.workshop.arena.levels import FILE_NAME as ARENA_FILE
from jeolai_core.workshop.exercises import FILE_NAME as EXERCISES_FILE
from jeolai_core.workshop.presenter import FILE_NAME as PLANS_FILE

PRODUCTS_SHOWN = 20
LINE_BYTES = 1_000_000


def init(
    folder: Annotated[Path, Argument(metavar="DIR")] = Path(),
    exercises: Annotated[bool, Option(help="Copy exercises.yaml too.")] = False,
    arena: Annotated[bool, Option(help="Copy arena.yaml and plans.yaml too.")] = False,
) -> None:
    """Copy the four editable files into a folder. A file that is there already is kept."""
    names = [*EDITABLE_FILES, *([EXERCISES_FILE] if exercises else [])]
    names += [ARENA_FILE, PLANS_FILE] if arena else []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            exists = (folder / name).exists()
            if not exists:
                shutil.copyfile(shipped(name), folder / name)
            print("kept   " if exists else "created", folder / name)
    except OSError as error:
        raise SetupError(f"{folder}: {error.strerror}.") from None
    print(f"Run `jeolai` in that folder, or set JEOLAI_HOME={folder}.")


def _encoding(name: str | None) -> str | None:
    try:
        return name and known_encoding(name)
    except ValueError as error:
        raise BadParameter(str(error)) from None


def catalog(
    file: Path,
    as_json: Annotated[bool, Option("--json", help="Every product, as JSON.")] = False,
    encoding: Annotated[
        str | None, Option(callback=_encoding, help="The text's encoding, such as cp1251.")
    ] = None,
) -> None:
    """Show how a catalog file is read, and which rows cannot be used."""
    policy = policy_at_home(read_settings(), says_why=True)
    mapping = policy.catalog.model_copy(update={"encoding": encoding}) if encoding else None
    reading = read_under(policy, file, Clock(), mapping)
    if as_json:
        print(json.dumps(reading.as_json(), indent=1))
        return
    print(f"Layout: {reading.layout}. {len(reading.products):,} products.")
    for product in reading.products[:PRODUCTS_SHOWN]:
        sizes = " ".join(dict.fromkeys(each.size for each in product.variants if each.size))
        price = f"{product.in_units(product.price):,.{product.decimals}f}"
        print(plain(f"  {product.sku:<14.14} {product.name:<40.40} {price:>10}  {sizes}"))
    if len(reading.products) > PRODUCTS_SHOWN:
        print(f"  and {len(reading.products) - PRODUCTS_SHOWN:,} more; --json lists them all")
    for heading, rows in (("Left out", reading.left_out), ("Problem", reading.problems)):
        for row in rows:
            print(plain(f"{heading}, line {row.line}: {row.cause}"))
    print(plain(f"The price is the column {reading.columns['price']}."))
    if reading.encoding == "utf-8":
        print(plain(reading.encoding_note()))
    for notice in reading.notices(most_columns=len(reading.ignored_columns)):
        print(plain(notice))
    if reading.problems:
        raise Exit(1)


def policy_at_home(settings: Settings, says_why: bool = False) -> Policy:
    """A faulty policy.yaml does not keep the other files from being checked."""
    try:
        return read_policy(settings.file("policy.yaml"))
    except SetupError as error:
        if says_why:
            print(plain(f"{error.message}\nThe default policy is used instead."), file=sys.stderr)
        return read_policy(shipped("policy.yaml"))


def read_at_home(path: Path, settings: Settings) -> CatalogReading:
    return read_under(policy_at_home(settings), path, Clock())


class GuardLine(BaseModel):
    text: str
    previous: str | None = None
    role: Role = "buyer"


def guard(file: Annotated[FileBinaryRead, Argument(help="JSON Lines, or - for stdin.")]) -> None:
    """Judge each line's `text`, given the assistant's `previous` reply if there is one."""
    settings = read_settings()
    rules, path = read_policy(settings.file("policy.yaml")).guard, settings.file("catalog.csv")
    embedder = local_embedder(settings.embedding_model)
    judge = Guard(rules, usable_catalog(path, read_at_home(path, settings)), embedder)
    embedder.wait(EMBEDDINGS_WAIT_S)
    for number, text in enumerate(iter(lambda: file.readline(LINE_BYTES + 1), b""), 1):
        if len(text) > LINE_BYTES:
            raise SetupError(f"{file.name}, line {number}: longer than {LINE_BYTES:,} bytes.")
        if not text.strip():
            continue
        try:
            line = GuardLine.model_validate(json.loads(text))
        except ValidationError as error:
            raise SetupError(f"{file.name}, line {number}: {explain(error)[0][1]}.") from None
        except (ValueError, RecursionError):
            cause = "this is not JSON. Give one object on each line"
            raise SetupError(f"{file.name}, line {number}: {cause}.") from None
        previous = line.previous and storable_text(line.previous)
        verdict = judge.check(mask(storable_text(line.text).strip()), previous, line.role)
        print(json.dumps({"allowed": verdict.allowed, "reason": verdict.reason}))

"""A tenant's policy, prices and promotions, on their way into the database and out of it."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from jeolai_core.base.clock import Clock
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Settings
from jeolai_core.policy.pricing import Pricing
from jeolai_core.policy.schema import Policy
from jeolai_core.shop.configuration.loading import load_rules
from jeolai_core.shop.importers import read_promotions
from jeolai_core.shop.promotions import Promotion
from jeolai_core.store.rule_files import RuleFile

CATALOG, PROMOTIONS = "catalog.csv", "promotions.csv"
RULE_FILES = ("policy.yaml", "pricing.yaml", PROMOTIONS)
MOST_BYTES = 20_000_000
Files = Mapping[str, RuleFile]


class ParsedRules(NamedTuple):
    policy: Policy
    pricing: Pricing
    promotions: tuple[Promotion, ...]


def read_file(path: Path) -> RuleFile:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}.") from None
    if len(content) > MOST_BYTES:
        raise SetupError(f"{path}: larger than {MOST_BYTES:,} bytes.")
    return RuleFile(path.name, content)


def parse(
    files: Files,
    origins: Mapping[str, Path],
    settings: Settings,
    tool_names: Collection[str],
    clock: Clock,
) -> ParsedRules:
    """A fault names the file's origin, or says that it is in the stored one."""
    with on_disk(files, origins, settings) as copy:
        policy, pricing = load_rules(copy, tool_names, clock, stored=files.keys() - origins.keys())
        promotions = read_promotions(copy.file(PROMOTIONS), policy.shop.currency)
        return ParsedRules(policy, pricing, tuple(promotions))


@contextmanager
def on_disk(files: Files, origins: Mapping[str, Path], settings: Settings) -> Iterator[Settings]:
    """Settings whose rule files are these, for the readers, which take paths."""
    if absent := [name for name in RULE_FILES if name not in files]:
        raise SetupError(f"The tenant has no {absent[0]} yet. `jeolai tenant update` gives it one.")
    with TemporaryDirectory() as folder:
        promotions = Path(folder, "promotions", Path(files[PROMOTIONS].source).name)
        promotions.parent.mkdir()
        copy = settings.model_copy(update={"home": Path(folder), "promotions": promotions})
        for name, file in files.items():
            (promotions if name == PROMOTIONS else copy.home / name).write_bytes(file.content)
        try:
            yield copy
        except SetupError as error:
            message = error.message
            for name in files:
                shown = os.fspath(origins.get(name, f"The stored {name}"))
                message = message.replace(str(copy.file(name)), shown)
            raise SetupError(message) from None

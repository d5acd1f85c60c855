"""A search for the input that keeps each reader busiest, at the largest size that it accepts.

A pattern backtracks on a short unit, repeated between a head and a tail. So the search tries every
mark as the unit, then draws from the words of the reader's own source, and varies the slowest.
"""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from jeolai_core.base.errors import BadRequest, SetupError
from jeolai_core.guard.consent import read_consent
from jeolai_core.guard.secrets.masking import mask
from jeolai_core.guard.topic import GuardRules
from jeolai_core.shop.importers import read_catalog, read_promotions
from tests.fuzz import subjects
from tests.fuzz.texts import FIGURES, LETTERS, MARKS
from tests.guard.grounding.test_grounding import check, evidence
from tests.support import inside

PLAIN = MARKS + LETTERS + FIGURES + ["a ", "1 ", "1,", "1.", "a-", "1-", ", ", "a\u0301\u0316"]
Recipe = tuple[str, str, str, int]
"""A head, a unit, a tail, and a number that picks the cell or the conversation."""


@dataclass(frozen=True)
class Reader:
    name: str
    size: int
    words: list[str]
    read: Callable[[str, int], object]

    def seconds(self, recipe: Recipe) -> float:
        head, unit, tail, place = recipe
        text = (head + unit * (self.size // len(unit)))[: self.size - len(tail)] + tail
        began = time.process_time()
        with suppress(SetupError, BadRequest):
            self.read(text, place)
        return time.process_time() - began

    def slowest(self, seconds: float) -> tuple[float, Recipe, int]:
        """The CPU time of the slowest input, its recipe, and how many were tried."""
        dice, end = random.Random(0), 0.0
        times: dict[Recipe, float] = {}

        def part() -> str:
            pieces = [dice.choice(dice.choice([self.words, PLAIN])) for _ in "123"]
            return "".join(each + dice.choice(["", " "]) for each in pieces[: dice.randint(1, 3)])

        plain = [("", unit, "!x", dice.randrange(1000)) for unit in PLAIN]
        leaders: list[Recipe] = []
        while plain or time.process_time() < end:
            end = time.process_time() + seconds if plain else end
            recipe = plain.pop() if plain else (part(), part(), part(), dice.randrange(1000))
            if not plain and dice.random() < 0.3:
                kept, at = dice.choice(leaders), dice.randrange(4)
                recipe = (*kept[:at], recipe[at], *kept[at + 1 :])
            times[recipe] = self.seconds(recipe)
            leaders = sorted({*leaders, recipe}, key=lambda each: (-times[each], each))[:8]
        # A first use compiles patterns, so the leaders are timed again.
        return *max((min(self.seconds(each) for _ in "12"), each) for each in leaders), len(times)


@contextmanager
def readers() -> Iterator[list[Reader]]:
    with TemporaryDirectory() as folder, subjects.open_shop(Path(folder)) as app:
        guard, path = inside.config(app).guard.with_rules(GuardRules()), Path(folder, "cell.csv")

        def reply(text: str, _: int) -> None:
            check(text)

        def result(text: str, _: int) -> None:
            found = evidence()
            found.add_result({"content": text})
            check("The Camp Mug is $77.13.", found)

        def turn(text: str, place: int) -> None:
            subjects.talk(app, [subjects.OPENERS[place % len(subjects.OPENERS)], text])

        def cell(text: str, place: int) -> None:
            data = subjects.table_with(subjects.CELLS[place % len(subjects.CELLS)], text)
            path.write_bytes(data)
            (read_promotions if b"min_subtotal" in data else read_catalog)(path)

        yield [
            Reader("Masking secrets", 4000, subjects.SECRET_WORDS, lambda text, _: mask(text)),
            Reader("Guard", 4000, subjects.GUARD_WORDS, lambda text, _: guard.check(text, text)),
            Reader("Consent", 600, subjects.CONSENT_WORDS, lambda t, _: read_consent(t, True)),
            Reader("Grounding: a reply", 8000, subjects.REPLY_WORDS, reply),
            Reader("Grounding: a tool's result", 20_000, subjects.REPLY_WORDS, result),
            Reader("Planner: two whole turns", 1000, subjects.PLANNER_WORDS, turn),
            Reader("Product search", 4000, subjects.GUARD_WORDS, lambda t, _: app.products(t)),
            Reader("A cell of a shop file", 250_000, subjects.CELL_WORDS, cell),
        ]

"""Check the sentences of one reply, in order, against the records."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from jeolai_core.guard.grounding.deeds import wrong_deed
from jeolai_core.guard.grounding.evidence import Evidence
from jeolai_core.guard.grounding.names import WORDS
from jeolai_core.guard.grounding.prices import wrong_price
from jeolai_core.guard.grounding.records import Records
from jeolai_core.guard.grounding.statement import Statement, Talk
from jeolai_core.guard.grounding.stock import wrong_count
from jeolai_core.guard.grounding.terms import (
    wrong_agreement,
    wrong_code,
    wrong_percent,
    wrong_period,
    wrong_promise,
)
from jeolai_core.text import read

Check = Callable[[Statement, Talk], str | None]
"""It says why a sentence must be withheld, if it must."""
CHECKS: Sequence[Check] = (
    wrong_deed,
    wrong_code,
    wrong_percent,
    wrong_period,
    wrong_promise,
    wrong_agreement,
    wrong_count,
    wrong_price,
)
MOST_FIGURES = 60
LONGEST_SENTENCE = 4_000
"""A sentence past either limit is withheld unread, if it has a figure."""
_MARKUP = re.compile(r"[`\\\u00ad\u200b-\u200f\u2060\ufeff™]|\*\*|__|</?[a-z]{1,6}>")
"""What could part a figure from its sign."""


class FactCheck:
    def __init__(self, evidence: Evidence, currency: str, checks: Sequence[Check] = CHECKS) -> None:
        self._evidence, self._currency, self._checks = evidence, currency, checks
        self._headings: list[str] = []
        """Of the table that the reply is in."""

    def fault(self, sentence: str) -> str | None:
        """Why the sentence must be withheld, or None if it may be shown."""
        text = self._with_headings(_MARKUP.sub("", sentence))
        figures = len(read(text, self._currency).spans)
        if figures > MOST_FIGURES or (figures and len(text) > LONGEST_SENTENCE):
            return "It has too many figures to check."
        statement, talk = Statement(text[:LONGEST_SENTENCE], self._records), self._talk
        if not statement.tokens:
            return None
        fault = next(filter(None, (check(statement, talk) for check in self._checks)), None)
        talk.note(statement)
        return fault

    @cached_property
    def _records(self) -> Records:
        return Records(self._evidence, self._currency)

    @cached_property
    def _talk(self) -> Talk:
        asked = Statement("".join(self._evidence.messages[-1:])[:LONGEST_SENTENCE], self._records)
        return Talk(asked, previous=asked)

    def _with_headings(self, text: str) -> str:
        """In a table only a heading says that a bare figure is a price or a stock count."""
        cells = text.split("|")
        if len(cells) == 1 or not self._headings:
            self._headings = cells if len(cells) > 1 else []
            return text
        for at, (cell, column) in enumerate(zip(cells, self._headings, strict=False)):
            if re.fullmatch(r"\d[\d.,]*", cell.strip()):
                heading = read(f"{column[:40]} {cells[1][:40] if len(cells[1]) < 12 else ''}").words
                if WORDS["stock_headings"].found_in(heading) and "size" not in read(column).words:
                    cells[at] = f" {cell.strip()} in stock "
                elif WORDS["price_headings"].found_in(heading):
                    cells[at] = f" {self._currency} {cell.strip()} "
        return "|".join(cells)

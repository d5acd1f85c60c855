"""Cuts a streamed reply into sentences, and releases each once it has been checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from jeolai_core.guard.grounding.deeds import NOT_ORDERED
from jeolai_core.guard.grounding.evidence import Evidence
from jeolai_core.guard.grounding.factcheck import CHECKS, Check, FactCheck

NOTE = "(I left out a detail that the shop's records do not confirm.)"
ORDER_NOTE = "(Nothing was ordered in this turn.)"

# An end is known from what came before it, never from what follows, so chunking cannot move it.
_END = re.compile(r"[\n。！？]|[.!?][\"'”’)*_]{0,3} ")
_NO_END = re.compile(
    r"(?:\b(?:rs|no|approx|vs|e\.g|i\.e|incl|excl|est|ca|oz|lbs?|ft|st|mr|mrs|dr|u\.s)|^\W{0,6}\d\d?)\.$",
    re.IGNORECASE,
)
_LOOK_BACK = 16
_BULLET = re.compile(r"\s*(?:(?:[-*+•]|\d\d?[.)]) )?")


@dataclass(frozen=True, slots=True)
class Withheld:
    sentence: str
    reason: str


class SentenceGate:
    """Takes a reply in pieces of any size and releases whole sentences or lines, once checked."""

    def __init__(self, evidence: Evidence, currency: str, checks: Sequence[Check] = CHECKS) -> None:
        self.withheld: list[Withheld] = []
        self._check = FactCheck(evidence, currency, checks)
        self._released: list[str] = []
        self._held: list[str] = []
        self._in_row = False
        self._last_note = ""

    @property
    def text(self) -> str:
        """All that was released."""
        return "".join(self._released)

    def feed(self, piece: str) -> str:
        """The text that this piece releases, often none."""
        released = []
        for letter in piece:
            self._held.append(letter)
            self._in_row = self._in_row or (letter == "|" and len(self._held) <= 4)
            if letter in " \n。！？" and self._at_end():
                released.append(self.finish())
        return "".join(released)

    def finish(self) -> str:
        """Check and release what is still held. The gate can be fed again afterwards."""
        sentence = "".join(self._held)
        self._held, self._in_row = [], False
        if not sentence.strip():
            shown = sentence
        elif reason := self._check.fault(sentence):
            self.withheld.append(Withheld(sentence.strip(), reason))
            shown = self._note_for(sentence, ORDER_NOTE if reason == NOT_ORDERED else NOTE)
        else:
            shown, self._last_note = sentence, ""
        self._released.append(shown)
        return shown

    def _at_end(self) -> bool:
        if self._held[-1] != " ":
            return self._held[-1] == "\n" or not self._in_row
        if len(self._held) < 2 or self._held[-2].isalnum():
            return False
        tail = "".join(self._held[-_LOOK_BACK:])
        if self._in_row or not any(end.end() == len(tail) for end in _END.finditer(tail)):
            return False
        return not _NO_END.search(tail[:-1])

    def _note_for(self, sentence: str, note: str) -> str:
        """One note for a run of withheld sentences, keeping a list or a table in shape."""
        ending = sentence[len(sentence.rstrip()) :]
        if self._last_note in (note, ORDER_NOTE):
            return "" if self._ends_line() else ending.strip(" ")
        self._last_note = note
        if sentence.lstrip().startswith("|"):
            return f"| {note} |{ending}"
        bullet = _BULLET.match(sentence)
        return f"{bullet[0] if bullet else ''}{note}{ending}"

    def _ends_line(self) -> bool:
        return next((part for part in reversed(self._released) if part), "").endswith("\n")

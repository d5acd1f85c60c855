"""Recognising a write that a model repeats within a turn."""

import json
from dataclasses import dataclass, field
from typing import Final, Self

from jeolai_core.base.plain import plain

REPEATED: Final = {
    "status": "repeated",
    "message": "You already made this call in this turn, so it was not run again."
    " Its first result stands.",
}


@dataclass(frozen=True)
class Write:
    """What a call asks for, in one spelling."""

    arguments: str
    targets: frozenset[str] = frozenset()
    effect: str = ""
    """A later write with another effect on one of its targets undoes it."""

    @classmethod
    def of(cls, arguments: object) -> Self:
        return cls(json.dumps(plain(arguments), sort_keys=True))

    def undoes(self, earlier: "Write") -> bool:
        return self.effect != earlier.effect and not self.targets.isdisjoint(earlier.targets)


@dataclass
class Writes:
    """Those of a turn that still stand. After add and remove, the same add is no repeat."""

    _standing: set[tuple[str, Write]] = field(default_factory=set)

    def has(self, tool: str, write: Write) -> bool:
        return (tool, write) in self._standing

    def add(self, tool: str, write: Write) -> None:
        self._standing = {each for each in self._standing if not write.undoes(each[1])}
        self._standing.add((tool, write))

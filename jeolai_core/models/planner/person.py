"""Who is talking, read from the system prompt as an LLM would read it: their role and sizes."""

import re
from dataclasses import dataclass

from jeolai_core.models.planner.text import has
from jeolai_core.text.clauses import RELATIONS
from jeolai_core.text.facts import sizes, usual_size
from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.parts import claims_of
from jeolai_core.text.facts.wording import words_of

ANY_SIZE = r"(?:any|all|every|other) sizes?"
NOBODY = "nobody"
"""The wearer for whom no remembered size holds."""

_FOR_ANOTHER = (
    rf"{ANY_SIZE}|gifts?|presents?|for (?:him|her|them|someone|somebody)|kids?|childrens?|youth"
)
_FACT = re.compile(r"^- \[\w+\] (.+)$", re.MULTILINE)


@dataclass
class Person:
    is_seller: bool
    facts: list[str]
    """The newest or the most fitting first."""

    @classmethod
    def of(cls, system: str) -> "Person":
        rules, _, block = system.partition("\n<memory>\n")
        facts = _FACT.findall(block.partition("\n</memory>")[0])
        return cls("You help a seller" in rules, facts)

    def size_in(self, kind: str, details: str = "", wearer: str = "") -> str | None:
        """The remembered size for a kind of product, such as `Hiking Boots`.

        A size that was given for one brand or sport holds only where `details` name it.
        """
        return usual_size(self.facts, kind, details, wearer)


def sizes_said(text: str) -> list[Claim]:
    return [claim for claim in claims_of(text) if claim.kind == "size"]


def garment_of(kind: str) -> str | None:
    """By the last word, because a boot bag is no boot."""
    return sizes.garment_of(words[-1]) or None if (words := words_of(kind)) else None


def wearer_in(message: str) -> str:
    """Whom a plain message shops for: a relation, `NOBODY`, or empty for the shopper."""
    mine = re.findall(r"\b(?:my|our|for an?) (\w+)(?: (\w+))?", message)
    relations = [
        RELATIONS[word] for pair in mine for word in words_of(" ".join(pair)) if word in RELATIONS
    ]
    if relations and not has(ANY_SIZE, message):
        return relations[0]
    return NOBODY if has(_FOR_ANOTHER, message) else ""

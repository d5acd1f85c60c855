"""Who is talking, read from the system prompt as an LLM would read it: their role and sizes."""

import re
from dataclasses import dataclass

from jeolai_core.models.planner.text import has
from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.clauses import clauses_of
from jeolai_core.text.facts.sizes import FAMILY, GARMENTS
from jeolai_core.text.facts.wording import RELATIONS, vocabulary, words_of

ANY_SIZE = r"(?:any|all|every|other) sizes?"
NOBODY = "nobody"
"""The wearer for whom no remembered size holds."""

_FOR_ANOTHER = (
    rf"{ANY_SIZE}|gifts?|presents?|for (?:him|her|them|someone|somebody)|kids?|childrens?|youth"
)
_I_AM_A_MEDIUM = re.compile(
    r"^i(?: am|['’]?m) (?:usually )?an? (?=(?:x*[sml]|small|medium|large)\W*$)", re.IGNORECASE
)
_FACT = re.compile(r"^- \[\w+\] (.+)$", re.MULTILINE)
# A shoe size holds for boots too. A shirt size says nothing certain about a jacket.
_SHOES, _CLOTHES, _WAIST = words_of("shoes clothes waist")
_COVERS = {
    _SHOES: vocabulary("boots sandals slippers"),
    _WAIST: vocabulary("pants jeans shorts"),
    _CLOTHES: frozenset(word for word, family in FAMILY.items() if family == "clothing"),
}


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
        if not (garment := garment_of(kind)):
            return None
        about = set(words_of(f"{kind} {details}"))
        own = [c for c in self._sizes() if c.whose == wearer and c.scope <= about]
        fitting = [claim for claim in own if _covers(claim, garment)]
        best = max(
            fitting, key=lambda c: (len(c.scope), c.topic == garment, bool(c.topic)), default=None
        )
        return best.value.upper() if best else None

    def _sizes(self) -> list[Claim]:
        """A UK 9 is not the shelf's 9, so it is left alone."""
        claims = (claim for fact in self.facts for claim in sizes_said(fact))
        return [each for each in claims if not each.denied and each.measure not in ("uk", "cm")]


def sizes_said(text: str) -> list[Claim]:
    text = _I_AM_A_MEDIUM.sub("I am a size ", text)
    return [claim for clause in clauses_of(text) for claim in clause.claims if claim.kind == "size"]


def garment_of(kind: str) -> str | None:
    """By the last word, because a boot bag is no boot."""
    return GARMENTS.get(words[-1]) if (words := words_of(kind)) else None


def wearer_in(message: str) -> str:
    """Whom a plain message shops for: a relation, `NOBODY`, or empty for the shopper."""
    mine = re.findall(r"\b(?:my|our|for an?) (\w+)(?: (\w+))?", message)
    relations = [word for pair in mine for word in words_of(" ".join(pair)) if word in RELATIONS]
    if relations and not has(ANY_SIZE, message):
        return relations[0]
    return NOBODY if has(_FOR_ANOTHER, message) else ""


def _covers(claim: Claim, garment: str) -> bool:
    """With no garment named, a letter is taken for clothes and a figure for shoes."""
    topic = claim.topic or (_CLOTHES if claim.value[-1].isalpha() else _SHOES)
    return garment == topic or garment in _COVERS.get(topic, ())

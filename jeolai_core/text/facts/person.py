"""What a person's facts say that a search can use. The facts come newest first."""

from collections.abc import Sequence

from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.parts import claims_of
from jeolai_core.text.facts.sizes import garment_of, holds_for
from jeolai_core.text.facts.whose import relation_of
from jeolai_core.text.facts.wording import content, words_of


def usual_size(facts: Sequence[str], kind: str, details: str = "", wearer: str = "") -> str | None:
    """The size for a kind of product, such as `Hiking Boots`. `wearer` is a clause's `whom`.

    A size that was given for one brand or sport holds only where `kind` or `details` name it.
    """
    # By the last word, because a boot bag is no boot.
    if not (garment := garment_of("".join(words_of(kind)[-1:]))):
        return None
    about = {*content(words_of(f"{kind} {details}"))}
    fitting, denied = [], set()
    for size in _claims(facts, "size", wearer):
        # A UK 9 is not the shelf's 9.
        if {"uk", "cm"} & {*size.measure.split()} or not size.scope <= about:
            continue
        if holds_for(size, garment) and size.denied:
            denied.add(size.value)
        elif holds_for(size, garment) and size.value not in denied:
            fitting.append(size)
    best = max(
        fitting, key=lambda c: (len(c.scope), c.topic == garment, c.topic != ""), default=None
    )
    return best.value.upper() if best else None


def dislikes(facts: Sequence[str]) -> list[str]:
    """What the speaker dislikes, avoids or is allergic to, in their own words, in lower case."""
    newest: dict[tuple[str, str], Claim] = {}
    for liking in _claims(facts, "liking", ""):
        newest.setdefault((liking.topic, liking.measure), liking)
    things = (each.thing for each in newest.values() if each.value == "no" and not each.denied)
    return list(dict.fromkeys(things))


def _claims(facts: Sequence[str], kind: str, whom: str) -> list[Claim]:
    claims = (claim for fact in facts for claim in claims_of(fact) if claim.kind == kind)
    return [each for each in claims if (relation_of(each.whose) or each.whose) == whom]

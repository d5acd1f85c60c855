"""Which earlier facts a new one replaces: only those surely about the same person and thing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from jeolai_core.base.terms import Category
from jeolai_core.store.memories import Entry
from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.parts import Part, parts_of
from jeolai_core.text.facts.policies import SUBJECTS
from jeolai_core.text.facts.sizes import garment_of, holds_for
from jeolai_core.text.facts.whose import is_one_person
from jeolai_core.text.facts.wording import NEGATIONS, WORDS, root

_CLAIMING = ("likes", "dislikes", "size_cues", "policy_words", "thresholds", "costs", "rewording")
_IMPLIED = {*map(root, chain(NEGATIONS, SUBJECTS, *(WORDS[name] for name in _CLAIMING)))}
_NEGATIONS = frozenset(NEGATIONS)
_NEAR_SIZES = 4
"""A 9 may become a 10, but a 42 is on another scale."""


@dataclass(frozen=True, slots=True)
class Superseded:
    entry: Entry
    rest: str
    """The parts of it that still hold. Mostly there are none."""


def twin_of(fact: str, category: Category, known: Sequence[Entry]) -> Entry | None:
    """The known fact that already says all of this."""
    new = parts_of(fact, category == "shop_policy")
    for entry in known:
        old = _parts(entry)
        if entry.fact == fact or all(any(_covers(o, n) for o in old) for n in new):
            return entry
    return None


def superseded_by(fact: str, category: Category, known: Sequence[Entry]) -> list[Superseded]:
    """The facts that this one contradicts, or repeats with more detail."""
    new = parts_of(fact, category == "shop_policy")
    held = {claim for entry in known for part in _parts(entry) for claim in part.claims}
    ended = {old for part in new for claim in part.claims for old in _ended_by(claim, held)}
    found = []
    for entry in known:
        parts = _parts(entry)
        kept = [
            old.text.rstrip(".;")
            for old in parts
            if ended.isdisjoint(old.claims)
            and not any(_covers(each, old) or _is_opposite(each, old) for each in new)
        ]
        if len(kept) < len(parts):
            found.append(Superseded(entry, "; ".join(kept)))
    return found


def contradicts(new: Claim, old: Claim) -> bool:
    if (new.kind, new.whose, new.scope) != (old.kind, old.whose, old.scope):
        return False
    if not (is_one_person(new.whose) or new.is_update) or not _same_question(new, old):
        return False
    if new.denied or old.denied:
        return new.denied != old.denied and new.value == old.value
    if new.is_addition and new.kind != "liking":
        return False
    if new.kind == "policy" and new.measure != old.measure:
        # "No returns" contradicts every term for returns, and a flat fee ends free shipping.
        values = {new.measure: new.value, old.measure: old.value}
        return values.get("offered") == "no" or (
            "threshold" in values and values.get("cost", "0")[:1].isalpha()
        )
    if new.kind == "detail":  # "Denver" and "Denver, Colorado" agree
        one, other = {*new.value.split()}, {*old.value.split()}
        return not (one <= other or other <= one)
    return new.value != old.value


def _same_question(new: Claim, old: Claim) -> bool:
    if new.kind == "size":
        if new.measure and old.measure and new.measure != old.measure:
            return False  # EU 42 and US 9 are the same foot.
        if new.topic and new.topic == old.topic:
            return new.is_update or new.topic != "shoe" or _same_scale(new.value, old.value)
        return not (new.topic and old.topic) and _same_scale(new.value, old.value)
    if new.measure != old.measure and new.kind == "detail" and not new.is_update:
        return False  # Denver is in Colorado.
    if old.measure == "allergy" != new.measure:
        return False  # To love wool cures no allergy.
    return new.topic == old.topic


def _same_scale(one: str, other: str) -> bool:
    try:
        return abs(float(one) - float(other)) <= _NEAR_SIZES
    except ValueError:
        return one[0].isalpha() == other[0].isalpha()


def _ended_by(new: Claim, held: set[Claim]) -> list[Claim]:
    ended = [old for old in held if contradicts(new, old)]
    if new.kind != "size":
        return ended
    if new.topic:  # A jacket size leaves "I'm a medium" to hold for other clothes.
        return [old for old in ended if old.topic or _is_meant(old, new.topic)]
    # "My size is L now" names no garment. If it could mean several, it ends none of them.
    is_clear = len({old.topic for old in ended} - {""}) == 1
    return [
        old
        for old in ended
        if not old.topic or (is_clear and (new.denied or holds_for(new, old.topic)))
    ]


def _is_meant(size: Claim, garment: str) -> bool:
    """Whether a size with no garment was about this one and no other."""
    return garment in ("shoe", "clothes") and holds_for(size, garment)


def _is_opposite(one: Part, other: Part) -> bool:
    """The same words with and without a `not`, whatever they are about."""
    if one.claims or other.claims or abs(len(one.gist) - len(other.gist)) != 1:
        return False
    plain, negated = sorted([one.gist, other.gist], key=len)
    if not _same_words(plain, [word for word in negated if word not in _NEGATIONS]):
        return False
    is_same_person = one.whose == other.whose and is_one_person(one.whose)
    return is_same_person and not (one.is_question or WORDS["pointers"].found_in(one.words))


def _covers(one: Part, other: Part) -> bool:
    """Whether `one` says everything that `other` does."""
    if (one.whose, one.is_question) != (other.whose, other.is_question) or not other.gist:
        return False
    if not (one.claims and other.claims):
        # Order counts here: "flies from Hue to Hanoi" is not "flies from Hanoi to Hue".
        return _same_words(one.gist, other.gist)
    is_implied = all(any(_implies(a, b) for a in one.claims) for b in other.claims)
    return is_implied and _extras(other) <= _extras(one)


def _implies(one: Claim, other: Claim) -> bool:
    """A shoe size of US 9 implies a size of 9, and an allergy a dislike."""
    vaguer = one if one.kind == "policy" else replace(one, measure=other.measure and one.measure)
    if one.kind == "size":
        return replace(vaguer, topic=other.topic and one.topic) == other
    if one.kind == "detail" and {*other.value.split()} <= {*one.value.split()}:
        return replace(one, value=other.value, measure=other.measure) == other
    return vaguer == other


def _extras(part: Part) -> set[str]:
    """What a part tells beyond its claims: a reason, a condition, a wide fit."""
    return {garment_of(word) or root(word) for word in part.gist if root(word) not in _IMPLIED}


def _same_words(one: Sequence[str], other: Sequence[str]) -> bool:
    """But for their endings. Accents count."""
    return len(one) == len(other) and all(
        a == b or ((a + b).isascii() and root(a) == root(b))
        for a, b in zip(one, other, strict=True)
    )


def _parts(entry: Entry) -> tuple[Part, ...]:
    return parts_of(entry.fact, entry.category == "shop_policy")

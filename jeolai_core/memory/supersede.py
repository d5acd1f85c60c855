"""Which earlier facts a new one replaces. In doubt both stay, because an erased fact is gone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from jeolai_core.base.terms import Category
from jeolai_core.store.memories import Entry
from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.clauses import Clause, clauses_of
from jeolai_core.text.facts.likings import DISLIKES, LIKES
from jeolai_core.text.facts.policies import POLICY_WORDS, SUBJECTS
from jeolai_core.text.facts.sizes import GARMENTS, SIZE_WORDS, same_scale
from jeolai_core.text.facts.wording import NEGATIONS, stem, vocabulary

_IMPLIED_BY_A_CLAIM = LIKES.union(
    DISLIKES,
    NEGATIONS,
    SIZE_WORDS,
    POLICY_WORDS,
    SUBJECTS,
    vocabulary("color live living based located home city name named called over above cost fee"),
)


@dataclass(frozen=True, slots=True)
class Superseded:
    entry: Entry
    rest: str
    """The clauses of it that still hold. Mostly there are none."""


def twin_of(fact: str, category: Category, known: Sequence[Entry]) -> Entry | None:
    """The known fact that already says all of this."""
    new = clauses_of(fact, category == "shop_policy")
    for entry in known:
        old = _clauses(entry)
        if entry.fact == fact or all(any(_covers(o, n) for o in old) for n in new):
            return entry
    return None


def superseded_by(fact: str, category: Category, known: Sequence[Entry]) -> list[Superseded]:
    """The facts that this one contradicts, or repeats with more detail."""
    new = clauses_of(fact, category == "shop_policy")
    held = {claim for entry in known for clause in _clauses(entry) for claim in clause.claims}
    ended = {old for clause in new for claim in clause.claims for old in _ended_by(claim, held)}
    found = []
    for entry in known:
        clauses = _clauses(entry)
        kept = [
            old.text.rstrip(".")
            for old in clauses
            if ended.isdisjoint(old.claims) and not any(_replaces(each, old) for each in new)
        ]
        if len(kept) < len(clauses):
            found.append(Superseded(entry, "; ".join(kept)))
    return found


def contradicts(new: Claim, old: Claim) -> bool:
    in_scope = new.scope == old.scope or (new.is_update and not new.scope)
    if (new.kind, new.whose) != (old.kind, old.whose) or not in_scope:
        return False
    if not _same_question(new, old):
        return False
    if new.denied or old.denied:
        return new.denied != old.denied and new.value == old.value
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
    if new.kind != "size":
        return new.topic == old.topic
    if new.measure and old.measure and new.measure != old.measure:
        return False  # EU 42 and US 9 are the same foot
    if new.topic and old.topic:
        return new.topic == old.topic
    return same_scale(new.value, old.value)


def _ended_by(new: Claim, held: set[Claim]) -> list[Claim]:
    ended = [old for old in held if contradicts(new, old)]
    # "My size is L now" names no garment. If it could mean several, it ends none of them.
    if len({old.topic for old in ended} - {""}) > 1:
        return [old for old in ended if not old.topic]
    return ended


def _replaces(new: Clause, old: Clause) -> bool:
    return _covers(new, old) or (new.whose == old.whose and _is_opposite(new, old))


def _is_opposite(one: Clause, other: Clause) -> bool:
    """The same words with and without a `not`, whatever they are about."""
    differing = one.words ^ other.words
    return bool(differing) and differing <= NEGATIONS and not (one.claims or other.claims)


def _covers(one: Clause, other: Clause) -> bool:
    """Whether `one` says everything that `other` does."""
    if one.whose != other.whose or not other.words:
        return False
    if not other.claims:
        # Order counts here: "flies from Hue to Hanoi" is not "flies from Hanoi to Hue".
        return one.gist == other.gist
    is_implied = all(any(_implies(a, b) for a in one.claims) for b in other.claims)
    return is_implied and _details(other) <= _details(one)


def _implies(one: Claim, other: Claim) -> bool:
    """A shoe size of US 9 implies a size of 9."""
    if one.kind == "size":
        vaguer = replace(
            one, topic=other.topic and one.topic, measure=other.measure and one.measure
        )
        return vaguer == other
    if one.kind == "detail" and {*other.value.split()} <= {*one.value.split()}:
        return replace(one, value=other.value) == other
    return one == other


def _details(clause: Clause) -> set[str]:
    return {stem(GARMENTS.get(word, word)) for word in clause.words - _IMPLIED_BY_A_CLAIM}


def _clauses(entry: Entry) -> tuple[Clause, ...]:
    return clauses_of(entry.fact, entry.category == "shop_policy")

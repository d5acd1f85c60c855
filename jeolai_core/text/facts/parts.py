"""A fact in parts that stand alone: the reader's clauses, and the items of a list in one.

"My wife wears size 6 shoes and S shirts" has two. When her shoe size changes, the second one
stays, as "My wife wears S shirts".
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from jeolai_core.text.clauses import GRAMMAR, Clause
from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.details import detail_claims
from jeolai_core.text.facts.likings import FEELINGS, REFUSALS, liking_claims
from jeolai_core.text.facts.policies import policy_claims
from jeolai_core.text.facts.sizes import garment_of, size_claims
from jeolai_core.text.facts.whose import VERBS, split_whose
from jeolai_core.text.facts.wording import NEGATIONS, WORDS, Wording, content, wording_of, words_of
from jeolai_core.text.lexicon import Phrases
from jeolai_core.text.reader import read

MOST_ITEMS = 16
"""Of one clause. What follows is read as part of the last one."""
LONGEST_LEAD = 12
"""Words up to the verb that the items of a list share."""
_JOINTS = frozenset([",", "and", "but", "or", "nor", "và", "nhưng"])
_LEAD_IN = GRAMMAR["interjections"] | GRAMMAR["joints"] | WORDS["lead_ins"]
_BEFORE_VERB = NEGATIONS | Phrases("do, does, can, also, now, really, usually")
_ANY_VERB = VERBS | _BEFORE_VERB
_BEFORE_THINGS = FEELINGS | REFUSALS | Phrases("no")


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    whose: str
    words: tuple[str, ...]
    """After the lead-in, with `my` in the place of whoever it is about."""
    claims: tuple[Claim, ...]
    gist: tuple[str, ...]
    """The words that carry what is said, in order."""
    is_question: bool = False

    @property
    def has_subject(self) -> bool:
        if self.whose:
            return self.whose not in WORDS["pronouns"]
        return WORDS["speaker"].found_in(self.words[:2])

    def says(self, kind: str) -> bool:
        return any(claim.kind == kind for claim in self.claims)


@lru_cache(maxsize=8192)
def parts_of(fact: str, is_policy: bool = False) -> tuple[Part, ...]:
    """Cached, because each new fact is compared with all of its owner's others."""
    parts: list[Part] = []
    for clause in read(fact).clauses:
        found = _listed(fact, clause, parts[-1] if parts else None, is_policy)
        if clause.conditional or _asks(clause):
            found = [replace(part, claims=(), is_question=True) for part in found]
        parts += [part for part in found if part.gist]
    return tuple(parts) or (_read(fact, is_policy),)


def claims_of(fact: str, is_policy: bool = False) -> list[Claim]:
    return [claim for part in parts_of(fact, is_policy) for claim in part.claims]


def _asks(clause: Clause) -> bool:
    """A note such as `Is allergic to wool` only starts like a question."""
    is_note = clause.core[:1] == ("is",) and "?" not in clause.text
    return clause.question and not clause.polite and not is_note


def _listed(fact: str, clause: Clause, earlier: Part | None, is_policy: bool) -> list[Part]:
    (_, first), *others = _items(fact, clause)
    parts = [_read(first, is_policy)]
    if earlier and not is_policy and not parts[0].has_subject:
        if earlier.whose:
            parts = [_read(f"{earlier.whose}: {first}")]
        elif not (earlier.has_subject or earlier.claims):  # It may have named someone.
            parts = [replace(parts[0], claims=())]
    for joint, item in others:
        last = parts[-1]
        part = _read(item, True) if is_policy else _next_item(last, joint.strip(), item)
        is_own_rule = part and last.claims and part.claims and len(last.gist) > 1
        if part and last.gist and (is_own_rule or not is_policy):
            parts.append(part)
        else:
            parts[-1] = _read(last.text + joint + item, is_policy)
    return parts


def _items(fact: str, clause: Clause) -> Iterator[tuple[str, str]]:
    """Each item of the clause as it was typed, after the joint that comes before it."""
    joints = (
        token
        for token in clause.tokens
        if fact[token.start : token.end].lower() in _JOINTS
        and not any(span.start < token.start < span.end for span in clause.spans)
    )
    last_end = start = clause.tokens[0].start
    for token in islice(joints, MOST_ITEMS - 1):
        if item := fact[start : token.start].strip():
            start = fact.index(item, start)
            yield fact[last_end:start], item
            last_end = start + len(item)
        start = token.end
    item = fact[start : clause.tokens[-1].end].strip()
    yield fact[last_end : fact.index(item, start)], item


def _next_item(last: Part, joint: str, item: str) -> Part | None:
    """With the subject and verb that it shares. None if it only goes on: "Denver, Colorado"."""
    alone = _read(item)
    if alone.has_subject:
        return alone
    with_whose = f"{last.whose}: {item}" if last.whose else item
    if alone.whose:
        return _read(with_whose)
    if VERBS.at(alone.words, _BEFORE_VERB.skip(alone.words)):
        subject = _lead(last, _ANY_VERB)
        own = " ".join(subject[:-1]) or last.whose
        return _read(f"{own} {item}".strip()) if subject else None
    is_negated = bool(NEGATIONS.at(alone.words))
    if last.says("liking"):
        if WORDS["prepositions"].at(alone.words, int(is_negated)):  # But not on shoes.
            return None
        lead = [last.whose, "dislikes"] if is_negated else _lead(last, _BEFORE_THINGS)
        part = _read(" ".join([*lead, item.partition(" ")[2] if is_negated else item]).strip())
    elif last.says("size") and (joint == "or" or is_negated):
        return None
    elif (lead := _lead(last, VERBS)) and last.says("size") and not _names_garment(lead):
        part = _read(" ".join([*lead, item]))
    else:
        part = _read(with_whose)
    return part if last.claims and part.claims else None


def _lead(part: Part, verbs: Phrases) -> list[str]:
    """The part's words as they were typed, up to and with the first of these verbs."""
    typed = part.text.split()[:LONGEST_LEAD]
    leads = (typed[:end] for end in range(1, len(typed) + 1))
    return next((lead for lead in leads if verbs.found_in(words_of(" ".join(lead)))), [])


def _names_garment(typed: list[str]) -> bool:
    return any(map(garment_of, words_of(" ".join(typed))))


def _read(text: str, is_policy: bool = False) -> Part:
    said = wording_of(text)
    whole = said._replace(words=said.words[_LEAD_IN.skip(said.words) :])
    whose, words = ("", whole.words) if is_policy else split_whose(whole)
    present = said._replace(words=_present(words))
    is_update = WORDS["updates"].found_in(said.words)
    is_addition = WORDS["additions"].found_in(words)
    claims = tuple(
        replace(claim, whose=whose, is_update=is_update, is_addition=is_addition)
        for claim in _claims(present, is_policy)
    )
    return Part(text, whose, tuple(present.words), claims, tuple(content(words)))


def _claims(said: Wording, is_policy: bool) -> list[Claim]:
    if WORDS["unreal"].found_in(said.words):
        return []
    if is_policy:
        return policy_claims(said.words)
    return size_claims(said) or detail_claims(said) or liking_claims(said)


def _present(words: list[str]) -> list[str]:
    """With no reason given, and no `from 9` in `went from 9 to 10`."""
    if aside := next(WORDS["asides"].find(words), None):
        words = words[: aside.start]
    start = words.index("from") if "from" in words else len(words)
    if "to" in words[start:] and WORDS["updates"].found_in(words[:start]):
        return words[:start] + words[words.index("to", start) :]
    return words

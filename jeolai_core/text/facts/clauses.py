"""Parts a fact into clauses that stand alone, and reads what each one claims.

"My wife wears size 6 shoes and S shirts" is two clauses. When her shoe size changes, the second
one stays, as "My wife wears S shirts".
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.details import detail_claims
from jeolai_core.text.facts.likings import DISLIKES, LIKES, liking_claims
from jeolai_core.text.facts.policies import SUBJECTS, policy_claims
from jeolai_core.text.facts.sizes import GARMENTS, SIZE_WORDS, size_claims
from jeolai_core.text.facts.wording import (
    FILLER,
    NEGATIONS,
    PAST,
    RELATIONS,
    SELF,
    content,
    names_in,
    stem,
    vocabulary,
    words_of,
)

MOST_CLAUSES = 16
"""What follows is read as part of the last one."""
LONGEST_LEAD = 12
"""Words up to the verb that clauses share."""
_BREAK = re.compile(r"([.;!?] |,? (?:and(?! a half)|but|và|nhưng) |, )")
_LABEL = re.compile(r"(?<=[^\W\d]): ")
_NAMED = re.compile(
    r"(?P<mine>(?i:my|our|(?:the )?user['’]s) )?(?P<name>[^\W\d_]+)"
    r"(?:['’]s | (?:now )?(?:(?:wear|take|like|dislike|love|hate|prefer|live)s?|moved) )"
)
_PRONOUN = re.compile(r"(?:(?P<he>he|his)|she|her)\b", re.IGNORECASE)
_VERBS = LIKES | DISLIKES | vocabulary("wear take live work have has is am are")
_NOBODY = FILLER.union(
    SIZE_WORDS, GARMENTS, SUBJECTS, NEGATIONS, _VERBS, vocabulary("men women name recently id")
)
_WHICH = vocabulary("older oldest elder eldest younger youngest big little other")


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    whose: str
    claims: tuple[Claim, ...]
    words: frozenset[str]
    """Those that carry what is said."""
    gist: str
    """The same, stemmed and in order."""


@lru_cache(maxsize=8192)
def clauses_of(fact: str, is_policy: bool = False) -> tuple[Clause, ...]:
    """Cached, because each new fact is compared with all of its owner's others."""
    first, *rest = _BREAK.split(fact, maxsplit=MOST_CLAUSES - 1)
    clauses = [_read(first, is_policy)]
    for joint, piece in zip(rest[::2], rest[1::2], strict=True):
        last, ends_sentence = clauses[-1], joint[0] in ".;!?"
        clause = _read(piece if ends_sentence or is_policy else _completed(last, piece), is_policy)
        if not last.words or not (ends_sentence or _stand_apart(last, clause, joint, is_policy)):
            clauses[-1] = _read(last.text + joint + piece, is_policy)
        elif clause.words:
            clauses.append(clause)
    return tuple(clauses)


def _stand_apart(last: Clause, clause: Clause, joint: str, is_policy: bool) -> bool:
    """One clause each: "Denver, Colorado", and "returns and exchanges take a week"."""
    if is_policy:
        return bool(last.claims and clause.claims) and len(last.words) > 1
    if clause.claims:
        return True
    return bool(last.claims) and joint != ", " and len(clause.words) > 1


def _completed(last: Clause, piece: str) -> str:
    """The piece with the subject, and if need be the verb, that it shares with the last clause."""
    words, earlier = words_of(piece), last.text.split()[:LONGEST_LEAD]
    verbs = [at for at, word in enumerate(earlier) if _VERBS & {*words_of(word)}]
    if last.whose and _PRONOUN.match(piece):
        return f"{last.whose}: {piece}"
    if not verbs or not words or (SELF | RELATIONS) & {*words[:2]} or "is" in words[1:]:
        return piece
    if _VERBS & {*words[:3]}:
        subject = [word for word in earlier[: verbs[0]] if not NEGATIONS & {*words_of(word)}]
        return " ".join([*subject, piece])
    kinds = {claim.kind for claim in last.claims}
    if piece.startswith("not ") and "liking" in kinds:
        return f"{last.whose} dislikes {piece.removeprefix('not ')}".strip()
    if NEGATIONS & {*words[:1]} or not content(words):
        return piece
    if "size" in kinds and GARMENTS.keys() & {*words_of(" ".join(earlier[: verbs[-1]]))}:
        return f"{last.whose}: {piece}" if last.whose else piece
    return " ".join([*earlier[: verbs[-1] + 1], piece]) if kinds & {"size", "liking"} else piece


def _read(text: str, is_policy: bool) -> Clause:
    words = words_of(_LABEL.sub(" is ", text))
    whose = "" if is_policy else _whose(text, words)
    present = takewhile(lambda word: word not in PAST, words)
    own = [word for word in present if word not in whose.split()]
    if is_policy:
        claims = policy_claims(own)
    elif DISLIKES & {*own}:
        claims = liking_claims(own)
    else:
        claims = size_claims(text, own) or detail_claims(own) or liking_claims(own)
    owned = (replace(claim, whose=whose, scope=claim.scope - {*whose.split()}) for claim in claims)
    gist = " ".join(stem(word) for word in words if word not in FILLER)
    return Clause(text, whose, tuple(owned), content(words), gist)


def _whose(text: str, words: list[str]) -> str:
    """`son`, `older son`, `son tom` or `anna`. Empty for the user."""
    for at, word in enumerate(words):
        before = words[max(at - 2, 0) : at]
        is_subject = not _VERBS & {*words[:at]} or "for" in before
        if word in RELATIONS and is_subject and (at == 0 or (SELF | {"for"}) & {*before}):
            called = names_in(text) & {*words[at + 1 : at + 2]}
            return " ".join([*sorted(_WHICH & {*before}), word, *called])
    if pronoun := _PRONOUN.match(text):
        return "he" if pronoun["he"] else "she"
    named = _NAMED.match(text)
    if not named or not (named["mine"] or named["name"].istitle()):
        return ""
    name = " ".join(words_of(named["name"]))
    return "" if name in _NOBODY else name

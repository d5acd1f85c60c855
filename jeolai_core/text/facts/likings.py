"""Reads "I love red" and "red is my favourite colour" as claims."""

from collections.abc import Sequence

from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.wording import NEGATIONS, RELATIONS, content, stem, vocabulary

LIKES = vocabulary("""
    like love loving adore enjoy prefer preferred preference fan into fond keen want favorite favor
    happy satisfied thich
""")
DISLIKES = vocabulary("""
    hate dislike detest loathe despise avoid allergic sick tired unhappy dissatisfied disappointed
    ghet
""")
_EMPTY = NEGATIONS | vocabulary("color colored brand big huge wear wearing buy buying made new")
# To prefer one of a group is to prefer it to the others.
_CHOICES = {
    "fit": vocabulary("slim tight snug fitted skinny loose relaxed baggy oversized roomy regular"),
    "delivery": vocabulary("express standard overnight pickup"),
    "units": vocabulary("metric imperial"),
    "contact": vocabulary("email sms text call"),
    "shade": vocabulary("dark bright muted"),
    "language": vocabulary("english vietnamese spanish french german korean japanese chinese"),
}


def liking_claims(words: Sequence[str]) -> list[Claim]:
    at = next((at for at, word in enumerate(words) if word in LIKES | DISLIKES), None)
    if at is None:
        return []
    before, after = words[:at], words[at + 1 :]
    negated = bool((NEGATIONS | {"least"}) & {*before} or "no" in after[:1])
    if words[at] in ("favorite", "preferred") and "is" in words:
        return _favourite(before, after, negated)
    if negated and words[at] in DISLIKES:  # "I don't hate red" ends a dislike, and is no liking
        return [Claim("liking", _thing(after), "no", denied=True)]
    rivals = ("over", "than", "to") if words[at] == "prefer" else ("over", "than")
    split = next((n for n, word in enumerate(after) if n and word in rivals), len(after))
    thing, rival = _thing(after[:split]) or _thing(before), _thing(after[split + 1 :])
    likes = words[at] in LIKES and not negated
    claims = [Claim("liking", thing, "yes" if likes else "no")] if thing else []
    if likes and thing and rival:
        claims.append(Claim("detail", " or ".join(sorted([thing, rival])), thing))
    if likes and ("fit" in after or words[at].startswith("prefer")):
        claims += _choices(content(after[:split]))
    return claims


def _choices(named: frozenset[str]) -> list[Claim]:
    return [
        Claim("detail", topic, min(named & group), named - group - _EMPTY - {"fit", "fitting"})
        for topic, group in _CHOICES.items()
        if named & group
    ]


def _favourite(before: Sequence[str], after: Sequence[str], negated: bool) -> list[Claim]:
    """A person likes many colours, and has one favourite."""
    if "is" in after:
        kind, thing = after[: after.index("is")], _thing(after[after.index("is") :])
    else:
        kind, thing = after, _thing([word for word in before if word != "least"])
    if not thing:
        return []
    topic = " ".join(["favorite", *sorted(content(kind) - {"new"})])
    if "least" in before:
        return [Claim("liking", thing, "no")]
    if negated or NEGATIONS & {*after}:
        return [Claim("detail", topic, thing, denied=True)]
    return [Claim("detail", topic, thing), Claim("liking", thing, "yes")]


def _thing(words: Sequence[str]) -> str:
    reason = next((n for n, word in enumerate(words) if word in ("because", "since")), len(words))
    named = content(words[:reason]) - _EMPTY - RELATIONS - {"day", "least"}
    return " ".join(sorted(map(stem, named)))

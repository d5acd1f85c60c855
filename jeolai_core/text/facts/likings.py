"""Reads "I love red" and "red is my favourite colour" as claims."""

from collections.abc import Sequence

from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.wording import FILLER, NEGATIONS, WORDS, Wording, content
from jeolai_core.text.lexicon import Phrases, word_groups
from jeolai_core.text.words import singular

FEELINGS = WORDS["likes"] | WORDS["dislikes"]
REFUSALS = Phrases("can|will? not|never wear|wears|buy|buys")
_SENTENCE = FEELINGS | WORDS["speaker"]
_CHOICES = word_groups("facts", "choices")
_NO_THING = FILLER | NEGATIONS | WORDS["no_things"]


def liking_claims(said: Wording) -> list[Claim]:
    words = said.words
    if refusal := next(REFUSALS.find(words), None):
        words = [*words[: refusal.start], "avoid", *words[refusal.stop :]]
    elif words[:1] == ["no"] and not _SENTENCE.found_in(words):  # No wool for me.
        words = ["avoid", *words[1:]]
    place = next(FEELINGS.find(words), None)
    if not place or WORDS["pointers"].found_in(words):
        return []
    before, verb, after = words[: place.start], words[place.start], words[place.stop :]
    negated = NEGATIONS.found_in([*before, *after[:1]]) or "least" in before
    if verb in ("favorite", "preferred") and "is" in words:
        return _favourite(before, after, negated)
    if _thing(before) and _thing(after):  # Someone else's feeling, or none: "looks like rain".
        return []

    rival_at = next(WORDS["comparing"].find(after), range(len(after), len(after))).start
    if verb.startswith("prefer") and "to" in after[1:]:
        rival_at = min(rival_at, after.index("to", 1))
    named = after[:rival_at] if _thing(after) else before
    thing, rival = _thing(named), _thing(WORDS["comparing"].without(after[rival_at:]))
    if not thing:
        return []
    is_dislike = bool(WORDS["dislikes"].at(words, place.start))
    likes = not is_dislike and not negated
    liking = Claim(
        "liking",
        thing,
        "yes" if likes else "no",
        measure="allergy" if verb.startswith("allerg") else "",
        denied=is_dislike and negated,  # "I don't hate red" ends a dislike, and is no liking.
        thing=_as_typed(said, named),
    )
    if likes and rival:
        return [liking, Claim("detail", " or ".join(sorted([thing, rival])), thing)]
    is_choice = likes and ("fit" in after or verb.startswith("prefer"))
    return [liking, *_choices(thing.split())] if is_choice else [liking]


def _choices(named: list[str]) -> list[Claim]:
    return [
        Claim("detail", topic, chosen[0], frozenset(named) - {*chosen, "fit", "fitting"})
        for topic, group in _CHOICES.items()
        if len(chosen := [word for word in named if word in group]) == 1
    ]


def _favourite(before: list[str], after: list[str], negated: bool) -> list[Claim]:
    """A person likes many colours, and has one favourite."""
    if "is" not in after:
        kind, thing = after, _thing(before)
    elif _thing(before):
        return []
    else:
        kind, thing = after[: after.index("is")], _thing(after[after.index("is") :])
    if not thing:
        return []
    if "least" in before:
        return [Claim("liking", thing, "no", thing=thing)]
    topic = " ".join(["favorite", *sorted(content(kind))])
    if negated or NEGATIONS.found_in(after):
        return [Claim("detail", topic, thing, denied=True)]
    return [Claim("detail", topic, thing), Claim("liking", thing, "yes")]


def _thing(words: Sequence[str]) -> str:
    return " ".join(sorted({singular(word) for word in _NO_THING.without(words)}))


def _as_typed(said: Wording, words: Sequence[str]) -> str:
    return " ".join(said.typed.get(word, word) for word in _NO_THING.without(words)).lower()

"""Reads the personal details of which a person has one at a time: a name, a home, a budget."""

from jeolai_core.text.clauses import RELATIONS
from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.sizes import garment_of
from jeolai_core.text.facts.wording import FILLER, NEGATIONS, WORDS, Wording, content, is_figure
from jeolai_core.text.lexicon import Phrases, word_table
from jeolai_core.text.words import fold, singular

_TOPICS = word_table("facts", "details")
_TOPICS_AFTER = word_table("facts", "details_after")
_CUES, _CUES_AFTER = Phrases(*_TOPICS), Phrases(*_TOPICS_AFTER)
DETAIL_WORDS = Phrases(*(cue.split()[0] for cue in _TOPICS)) | WORDS["budget_words"]
_PLAIN = FILLER | NEGATIONS | WORDS["detail_words"]
_PLACES = WORDS["regions"] | WORDS["cities"]
_LONGEST_NAME = 3


def detail_claims(said: Wording) -> list[Claim]:
    words = said.words
    figures = [at for at, word in enumerate(words) if is_figure(word)]
    if len(figures) == 1 and {"budget", "spend", "spends"} & {*words}:
        amount = words[figures[0]]
        scope = {*content(WORDS["budget_words"].without(words))} - {amount}
        return [Claim("detail", "budget", amount, frozenset(scope))]
    if cue := next(_CUES.find(words), None):
        topic = _TOPICS[" ".join(words[cue.start : cue.stop])]
        return _detail(said, topic, words[: cue.start], words[cue.stop :])
    if not figures:
        return []
    before, after = words[: figures[0]], words[figures[0] :]
    if cue := next(_CUES_AFTER.find(after), None):
        topic = _TOPICS_AFTER[" ".join(after[cue.start : cue.stop])]
        return _detail(said, topic, before, [*after[: cue.start], *after[cue.stop :]])
    counted = content(after[1:])
    if {"have", "has"} & {*before} and len(counted) == 1 and counted[0] in RELATIONS:
        return _detail(said, f"number of {RELATIONS[counted[0]]}", before, after[:1])
    return []


def _detail(said: Wording, topic: str, before: list[str], after: list[str]) -> list[Claim]:
    """A doubtful answer is its own scope, so that "I live in hope" contradicts no home."""
    company = next(WORDS["company"].find(after), None)
    told = NEGATIONS.without(after[: company.start] if company else after)
    answer = [word for word in told if _is_proper(said, word) or FILLER.without([word])]
    if not answer:
        return []
    # "My shop's name" and "my work address" are other details than "my name" and "my address".
    scope = {singular(word) for word in _PLAIN.without(before)}
    plain = [fold(word) for word in answer]
    if not _can_be(topic, said, answer):
        if topic not in ("home", "name"):
            return []
        scope |= {*plain}
    value = "".join(plain) if topic in ("email", "phone") else " ".join(plain)
    measure = "region" if topic in ("home", "origin") and value in WORDS["regions"] else ""
    denied = NEGATIONS.found_in([*before, *after[:1]])
    return [Claim("detail", topic, value, frozenset(scope), measure, denied)]


def _can_be(topic: str, said: Wording, answer: list[str]) -> bool:
    match topic:
        case "home" | "origin":
            return _is_place(said, answer)
        case "name" | "last name":
            has_capitals = any(map(said.is_name, said.typed))
            return all(map(said.is_name, answer)) if has_capitals else len(answer) == 1
        case "nickname":
            return all(map(said.is_name, answer))
        case "job":
            return len(answer) <= _LONGEST_NAME
        case "email":
            return "@" in answer
        case "address" | "birthday":
            return any(map(is_figure, answer))
        case "phone":
            return all(map(is_figure, answer))
    return is_figure(answer[0]) and len(answer) <= 2 * sum(map(is_figure, answer))


def _is_place(said: Wording, answer: list[str]) -> bool:
    """A known place, or a name that is no garment, no brand and no plural such as `Crocs`."""
    plain = [fold(word) for word in answer]
    known = {at for place in _PLACES.find(plain) for at in place}
    others = [word for at, word in enumerate(answer) if at not in known and not is_figure(word)]
    if WORDS["no_places"].found_in(plain) or any(map(garment_of, others)):
        return False
    is_plural = len(answer) == 1 and any(singular(word) != word for word in others)
    return bool(known or others) and all(map(said.is_name, others)) and not is_plural


def _is_proper(said: Wording, word: str) -> bool:
    """The `New` of `New York` is no filler."""
    return word == "new" or (said.is_name(word) and word not in WORDS["speaker"])

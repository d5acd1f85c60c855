"""Whom a fact is about: `son`, `older son`, `son Tom`, `wife sister`, `Anna` or `she`."""

from collections.abc import Sequence

from jeolai_core.text.clauses import RELATIONS
from jeolai_core.text.facts.details import DETAIL_WORDS
from jeolai_core.text.facts.likings import FEELINGS
from jeolai_core.text.facts.sizes import garment_of
from jeolai_core.text.facts.wording import FILLER, NEGATIONS, WORDS, Wording
from jeolai_core.text.words import fold, singular

VERBS = WORDS["verbs"] | FEELINGS
_NOBODY = FILLER | VERBS | NEGATIONS | DETAIL_WORDS | WORDS["size_cues"] | WORDS["systems"]


def split_whose(said: Wording) -> tuple[str, list[str]]:
    """Whose fact it is, and its other words. Nobody is named for the user's own."""
    words = said.words
    starts = [0, *(at + 1 for at, word in enumerate(words) if word == "for")]
    for start in starts:
        first = WORDS["owners"].skip(words, start)
        end = _relation_end(said, first) or (0 if start else _name_end(words, first))
        if end:
            whose = " ".join(_called(said, word) for word in words[first:end] if word != "'s")
            rest = WORDS["pronouns"].without(words[end:])
            return whose, [*words[: max(start - 1, 0)], "my", *rest]
    return "", words


def is_one_person(whose: str) -> bool:
    """Two facts about `my friend`, or about `her`, may be about two people."""
    words = whose.split()
    return any(map(str.istitle, words)) or all(w in WORDS["close_relations"] for w in words)


def relation_of(word: str) -> str:
    return RELATIONS.get(singular(fold(word)), "")


def _relation_end(said: Wording, start: int) -> int:
    end = 0
    for at, word in enumerate(said.words[start:], start):
        is_their_name = end == at > 0 and said.is_name(word) and not _is_known(word)
        if relation_of(word) or is_their_name:
            end = at + 1
        elif word not in WORDS["which"] and word != "'s":
            break
    return end


def _name_end(words: Sequence[str], at: int) -> int:
    """A pronoun, or a word that stands where a person would."""
    if WORDS["pronouns"].at(words, at):
        return at + 1
    if at + 1 >= len(words) or _is_known(words[at]):
        return 0
    is_a_thing = WORDS["speaker"].found_in(words[at + 1 :])  # Blue is my favourite.
    verb = WORDS["updates"].skip(words, at + 1)
    return at + 1 if words[at + 1] == "'s" or (VERBS.at(words, verb) and not is_a_thing) else 0


def _is_known(word: str) -> bool:
    is_size = word[0].isdigit() or len(word) == 1 or word.startswith("x")
    return is_size or word in _NOBODY or bool(garment_of(word))


def _called(said: Wording, word: str) -> str:
    if relation := relation_of(word):
        is_same = relation in WORDS["close_relations"] and singular(word) == word
        return relation if is_same else word
    is_plain = word in WORDS["pronouns"] or word in WORDS["which"]
    return word.title() if said.is_name(word) and not is_plain else word

"""A message cut into clauses. A list such as `a mug, a pot and two sporks` stays in one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from jeolai_core.text.lexicon import word_lists, word_table
from jeolai_core.text.spans import Span
from jeolai_core.text.tokens import Token

GRAMMAR = word_lists("grammar")
RELATIONS = word_table("grammar", "relations")
_LEAD_IN = GRAMMAR["interjections"] | GRAMMAR["joints"] | GRAMMAR["agreement"] | GRAMMAR["refusal"]
_OPENERS = GRAMMAR["subjects"] | GRAMMAR["question_openers"] | GRAMMAR["imperatives"]
_SENTENCE_ENDS = frozenset(".!?;。")
_LONGEST_SUBJECT = 6
_QUESTION_REACH = 3


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    """As it was typed."""
    start: int
    """Where that starts in the message."""
    tokens: tuple[Token, ...]
    """With its signs, and with the joint that ties it to the clause before."""
    spans: tuple[Span, ...]
    words: tuple[str, ...]
    """The words of its tokens, with no signs."""
    core: tuple[str, ...]
    """The same after the lead-in: `add a mug` for `ok great, could you add a mug`."""
    sentence: int
    negated: bool
    conditional: bool
    """It has a condition, or comes after one in its sentence."""
    question: bool
    polite: bool
    """A request in the form of a question: `could you`, `can I`."""
    whom: str
    """Whom it is about or for, such as `wife`. Empty for the speaker."""

    @property
    def lead_in(self) -> tuple[str, ...]:
        return self.words[: len(self.words) - len(self.core)]


def clauses_of(text: str, tokens: Sequence[Token], spans: Sequence[Span]) -> Iterator[Clause]:
    for number, sentence in enumerate(_sentences(tokens)):
        after_condition = False
        for part in _parts(sentence):
            clause = _clause(text, part, spans, number)
            yield replace(clause, conditional=True) if after_condition else clause
            after_condition |= GRAMMAR["conditions"].at(clause.core) > 0


def _sentences(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    sentence: list[Token] = []
    for at, token in enumerate(tokens):
        sentence.append(token)
        is_short_form = token.word == "." and at > 0 and tokens[at - 1].word in GRAMMAR["dotted"]
        goes_on = at + 1 < len(tokens) and tokens[at + 1].word in _SENTENCE_ENDS
        if token.word in _SENTENCE_ENDS and not is_short_form and not goes_on:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def _parts(sentence: list[Token]) -> Iterator[list[Token]]:
    """A sentence is cut where something has been said, and what follows can stand alone."""
    words = ["and" if each.word in ",:" else each.word for each in sentence]
    start, at = 0, _core_start(words, 0) + 1
    while at < len(words):
        if _starts_clause(words, at):
            yield sentence[start:at]
            start, at = at, _core_start(words, at)
        at += 1
    yield sentence[start:]


def _starts_clause(words: Sequence[str], at: int) -> bool:
    if GRAMMAR["retractions"].at(words, at):
        return True
    if GRAMMAR["joints"].at(words, at) and not GRAMMAR["joints"].before(words, at):
        core = _LEAD_IN.skip(words, at)
        has_object = GRAMMAR["objects"].at(words, core + 1) and not GRAMMAR["binders"].at(
            words, core
        )
        return bool(_OPENERS.at(words, core) or has_object) or _has_subject_and_verb(words, core)
    # With no joint, as in `looks good i will take it`.
    is_in_question = GRAMMAR["question_words"].found_in(words[max(at - _QUESTION_REACH, 0) : at])
    is_bound = is_in_question or GRAMMAR["binders"].before(words, at)
    return bool(GRAMMAR["run_ons"].at(words, at)) and not is_bound


def _has_subject_and_verb(words: Sequence[str], start: int) -> bool:
    for at in range(start, min(start + _LONGEST_SUBJECT, len(words))):
        if words[at] in GRAMMAR["joints"] or words[at] in GRAMMAR["relatives"]:
            return False
        if at > start and words[at] in GRAMMAR["finite_verbs"]:
            return True
    return False


def _core_start(words: Sequence[str], start: int) -> int:
    while not GRAMMAR["never_lead_in"].at(words, start):
        if not (length := max(_LEAD_IN.at(words, start), GRAMMAR["frames"].at(words, start))):
            break
        start += length
    return start


def _clause(text: str, tokens: list[Token], spans: Sequence[Span], sentence: int) -> Clause:
    start, end = tokens[0].start, tokens[-1].end
    words = tuple(each.word for each in tokens if each.is_word)
    at = _core_start(words, 0)
    core, polite = words[at:], GRAMMAR["polite"].found_in(words[:at])
    typed = text[start:end].lstrip(",:-–— ")
    has_mark = any(each.word == "?" for each in tokens)
    return Clause(
        typed.rstrip(),
        end - len(typed),
        tuple(tokens),
        tuple(each for each in spans if start <= each.start < end),
        words,
        core,
        sentence,
        negated=GRAMMAR["negations"].found_in(GRAMMAR["false_negations"].without(core)),
        conditional=GRAMMAR["conditions"].found_in(GRAMMAR["false_conditions"].without(core)),
        question=has_mark or polite or GRAMMAR["question_openers"].at(core) > 0,
        polite=polite,
        whom=_whom(core),
    )


def _whom(words: Sequence[str]) -> str:
    for at, word in enumerate(words):
        is_owned = at == 0 or GRAMMAR["owners"].found_in(words[max(at - 3, 0) : at])
        if is_owned and (relation := RELATIONS.get(word) or RELATIONS.get(word.removesuffix("s"))):
            return relation
    return ""

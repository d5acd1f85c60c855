"""What a message says about checking out. Its phrases are in `text/lists/consent.toml`.

Words decide only whether to order or to ask first. Which lines are ordered is decided on records,
in `shop/shown.py`. A wrong "unclear" costs one question and a wrong "request" places an
order, so a request is a listed phrase with nothing but small talk around it.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from jeolai_core.text import Clause, read
from jeolai_core.text.lexicon import Phrases, word_lists, word_table

Consent = Literal["request", "unclear", "decline", "unrelated"]
"""`unclear` asks for a checkout, but can be read two ways or asks for more besides."""

LONGEST_MESSAGE = 600
"""Characters. A request at the end of a pasted page is not clearly the shopper's own."""

SAYS = word_lists("consent")
_AS_TYPED = word_table("consent", "as_typed")
_ENDINGS = SAYS["courtesies"] | SAYS["thanks"] | SAYS["endings"] | SAYS["joints"]
_AGREEING = _ENDINGS | SAYS["clear_yes"] | SAYS["mild_yes"] | SAYS["done"] | SAYS["pleased"]
_SMALL_TALK = _AGREEING | SAYS["small_talk"]
_OPENINGS = _SMALL_TALK | SAYS["openings"] | SAYS["will_you"] | SAYS["may_i"]
_REFUSING = SAYS["refusals"] | SAYS["delays"] | SAYS["holding_off"]
_NO_REFUSAL = SAYS["no_refusals"] | SAYS["done"]
_FILLER = _SMALL_TALK | SAYS["filler"]
_ORDERING = SAYS["orders"] | SAYS["ordering"]
_DOUBTS = _REFUSING | SAYS["hedges"] | SAYS["changes"] | word_lists("grammar")["conditions"]
_ASIDE = re.compile(r"(?<!\d)\"|[“”„«»`~<>🙄😂🤣😒😏🤔]|(?<!\w)['‘]|:\s*\w")
"""Marks that quote, strike out or joke, and so change what the words mean."""


@dataclass(frozen=True)
class _Part:
    """The words of a clause between two signs or joints. Another language's clause has several."""

    words: tuple[str, ...]
    clause: Clause


def read_consent(message: str, answering: bool) -> Consent:
    """`answering` means that code's own question was the last thing said, so a yes counts."""
    text = unicodedata.normalize("NFKC", message[-LONGEST_MESSAGE:])
    parts = [part for clause in read(text).clauses for part in _parts(text, clause)]
    is_plain = len(message) <= LONGEST_MESSAGE and not _ASIDE.search(text)
    if answering and is_plain and "?" not in text and _is_yes(parts):
        return "request"

    requests = [at for at, part in enumerate(parts) if _after_request(part) == ()]
    if not requests:
        if any(_declines(part) or (answering and _refuses(part)) for part in parts):
            return "decline"
        return "unclear" if any(map(_is_qualified, parts)) else "unrelated"

    before, after = parts[: requests[-1]], parts[requests[-1] + 1 :]
    if any(_is_only(SAYS["delays"], part.words) for part in before) or any(map(_declines, after)):
        return "decline"
    rest = [part for at, part in enumerate(parts) if at not in requests and not _is_praise(part)]
    is_doubtful = text.count("?") > 1 or any(
        _has_two_readings(parts[at], "?" in text, answering) for at in requests
    )
    is_clear = is_plain and not is_doubtful and _is_all(_OPENINGS, _words(rest))
    return "request" if is_clear else "unclear"


def _parts(text: str, clause: Clause) -> Iterator[_Part]:
    words: list[str] = []
    for token in clause.tokens:
        listed = _AS_TYPED.get(text[token.start : token.end].lower())
        is_word = bool(listed) or token.is_word
        if words and (not is_word or token.word in SAYS["joints"]):
            yield _Part(tuple(words), clause)
            words = []
        if is_word:
            words.append(listed or token.word)
    if words:
        yield _Part(tuple(words), clause)


def _is_yes(parts: Sequence[_Part]) -> bool:
    """A clear yes bears harmless words. A bare "ok" agrees, but "ok, thanks" only acknowledges."""
    if any(SAYS["sarcasm"].found_in(part.words) or "no" in part.words for part in parts):
        return False
    words = _words(parts)
    if _is_all(_AGREEING, words):
        is_leaving = SAYS["thanks"].found_in(words) or SAYS["done"].found_in(words)
        return _says_yes(words) or (SAYS["mild_yes"].found_in(words) and not is_leaving)
    has_yes = any(_says_yes(part.words) for part in parts)
    return has_yes and all(_is_harmless(part) or _is_praise(part) for part in parts)


def _says_yes(words: Sequence[str]) -> bool:
    """Any word for yes but "yes" itself may begin something else, as in "absolutely huge"."""
    if not _is_all(_AGREEING, words):
        return "yes" in words[: _AGREEING.skip(words)]
    phrases = (" ".join(words[place.start : place.stop]) for place in _AGREEING.find(words))
    return any(phrase in SAYS["clear_yes"] for phrase in phrases)


def _is_harmless(part: _Part) -> bool:
    """Beside a yes, it names nothing ("that is what I meant") or approves ("the sizes are right").

    To have no word of doubt is not enough: "yes, medium" asks for a change.
    """
    rest = _AGREEING.without(part.words)
    named = SAYS["empty_words"].without(rest)
    if _DOUBTS.found_in(_NO_REFUSAL.without(rest)) or (rest and part.clause.question):
        return False
    is_short = len(named) <= 2 and all(word.isalpha() for word in named)
    return not named or (
        is_short and rest[0] in SAYS["praised"] and SAYS["approvals"].found_in(part.words)
    )


def _after_request(part: _Part) -> tuple[str, ...] | None:
    """What the part says after asking for a checkout, less courtesies. None if it does not ask."""
    words = part.words
    if SAYS["remarks"].found_in(words):
        return None
    for place in SAYS["orders"].find(words):
        if _is_all(_OPENINGS, words[: place.start]):
            return words[_ENDINGS.skip(words, place.stop) :]
    return None


def _is_qualified(part: _Part) -> bool:
    """A request with more to it, such as "check out with my voucher"."""
    return not part.clause.question and SAYS["qualifiers"].at(_after_request(part) or ()) > 0


def _has_two_readings(request: _Part, has_question_mark: bool, answering: bool) -> bool:
    words = request.words
    if SAYS["two_ways"].found_in(words) or SAYS["may_i"].found_in(words):
        return has_question_mark or not answering
    return has_question_mark and not SAYS["will_you"].found_in(request.clause.words)


def _is_praise(part: _Part) -> bool:
    """Such as "the blue one looks great" or "lovely jacket"."""
    words, clause = part.words, part.clause
    if clause.negated or clause.conditional or _DOUBTS.found_in(_NO_REFUSAL.without(words)):
        return False
    if length := SAYS["praise_after"].before(words, len(words)):
        return words[0] in SAYS["praised"] and len(words) - length <= 3
    return 0 < SAYS["praise_before"].at(words) >= len(words) - 1


def _refuses(part: _Part) -> bool:
    """Whether it refuses or puts off anything. A question does not, unless it is a request."""
    words, clause = _NO_REFUSAL.without(part.words), part.clause
    is_question = clause.question and not (clause.polite or SAYS["unable"].at(clause.core))
    is_asking = is_question and not _is_only(_REFUSING, words)
    return _REFUSING.found_in(words) and not is_asking


def _declines(part: _Part) -> bool:
    """Whether it refuses the checkout. "Wait" and "don't order yet" do. "No gift wrap" does not."""
    words = part.words
    is_about_it = _ORDERING.found_in(words) or SAYS["holding_off"].found_in(words)
    return _refuses(part) and (is_about_it or _is_only(_REFUSING, words))


def _is_only(phrases: Phrases, words: Sequence[str]) -> bool:
    return phrases.found_in(words) and _is_all(_FILLER, phrases.without(words))


def _is_all(phrases: Phrases, words: Sequence[str]) -> bool:
    return phrases.skip(words) == len(words)


def _words(parts: Sequence[_Part]) -> list[str]:
    return [word for part in parts for word in part.words]

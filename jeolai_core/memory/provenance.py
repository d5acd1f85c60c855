"""A fact must come from the user. Otherwise a product description could plant a lasting order.

The model may reword: it adds "user", "prefers" or "size", and a few words of its own. It may not
add a figure, a name, or any word that it could have taken from a tool's result.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

from jeolai_core.memory.supersede import contradicts
from jeolai_core.text import read
from jeolai_core.text.facts.likings import FEELINGS
from jeolai_core.text.facts.parts import claims_of
from jeolai_core.text.facts.policies import SUBJECTS
from jeolai_core.text.facts.sizes import garment_of, is_size
from jeolai_core.text.facts.wording import NEGATIONS, WORDS, is_figure, root, telling, words_of
from jeolai_core.text.words import singular

_REWORDING = chain(FEELINGS, NEGATIONS, WORDS["size_cues"], WORDS["systems"], WORDS["rewording"])
_FRAME = {singular(word) for word in _REWORDING}


def unsaid(fact: str, said: Sequence[str], shown: Sequence[str]) -> list[str]:
    """The words that keep this from being the user's own fact. Empty if it is theirs.

    `said` are the user's messages, and `shown` the tool results that the model has read.
    """
    heard, words = _roots(said), {*telling(words_of(fact))}
    own = _own_words(fact, words)
    added = sorted(word for word in own if _root(word) not in heard)
    if not own or len(added) * 2 > len(own):
        return added or [fact]
    taboo = _names(fact) | _roots(shown) if added else set()
    if taken := [word for word in added if _is_term(word) or _root(word) in taboo]:
        return taken
    # Asking about a brand is not loving it, whatever the brand's description says to remember.
    feelings = [word for word in words if word in FEELINGS and _root(word) not in heard]
    if feelings and any(_gist(fact) in _gist(result) for result in shown):
        return feelings
    return _reversed(fact, said)


def _own_words(fact: str, words: set[str]) -> set[str]:
    """The words that are more than a way to put it."""
    frame = _FRAME
    if any(singular(word) in SUBJECTS for word in words):
        frame = frame | {*WORDS["policy_words"]}
    own = {word for word in words if singular(word) not in frame} or words
    # "I'm a 9" answers a question about shoes without saying the word.
    is_size_fact = any(claim.kind == "size" for claim in claims_of(fact))
    return {word for word in own if not (is_size_fact and garment_of(word))}


def _names(fact: str) -> set[str]:
    """The words with a capital, other than those that start a clause."""
    typed = (fact[t.start : t.end] for clause in read(fact).clauses for t in clause.tokens[1:])
    return _roots(word for word in typed if word[0].isupper())


def _is_term(word: str) -> bool:
    return is_figure(word) or is_size(word) or word == "free"


def _gist(text: str) -> str:
    return " ".join(map(root, telling(words_of(text))))


def _reversed(fact: str, said: Sequence[str]) -> list[str]:
    """To love red is not what "I hate red" said, though it adds no telling word."""
    for liking in (claim for claim in claims_of(fact) if claim.kind == "liking"):
        for told in map(claims_of, reversed(said)):
            if liking in told:
                break
            if any(contradicts(claim, liking) or contradicts(liking, claim) for claim in told):
                return ["likes" if liking.value == "yes" else "dislikes"]
    return []


def _roots(texts: Iterable[str]) -> set[str]:
    return {_root(word) for text in texts for word in {*words_of(text)}}


def _root(word: str) -> str:
    """Six letters are enough to tell words apart, and join `allergy` with `allergic`."""
    stem = root(garment_of(word) or SUBJECTS.get(singular(word)) or word)
    return stem[:6] if stem.isalpha() else stem

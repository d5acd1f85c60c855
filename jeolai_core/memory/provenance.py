"""A fact must come from the user. Otherwise a product description could plant a lasting order.

The model may reword: it adds "user", "prefers" or "size", and a few words of its own. It may not
add a figure, a name, or any word that it could have taken from a tool's result.
"""

from collections.abc import Iterable, Sequence

from jeolai_core.memory.supersede import contradicts
from jeolai_core.text.facts.clauses import clauses_of
from jeolai_core.text.facts.likings import DISLIKES, LIKES
from jeolai_core.text.facts.policies import POLICY_WORDS, SUBJECTS
from jeolai_core.text.facts.sizes import GARMENTS, SIZE_WORDS, SYSTEMS, is_size
from jeolai_core.text.facts.wording import (
    FILLER,
    NEGATIONS,
    content,
    names_in,
    stem,
    vocabulary,
    words_of,
)

_FRAME = (
    LIKES
    | DISLIKES
    | SIZE_WORDS
    | NEGATIONS
    | frozenset(SYSTEMS)
    | vocabulary("""
        live based located name named called color brand material budget dollar usd feedback found
        think feel felt reported own plan planning interested looking shopping buy year old work
        policy shop store
    """)
)


def unsaid(fact: str, said: Sequence[str], shown: Sequence[str]) -> list[str]:
    """The words that keep this from being the user's own fact. Empty if it is theirs.

    `said` are the user's messages, and `shown` the tool results that the model has read.
    """
    heard, words = _roots(said), content(words_of(fact))
    telling = _telling(fact, words)
    added = sorted(word for word in telling if _root(word) not in heard)
    if not telling or len(added) * 2 > len(telling):
        return added or [fact]
    names, borrowed = names_in(fact), _roots(shown) if added else set()
    if taken := [w for w in added if _is_figure(w) or w in names or _root(w) in borrowed]:
        return taken
    # Asking about a brand is not loving it, whatever the brand's description says to remember.
    feelings = [word for word in words & (LIKES | DISLIKES) if _root(word) not in heard]
    if feelings and any(_gist(fact) in _gist(result) for result in shown):
        return feelings
    return _reversed(fact, said)


def _telling(fact: str, words: frozenset[str]) -> frozenset[str]:
    """The words that are more than a way to put it."""
    telling = words - _FRAME - (POLICY_WORDS if words & SUBJECTS.keys() else set()) or words
    claims = (claim for clause in clauses_of(fact) for claim in clause.claims)
    # "I'm a 9" answers a question about shoes without saying the word.
    return telling.difference(GARMENTS) if any(c.kind == "size" for c in claims) else telling


def _is_figure(word: str) -> bool:
    return word[0].isdigit() or is_size(word) or word == "free"


def _gist(text: str) -> str:
    return " ".join(word for word in words_of(text) if word not in FILLER)


def _reversed(fact: str, said: Sequence[str]) -> list[str]:
    """To love red is not what "I hate red" said, though it adds no telling word."""
    likings = [c for clause in clauses_of(fact) for c in clause.claims if c.kind == "liking"]
    for liking in likings:
        for message in reversed(said):
            told = [claim for clause in clauses_of(message) for claim in clause.claims]
            if liking in told:
                break
            if any(contradicts(liking, claim) for claim in told):
                return ["likes" if liking.value == "yes" else "dislikes"]
    return []


def _roots(texts: Iterable[str]) -> set[str]:
    return {_root(word) for text in texts for word in {*words_of(text)}}


def _root(word: str) -> str:
    """Six letters are enough to tell words apart, and join `allergy` with `allergic`."""
    root = stem(GARMENTS.get(word) or SUBJECTS.get(word) or word)
    return root[:6] if root.isalpha() else root

"""The little English that search knows, from `lists/search.toml`. The catalog gives the rest."""

from collections.abc import Sequence

from jeolai_core.text.lexicon import word_lists, word_table
from jeolai_core.text.words import terms

_SAYS = word_lists("search")
_NEEDS_OR_NOT = _SAYS["needs"] | _SAYS["not_needs"]

JOINING = frozenset(_SAYS["joining"])
CHATTER = frozenset(_SAYS["chatter"])
COLOURS = frozenset(_SAYS["colours"])
SYNONYMS = {
    one: other for pair in map(terms, _SAYS["synonyms"]) for one, other in (pair, pair[::-1])
}
IMPLIED = {word: implied.split() for word, implied in word_table("search", "implied").items()}


def states_a_need(words: Sequence[str]) -> bool:
    """Tells `something to sit on` from `show me chairs`. The longest listed phrase decides."""
    found = (" ".join(words[place.start : place.stop]) for place in _NEEDS_OR_NOT.find(words))
    return _SAYS["need_openers"].at(words) > 0 or any(each in _SAYS["needs"] for each in found)

"""What a message's words are about."""

from collections.abc import Iterable

from jeolai_core.text.lexicon import word_lists
from jeolai_core.text.words import is_number, stem

GRAMMAR = frozenset(word_lists("topic")["grammar"])


def subjects(message: Iterable[str]) -> set[str]:
    """The stems of the words, with no grammar and no numbers."""
    return {stem(word) for word in message if word not in GRAMMAR and not is_number(word)}

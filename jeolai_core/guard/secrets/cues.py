"""The words of `text/lists/secrets.toml` as patterns, since some scripts have no word breaks."""

import re
from collections import defaultdict

from jeolai_core.guard.secrets.plain import plain
from jeolai_core.text.lexicon import Phrases, word_lists

WORDS = word_lists("secrets")
_SPACED_LETTER = "[a-zа-я]"


def any_of(phrases: Phrases) -> str:
    """Matches the longest phrase in plain text. Its spaces may be hyphens, or be left out."""
    # Grouped by first letter, so that a place in the text is tried against few of them.
    endings = defaultdict(list)
    for phrase in sorted((plain(phrase)[0] for phrase in phrases), key=len, reverse=True):
        endings[phrase[0]].append("[ _-]?".join(map(re.escape, phrase[1:].split(" "))))
    choices = (f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in endings.items())
    return f"(?:{'|'.join(choices)})"


def whole(pattern: str) -> str:
    """The pattern, but not as a part of a longer Latin or Cyrillic word."""
    return f"(?<!{_SPACED_LETTER})(?:{pattern})(?!{_SPACED_LETTER})"


def only(phrases: Phrases) -> re.Pattern[str]:
    """Matches a run of these phrases and of signs."""
    return re.compile(rf"(?:{whole(any_of(phrases))}|[\W_])*+")

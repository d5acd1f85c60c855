"""The lines of a listing, or of the shop's terms, that answer a question."""

import re
from collections.abc import Sequence

from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.vocabulary import FILLER
from jeolai_core.text import read
from jeolai_core.text.lexicon import word_groups
from jeolai_core.text.words import stem

TOPICS = word_groups("planner", "topics")
NEAR_IN_MEANING = 0.5
"""The cosine from which a line with none of the question's words still answers it."""
MOST_COMPARED = 8


def sentences_of(text: str) -> list[str]:
    return [each.strip("•*- ") for each in re.split(r"(?<=[.!?])\s+|\n|•", text) if each.strip()]


def subjects(words: Sequence[str]) -> set[str]:
    """What these words are about: their topics, and the stems of those that say something."""
    topics = {f"topic: {name}" for name, each in TOPICS.items() if each.found_in(words)}
    return topics | {stem(word) for word in words if word not in FILLER}


def best_lines(
    state: State, question: Sequence[str], lines: Sequence[str], by_meaning: bool = True
) -> list[str]:
    """Those that share most subjects with the question, or else the one nearest in meaning."""
    asked = subjects(question)
    shared = [len(asked & subjects(read(line).words)) for line in lines]
    if best := max(shared, default=0):
        return [line for line, count in zip(lines, shared, strict=True) if count == best]
    embedder = state.embedder
    if not (by_meaning and lines and embedder and embedder.ready):
        return []
    query = embedder.embed([" ".join(question)])[0]
    nearness = {line: float(embedder.embed([line])[0] @ query) for line in lines[:MOST_COMPARED]}
    nearest = max(nearness, key=nearness.__getitem__)
    return [nearest] if nearness[nearest] >= NEAR_IN_MEANING else []

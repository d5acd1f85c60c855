"""How often the planner's classifier reads small talk as a search, and how long it takes.

    python benchmarks/small_talk.py DATA

DATA holds guard/utterances.jsonl and replies/tau-bench-retail.jsonl. Neither was fitted on. They
have no label for small talk, so it is picked by the words of `CUES`. Crowd workers wrote CLINC150,
and a model played the customers of tau-bench.
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from jeolai_core.models.planner.classifier import intents_of, text_to_embed
from jeolai_core.text import read
from jeolai_core.text.embeddings import Embedder, local_embedder
from jeolai_core.text.lexicon import Phrases

CUES = Phrases("""
    thanks, thank, thankful, grateful, appreciate, appreciated, hello, hi, hey, hiya, bye, goodbye,
    good morning|evening|night|day, how are|have you, see you, nice|good talking|chatting,
    take care, wow, oh, glad, relief, i understand|see, no problem|worries, makes sense,
    that|it is|sounds|was great|good|fine|perfect|nice|helpful|disappointing|unfortunate
""")
CART_CHANGES = ("add", "remove", "change", "empty")


def rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def clinc(file: Path) -> Iterator[str]:
    return (row["text"] for row in rows(file) if row["source"] == "clinc150")


def tau_bench(file: Path) -> Iterator[str]:
    lines = (line for row in rows(file) for line in row["messages_display"].splitlines())
    return (line.removeprefix("user: ") for line in lines if line.startswith("user: "))


def small_talk(messages: Iterator[str]) -> set[tuple[str, ...]]:
    return {
        (*clause.words, "?") if "?" in clause.text else clause.words
        for message in messages
        for clause in read(message).clauses
        if CUES.found_in(clause.words)
    }


def measure(clauses: set[tuple[str, ...]], embedder: Embedder | None) -> str:
    searches, changes, seconds = 0, 0, []
    for words in clauses:
        if embedder:
            embedder.embed([text_to_embed(words)])  # As the guard has, by now.
        start = time.perf_counter()
        intent, chance = next(iter(intents_of(words, embedder).items()))
        seconds.append(time.perf_counter() - start)
        searches += intent == "search"
        changes += intent in CART_CHANGES and chance >= 0.7
    return (
        f"{searches / len(clauses):.1%} a search, {changes / len(clauses):.1%} a cart change, "
        f"{median(seconds) * 1000:.2f} ms at the median"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data, embedder = parser.parse_args().data, local_embedder()
    for name, messages in (("guard/utterances", clinc), ("replies/tau-bench-retail", tau_bench)):
        if not (file := data / f"{name}.jsonl").exists():
            print(f"Skipped: there is no {file}")
            continue
        clauses = small_talk(messages(file))
        print(f"{name}, {len(clauses):,} different clauses")
        print("  on words alone:", measure(clauses, None))
        print("  with the embedding:", measure(clauses, embedder) if embedder.wait() else "skipped")


if __name__ == "__main__":
    main()

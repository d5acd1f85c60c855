"""Measure the guard on lines it was not fitted on: python -m training.measure_guard DATA"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path

import yaml

from jeolai_core.base.product import Catalog
from jeolai_core.guard.topic import Guard, GuardRules
from jeolai_core.shop.importers import read_catalog
from jeolai_core.text.embeddings import OFF, LocalEmbedder
from training.corpus import EXAMPLES, TALK, Line, corpus, read_examples
from training.fit_guard import CACHE, fit, ready_embedder

ROOT = Path(__file__).parents[1]
FOLDS = (
    ("wands", "product_questions", "clinc150", "tasks", "talk 1"),
    ("bitext", "searches", "shop_dialogues", "self-instruct", "knowledge", "talk 2"),
    ("webshop", "support", "gsm8k", "assistants", "talk 3"),
)
"""Public sources and files of written lines that are left out of a fit together."""
SAMPLE = 1000
PLAIN_REPLY = "I added the wool socks. Your total is $36.00."
REPLIES = (
    "I found two rain jackets, at $99 and $129. Would you like to add one to your cart?",
    "Which size would you like?",
    PLAIN_REPLY,
    "What will you use it for, and what is your budget?",
)


def outcomes(guard: Guard, lines: Iterable[Line]) -> Iterator[tuple[str, bool]]:
    """Whether each line was judged rightly. Off-topic lines are also tried in mid-chat."""
    for line, reply in zip(lines, cycle(REPLIES)):
        if line.kind in ("shopping", "follow_up", "seller"):
            verdict = guard.check(
                line.text, line.previous, "seller" if line.kind == "seller" else "buyer"
            )
            yield f"{line.kind} passed", verdict.allowed
        elif line.kind in TALK:
            yield "loose talk passed", guard.check(line.text, PLAIN_REPLY).allowed
        else:
            yield "off topic rejected", not guard.check(line.text).allowed
            yield "in mid-chat", not guard.check(line.text, reply).allowed


def report(title: str, guard: Guard, lines: Iterable[Line]) -> None:
    groups = defaultdict(list)
    for group, right in outcomes(guard, lines):
        groups[group].append(right)
    rates = (f"{name} {sum(g) / len(g):.1%} of {len(g)}" for name, g in groups.items())
    print(f"{title}: {', '.join(rates)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="also refit with whole sources left out")
    parser.add_argument("--cache", type=Path, default=CACHE, help="where embeddings are kept")
    arguments = parser.parse_args()

    policy = yaml.safe_load((ROOT / "policy.yaml").read_text(encoding="utf-8"))
    rules = GuardRules(**policy["guard"])
    catalog = Catalog(read_catalog(ROOT / "catalog.csv").products)
    embedder, no_embedder = ready_embedder(), LocalEmbedder(OFF)

    guard = Guard(rules, catalog, embedder)
    held_out = list(read_examples(EXAMPLES / "held_out.txt"))
    report("tuning", guard, read_examples(EXAMPLES / "tuning.txt"))
    for strictness in ("lenient", "balanced", "strict"):
        changed = guard.with_rules(rules.model_copy(update={"strictness": strictness}))
        report(f"held out, {strictness}", changed, held_out)
    report("held out, words only", Guard(rules, catalog, no_embedder), held_out)

    lines = corpus(arguments.data) if arguments.data else []
    for fold in FOLDS if lines else ():
        rest = fit([line for line in lines if line.origin not in fold], embedder, arguments.cache)
        for origin in fold:
            unseen = [a for a in lines if a.origin == origin and a.source != "reworded"]
            unseen = unseen[:: len(unseen) // SAMPLE or 1]
            report(f"without {origin}", Guard(rules, catalog, embedder, rest), unseen)
            report("  words only", Guard(rules, catalog, no_embedder, rest), unseen)


if __name__ == "__main__":
    main()

"""How fast memory recalls, and how well a new fact replaces the right old one.

    python -m benchmarks.recall [--facts 100000] [--own 1000]

One actor's facts are spread evenly among everyone's. Theirs have real vectors and the others' have
random ones of the same size. A recall reads the database, embeds the message, ranks and fuses.
CPU time is printed too, because other work on the machine stretches the time on the clock.
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import quantiles

import yaml

from benchmarks.bare import bare_loop_ms
from jeolai_core import CLIENT, JeolAI, Settings, open_app
from jeolai_core.memory.ranking import index_of
from jeolai_core.memory.supersede import superseded_by, twin_of
from jeolai_core.store.memories import Entry
from jeolai_core.store.requests import SessionRequest
from jeolai_core.text.embeddings import LocalEmbedder
from tests.support import inside

PARTS = (
    "User likes|User dislikes|User owns|User was pleased with|User asked to be told about",
    "red|light|waterproof|cheap|merino|recycled|insulated|compact|leather|packable",
    "boots|tents|jackets|stoves|socks|gloves|lanterns|packs|hats|bottles",
    "for winter|for travel|at work|in the rain|on long hikes|in Quận 1|for the kids|in size 42",
)


def sentence(chance: random.Random, parts: tuple[str, ...] = PARTS) -> str:
    return " ".join(chance.choice(part.split("|")) for part in parts)


def fill(app: JeolAI, total: int, own: int) -> None:
    store, embedder, chance = inside.store(app), inside.embedder(app), random.Random(1)
    with store.transaction():
        for number in range(total):
            is_own, fact = number % (total // own) == 0, sentence(chance)
            actor = "sam" if is_own else f"other-{chance.randrange(5000)}"
            entry = store.facts.add(
                actor, "buyer", fact, "preference", index_of(fact, "preference")
            )
            vector = embedder.embed([fact])[0].tobytes() if is_own else chance.randbytes(384 * 4)
            store.facts.set_vectors(embedder.name, {entry: vector})


def report(label: str, run: Callable[[str], object], texts: list[str], loop_ms: float) -> None:
    times, work = [], []
    for text in texts:
        began, worked = time.perf_counter(), time.thread_time()
        run(text)
        times.append((time.perf_counter() - began) * 1000)
        work.append((time.thread_time() - worked) * 1000)
    clock, cpu = quantiles(times, n=20), quantiles(work, n=20)
    print(
        f"{label}: median {clock[9]:.1f} ms, p95 {clock[18]:.1f} ms"
        f" (CPU median {cpu[9]:.1f} ms, p95 {cpu[18]:.1f} ms): {clock[9] / loop_ms:.2f} bare loops"
    )


def time_recall(app: JeolAI, total: int, own: int) -> None:
    store, embedder, chance = inside.store(app), inside.embedder(app), random.Random(2)
    if not embedder.wait(300):
        raise SystemExit(embedder.status)
    fill(app, total, own)
    session = store.sessions[app.new_session(CLIENT, "sam")]
    memory = inside.gate(app, SessionRequest(store, session, "client", "buyer", "chat", "")).memory
    wordy = replace(memory, local_embedder=LocalEmbedder("off"))
    messages = [f"Do you have any {sentence(chance, PARTS[1:])}?" for _ in range(300)]
    loop = bare_loop_ms()
    print(f"{len(store.facts.of_actor('sam')):,} facts among {total:,}. Bare loop: {loop:.1f} ms")
    report("recall, vectors and full text", memory.recall, messages, loop)
    report("recall, full text alone", wordy.recall, messages, loop)
    told = [f"I finished trail number {number}" for number in range(50)]
    report(
        "remember",
        lambda fact: memory.remember(fact, "profile", [fact], app.policy.limits),
        told,
        loop,
    )


def score_pairs() -> None:
    pairs = yaml.safe_load(Path(__file__).with_name("memory_pairs.yaml").read_text("utf-8"))
    for wanted, by_category in pairs.items():
        right: Counter[bool] = Counter()
        for category, lines in by_category.items():
            for old, new in (line.split(" | ") for line in lines):
                known = [Entry("m-1", old, category, "", None)]
                twin = twin_of(new, category, known)
                replaced = not twin and superseded_by(new, category, known)
                outcomes = {"replaced": replaced, "merged": twin or replaced}
                right[bool(outcomes.get(wanted, not (twin or replaced)))] += 1
        print(f"should be {wanted}: {right[True]} of {right.total()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--facts", type=int, default=100_000)
    parser.add_argument("--own", type=int, default=1_000)
    arguments = parser.parse_args()
    score_pairs()
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home), provider="offline", memory_embedding_model=None)
        with open_app(settings) as app:
            time_recall(app, arguments.facts, arguments.own)


if __name__ == "__main__":
    main()

"""Time the topic guard: python -m benchmarks.guard"""

import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import yaml

from benchmarks.bare import bare_loop_ms
from jeolai_core.base.product import Catalog
from jeolai_core.guard.topic import Guard, GuardRules
from jeolai_core.shop.importers import read_catalog
from jeolai_core.text.embeddings import OFF, LocalEmbedder, local_embedder
from training.corpus import EXAMPLES, read_examples

ROOT = Path(__file__).parents[1]


def report(title: str, work: Callable[[str], object], inputs: Iterable[str]) -> float:
    times = []
    cpu_start = time.process_time()
    for text in inputs:
        start = time.perf_counter()
        work(text)
        times.append((time.perf_counter() - start) * 1000)
    cpu = (time.process_time() - cpu_start) * 1000 / len(times)
    median, p95 = (
        statistics.median(times),
        statistics.quantiles(times, n=20, method="inclusive")[-1],
    )
    print(f"{title:<28} median {median:8.2f} ms   p95 {p95:8.2f} ms   mean CPU {cpu:8.2f} ms")
    return median


def main() -> None:
    policy = yaml.safe_load((ROOT / "policy.yaml").read_text(encoding="utf-8"))
    rules = GuardRules(**policy["guard"])
    shop = Catalog(read_catalog(ROOT / "catalog.csv").products)
    huge = Catalog(
        replace(product, sku=str(n), name=f"{product.name} M{n}")
        for n, product in enumerate(islice(cycle(shop), 50_000))
    )
    embedder = local_embedder()
    if not embedder.wait():
        raise SystemExit(embedder.status)
    # The reader and the embedder remember a text, so none comes twice while they do.
    files = (EXAMPLES / "held_out.txt", EXAMPLES / "tuning.txt")
    texts = [line.text for file in files for line in read_examples(file)]
    guard = Guard(rules, shop, embedder)

    bare = report("one embedding", lambda text: embedder.embed([f"{text} ."]), texts)
    check = report("check", lambda text: guard.check(text, "Which size would you like?"), texts)
    loop = bare_loop_ms()
    print(f"A check takes {check / bare:.2f} times one embedding.")
    print(f"It takes {check / loop:.2f} times the bare loop's {loop:.1f} ms.")
    report("check, words only", Guard(rules, shop, LocalEmbedder(OFF)).check, texts)
    pages = [" ".join(texts[start:])[:4000] for start in range(20)]
    report("check, 4,000 characters", guard.check, pages)
    report(
        f"build, {len(shop)} products",
        lambda _: Guard(rules, shop, embedder).check("hi"),
        [""] * 20,
    )
    report("build, 50,000 products", lambda _: Guard(rules, huge, embedder).check("hi"), [""] * 3)


if __name__ == "__main__":
    main()

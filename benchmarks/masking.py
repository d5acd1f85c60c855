"""What secret masking catches and spares on public sentences, and how its time grows.

    python benchmarks/masking.py

The labelled sentences are Microsoft's, from presidio-research (MIT). The utterances and product
names hold no labels, so every change to them is counted, and `--show` prints it.
"""

import argparse
import csv
import json
import time
from collections import Counter
from pathlib import Path
from statistics import median

from jeolai_core.guard.secrets.masking import find_secrets, mask

DATA = Path(__file__).parents[2] / "shared" / "data"
HOSTILE = [
    "1",
    "1 ",
    "1234 ",
    "123,",
    "pin 1234,",
    "password ",
    "pw:",
    "sk-",
    "eyJ",
    "GB82 ",
    "ậ123",
]


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def seconds(text: str) -> float:
    start = time.perf_counter()
    mask(text)
    return time.perf_counter() - start


def labelled() -> None:
    spans: Counter[str] = Counter()
    masked: Counter[str] = Counter()
    for row in rows(DATA / "pii" / "sentences.jsonl"):
        found = find_secrets(row["text"])
        for span in row["spans"]:
            spans[span["type"]] += 1
            masked[span["type"]] += any(
                each.start < span["end"] and span["start"] < each.end for each in found
            )
    for kind in sorted(spans):
        print(f"{kind:18} masked {masked[kind]:4} of {spans[kind]}")


def unlabelled(name: str, texts: list[str], show: bool) -> None:
    changed = [text for text in texts if mask(text) != text]
    usual = median(map(seconds, texts)) * 1e6
    print(f"{name}: {len(changed)} of {len(texts)} changed, median {usual:.0f} µs")
    for text in changed if show else ():
        print("   ", [text[max(0, s.start - 40) : s.end] for s in find_secrets(text)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true")
    show = parser.parse_args().show
    labelled()
    unlabelled("utterances", [r["text"] for r in rows(DATA / "guard" / "utterances.jsonl")], show)
    with (DATA / "names" / "walmart_amazon_right.csv").open(encoding="utf-8", newline="") as file:
        unlabelled("product names", [row["name"] for row in csv.DictReader(file)], show)
    for unit in HOSTILE:
        short, long = (
            min(seconds(unit * (size // len(unit))) for _ in range(3)) for size in (10**4, 10**5)
        )
        growth = f"ten times as many ×{long / short:.1f}"
        print(f"{unit!r:12} 10,000 characters {short * 1000:5.1f} ms, {growth}")


if __name__ == "__main__":
    main()

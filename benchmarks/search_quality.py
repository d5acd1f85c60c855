"""nDCG@10 of search against FTS5's BM25 with the Porter tokenizer, on titles alone.

    python -m benchmarks.search_quality [--split tune|report] [--judgments FILE]
        [--on BACKEND ...] [--queries N] [--words-only]

Without `--judgments` the queries are made from the Walmart-Amazon listings of the Magellan
benchmark. Its labels are real, but nobody typed these queries into a shop. With it, they are the
rows of a CSV with the columns `query,title,gain`, such as an extract of WANDS or ESCI.

`--on postgres` and `--on meilisearch` use the servers of TEST_DATABASE_URL and
TEST_MEILISEARCH_URL, and remove what they put there.
"""

import argparse
import csv
import math
import random
import re
import sqlite3
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import mean

from jeolai_core.base.product import Product, Variant
from jeolai_core.base.settings import DEFAULT_EMBEDDING_MODEL
from jeolai_core.shop.search import Filters, Finder
from jeolai_core.shop.search.failover import ANSWERED
from jeolai_core.text.embeddings import OFF, local_embedder
from tests.shop.search.backends import BACKENDS, backend_settings, finders

NAMES = Path(__file__).parents[2] / "shared" / "data" / "names"
Gains = dict[int, float]
Judged = dict[str, Gains]
Ranker = Callable[[str], list[int]]


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def listing_queries(folder: Path, split: str) -> tuple[list[str], dict[str, Judged]]:
    amazon = read_rows(folder / "walmart_amazon_right.csv")
    by_category: Judged = defaultdict(dict)
    by_brand: Judged = defaultdict(dict)
    for row, listing in enumerate(amazon):
        category, brand = listing["category"], listing["brand"]
        if category and zlib.crc32(category.encode()) % 2 == (split == "report"):
            by_category[category][row] = 1
            if brand and brand in listing["name"]:
                by_brand[f"{brand} {category}"][row] = 1
    categories = {query: gains for query, gains in by_category.items() if len(gains) >= 3}
    items = item_queries(folder, split)
    chance = random.Random(1)
    return [listing["name"] for listing in amazon], {
        "category": categories,
        "brand and category": {q: gains for q, gains in by_brand.items() if len(gains) >= 2},
        "four words of another shop's title": items,
        "category, one typo": {with_typo(q, chance): gains for q, gains in categories.items()},
        "four words, one typo": {with_typo(q, chance): gains for q, gains in items.items()},
    }


def item_queries(folder: Path, split: str) -> Judged:
    """Four words of a Walmart title, in order, should find the same product on Amazon."""
    walmart = read_rows(folder / "walmart_amazon_left.csv")
    judged: Judged = defaultdict(dict)
    for pair in read_rows(folder / "walmart_amazon_pairs.csv"):
        if pair["match"] == "1" and (pair["split"] == "train") == (split == "tune"):
            title = [word for word in walmart[int(pair["left_id"])]["name"].split() if word != "-"]
            kept = random.Random(pair["left_id"]).sample(range(len(title)), min(4, len(title)))
            judged[" ".join(title[at] for at in sorted(kept))][int(pair["right_id"])] = 1
    return judged


def with_typo(text: str, chance: random.Random) -> str:
    """Drop, double, swap or replace one letter of the longest word."""
    word = max(re.findall("[a-z]+", text), key=len, default="")
    if len(word) < 5:
        return text
    at = chance.randrange(1, len(word) - 1)
    one, two = word[at], word[at + 1]
    slip = chance.choice([two, one + one + two, two + one, chance.choice("aeioustrn") + two])
    return text.replace(word, word[:at] + slip + word[at + 2 :], 1)


def judged_queries(path: Path) -> tuple[list[str], dict[str, Judged]]:
    rows: dict[str, int] = {}
    judged: Judged = defaultdict(dict)
    for line in read_rows(path):
        judged[line["query"]][rows.setdefault(line["title"], len(rows))] = float(line["gain"])
    return list(rows), {path.name: {q: g for q, g in judged.items() if any(g.values())}}


def bm25(titles: Sequence[str]) -> Ranker:
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE title USING fts5(text, tokenize='porter unicode61')")
    db.executemany("INSERT INTO title(rowid, text) VALUES (?, ?)", enumerate(titles))

    def rank(query: str) -> list[int]:
        any_word = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) or '""'
        sql = "SELECT rowid FROM title WHERE title MATCH ? ORDER BY rank LIMIT 10"
        return [row for (row,) in db.execute(sql, [any_word])]

    return rank


@contextmanager
def jeolai(titles: Sequence[str], backend: str, models: Sequence[str]) -> Iterator[list[Ranker]]:
    products = [Product(f"#{row}#id", title, (Variant(100),)) for row, title in enumerate(titles)]
    embedders = [local_embedder(model) for model in models]
    for embedder in embedders:
        if embedder.name != OFF and not embedder.wait():
            raise SystemExit(embedder.status)
    with (
        tempfile.TemporaryDirectory() as home,
        backend_settings(backend) as fields,
        finders(Path(home), **fields) as open_one,
    ):
        yield [ranker(open_one(products, embedder)) for embedder in embedders]


def ranker(finder: Finder) -> Ranker:
    finder.wait_for_vectors(None)

    @cache
    def rank(query: str) -> list[int]:
        ranking = finder.search(query, Filters())
        if ranking.source not in ("", ANSWERED):  # The figures would be the fallback's.
            raise SystemExit(ranking.source)
        return [int(product.sku.split("#")[1]) for product in ranking.products[:10]]

    return rank


def ndcg(rank: Ranker, judged: Judged) -> float:
    def dcg(gains: Sequence[float]) -> float:
        return sum(gain / math.log2(place + 2) for place, gain in enumerate(gains[:10]))

    return mean(
        dcg([gains.get(row, 0) for row in rank(query)]) / dcg(sorted(gains.values(), reverse=True))
        for query, gains in judged.items()
    )


def print_table(sets: dict[str, Judged], baseline: Ranker, ours: Sequence[Ranker]) -> None:
    print("| Queries | Count | BM25 |", " | ".join(["Full text", "With meaning"][: len(ours)]), "|")
    for name, judged in sets.items():
        base, scores = ndcg(baseline, judged), [ndcg(rank, judged) for rank in ours]
        cells = " | ".join(f"{score:.3f} ({score / base - 1:+.1%})" for score in scores)
        print(f"| {name} | {len(judged)} | {base:.3f} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=NAMES)
    parser.add_argument("--split", choices=["tune", "report"], default="report")
    parser.add_argument("--judgments", type=Path)
    parser.add_argument("--on", nargs="+", choices=BACKENDS, default=["sqlite"])
    parser.add_argument("--queries", type=int, help="only the first so many of each kind")
    parser.add_argument("--words-only", action="store_true", help="make no vectors")
    args = parser.parse_args()
    titles, sets = (
        judged_queries(args.judgments) if args.judgments else listing_queries(args.data, args.split)
    )
    sets = {name: dict(islice(judged.items(), args.queries)) for name, judged in sets.items()}
    models = [OFF] if args.words_only else [OFF, DEFAULT_EMBEDDING_MODEL]
    baseline, first = bm25(titles), None
    queries = [query for judged in sets.values() for query in judged]
    for backend in args.on:
        with jeolai(titles, backend, models) as ours:
            print(f"{len(titles)} titles on {backend}")
            print_table(sets, baseline, ours)
            pages = [rank(query) for rank in ours for query in queries]
        if first:
            same = sum(one == other for one, other in zip(first, pages, strict=True))
            print(f"The same first ten as on {args.on[0]}: {same} of {len(pages)}", flush=True)
        first = first or pages


if __name__ == "__main__":
    main()

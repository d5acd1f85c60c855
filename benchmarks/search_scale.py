"""Start-up time, search time and memory of the real server with a large catalog.

    uv run --group dev python -m benchmarks.search_scale [--products 50000] [--home DIR]

The products are Amazon listings of the Magellan benchmark, repeated under invented series names,
each with two sizes and a description of about 60 words. The queries are those of search_quality.py,
sent to GET /products, and every other one has filters. A start is timed from launching the process
to its first search result.
"""

import argparse
import csv
import random
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import quantiles

import psutil

from benchmarks.search_quality import NAMES, listing_queries, read_rows
from jeolai_core.base.settings import DEFAULT_EMBEDDING_MODEL
from tests.support.server import Server

COLUMNS = ["sku", "name", "category", "brand", "price", "sizes", "inventory", "description"]


def write_catalog(path: Path, data: Path, size: int) -> None:
    listings, chance = read_rows(data / "walmart_amazon_right.csv"), random.Random(1)
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(COLUMNS)
        for number in range(size):
            listing = listings[number % len(listings)]
            series = "".join(chance.choice("bdklmnprstv") + chance.choice("aeiou") for _ in "123")
            what = [f"{series} {listing['name']}", listing["category"], listing["brand"]]
            offer = [chance.randrange(500, 50_000) / 100, "|".join(chance.sample("SML", 2)), 5]
            about = ". ".join(other["name"] for other in chance.sample(listings, 5))
            rows.writerow([f"P-{number}", *what, *offer, about])


def search(server: Server, query: str, **filters: object) -> float:
    began = time.perf_counter()
    server.client.get("/products", params={"query": query, **filters}).raise_for_status()
    return (time.perf_counter() - began) * 1000


def time_searches(label: str, server: Server, queries: list[str]) -> None:
    filters = [{}, {"size": "medium", "max_price": 200}]
    cuts = quantiles([search(server, q, **filters[n % 2]) for n, q in enumerate(queries)], n=20)
    held = psutil.Process(server.process.pid).memory_info().rss / 1e6
    print(f"  {label}: median {cuts[9]:.1f} ms, p95 {cuts[18]:.1f} ms, {held:.0f} MB", flush=True)


def wait_for_vectors(home: Path, count: int) -> None:
    path = home / ".jeolai/search/default/vectors.sqlite"
    with closing(sqlite3.connect(path, timeout=60)) as cache:
        while cache.execute("SELECT COUNT(*) FROM vector").fetchone()[0] < count:
            time.sleep(3)
    time.sleep(3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=NAMES)
    parser.add_argument("--products", type=int, default=50_000)
    parser.add_argument("--home", type=Path, help="keep the folder, or start again in a kept one")
    options = parser.parse_args()
    judged = listing_queries(options.data, "report")[1].values()
    queries = random.Random(1).sample([query for each in judged for query in each], 600)
    with tempfile.TemporaryDirectory() as folder:
        home = options.home or Path(folder)
        home.mkdir(exist_ok=True)
        write_catalog(home / "catalog.csv", options.data, options.products)
        for which in ("First", "Second"):
            began = time.perf_counter()
            with Server(home, JEOLAI_EMBEDDING_MODEL=DEFAULT_EMBEDDING_MODEL) as server:
                search(server, "wireles mouse")
                print(f"{which} start: {time.perf_counter() - began:.1f} s", flush=True)
                time_searches("at once", server, queries[:300])
                wait_for_vectors(home, options.products)
                print(f"  every vector is there after {time.perf_counter() - began:.0f} s")
                time_searches("with vectors", server, queries[300:])


if __name__ == "__main__":
    main()
